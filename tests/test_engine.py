"""The hierarchy rule, redirects, roots and limits."""

import asyncio
import random

import pytest
from aiohttp import web

import checkweb
from checkweb.storage import store
from tests.conftest import check, faults
from tests.random_site import random_site
from tests.server import anchors, raw, redirect, reply


@pytest.mark.parametrize("root", ["/docs", "/docs/", "/docs/index.html"])
def test_pages_below_the_root_are_searched_and_others_get_head(site, other, root):
    site[root] = anchors("/docs/deep/page", "/docs-old/", other.url + "/")
    site["/docs/deep/page"] = anchors("lost")
    site["/docs-old/"] = other["/"] = anchors("/unseen")
    assert faults(check(site.url + root), site) == {"/docs/deep/lost": "broken not-found"}
    assert site.methods("/docs-old/") == other.methods("/") == ["HEAD"]


def test_a_page_is_fetched_once_however_it_is_reached(site):
    site["/"] = site["/page"] = anchors("page", "./x/../page#top", "/one", "/two", "/")
    site["/one"] = site["/two"] = redirect("/page")
    assert not check(site.url).findings
    assert site.methods("/page") == site.methods("/") == ["GET"]


def test_each_hop_follows_the_hierarchy_rule(site, other):
    site["/in/"] = anchors("leaves", other.url + "/returns")
    site["/in/leaves"], site["/out"] = redirect("/out"), anchors("/unseen")
    other["/returns"], site["/in/back"] = redirect(site.url + "/in/back"), anchors("lost")
    assert faults(check(site.url + "/in/"), site) == {"/in/lost": "broken not-found"}
    assert site.methods("/out") == ["HEAD"]


def test_redirects_that_fail(site):
    site["/"] = anchors("/a", "/bare", "/bad", "/mail", "/count/0", "/to-lost")
    site["/a"], site["/b"], site["/to-lost"] = redirect("/b"), redirect("/a"), redirect("/lost")
    site["/bare"], site["/bad"], site["/mail"] = reply(302), redirect("http://["), redirect("mailto:a@b.example")
    site.routes |= {f"/count/{n}": redirect(f"/count/{n + 1}") for n in range(40)}
    report = check(site.url)
    assert faults(report, site) == {
        "/a": "broken redirect-loop",
        "/bad": "broken redirect-to-nowhere",
        "/bare": "broken redirect-to-nowhere",
        "/count/0": "broken redirect-loop",
        "/to-lost": "broken not-found",
    }
    assert report.findings[-1].redirects == (site.url + "/lost",)
    assert site.methods("/count/20") and not site.methods("/count/21")


def test_a_cookie_gate_lets_every_page_through(site):
    paths = [f"/room{n}" for n in range(20)]
    site["/"] = anchors(*paths)

    def door(request):
        if request.path == "/gate":
            return redirect(request.query["to"], Set_Cookie="pass=a/b=")(request)
        let_in = request.headers.get("Cookie") == "pass=a/b="
        return (reply(body=anchors("/lost")) if let_in else redirect(f"/gate?to={request.path}"))(request)

    site.otherwise, site["/lost"], site["/robots.txt"] = door, reply(404), reply(404)
    [finding] = check(site.url).findings
    assert len(finding.pages) == 20


def test_a_head_that_is_led_astray_is_confirmed_from_the_start(site, other):
    site["/"] = anchors(other.url + "/link")
    other["/link"] = lambda request: (redirect("/no-heads") if request.method == "HEAD" else reply())(request)
    assert not check(site.url).findings
    assert other.methods("/link") == ["HEAD", "GET"]


def test_a_root_moves_to_https_with_its_login(site, serve_https):
    secure = serve_https()
    site["/docs/"], secure["/docs/"] = redirect(secure.url + "/docs/", 301), anchors("lost")
    report = check(site.url + "/docs/", cacert="ca.pem", user="ann:secret")
    assert faults(report, secure) == {"/docs/lost": "broken not-found"}
    assert all("Authorization" in asked.headers for asked in secure.log)


