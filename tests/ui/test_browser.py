"""The HTML report and `checkweb ui`, end to end in real Chromium."""

import http.client
import json
from pathlib import Path
from urllib.parse import urlsplit

import pytest

import checkweb
from checkweb.report import Finding, Report, SiteResult, Source, Summary
from tests.conftest import run, start
from tests.server import anchors, reply, silence

pytestmark = pytest.mark.slow

HOSTILE = "<img src=x onerror=alert(1)></script>"


@pytest.fixture
def page(chromium_path):
    """Any error, dialog or breach of the page's policy fails the test."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        page = playwright.chromium.launch(executable_path=chromium_path, args=[only_loopback]).new_page()
        problems = []
        page.on("pageerror", problems.append)
        page.on("dialog", problems.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and problems.append(message))
        yield page
    assert problems == []


@pytest.fixture
def ui():
    with start("ui", "--no-browser", "--header", "X-Secret: 1") as process:
        yield process.stdout.readline().strip()
        process.terminate()


def shows(page, selector, text):
    page.locator(selector).filter(has_text=text).first.wait_for()


def test_from_typing_a_url_to_reading_a_pages_details(page, ui, site):
    home = (
        "<title>Home</title><link rel=stylesheet href=s.css><h1 onclick=alert(1)>Welcome</h1><script>alert(1)</script>"
    )
    site["/"] = reply(body=home + anchors("/photos", "http://nsf.gov/"), X_Frame_Options="DENY")
    site["/s.css"] = reply(body="h1 { color: rgb(1, 2, 3) }", type="text/css")
    site["/photos"] = f"<title>Photos {HOSTILE}</title>A temple, a Temple. <img src=a.gif><input>"
    page.goto(ui)
    page.get_by_label("Address of the site").fill(site.url + "/mistyped")
    page.keyboard.press("Enter")
    shows(page, "[role=alert]", "(404)")
    page.get_by_label("Address of the site").fill(site.url)
    page.keyboard.press("Enter")
    heading = page.frame_locator("#frame").get_by_text("Welcome")
    heading.click()
    assert heading.evaluate("element => getComputedStyle(element).color") == "rgb(1, 2, 3)"

    assert page.get_by_label("Max distinct URLs").input_value() == "100"
    page.get_by_label("Banned domains").fill(".net, .gov")
    page.get_by_label("Terms to count").fill("temple")
    page.get_by_role("button", name="Start crawl").click()
    shows(page, "[role=listbox]", "ignored")
    assert page.locator(".chart").count() == 3
    page.get_by_label("Search pages").fill("photos")
    page.get_by_role("listbox").press("ArrowDown")
    details = " ".join(page.get_by_label("Details").inner_text().split())
    assert all(
        part in details
        for part in (f"Photos {HOSTILE}", "1 GIF", "1 inputs", "2 temple", "/a.gif The page does not exist")
    )
    with page.expect_download() as download:
        page.get_by_role("link", name="JSON").click()
    assert len(json.loads(Path(download.value.path()).read_text())["pages"]) == 3
    assert {asked.headers["User-Agent"][:8] for asked in site.log} == {"checkweb"}
    assert not any("X-Secret" in asked.headers for asked in site.log)


def test_stop_keeps_what_was_found_and_a_bad_field_is_explained(page, ui, site):
    site["/"], site["/stall"] = anchors("/lost", "/stall"), silence
    page.goto(ui)
    page.get_by_label("Address of the site").fill(site.url)
    page.get_by_label("Banned domains").fill("a/b")
    page.get_by_role("button", name="Start crawl").click()
    shows(page, "[role=alert]", "needs a domain")
    page.get_by_label("Banned domains").fill("")
    page.keyboard.press("Enter")
    shows(page, "#latest", "/lost")
    page.get_by_role("button", name="Stop").click()
    shows(page, ".outcome", "Interrupted: 1 broken")
    page.reload()
    shows(page, ".outcome", "Interrupted: 1 broken")


def test_nobody_else_can_drive_it(ui):
    url = urlsplit(ui)

    def status(method, path, **headers):
        connection = http.client.HTTPConnection(url.netloc)
        connection.request(method, path, headers=headers)
        return connection.getresponse().status

    own = f"http://{url.netloc}"
    assert (status("GET", url.path), status("POST", url.path + "stop", Origin=own)) == (200, 204)
    assert (
        status("GET", "/") == status("GET", url.path[:-2] + "/") == status("GET", url.path, Host="site.example") == 403
    )
    assert status("POST", url.path + "stop") == status("POST", url.path + "stop", Origin="http://site.example") == 403


def test_the_html_report_stands_alone(page, site, tmp_path):
    site["/"] = f'<a href="/lost">{HOSTILE.replace("<", "&lt;")}</a>' + anchors("/members")
    site["/members"] = reply(401)
    run(site.url, "-o", "r.html")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "r.html").as_uri())
    shows(page, ".details", HOSTILE)
    page.get_by_label("Verdict").select_option("unverified")
    shows(page, ".details", "needs a login")
    page.get_by_role("tab", name="Faults by target").press("ArrowRight")
    shows(page, ".details", "2 faulty links")
    backgrounds = set()
    for scheme in "light", "dark":
        page.emulate_media(color_scheme=scheme)
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert (len(backgrounds), len(requests)) == (2, 1)


def test_fifty_thousand_findings_take_only_a_screenful_of_elements(page, tmp_path):
    root = "http://site.localhost/"
    findings = [
        Finding(
            f"{root}{n}.pdf", "broken", "not-found", 404, "Gone.", pages=[root], sources=[Source(root, None, n, "", "")]
        )
        for n in range(50_000)
    ]
    report = Report(
        [SiteResult(root, root, None, 1, 50_000, 0, 0, None)], Summary(1, 1, 1, 50_000, 0, 0, 1), findings, True
    )
    with open("r.html", "w", encoding="utf-8") as file:
        checkweb.write_report(report, "html", file)
    page.goto((tmp_path / "r.html").as_uri())
    page.get_by_role("listbox").press("End")
    shows(page, "[aria-selected=true].row", "/9999.pdf")
    page.get_by_label("Search links").fill("/49999")
    shows(page, "[role=status]", "1 of 50,000 links")
    page.get_by_role("tab", name="Faults by page").click()
    assert page.locator("*").count() < 2000
