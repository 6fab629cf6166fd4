"""Of each kind of view only a sample is requested, while every page and every link that an author wrote is checked."""

import asyncio
import random
import string
from urllib.parse import urlencode

import pytest

import checkweb
from checkweb.crawl import notices
from checkweb.crawl.views.kinds import Address
from tests.conftest import check, faults
from tests.server import anchors, redirect, reply

SITE = "https://site.example"
NOINDEX = "<meta name=robots content=noindex>"
POSTS = range(60)


def blog(site, more=lambda n: ""):
    site["/"] = "<title>Inn</title>" + anchors(*(f"/post{n}/" for n in POSTS))
    for n in POSTS:
        site[f"/post{n}/"] = f"<title>Post {n}</title><p>We baked {n} loaves.{more(n)}"


def asked(site, text):
    return len({each.target for each in site.log if text in each.target})


@pytest.mark.parametrize(
    ("page", "link", "pattern"),
    [
        ("/w?id=bread", "/w?id=bread&do=log", "/w?id=*&do=log"),
        ("/wiki/Rye_bread", "/index.php?title=Rye+bread&oldid=12", "/index.php?title=*&oldid=#"),
        ("/blog/bread/", "/blog/bread/?replytocom=7", "/*/?replytocom=#"),
        ("/info/bread", "/diff?from=fe3a07cc1b&to=bread", "/diff?from=#&to=*"),
        ("/blog/bread/", "/blog/bread/print/", "/*/print/"),
        ("/list?colour=red&size=2", "/list?colour=red&size=2&sort=price", "/list?*&sort=price"),
        ("/src/branch/main/api.py", f"/src/commit/{'7f' * 20}/api.py", "/*/commit/…"),
        (f"/commit/?id={'7f' * 20}", f"/commit/?id={'8e' * 20}", "/*/?id=…"),
        ("/blog/2026/bread/", "/login?next=%2Fblog%2F2026%2Fbread%2F", "/login?next=*"),
        ("/blog/bread?lang=de", "/print?of=bread", "/print?of=*"),
        ("/blog/bread/", "/?p=7", None),
        ("/blog/bread/", "/blog/bread/comment-page-2/", None),
        ("/shop?colour=red", "/shop?colour=red&page=2", None),
        ("/w?id=bread", "/w?id=cake&do=log", None),
        ("/v2/guide/setup", "/v1/guide/setup", None),
        ("/guide/setup", "/de/guide/setup", None),
    ],
)
def test_kinds(page, link, pattern):
    kind = Address(SITE + page).kind_of(SITE + link, is_alternate=False)
    assert (kind and kind.pattern) == pattern


@pytest.mark.parametrize("view", ["/post{}/?do=log", "/log/post{}/"])
def test_a_kind_of_view_is_sampled_and_the_report_says_so(site, view):
    blog(site, lambda n: anchors(view.format(n)))
    site.routes |= {view.format(n): f"<title>Log of {n}</title>{NOINDEX}<p>Edit {n}" for n in POSTS}
    report = check(site.url)
    [sample] = report.sampled
    assert (report.complete, report.exit_code, report.skipped) == (True, 0, {"views": sample.left_out})
    assert asked(site, "log") == 60 - sample.left_out < 15 and sample.kind in report.notes[0]
    assert (check(site.url, exhaustive=True).sampled, asked(site, "log")) == ([], 60)


def test_other_versions_of_a_known_file_are_sampled(site):
    blog(site, lambda n: anchors(f"/raw/post{n}", f"/raw/post{n}?branch=old"))
    site.otherwise = reply(body="Flour", type="text/plain")
    assert check(site.url).complete and asked(site, "branch") == 8


def test_a_views_own_link_to_the_login_is_no_news(site):
    blog(site, lambda n: anchors(f"/post{n}/?do=log", "/login?next=/"))
    site.otherwise = lambda request: reply(200 if request.path == "/login" else 404, "<title>Log in</title>")(request)
    site["/login?next=/"] = "<title>Log in</title>" + anchors("/join")
    site.routes |= {f"/post{n}/?do=log": NOINDEX + anchors(f"/login?next=/post{n}/%3Fdo=log") for n in POSTS}
    check(site.url)
    assert asked(site, "/?do=log") == 8


def test_a_sample_of_the_links_that_sign_out_is_reported(site):
    blog(site, lambda n: anchors(f"/logout?next=/post{n}/"))
    report = check(site.url, header=["Cookie: id=1"])
    assert [each.reason for each in report.findings] == ["sign-out"] * 8 and not asked(site, "logout")


def test_a_root_that_is_noindex_does_not_make_every_view_a_page(site):
    blog(site, lambda n: anchors(f"/post{n}/?do=log"))
    site["/"] = NOINDEX + anchors(*(f"/post{n}/" for n in POSTS))
    site.routes |= {f"/post{n}/?do=log": f"<title>Log of {n}</title>{NOINDEX}<p>Edit {n}" for n in POSTS}
    assert check(site.url).complete and asked(site, "log") == 8


def test_a_sample_that_fails_is_one_cause_and_the_same_in_every_run(site):
    blog(site, lambda n: f'<link rel=alternate type="application/rss+xml" href="/post{n}/feed/">')
    report = check(site.url, baseline="known.json", update_baseline=True)
    assert len(report.findings) == 8 and len({each.cause for each in report.findings} - {None}) == 1
    assert check(site.url, baseline="known.json").since_baseline == ([], [])
    assert faults(check(site.url, concurrency=1)) == faults(report)


def test_a_kind_that_fails_only_for_some_pages_is_checked_whole(site):
    blog(site, lambda n: anchors(f"/post{n}/?print"))
    site.routes |= {f"/post{n}/?print": f"<title>Post {n}</title>" for n in POSTS if n % 2}
    assert len(check(site.url).findings) == 30


