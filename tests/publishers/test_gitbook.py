"""GitBook is a service, so there is no build to compare with. These anchors are of the kinds that its editor writes."""

from tests.conftest import check, commit, origins
from tests.publishers.conftest import dead_links

PAGE = """# Inn
## Edit my.cnf
## TLS/SSL setup
## 1. Guest's key
## Tea & cake
## Other <a href="#own" id="own"></a>
"""


def test_anchors_and_the_summary():
    links = "#edit-my.cnf", "#tls-ssl-setup", "#id-1.-guests-key", "#tea-and-cake", "#own", "#gone"
    files = {
        ".gitbook.yaml": "root: ./docs/",
        "docs/SUMMARY.md": "* [Inn](README.md)\n* [Gone](gone.md)",
        "docs/README.md": PAGE + "".join(f"[a]({link})\n" for link in links),
    }
    assert dead_links(files) == ["#gone", "gone.md"]


def test_a_near_spelling_of_an_anchor_is_skipped():
    page = PAGE + '{% tab title="On Linux" %}\n[a](#1-guests-key) [b](#on-linux) [c](/pages/x8Fq)\n{% endtab %}'
    commit({".gitbook.yaml": "", "SUMMARY.md": "* [Inn](README.md)", "README.md": page})
    report = check(".")
    assert origins(report) == [] and report.skipped["needs-build"] == 3


def test_blocks_and_pictures():
    page = """{% include ".gitbook/includes/key.md" %}
{% file src=".gitbook/assets/gone.pdf" %}
{% hint style="info" %}
[a](#key) [b](rooms/) [c](/broken/pages/x8Fq)
{% endhint %}

<picture><source srcset=".gitbook/assets/a (1).png"><img src=".gitbook/assets/a (1).png"></picture>
"""
    files = {"SUMMARY.md": "", ".gitbook/includes/key.md": "## Key", ".gitbook/assets/a (1).png": "", "README.md": page}
    assert dead_links(files | {"rooms/README.md": ""}) == [".gitbook/assets/gone.pdf", "/broken/pages/x8Fq"]


def test_a_summary_alone_is_no_sign_of_gitbook():
    files = {"SUMMARY.md": "* [Inn](README.md)", "README.md": PAGE + "[a](#edit-my.cnf)"}
    assert dead_links(files) == ["#edit-my.cnf"]
