import gzip
import json
import signal
import sqlite3
from pathlib import Path

import pytest

import checkweb
from checkweb import CheckError, Options
from checkweb.options import FORMATS
from tests.comparing.conftest import compare, found, publish
from tests.conftest import check, run, run_json, start, wait_until, write
from tests.prose import prose, themed
from tests.server import anchors, redirect, reply, silence


@pytest.fixture
def old(other):
    return other


def test_lost_pages_and_wrong_redirects(old, site):
    publish(old, "Old", {f"/{name}": name for name in ("kept", "led", "moved", "misled", "homed", "dropped", "merged")})
    publish(site, "New", {"/kept": "kept", "/1": "led", "/2": "moved", "/3": "misled", "/4": "homed", "/dropped2": "x"})
    site["/led"], site["/misled"], site["/homed"] = redirect("/1", 301), redirect("/2", 301), redirect("/", 301)
    site["/merged"] = redirect("/kept", 301)
    report = compare(old.url, site.url)
    assert found(report) == {
        "/moved": ("lost-page", "/2"),
        "/misled": ("wrong-page", "/3"),
        "/homed": ("lost-page", "/4"),
        "/dropped": ("lost-page", None),
    }
    assert (report.exit_code, {each.check for each in report.findings}) == (1, {"compare"})


@pytest.mark.slow
def test_the_command_shares_many_pages_among_its_processes():
    numbers = range(1000, 1700)
    write(Path("old"), {f"{n}.html": f"<title>{n}</title><p>{prose(str(n))}" for n in numbers})
    write(Path("new"), {f"{n if n % 2 else f'to-{n}'}.html": f"<h1>{n}</h1><p>{prose(str(n))}" for n in numbers})
    findings = json.loads(run("compare", "old", "new", "--format", "json").stdout)["findings"]
    moves = {each["url"].rpartition("/")[2]: each["suggestion"].rpartition("/")[2] for each in findings}
    assert moves == {f"{n}.html": f"to-{n}.html" for n in numbers[::2]}


def test_pages_that_have_changed_places_though_their_titles_have_not(old, site):
    for server, first, second in (old, 1, 2), (site, 2, 1):
        publish(server, "Inn", {"/a": "a", "/b": "b"})
        server["/a"], server["/b"] = themed("Inn", "A", prose(first)), themed("Inn", "B", prose(second))
    assert found(compare(old.url, site.url)) == {"/a": ("wrong-page", "/b"), "/b": ("wrong-page", "/a")}


def test_a_large_site_in_which_little_has_moved(tmp_path):
    for name, moved in ("old", "7.html"), ("new", "seven.html"):
        pages = {f"{n}.html": themed(name, f"Page {n}", prose(n, 12)) for n in range(400) if n != 7}
        write(tmp_path / name, pages | {"index.html": "<p>Home", moved: themed(name, name, prose(7, 12))})
    assert found(compare("old", "new")) == {"/7.html": ("lost-page", "/seven.html")}


def test_posts_that_slide_on_to_the_next_page_have_not_moved(old, site):
    publish(old, "Inn", {"/page/2/": "may", "/page/3/": "april"})
    publish(site, "Inn", {"/page/2/": "june", "/page/3/": "may", "/page/4/": "april"})
    assert compare(old.url, site.url).exit_code == 0


def test_only_what_people_link_is_compared_and_requested(old, site, serve):
    elsewhere = serve()
    rest = f"<img src=/logo.png><link rel=stylesheet href=/a.css>{anchors('/prices.pdf', '/dead', elsewhere.url)}"
    old["/"], old["/older"], old["/a"] = rest + anchors("/a", "/older", "/a?ref=1"), redirect("/a", 301), prose(1)
    old["/a?ref=1"] = f"<link rel=canonical href=/a>{prose(1)}"
    old["/prices.pdf"], old["/logo.png"] = reply(body="%PDF", type="application/pdf"), reply(type="image/png")
    site["/"], site["/a"] = anchors("/a", "/broken", elsewhere.url) + "<img src=/new.png>", prose(1)
    assert found(compare(old.url, site.url)) == {"/older": ("lost-page", "/a"), "/prices.pdf": ("lost-page", None)}
    assert (elsewhere.log, old.methods("/logo.png"), site.methods("/new.png")) == ([], [], [])


def test_a_redirect_to_another_site_is_followed(old, site, serve):
    shop = serve()
    publish(old, "Old", {"/shop": "shop", "/cart": "cart"})
    site["/"], shop["/"] = anchors(shop.url + "/", shop.url + "/gone"), "<p>Shop"
    site["/shop"], site["/cart"] = redirect(shop.url + "/", 301), redirect(shop.url + "/gone", 301)
    assert found(compare(old.url, site.url)) == {"/cart": ("lost-page", None)}
    shop.log.clear()
    report = compare(old.url, site.url, no_external=True)
    assert (report.findings, report.skipped, shop.log) == ([], {"external": 2}, [])