def test_what_an_author_wrote_is_checked_though_it_looks_like_a_view(site):
    blog(site, lambda n: f'<link rel=shortlink href="/?p={n}">' + anchors(f"/?p={1000 + n}"))
    site.routes |= {f"/?p={n}": redirect(f"/post{n % 1000}/", 301) for n in [*POSTS, *range(1000, 1059)]}
    found = faults(check(site.url), site)
    assert found.pop("/?p=1059") == "broken not-found"
    assert found == {f"/?p={n}": "warning permanent-redirect" for n in range(1000, 1059)}


@pytest.mark.parametrize("later", ["/post{}/?cpage=2", "/post{}/comment-page-2/", "/post{}/?comments=older"])
def test_later_comments_are_read(site, later):
    blog(site, lambda n: anchors(later.format(n)))
    for n in POSTS:
        head = f'<title>Post {n}</title><link rel=canonical href="/post{n}/">'
        site[later.format(n)] = f"{head}<p>I had {n + 100} slices." + anchors(*["/lost"] * (n == 41))
    assert list(faults(check(site.url), site)) == ["/lost"] and site.methods(later.format(59))


def test_pages_that_share_one_title_are_all_read(site):
    site["/"] = f"<title>Forum</title>{NOINDEX}" + anchors(*(f"/?t={n}" for n in range(200)))
    site.routes |= {f"/?t={n}": f"<title>Forum</title>{NOINDEX}<p>Topic {n}" for n in range(200)}
    assert check(site.url).summary.pages == 201


def test_pages_that_an_index_hides_from_search_engines_are_all_read(site):
    site["/"] = "<title>Members</title>" + anchors(*(f"/?id={n}" for n in range(50)))
    site.routes |= {f"/?id={n}": f"<title>Member {n}</title>{NOINDEX}<p>Lives at number {n}" for n in range(50)}
    assert check(site.url).summary.pages == 51


def test_a_shop_with_filters_is_read_whole_and_ends(site):
    def shop(request):
        query, page = dict(request.query), int(request.query.get("page", 1))
        filters = [{**query, name: n} for name in ("colour", "size", "brand", "sort") for n in range(5)]
        lists = [f"/shop?{urlencode(each)}" for each in [*filters, {**query, "page": min(page + 1, 20)}]]
        head = f"<title>Shop</title><h1>{' '.join(query.values())}</h1><p>Made in {random.random():.4f} s"
        return reply(body=head + anchors(f"/product/{page}", *lists))(request)

    site["/"] = "<title>Inn</title>" + anchors("/shop")
    site.routes |= {f"/product/{n}": f"<title>Product {n}</title>" for n in range(1, 20)}
    site.otherwise = lambda request: shop(request) if request.path == "/shop" else reply(404)(request)
    report = check(site.url, max_urls=3000)
    assert (list(faults(report, site)), report.complete) == (["/product/20"], True) and len(site.log) < 600


def test_a_site_that_names_each_page_afresh_ends(site):
    def afresh(request):
        name = "".join(random.choices(string.ascii_lowercase, k=12))
        return reply(body=f"<title>Inn</title><p>At {request.path}" + anchors(f"/s/{name}/a", f"/s/{name}/b"))(request)

    site["/"], site.otherwise = afresh, lambda request: (afresh if "/s/" in request.path else reply(404))(request)
    [gap] = check(site.url, max_urls=9000).gaps
    assert gap.reason == "endless" and "/s/" in gap.message and len(site.log) < 4000


def test_the_display_names_a_family_that_swells(site, monkeypatch):
    monkeypatch.setattr(notices, "_LOOK_EVERY", 0)
    site["/"], site.otherwise, site.delay = anchors(*(f"/day/{n}?view=list" for n in range(900))), "<p>", 0.01

    async def watch():
        async with checkweb.Crawl(site.url) as crawl:
            return [event.notice async for event in crawl if isinstance(event, checkweb.Progress)]

    assert any(notice.endswith(f"{site.url}/day/#?view") for notice in asyncio.run(watch()))


def test_what_scripts_and_feeds_own_is_no_link(site):
    item = f"<item><link>{site.url}/lost</link><slash:comments>3</slash:comments></item>"
    site["/feed"] = reply(body=f'<rss xmlns:slash="s"><channel>{item}</channel></rss>', type="application/rss+xml")
    site["/plain"] = '<svg><use href="#bin"/></svg>'
    page = '<script></script><svg><use href="#bin"/></svg><h2 id=user-content-usage>'
    site["/"] = page + anchors("/feed", "/plain", "#usage", "#tab=2", "#popup%3Aaction%3Dopen", "#absent")
    assert list(faults(check(site.url), site)) == ["/#absent", "/lost", "/plain#bin"]


@pytest.mark.parametrize(
    ("page", "is_missing"),
    [
        ("<title>Page not found – Inn</title>", True),
        ("<title>404: This page could not be found</title>", True),
        ("<title>Inn</title><h1><a href=/>Inn</a></h1><h1>Oops! That page can’t be found.</h1>", True),
        ("<title>Lost and found</title><h1>Not found yet: a red hat</h1>", False),
        ("<title>404 Not Found - Glossary</title>" + "<p>Words on this status." * 100, False),
    ],
)
def test_a_page_that_says_it_is_missing(site, page, is_missing):
    site["/"], site["/a"], site["/404.html"] = "<title>Inn</title>" + anchors("/a", "/404.html"), page, page
    assert faults(check(site.url), site) == ({"/a": "warning says-missing"} if is_missing else {})
