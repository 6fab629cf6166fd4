"""A built site on disk."""

import pytest

import checkweb
from tests.conftest import check, faults, write
from tests.server import anchors


def test_a_folder_is_served_like_a_static_host(tmp_path):
    good = "guide", "guide/", "guide/index.html?x#here", "about", "/a%20b.txt", "%C3%A9.html", "guide//index.html"
    bad = "Guide/", "empty/", "about/", "guide#no", "..%2Foutside.html", "a%00"
    files = {"index.html": anchors(*good, *bad), "guide/index.html": "<p id=here>", "about.html": "", "a b.txt": ""}
    write(
        tmp_path / "out",
        files | {"é.html": "", "empty/x.txt": "", "alone.html": anchors("lost"), "../outside.html": ""},
    )
    report = check("out")
    assert set(faults(report)) == {f"http://out.localhost/{link}" for link in (*bad, "lost")}
    assert (report.summary.pages, {finding.redirects for finding in report.findings}) == (5, {()})
    assert {source.file for finding in report.findings for source in finding.sources} == {
        "out/index.html",
        "out/alone.html",
    }


def test_the_published_address_means_the_folder(tmp_path, site):
    base = site.url + "/docs/"
    site["/docs/removed.html"] = site["/blog/"] = "<p>"
    write(
        tmp_path, {"out/index.html": anchors(base + "removed.html", "/blog/", "/docs", "Logo.png"), "out/logo.png": ""}
    )
    report = check("out", base_url=base)
    assert {each.url: each.suggestion for each in report.findings} == {
        base + "Logo.png": base + "logo.png",
        base + "removed.html": None,
    }
    assert [asked[:2] for asked in site.log] == [("HEAD", "/blog/")]


def test_a_page_that_links_out_of_the_folder_is_not_read(tmp_path):
    write(tmp_path, {"out/index.html": "", "secret.html": anchors("/s3cret")})
    (tmp_path / "out/link.html").symlink_to(tmp_path / "secret.html")
    report = check("out")
    assert (list(faults(report).values()), report.exit_code) == (["unverified unreadable"], 3)


@pytest.mark.parametrize(
    ("root", "words"), [("empty", "no HTML file"), ("./absent", "no folder"), ("README.md", "no folder or file")]
)
def test_a_root_that_is_no_built_site(tmp_path, root, words):
    write(tmp_path, {"empty/a.txt": ""})
    with pytest.raises(checkweb.CheckError, match=words):
        check(root)