def test_a_site_that_answers_any_address(old, site):
    publish(old, "Old", {"/a": "a", "/b": "b"})
    publish(site, "New", {"/a": "a", "/c": "b"})
    site.otherwise = themed("New", "Sorry", "<p>We have looked everywhere.")
    assert found(compare(old.url, site.url)) == {"/b": ("lost-page", "/c")}


def test_a_page_that_says_that_it_is_missing(old, site):
    publish(old, "Old", {"/rooms": "a"})
    site["/"], site["/rooms"] = anchors("/"), "<title>Page not found</title><h1>Page not found</h1>"
    assert found(compare(old.url, site.url)) == {"/rooms": ("lost-page", None)}


def test_pages_that_only_the_sitemaps_list(old, site):
    for server, path in (old, "/a"), (site, "/b"):
        server["/"], server[path] = anchors("/"), themed("Inn", "Rooms", prose(1))
        server["/sitemap.xml"] = reply(
            body=f"<urlset><url><loc>{server.url}{path}</loc></url></urlset>", type="text/xml"
        )
    assert found(compare(old.url, site.url)) == {"/a": ("lost-page", "/b")}
    del old.routes["/a"]  # the sitemap has outlived its site
    assert found(compare(old.url + "/sitemap.xml", site.url)) == {"/a": ("lost-page", None)}


def test_a_page_that_refreshes_is_a_redirect(tmp_path):
    def stub(target):
        return f'<meta http-equiv=refresh content="0; url={target}">'

    write(tmp_path / "old", {"index.html": "<p>", "a.html": prose(1), "b.html": prose(2)})
    write(tmp_path / "new", {"index.html": "<p>", "x.html": prose(1), "y.html": prose(2)})
    write(tmp_path / "new", {"a.html": stub("x.html"), "b.html": stub("gone.html")})
    assert found(compare("old", "new")) == {"/b.html": ("lost-page", "/y.html")}


@pytest.mark.parametrize(
    ("old_root", "new_root", "address"),
    [("/docs/", "/", "/docs/a"), ("/", "/preview/", "/preview/a"), ("/v1/", "/v2/", "/v2/a")],
)
def test_where_an_old_address_stands_on_the_new_site(old, site, old_root, new_root, address):
    old[old_root], old[old_root + "a"] = anchors("a"), prose(1)
    site[new_root] = site["/docs/"] = anchors(new_root)
    assert list(found(compare(old.url + old_root, site.url + new_root))) == [address]


def test_the_anchors_of_headings(tmp_path):
    sections = "<h2 id=rates>Rates</h2><section id=pets><h2>Pets</h2></section><a name=map></a><h3>Map</h3>"
    for name in "abc":
        theme = "<h3 id=search>Search</h3><div id=wrap>"
        write(tmp_path / "old", {f"{name}.html": f"<h1 id={name}>Inn</h1>{theme}{prose(name)}"})
        write(tmp_path / "new", {f"{name}.html": f"<h1>Inn</h1>{prose(name)}"})
    write(tmp_path / "old", {"index.html": f"{prose(1)}{sections}<h2 id=kept>Kept</h2><p id=note>"})
    write(tmp_path / "new", {"index.html": f"{prose(1)}<h2 id=our-rates>Rates</h2><h2 id=kept>Other</h2>"})
    report = compare("old", "new")
    assert found(report) == {
        "/#rates": ("lost-anchor", "/#our-rates"),
        "/#pets": ("lost-anchor", None),
        "/#map": ("lost-anchor", None),
    }
    assert (report.exit_code, compare("old", "new", no_fragments=True).findings) == (0, [])


def test_a_state_file_is_only_read(site):
    publish(site, "Old", {"/a": "a", "/b": "b"})
    check(site.url, state="old.db")
    before = Path("old.db").read_bytes()
    site.routes.clear()
    publish(site, "New", {"/a": "a", "/c": "b"})
    assert found(compare("old.db", site.url, state="old.db")) == {"/b": ("lost-page", "/c")}
    assert Path("old.db").read_bytes() == before


def test_a_state_keeps_a_build_that_has_been_overwritten(tmp_path):
    write(tmp_path / "out", {"index.html": "<p>", "a.html": prose(1)})
    check("out", state="old.db")
    Path("out/a.html").rename("out/b.html")
    assert found(compare("old.db", "out")) == {"/a.html": ("lost-page", "/b.html")}