def test_a_root_never_moves_from_https_to_http(site, serve_https):
    secure = serve_https()
    secure["/"], site["/"] = redirect(site.url + "/"), anchors("/lost")
    report = check(secure.url, cacert="ca.pem", user="ann:secret")
    assert report.exit_code == 3
    assert f"checkweb {site.url}/" in report.gaps[0].message
    assert [(asked.method, "Authorization" in asked.headers) for asked in site.log] == [("HEAD", False)]


@pytest.mark.parametrize(
    ("root", "reason"),
    [
        (reply(type="application/pdf"), "root-is-no-page"),
        ('<div id="app"></div><script src="/"></script><noscript>Turn on scripts</noscript>', "empty-shell"),
    ],
)
def test_a_root_with_nothing_to_search_is_no_pass(site, root, reason):
    site["/"] = root
    report = check(site.url)
    assert (report.exit_code, report.complete, [gap.reason for gap in report.gaps]) == (3, False, [reason])


@pytest.mark.parametrize(
    ("root", "words"),
    [
        (reply(404), r"The server has no page at .* \(404\)"),
        (reply(401), "--user"),
        (raw(b""), "dropped"),
        (redirect("/"), "never end"),
    ],
)
def test_a_root_that_cannot_be_loaded_gets_a_sentence(site, root, words):
    site["/"] = root
    with pytest.raises(checkweb.CheckError, match=words):
        check(site.url)


def test_many_roots_share_links_but_not_passwords(serve, other):
    first, second, dead = serve(), serve(), serve()
    first["/"], second["/"] = anchors(other.url + "/shared", second.url + "/own"), anchors(other.url + "/shared")
    other["/shared"], second["/own"] = "<p>", anchors("/lost")
    report = check([first.url.replace("//", "//ann:secret@"), dead.url, second.url])
    assert [(site.pages, site.broken, bool(site.problem)) for site in report.sites] == [
        (1, 0, False),
        (0, 1, True),
        (2, 1, False),
    ]
    assert other.methods("/shared") == ["HEAD"]
    assert [any("Authorization" in asked.headers for asked in each.log) for each in (first, second, other)] == [
        True,
        False,
        False,
    ]


def test_what_the_user_leaves_out_is_counted_and_never_requested(site, other):
    site["/"] = anchors("/skip/a", "/detour", "http://[skip/", "http://nsf.gov.localhost/", other.url + "/")
    site["/detour"] = redirect("/skip/b")
    report = check(site.url, exclude=["skip/"], ban_domain=[".gov.localhost"], no_external=True)
    assert (report.findings, report.complete) == ([], True)
    assert report.skipped == {"banned": 1, "excluded": 3, "external": 1}
    assert not other.log and not [asked for asked in site.log if "skip" in asked.target]


def test_the_users_limits_are_exact(site):
    pages = site.pages(50)
    site["/"] = anchors(*pages)
    report = check(site.url, max_urls=7)
    assert (report.summary.urls, report.complete, report.exit_code) == (7, False, 0)
    site["/"] = anchors(*(f"/lost{n}" for n in range(50)), *(f"#no{n}" for n in range(3)), "http://[")
    assert [check(site.url, max_broken=limit).summary.broken for limit in (1, 3, 20)] == [1, 3, 20]


def test_depth_is_the_shortest_way_even_if_that_is_seen_last(site):
    async def slow(request):
        await asyncio.sleep(0.3)
        return web.Response(text=anchors("/meeting"), content_type="text/html")

    site.routes |= {"/": anchors("/slow", "/a"), "/slow": slow, "/a": anchors("/b"), "/b": anchors("/meeting")}
    site.routes |= {"/meeting": anchors("/three"), "/three": anchors("/four")}
    assert check(site.url, max_depth=3).skipped == {"max-depth": 1}
    assert site.methods("/three") and not site.methods("/four")


@pytest.mark.parametrize(("link", "option"), [("again/", "max-repeats"), ("?page={}", "max-queries")])
def test_an_endless_site_ends_and_names_the_limit(site, link, option):
    site.otherwise = lambda request: reply(body=anchors(link.format(len(site.log))))(request)
    report = check(site.url, max_queries=30)
    [gap] = report.gaps
    assert (report.exit_code, gap.reason) == (3, option)
    assert f"--{option}" in gap.message and gap.urls


