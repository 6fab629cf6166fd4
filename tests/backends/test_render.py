"""--render, in real Chromium."""

import shutil

import pytest

from tests.conftest import check, faults, need
from tests.server import anchors, redirect, reply

pytestmark = pytest.mark.slow


@pytest.fixture(params=["whole", "headless shell"])
def browser(request, chromium_path):
    if request.param == "whole":
        return chromium_path
    need("chromium-headless-shell on PATH", shutil.which("chromium-headless-shell"))
    return None  # it is the default


def test_what_scripts_add_is_checked_and_shared_files_are_fetched_once(site, browser):
    pages = [f"/p{n}" for n in range(8)]
    site.routes |= dict.fromkeys(
        ["/", *pages], "<link rel=stylesheet href=/s.css><body><script src=/app.js></script>\n<a href=/static>"
    )
    script = """fetch('/menu').then(reply => reply.text()).then(menu => {
        document.body.insertAdjacentHTML('beforeend', menu);
        const host = document.body.appendChild(document.createElement('div'));
        host.attachShadow({mode: 'open'}).innerHTML = '<a href=/shadow>';
        new Image().src = '/unseen.png';
    })"""
    site["/app.js"], site["/s.css"] = (
        reply(body=script, type="text/javascript"),
        reply(body="i {background: url(/bg)}", type="text/css"),
    )
    site["/menu"], site["/menu2"] = redirect("/menu2"), "<p id=made>" + anchors(*pages, "/p0#made", "/p0#absent")
    report = check(site.url, render=True, browser=browser)
    lines = {each.url.removeprefix(site.url): each.sources[0].line for each in report.findings}
    assert lines == {"/bg": 1, "/p0#absent": None, "/shadow": None, "/static": 2, "/unseen.png": None}
    assert {len(site.methods(path)) for path in ("/app.js", "/s.css", "/menu", "/unseen.png", *pages)} == {1}


def test_the_browser_keeps_the_rules(site, other, browser):
    site["/robots.txt"] = "User-agent: *\nDisallow: /private"
    site["/"] = f"""<link rel=preconnect href={other.url}><script>
        fetch('/allowed'); fetch('/private'); fetch('/skip'); fetch('/logout'); fetch('{other.url}/');
        fetch('/order', {{method: 'POST'}}); navigator.sendBeacon('/beacon');
        new WebSocket('ws://' + location.host + '/ws');
        new Worker(URL.createObjectURL(new Blob([`new WebSocket('ws://${{location.host}}/worker')`])));
        open('{other.url}/popup');
    </script>"""
    site.delay = 0.02
    report = check(
        site.url, render=True, browser=browser, no_external=True, exclude=["skip"], user="ann:secret", concurrency=1
    )
    assert {asked.target for asked in site.log if "checkweb" not in asked.target} == {"/", "/robots.txt", "/allowed"}
    assert (other.log, site.most_busy) == ([], 1)
    assert all("Authorization" in asked.headers for asked in site.log)
    assert "withheld" in report.notes[0]


def test_a_page_that_misbehaves_is_unverified_and_the_crawl_goes_on(site, browser):
    site["/"] = anchors("/hangs", "/asks", "/crashes", "/leaves")
    site["/hangs"] = anchors("/behind") + "<script>for (;;);</script>"
    site["/asks"], site["/leaves"] = "<script>alert(1)</script>", "<script>location = '/next'</script>"
    site["/crashes"] = "<script>const all = []; for (;;) all.push(new Array(1e7).fill(0.5))</script>"
    report = check(site.url, render=True, browser=browser, timeout=4)
    failed = dict.fromkeys(["/asks", "/crashes", "/hangs"], "unverified render-failed")
    assert faults(report, site) == failed | dict.fromkeys(["/behind", "/next"], "broken not-found")
    assert not report.complete