@pytest.mark.parametrize("dump", sorted((Path(__file__).parent.parent / "storage").glob("state-*.sql")))
def test_a_state_of_an_earlier_release(dump, site):
    with sqlite3.connect("old.db") as db:
        db.executescript(dump.read_text())
    db.close()
    before, site["/"] = Path("old.db").read_bytes(), anchors("/")
    assert compare("old.db", site.url).summary.urls > 0
    assert Path("old.db").read_bytes() == before


def test_an_old_site_that_was_not_all_seen_is_no_pass(old, site):
    publish(old, "Inn", {"/a": "a", "/b": "b"})
    publish(site, "Inn", {"/a": "a", "/b": "b"})
    check(old.url, state="old.db", max_urls=2)
    assert compare("old.db", site.url).exit_code == 3
    old["/b"] = reply(500)
    assert [gap.urls for gap in compare(old.url, site.url, max_retries=0).gaps] == [[old.url + "/b"]]
    old["/b"] = reply(429)
    report = compare(old.url, site.url, max_retries=0)
    assert (report.exit_code, report.gaps[0].message.startswith("On the old site")) == (3, True)


SITEMAP = "<urlset><url><loc>https://inn.example/a</loc></url><url><loc>https://inn.example/b</loc></url></urlset>"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("old.txt", "\ufeff# from the log\r\n\r\nhttps://inn.example/a\r\n  HTTP://www.inn.example/b  \r\n"),
        ("old.txt", "/a\n/b\n".encode("utf-16")),
        ("old.csv", 'Page;Clicks\n"https://inn.example/a";7\ninn.example/b;2\n;\n'),
        ("old.csv", "Top pages\nClicks,Page\n7,/a\n2,/b\n"),
        ("sitemap.xml", SITEMAP),
        ("sitemap.xml.gz", gzip.compress(SITEMAP.encode(), mtime=0)),
        ("index.xml", "<sitemapindex><sitemap><loc>https://inn.example/part.xml</loc></sitemap></sitemapindex>"),
    ],
)
def test_a_list_has_no_text_to_match(tmp_path, site, name, content):
    write(tmp_path, {name: content, "part.xml": SITEMAP})
    publish(site, "Inn", {"/a": "a", "/c": "c"})
    report = compare(name, site.url)
    assert (found(report), site.methods("/c")) == ({"/b": ("lost-page", None)}, [])
    assert "no text to match" in report.notes[-1]


def test_a_list_may_name_sections_and_other_hosts(tmp_path, site):
    lines = ["https://inn.example/a#rates", "https://inn.example/a#pets", "https://shop.inn.example/b"]
    write(tmp_path, {"old.txt": "\n".join(lines)})
    site["/"], site["/a"] = anchors("/a"), "<h2 id=rates>Rates</h2>"
    report = compare("old.txt", site.url)
    assert (found(report), report.skipped) == ({"/a#pets": ("lost-anchor", None)}, {"external": 1})


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "lists no URL"), ("/a\nRooms\n", "Line 2 of old"), ("<html>", "as a sitemap"), (b"\x1f\x8bxx", "sitemap")],
)
def test_a_file_that_is_no_list(tmp_path, site, content, message):
    write(tmp_path, {"old": content})
    with pytest.raises(CheckError, match=message):
        compare("old", site.url)
    assert site.log == []


def test_an_old_site_with_nothing_to_compare(old, site):
    with pytest.raises(CheckError, match="The old site cannot be compared"):
        compare(old.url, site.url)
    with pytest.raises(CheckError):
        check(old.url, state="old.db")
    with pytest.raises(CheckError, match="holds no web page"):
        compare("old.db", site.url)
    old["/"] = redirect(site.url, 301)
    publish(site, "Inn", {})
    with pytest.raises(CheckError, match="has no page to compare"):
        compare(old.url, site.url)


def test_a_baseline_serves_a_check_and_a_comparison(old, site):
    publish(old, "Inn", {"/a": "a", "/b": "b"})
    site["/"] = anchors("/broken")
    check(site.url, baseline="known.json", update_baseline=True)
    assert compare(old.url, site.url, baseline="known.json", update_baseline=True).exit_code == 0
    assert check(site.url, baseline="known.json", update_baseline=True).exit_code == 0
    recorded = json.loads(Path("known.json").read_text())
    assert (list(recorded["broken"]), list(recorded["lost-page"])) == (["./broken"], ["./a", "./b"])
    publish(old, "Inn", {"/a": "a", "/b": "b", "/c": "c"})
    site["/a"] = prose("a")
    report = compare(old.url, site.url, baseline="known.json")
    assert (report.exit_code, *report.since_baseline) == (1, [site.url + "/c"], [site.url + "/a"])