def test_the_library_works_inside_a_running_loop_and_streams_events(site):
    site["/"] = anchors("/lost")

    async def use():
        async with checkweb.Crawl(site.url) as crawl:
            events = [event async for event in crawl]
            sources = list((await crawl.report()).findings[0].sources)
        return events, sources, checkweb.check(site.url), await checkweb.check_async(site.url)

    events, sources, *reports = asyncio.run(use())
    assert {type(event) for event in events} == {checkweb.Requested, checkweb.Found, checkweb.Progress}
    assert events[-1][:2] == (2, 2)
    assert [list(report.findings[0].sources) for report in reports] == [sources, sources]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seed", "concurrency", "processes", "memory"),
    [(1, 1, 1, 0), (2, 5, 1, 50_000), (3, 64, 1, 10**8), (4, 3, 2, 10**8), (5, 64, 3, 50_000)],
)
def test_the_findings_equal_the_truth(site, other, monkeypatch, seed, concurrency, processes, memory):
    monkeypatch.setattr(store, "_HELD_IN_MEMORY", memory)  # none of the pages, some, or all
    truth = random_site(site, other, random.Random(seed))
    site.delay = 0.1 * (processes > 1) * concurrency / 64  # long enough for the workers to join in
    report = check(site.url, concurrency=concurrency, processes=processes)
    verdicts = faults(report, site)
    assert {
        link: (verdicts[link], set(each.pages)) for link, each in zip(verdicts, report.findings, strict=True)
    } == truth
    assert (report.summary.pages, report.complete) == (120, True)


def test_depth_does_not_depend_on_where_a_redirects_target_was_first_seen(site):
    async def slow(request):
        await asyncio.sleep(0.3)
        return redirect("/target")(request)

    site.routes |= {"/": anchors("/slow", "/a"), "/slow": slow, "/a": anchors("/b"), "/b": anchors("/target")}
    site["/target"] = anchors("/lost")
    assert list(faults(check(site.url, max_depth=2), site)) == ["/lost"]


def test_a_sitemap_root_whose_home_page_redirects(site):
    site["/sitemap.xml"] = reply(body=f"<urlset><url><loc>{site.url}/a</loc></url></urlset>", type="text/xml")
    site["/"], site["/en/"], site["/a"] = redirect("/en/"), anchors("/a", "/lost"), "<p>"
    assert faults(check(site.url + "/sitemap.xml"), site) == {"/lost": "broken not-found"}


@pytest.mark.parametrize(
    ("routes", "gap"),
    [
        ({"/d/": redirect("/d/login"), "/d/login": "<form><input name=mail></form>"}, "root-needs-login"),
        ({"/d/": "<title>Sign in</title><input type=password>" + anchors("/d/", "/d/#top")}, "root-needs-login"),
        ({"/d/": "<meta http-equiv=refresh content='0; url=/e/'>", "/e/": "<p>"}, "root-redirects"),
        ({"/d/": anchors("a", "b", "/d/"), "/robots.txt": "User-agent: *\nAllow: /d/$\nDisallow: /"}, "robots"),
        ({"/d/": anchors("numpy.array"), "/d/numpy.array": reply(429, Retry_After="999")}, "rate-limited"),
        ({"/d/": "<title>Shop</title><input type=password>" + anchors("a", "#top"), "/d/a": "<p>"}, None),
        ({"/d/": "<noscript><meta http-equiv=refresh content='0; url=/e/'></noscript>", "/e/": "<p>"}, None),
    ],
)
def test_a_root_that_shows_nothing_of_the_site_is_no_pass(site, routes, gap):
    site.routes |= routes
    report = check(site.url + "/d/")
    assert ([each.reason for each in report.gaps], report.exit_code) == (([gap], 3) if gap else ([], 0))


def test_roots_in_one_folder_share_a_probe(site):
    site["/a.html"] = site["/b.html"] = "<p>A page"
    check([f"{site.url}/a.html", f"{site.url}/b.html"])
    assert sum("no-such-page" in asked.target for asked in site.log) == 1
