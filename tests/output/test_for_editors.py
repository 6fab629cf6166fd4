"""What a report tells somebody who edits the site in a CMS: the one place to go to, and what to do there."""

import pytest

from checkweb.documents.html.regions import setting_of
from checkweb.documents.html.tree import parse_html
from tests.conftest import check, write
from tests.output.test_reports import written
from tests.server import anchors, redirect

MENU = '<header><h1><a href="/">Bakery</a></h1><nav><a href="/jobs">Jobs</a></nav></header>'


def serve_blog(site):
    """Its menu has a dead link, and so has one post, which three lists quote. Another post links the menu's target."""
    texts = {
        "/news/hiring": 'We are <a href="/jobs">hiring</a>.',
        "/news/prices": 'You will recieve our <a href="/old-prices">prices</a> in the morning.',
    }

    def page(title, content):
        edit = f'<link rel=alternate type="application/x-wiki" title=Edit href="/edit/{title}">'
        return f"<html lang=en><title>{title}</title>{edit}{MENU}\n<main>{content}</main>"

    for path, text in texts.items():
        site[path] = page(path[6:].title(), f"<article><h1>{path[6:]}</h1><p>{text}</article>")
    quote = f'<article><h2><a href="/news/prices">Prices</a></h2><p>{texts["/news/prices"]}</article>'
    site["/"] = page("Bakery", quote + anchors("/archive/2026", "/archive/2027", "/news/hiring"))
    site["/archive/2026"], site["/archive/2027"] = page("2026", quote), page("2027", quote)
    site.routes |= {f"/edit/{title}": "<title>Edit</title>" for title in ("Bakery", "Hiring", "Prices", "2026", "2027")}


@pytest.mark.parametrize(
    ("markup", "region"),
    [
        ("<header><nav>{}", "menu"),
        ("<div class='top menu'><ul><li>{}", "menu"),
        ("<main><nav>{}", "menu"),
        ("<div id=footer><nav>{}", "footer"),
        ("<div role=complementary>{}", "sidebar"),
        ("<header>{}", "header"),
        ("<article><footer>{}", None),
        ("<main><header>{}", None),
        ("<body class=sidebar><div class=wy-nav-content>{}", None),
    ],
)
def test_regions(markup, region):
    assert setting_of(parse_html(markup.format("<a href=x>Go</a>")).css_first("a")).region == region


@pytest.mark.slow
def test_sources_say_why_a_link_repeats(site):
    serve_blog(site)
    found = {
        finding.subject.removeprefix(site.url): [
            (each.page.removeprefix(site.url), each.region or (each.quoted_from or "").removeprefix(site.url))
            for each in finding.sources
        ]
        for finding in check(site.url, spelling=True).findings
    }
    lists = ["/", "/archive/2026", "/archive/2027"]
    assert (
        found["/old-prices"] == found["recieve"] == [*((page, "/news/prices") for page in lists), ("/news/prices", "")]
    )
    in_menus = [(page, "menu") for page in lists]
    assert found["/jobs"] == [*in_menus, ("/news/hiring", "menu"), ("/news/hiring", ""), ("/news/prices", "menu")]


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_a_short_report_shows_the_menu_once_and_the_post_without_its_lists(site, format):
    serve_blog(site)
    text = written(check(site.url), format)
    assert text.count("one link in the site's menu") == 1 and "/archive/" not in text
    assert "/news/prices line 2" in text and "and repeated from there on 3 other pages" in text


def test_a_menu_that_each_file_has_a_copy_of_needs_an_edit_in_each(tmp_path):
    text = written(check(write(tmp_path / "out", {f"{name}.html": MENU for name in ("index", "a", "b")})), "text")
    assert "site's menu" not in text and all(f"{name}.html:1" in text for name in ("index", "a", "b"))


@pytest.mark.parametrize("format", ["text", "markdown", "sarif", "html"])
def test_an_audit_finding_says_what_to_do(site, format):
    site["/"] = "<title>Home</title><img src=/>"
    assert "Describe the image in its alt text" in written(check(site.url, audit=True), format)


@pytest.mark.parametrize(("memory", "old"), [("baseline", "known"), ("state", "seen before")])
def test_what_is_new_stands_first(site, memory, old):
    site["/"] = anchors("/a", "/b")
    check(site.url, **{memory: "memory"}, update_baseline=memory == "baseline")
    site["/"] = anchors("/a", "/b", "/zebra")
    lines = written(check(site.url, **{memory: "memory"}), "text", everything=True).splitlines()
    assert lines[:3] == ["Broken, new (1)", "", f"  {site.url}/zebra"] and f"Broken, {old} (2)" in lines


def change_since_a_baseline(site):
    """Three faults are new and four are fixed, on fewer subjects. A dead link has become a redirect."""
    site["/"] = "<title>Home</title>" + anchors("/a", "/b", "/gone", "/mended", "/moved", "/stays")
    site["/a"], site["/b"] = "<script src=''></script>", "<title>B</title>"
    check(site.url, audit=True, baseline="known.json", update_baseline=True)
    site["/"] = site.routes["/"].replace('"/gone"', '"/a"')
    site["/a"], site["/b"] = "<title>A</title>", "<script src=''></script>" + anchors("/stays")
    site["/mended"], site["/moved"] = "<title>Mended</title>", redirect("/a", 301)
    return check(site.url, audit=True, baseline="known.json")


def test_a_baseline_is_counted_in_findings_and_none_is_both_known_and_fixed(site):
    report = change_since_a_baseline(site)
    text = written(report, "text", everything=True)
    assert "Against the baseline: 3 new, 1 known, 4 fixed." in text
    assert f"fixed: {site.url}/a  (missing-title)" in text and site.url + "/moved" not in report.since_baseline.fixed


def test_a_builds_baseline_serves_the_live_site_too(site, tmp_path):
    home = anchors("index.html", "lost")
    check(write(tmp_path / "out", {"index.html": home}), baseline="known.json", update_baseline=True)
    site["/"] = site["/index.html"] = home
    assert check(site.url, baseline="known.json").exit_code == 0


@pytest.mark.slow
def test_every_checks_sources_have_their_pages_title_and_where_to_edit_it(site):
    serve_blog(site)
    site["/news/hiring"] = site.routes["/news/hiring"] + "<p>We definately need a baker in the morning.<img src=/>"
    sources = {
        (finding.check, source.title, source.edit_url)
        for finding in check(site.url, spelling=True, audit=True).findings
        for source in finding.sources
        if source.page.endswith("/hiring")
    }
    assert sources == {(name, "Hiring", site.url + "/edit/Hiring") for name in ("links", "spelling", "audit")}
    assert f'in "Prices", edit at {site.url}/edit/Prices' in written(check(site.url), "text")
    assert f"([edit]({site.url}/edit/Prices))" in written(check(site.url), "markdown")
