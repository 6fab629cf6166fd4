"""The page of `checkweb ui`, end to end in real browsers."""

import asyncio
import csv
import json

import pytest
from selenium.webdriver import Keys

from tests.conftest import wait_until
from tests.server import anchors, redirect, reply, silence
from tests.ui.test_report import HOSTILE

pytestmark = pytest.mark.slow


def crawl(page, url):
    page.fill("url", url)
    page.click("button", "Start crawl")


def test_from_typing_a_url_to_reading_a_pages_details(page, start_ui, site):
    home = "<title>Home</title><link rel=stylesheet href=s.css><h1 onclick=alert(1)>Hi</h1><script>alert(1)</script>"
    site["/"] = reply(body=home + anchors("/photos", "http://nsf.gov.localhost/"), X_Frame_Options="DENY")
    site["/s.css"] = reply(body="h1 { height: 123px }", type="text/css")
    site["/photos"] = f"<title>Photos {HOSTILE}</title>A temple, a Temple. <img src=a.gif><input>"
    page.open(start_ui("--header", "X-Secret: 1").url)
    page.fill("url", site.url + "/mistyped", Keys.ENTER)
    page.shows("#remark", "(404)")
    page.fill("url", site.url, Keys.ENTER)
    page.driver.switch_to.frame(page.shows("iframe"))
    heading = page.shows("h1", "Hi")
    heading.click()
    assert heading.rect["height"] == 123
    page.driver.switch_to.default_content()

    assert page.value("max_urls") == "100"
    page.fill("ban_domain", "a/b", Keys.ENTER)
    page.shows("[role=alert]", "“Banned domains” needs a domain")
    page.fill("ban_domain", ".net, .gov.localhost")
    page.fill("term", "temple, Temple")
    page.reload()
    page.click("button", "Start crawl")
    page.shows(".page", "ignored")
    page.fill("search", "photos")
    assert page.texts(".page .title") == [f"Photos {HOSTILE}"]
    assert {"GIF1", "input1", "temple2"} < set(page.texts(".figures > div"))
    assert not page.texts(".figures > div").count("Temple2")
    assert page.texts(".place strong") == ["/a.gif"]
    page.click("[role=tab]", "Statistics")
    assert len(page.texts("figure")) == 3
    assert len(json.loads(page.download("JSON", ".json"))["pages"]) == 3
    assert {asked.headers["User-Agent"][:8] for asked in site.log} == {"checkweb"}
    assert not any("X-Secret" in asked.headers for asked in site.log)


def test_no_crawl_is_lost(page, start_ui, site, other):
    site["/"], site["/stall"] = anchors("/lost", "/stall"), silence
    other["/"], other["/a.pdf"] = anchors("/gone"), reply(type="application/pdf")
    ui = start_ui()
    page.open(ui.url)
    page.fill("url", site.url)
    page.fill("ban_domain", ".gov", Keys.ENTER, Keys.ENTER)
    page.shows("#latest", "/lost")
    page.press(Keys.ENTER)
    page.reload()
    page.shows("#latest", "/lost")

    for path, outcome in ("/", "Done: 1 broken"), ("/a.pdf", "Incomplete"):
        page.click("a", "New crawl")
        assert page.value("ban_domain") == "gov"
        crawl(page, other.url + path)
        page.shows(".outcome", outcome)
    page.click("a", "New crawl")
    page.shows("#crawls")
    assert page.texts("#crawls a") == [other.url + "/a.pdf", other.url + "/", site.url + "/"]
    page.click("#crawls li:last-child a")
    page.click("button", "Stop")
    page.shows(".outcome.incomplete", "Interrupted: 1 broken")

    page.open(ui.url + "?crawl=2")
    rows = csv.DictReader(page.download("Findings CSV", ".csv").splitlines())
    assert [row["url"] for row in rows] == [other.url + "/gone"]
    ui.terminate()
    ui.wait()
    page.click("a", "HTML")
    page.shows("[role=alert]", "no longer running")
    assert page.texts("h1") == [other.url + "/"]


def test_a_crawl_that_stops_short_says_so_and_can_go_on(page, start_ui, site):
    site["/docs/intro"] = site["/docs/"] = anchors(*(f"p{n}" for n in range(20)))
    site.routes.update({f"/docs/p{n}": f"Page {n}" for n in range(20)})
    site["/robots.txt"] = reply(body="User-agent: *\nDisallow: /private", type="text/plain")
    site["/private/"] = ""
    page.open(start_ui("--max-urls", "5").url)
    crawl(page, site.url + "/private/")
    page.shows(".notice", "turn on “Ignore robots.txt”.")
    page.click("a", "New crawl")
    crawl(page, site.url + "/docs/intro")
    page.click(".report a:not([target])", site.url + "/docs/")
    page.click("button", "Start crawl")
    page.shows(".outcome.incomplete", "Stopped short: 0 broken in 5 URLs")
    assert "--" not in page.texts(".report")[0] and "robots.txt" in page.texts(".notice")[0]
    page.download("HTML", "-crawl-3-partial-report.html")

    assert page.value("further") == "50"
    page.fill("further", "8", Keys.ENTER)
    page.shows(".outcome.incomplete", "Stopped short: 0 broken in 8 URLs")
    page.fill("further", Keys.ENTER)
    page.shows(".outcome.passed", "Done: 0 broken in 21 URLs")
    assert all(site.methods(f"/docs/p{n}").count("GET") == 1 for n in range(20))
    page.download("HTML", "-crawl-5-report.html")


