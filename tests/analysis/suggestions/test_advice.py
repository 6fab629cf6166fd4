"""The evidence that suggestions rest on, apart from git's."""

from pathlib import Path

import pytest

from checkweb.analysis.suggestions.names import Names
from checkweb.analysis.suggestions.slips import Spellings
from tests.conftest import check, write
from tests.server import anchors, reply


@pytest.mark.parametrize(
    ("link", "text", "suggestion"),
    [
        ("b.md#custom-transports", "x", "b.md#writing-custom-transports"),
        ("b.md#sending-file-uploads", "x", "b.md#sending-uploads"),
        ("b.md#old", "Where requests go", "b.md#where-requests-go"),
        ("b.md#old", "The title", None),
        ("b.md#step-one", "x", None),
        ("install.md", "Install on Linux", "linux/install.md"),
        ("\u200bhttps://a.example/x", "x", "https://a.example/x"),
    ],
)
def test_evidence_on_the_site_itself(tmp_path, link, text, suggestion):
    headings = "The title", "Writing custom transports", "Sending uploads", "Where requests go", "Step one 2"
    files = {"b.md": "".join(f"# {each}\n" for each in headings), "mac/install.md": "", "linux/install.md": ""}
    write(tmp_path, files | {"a.md": f"[{text}]({link})", "c.md": "[Install on Linux](linux/install.md)"})
    [finding] = check(".", no_external=True).findings
    assert (finding.sources[0].fix, bool(finding.evidence)) == (suggestion, bool(suggestion))


def test_a_link_stays_in_its_version_and_its_copies_have_one_cause(tmp_path):
    for tree in "1.0", "2.0", "latest":
        write(
            tmp_path / "out" / tree,
            {
                "index.html": anchors("setup.html", "faq.html#proxies"),
                "guide/setup.html": "<p id=proxies>",
                "faq.html": "",
            },
        )
    findings = check("out").findings
    assert {source.fix for each in findings for source in each.sources} == {
        "guide/setup.html",
        "guide/setup.html#proxies",
    }
    assert (len(findings), len({each.cause for each in findings})) == (6, 2)


def test_a_state_knows_what_has_gone(site):
    body = "<p>Requests go to the first server that answers."
    site["/"], site["/old"], site["/t"] = (
        anchors("/old", "/t#routing", "/list"),
        "<title>Prices</title><p>A single room costs forty pounds a night, and breakfast is served until ten.",
        f"<h2 id=routing>R</h2>{body}",
    )
    site["/list"] = anchors("/old")
    check(site.url, state="s.db")
    site["/new"], site["/old"], site["/list"] = site.routes["/old"], reply(404), anchors("/new")
    site["/t"] = f"<h2 id=first>F</h2>Other words.<h2 id=where>W</h2>{body}"
    for _ in range(2):
        assert [each.suggestion for each in check(site.url, state="s.db").findings] == [
            site.url + "/new",
            site.url + "/t#where",
        ]


@pytest.mark.parametrize(
    ("typed", "name", "is_a_slip"),
    [
        ("tool", "tools", True),
        ("helloo", "hello", True),
        ("java.securty", "java.security", True),
        ("instlal", "install", True),
        ("java.nio", "java.io", False),
        ("sync-calls", "async-calls", False),
        ("http", "https", False),
        ("plan", "plan-b", False),
        ("step-1", "step-12", False),
        ("form", "farm", False),
        ("gettimeout", "settimeout", False),
        ("tracerprovicer", "tracerprovider", True),
    ],
)
def test_a_letter_more_or_less_is_a_slip_unless_it_makes_another_word(typed, name, is_a_slip):
    assert Spellings([name]).mistyped(typed) == ([name] if is_a_slip else [])


@pytest.mark.parametrize(
    ("link", "fix", "is_proven"),
    [
        ("hot_reload.md", "hot-reload.md", True),
        ("Hot-Reload.mdx", "hot-reload.md", True),
        ("hot-relaod.md#tool", "hot-reload.md#tools", True),
        ("hot-reload.md#never-enable-sharing", None, False),
        ("hot-reload.md#enable-file-sharing", "hot-reload.md#enable-sharing", False),
        ("old/shop.md", "guide/shop.md", False),
        ("guides/shop.md", "guide/shop.md", True),
        ("guide\\shop.md", "guide/shop.md", True),
        ("our-rooms", "#our-rooms", True),
        ("[https://inn.example/a](https://inn.example/a)", None, False),
        ("www.inn.example/shop", "https://www.inn.example/shop", True),
    ],
)
def test_only_a_slip_proves_a_suggestion_without_history(link, fix, is_proven):
    write(
        Path(), {"a.md": f"[x]({link})\n# Our rooms", "hot-reload.md": "# Tools\n# Enable sharing", "guide/shop.md": ""}
    )
    [finding] = check(".").findings
    assert (finding.sources[0].fix, finding.get_advice().is_proven) == (fix, is_proven)


@pytest.mark.parametrize(
    ("page", "link", "fix"),
    [
        ("docs/guide/a.md", "api/calls.md", "../api/calls.md"),
        ("docs/api/a.md", "./api/calls.md", "./calls.md"),
        ("docs/guide/a.md", "../../api/calls.md", "../api/calls.md"),
        ("docs/api/deep/a.md", "calls.md", None),
        ("docs/chinese/index.md", "api/calls.md", None),
        ("docs/zh/a.md", "api/calls.md", None),
    ],
)
def test_a_path_from_the_wrong_folder_is_a_slip_unless_it_leaves_a_translation(page, link, fix):
    write(Path(), {page: f"[x]({link})", "docs/api/calls.md": "", "docs/index.md": ""})
    [finding] = check(".").findings
    assert (finding.sources[0].fix if finding.get_advice().is_proven else None) == fix


@pytest.mark.parametrize("sign", [{"docs/.nojekyll": ""}, {"next.config.js": ""}, "---\ntitle: A\n---\n"])
@pytest.mark.parametrize(
    ("link", "is_proven"),
    [("b", False), ("b.html", False), ("guide/b.md", False), ("b.md#What-s-new", False), ("B.md", True)],
)
def test_what_an_unknown_generator_may_serve_is_not_proven(sign, link, is_proven):
    front_matter, files = (sign, {}) if isinstance(sign, str) else ("", sign)
    write(Path(), {"docs/guide/a.md": f"{front_matter}[x]({link})", "docs/guide/b.md": "# What's new", **files})
    assert any(finding.get_advice().is_proven for finding in check(".").findings) == is_proven


def test_a_prefix_that_many_links_share_settles_a_tie():
    working = [f"http://h/new/{name}" for name in "abcd"] + ["http://h/blog/a"]
    many, one = Names([f"http://h/old/{name}" for name in "abcd"], working), Names(["http://h/old/a"], working)
    assert [names.likeliest_namesake("http://h/old/a") for names in (many, one)] == ["http://h/new/a", None]


def test_one_namesake_does_not_explain_a_missing_folder():
    names = Names([f"http://h/gone/page{n}" for n in range(20)], ["http://h/page3"])
    assert names.likeliest_namesake("http://h/gone/page3") is None
