"""A build as its host will serve it."""

import json

import pytest

import checkweb
from tests.conftest import check, faults, origins, run, write
from tests.server import anchors


@pytest.mark.parametrize(
    ("files", "address"),
    [
        ({"a/index.html": '<link href="https://h.example/book/a/" rel="canonical">'}, "https://h.example/book/"),
        ({"sitemap.xml": "<loc>https://h.example/b/</loc><loc>https://h.example/b/a/</loc>"}, "https://h.example/b/"),
        ({"sitemap.xml": "<loc>/book/</loc><loc>/book/a/</loc>"}, "http://out.localhost/book/"),
        ({"CNAME": "\ufeffH.example\r\n"}, "https://h.example/"),
        ({"a/index.html": "<link rel=canonical href=https://h.example/other/>"}, "http://out.localhost/"),
    ],
)
def test_a_build_says_where_it_will_live(tmp_path, files, address):
    report = check(write(tmp_path / "out", {"index.html": "", "a/index.html": ""} | files), no_external=True)
    assert (report.roots, bool(report.notes)) == ([address], address != "http://out.localhost/")


def test_links_out_of_the_base_path_need_no_request(tmp_path, site):
    write(tmp_path, {"out/index.html": anchors("/a.html", "/blog/"), "out/a.html": ""})
    report = check("out", base_url=site.url + "/book/", no_external=True)
    assert faults(report, site) == {"/a.html": "broken lost-base-path", "/blog/": "warning outside-base-path"}
    assert (report.findings[0].sources[0].origin, site.log) == (
        ("out/index.html", 1, 10, "/a.html", "/book/a.html"),
        [],
    )


RULES = [("/old/*", "/new/:splat"), ("/u/:name", "/new/:name"), ("/stale", "/nowhere"), ("/new/a", "/shadowed")]


@pytest.mark.parametrize(
    "files",
    [
        {
            "out/_redirects": "\ufeff# /a /nowhere\r\n"
            + "".join(f"{a}  {b} 302\r\n" for a, b in RULES[:3])
            + "/x /y 302 Country=de"
        },
        {"netlify.toml": "".join(f'[[redirects]]\nfrom = "{a}"\nto = "{b}"\nstatus = 302\n' for a, b in RULES[:3])},
        {
            "vercel.json": json.dumps(
                {
                    "redirects": [
                        {"source": a.replace("*", ":splat*"), "destination": b, "permanent": False}
                        for a, b in RULES[:3]
                    ]
                },
                indent=1,
            )
        },
    ],
)
def test_a_hosts_rules_apply_and_are_checked(tmp_path, files):
    write(
        tmp_path,
        {"out/index.html": anchors("/old/a#here", "/old/b", "/u/a", "/x"), "out/new/a.html": "<p id=here>"} | files,
    )
    report = check("out")
    assert set(faults(report)) == {f"http://out.localhost/{name}" for name in ("old/b", "x", "nowhere")}
    assert [(file, written) for file, _, written in origins(report) if file in files] == [(*files, "/nowhere")]


def test_a_file_comes_before_a_rule_unless_that_is_forced(tmp_path):
    files = {"index.html": anchors("a", "b", "app/route"), "a.html": "", "b.html": ""}
    write(tmp_path / "out", files | {"_redirects": "/a /a 410\n/b /b 410!\n/app/* /a.html 200"})
    assert faults(check("out")) == {"http://out.localhost/b": "broken gone"}
    write(tmp_path, {"vercel.json": "{"})
    with pytest.raises(checkweb.CheckError, match=r"rules in vercel\.json"):
        check("out")


@pytest.mark.slow
def test_a_builds_sitemap_and_a_lone_page(tmp_path):
    entries = "".join(f"<url><loc>https://h.example/{name}</loc></url>" for name in ("", "alone.html", "lost"))
    write(
        tmp_path / "out",
        {"index.html": anchors("no"), "alone.html": anchors("/nor"), "sitemap.xml": f"<urlset>{entries}</urlset>"},
    )
    assert [each.reason for each in check("out", sitemap=True, no_external=True).findings] == ["not-found"] * 3 + [
        "orphan"
    ]
    assert origins(check("out/alone.html", no_external=True)) == [("out/alone.html", 1, "/nor")]
    assert run("links", "out").stdout == "https://h.example/no\n"


def test_a_preview_stands_in_for_production(site, other):
    site["/"], site["/new"], other["/d/removed"] = anchors(other.url + "/d/new", other.url + "/d/removed"), "<p>", "<p>"
    assert (list(faults(check(site.url, base_url=other.url + "/d"), other)), other.log) == (["/d/removed"], [])


def test_a_preview_may_stand_below_the_address_of_production(site):
    site["/pr/"], site["/pr/a"], site["/pr/b"] = anchors("a", "/b"), "<p>a", "<p>b"
    assert not check(site.url + "/pr/", base_url=site.url).findings