def test_a_stopped_crawl_goes_on_under_its_own_limit_and_the_list_follows_it(page, start_ui, site):
    is_released = False

    async def held(request):
        while not is_released:
            await asyncio.sleep(0.05)
        return reply(body=anchors(*site.pages(20)))(request)

    site["/"], site["/held"] = anchors("/lost", "/held"), held
    page.open(start_ui("--max-urls", "7").url)
    crawl(page, site.url)
    page.shows("#latest", "/lost")
    page.click("button", "Stop")
    assert page.value("further") == "7"
    page.click("button", "Go on")
    page.shows("#running")
    page.click("a", "New crawl")
    page.shows("#crawls li:first-child", "Running…")
    is_released = True
    page.shows("#crawls li:first-child", "Stopped short: 1 broken in 7 URLs")


def test_a_preview_that_meets_a_login_leaves_the_address_and_the_crawl_is_no_pass(page, start_ui, site):
    site["/team/"], site["/login?next=team"] = (
        redirect("/login?next=team"),
        "<title>Log in</title><input type=password>",
    )
    page.open(start_ui().url)
    page.fill("url", site.url + "/team/", Keys.ENTER)
    page.shows("#remark", "leads to a login")
    assert page.value("url") == site.url + "/team/" and not page.texts("#remark button")
    page.click("button", "Start crawl")
    page.shows(".outcome.incomplete", "Incomplete")


def test_a_root_that_has_moved_is_changed_only_on_request(page, start_ui, site):
    site["/old/"], site["/new/"] = redirect("/new/", 301), "<title>New</title>"
    page.open(start_ui().url)
    page.fill("url", site.url + "/old/", Keys.ENTER)
    page.shows("#remark", site.url + "/new/")
    assert page.value("url") == site.url + "/old/"
    page.click("button", "Use that address")
    page.shows("#preview", "New")
    page.reload()
    assert page.value("url") == site.url + "/new/"


def test_a_root_that_redirects_from_http_to_https_is_the_same_site(page, start_ui, site, serve_https):
    secure = serve_https()
    site["/"] = redirect(secure.url + "/", 301)
    secure["/"], secure["/team"] = "<title>Home</title>" + anchors("/team"), "<title>Team</title>" + anchors("/lost")
    page.open(start_ui("--cacert", "ca.pem").url)
    page.fill("url", site.url, Keys.ENTER)
    page.shows("#preview", "Home")
    assert page.value("url") == site.url and not page.texts("#remark .notice")
    page.click("button", "Start crawl")
    page.shows(".outcome.failed", "Done: 1 broken in 4 URLs from 2 pages")
    page.click("[role=tab]", "Findings")
    assert page.texts(".finding .title") == ["/lost"]


def test_a_blank_preview_is_explained_where_a_phone_shows_it(page, start_ui, site):
    site["/refresh/"] = '<meta http-equiv=refresh content="0; url=/refresh/home">'
    site["/frames/"] = '<frameset cols="*,*"><frame src=a><frame src=b></frameset>'
    site["/app/"] = "<div id=app></div><script src=app.js></script>"
    page.driver.set_window_size(400, 600)
    page.open(start_ui().url)
    for path, words in {
        "/refresh/": f"sends its visitors on to {site.url}/refresh/home",
        "/frames/": "made of frames",
        "/app/": "Turn on “Run scripts” to crawl it.",
        "/lost": "(404)",
    }.items():
        page.fill("url", site.url + path, Keys.ENTER)
        remark = page.shows("#remark", words)
        assert page.run("return arguments[0].getBoundingClientRect().bottom < innerHeight", remark)


def test_a_root_that_redirects_to_a_banned_domain_is_told_of_the_ban(page, start_ui, site, other):
    site["/"] = redirect(other.url.replace("127.0.0.1", "localhost"))
    page.open(start_ui("--ban-domain", "localhost").url)
    crawl(page, site.url)
    page.shows(".notice", "“Banned domains”")
    assert not page.texts(".notice a") and other.log == []


def test_a_preview_contacts_no_banned_domain_and_never_comes_late(page, start_ui, site, other):
    banned = other.url.replace("127.0.0.1", "localhost")
    site["/"] = f"<title>Home</title><link rel=stylesheet href={banned}/s.css><img src={banned}/a.png><img src=away>"
    site["/away"], site["/stall"] = redirect(banned), silence
    page.open(start_ui().url)
    page.fill("ban_domain", "localhost")
    for url, words in (site.url, "Home"), (site.url + "/away", "leave out"), (banned, "is on a banned domain"):
        page.fill("url", url, Keys.ENTER)
        page.shows("#setup", words)
    assert other.log == []

    page.fill("url", site.url + "/stall", Keys.ENTER)
    wait_until(lambda: site.busy)
    page.fill("url", "another")
    wait_until(lambda: not site.busy)
    assert page.texts("#preview") == ["Press Enter in the address to see its page here."]