@pytest.mark.slow
@pytest.mark.parametrize("format", FORMATS)
def test_the_command_writes_each_format(tmp_path, format):
    write(tmp_path / "old", {"index.html": "<h2 id=x>X</h2>", "rooms.html": prose(1)})
    write(tmp_path / "new", {"index.html": "<h2>X</h2>", "beds.html": prose(1)})
    result = run("compare", "old", "new", "--format", format)
    assert (result.returncode, "rooms.html" in result.stdout or format == "html") == (1, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["old.csv"], "Give the old site and the new one"),
        (["old.csv", "new", "--state", "x.db"], "does not take --state"),
        (["old.csv", "new", "--output", "old.csv"], "named twice"),
        (["old.csv", "new", "--rules", "old.csv"], "named twice"),
        (["old.csv", "new", "--rules", "rules.txt"], "Cannot tell the format"),
        (["old.csv", "new", "--rules", "nowhere/_redirects"], "Cannot write"),
    ],
)
def test_the_command_refuses(tmp_path, arguments, message):
    write(tmp_path, {"old.csv": "/a\n", "new/index.html": "<p>"})
    result = run("compare", *arguments)
    assert (result.returncode, message in result.stderr, Path("old.csv").read_text()) == (2, True, "/a\n")


def guess(target):
    return redirect(target, 301, X_Redirect_By="WordPress")


def test_the_posts_that_wordpress_guesses(old, site):
    publish(old, "Inn", {"/story-1/": "1", "/story-2/": "2", "/story-3/": "3", "/story-10/": "10", "/story-20/": "20"})
    publish(site, "Inn", {"/one/": "1", "/story-3-again/": "3", "/story-10/": "10", "/story-20/": "20"})
    site["/story-1/"], site["/story-2/"] = guess("/story-10/"), guess("/story-20/")
    site["/story-3/"] = guess("/story-3-again/")
    assert found(compare(old.url, site.url)) == {"/story-1/": ("wrong-page", "/one/"), "/story-2/": ("lost-page", None)}


def test_a_check_does_not_recommend_a_guess(site):
    site["/"], site["/story-10/"] = anchors("/story-1/", "/story-10", "/tale/"), "<p>Ten"
    site["/story-1/"] = site["/story-10"] = site["/tale/"] = guess("/story-10/")
    assert found(check(site.url)) == {
        "/story-1/": ("guessed-redirect", None),
        "/story-10": ("permanent-redirect", "/story-10/"),
        "/tale/": ("permanent-redirect", "/story-10/"),
    }


def test_a_check_of_only_the_listed_urls_is_complete(tmp_path, site):
    site["/a"], site["/b"], site["/c"] = anchors("/a/deeper"), redirect("/a"), reply(type="application/pdf")
    write(tmp_path, {"old.txt": "".join(f"{site.url}/{name}\n" for name in "abc")})
    report = checkweb.check([], Options(roots="old.txt", max_depth=0))
    assert (report.exit_code, report.complete, site.methods("/a/deeper")) == (0, True, [])


@pytest.mark.slow
def test_a_list_on_stdin(tmp_path):
    write(tmp_path, {"new/index.html": "<p>"})
    assert [each["url"] for each in run_json("compare", "-", "new", input="/\n/a\n")["findings"]] == [
        "http://new.localhost/a"
    ]


@pytest.mark.slow
@pytest.mark.parametrize("hanging", ["old", "new"])
def test_ctrl_c_writes_no_rules(old, site, hanging):
    publish(old, "Inn", {"/a": "a", "/slow": "slow"})
    publish(site, "Inn", {"/b": "a", "/slow": "slow"})
    server = old if hanging == "old" else site
    server["/slow"] = silence
    with start("compare", old.url, site.url, "--rules", "_redirects") as process:
        wait_until(lambda: server.methods("/slow"))
        process.send_signal(signal.SIGINT)
        assert ("Interrupted" in process.communicate()[0], process.returncode) == (True, 130)
    assert not Path("_redirects").exists()


def test_a_form_logs_in_only_to_its_own_site(old, site):
    publish(old, "Inn", {"/a": "a"})
    publish(site, "Inn", {"/a": "a"})
    site["/login"] = "<form method=post action=/enter><input name=pw type=password></form>"
    site["/enter"] = redirect("/", Set_Cookie="in=1")
    assert compare(old.url, site.url, login=site.url + "/login", login_field=["pw=x"]).exit_code == 0
    assert (site.methods("/enter"), [each for each in old.log if "Cookie" in each.headers]) == (["POST"], [])
