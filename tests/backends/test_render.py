"""--render, in real Chromium."""

import shutil

import pytest

from tests.conftest import check, faults, need, write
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
    shell = "<link rel=stylesheet href=/s.css><body><script src=/app.js></script>\n<a href=/static>"
    site.routes |= {page: f"<title>{page}</title>{shell}" for page in ("/", *pages)}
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
    assert {len(site.methods(path)) for path in ("/app.js", "/s.css", "/menu", *pages)} == {1}
    assert len(site.methods("/unseen.png")) == 2  # a failure is asked for once more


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


def test_links_in_a_redirected_sheet_or_module_start_from_its_end(site, chromium_path):
    site["/"] = "<link rel=stylesheet href=/s.css><body><script type=module src=/m.js></script>"
    site["/s.css"], site["/m.js"] = redirect("/v2/s.css"), redirect("/v2/m.js")
    site["/v2/s.css"], site["/v2/a.png"] = (
        reply(body="body {background: url(a.png)}", type="text/css"),
        reply(type="image/png"),
    )
    site["/v2/m.js"] = reply(body='import "./part.js";', type="text/javascript")
    site["/v2/part.js"] = reply(body="document.body.innerHTML = '<a href=/lost>x</a>'", type="text/javascript")
    assert faults(check(site.url, render=True), site) == {"/lost": "broken not-found"}


def test_a_browser_that_cannot_start_gives_way_to_the_next(site, chromium_path, tmp_path, monkeypatch):
    write(tmp_path, {"chromium-headless-shell": "#!/bin/sh\necho No usable sandbox >&2; exit 1"})
    (tmp_path / "chromium-headless-shell").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    site["/"] = "<script>document.write('<a href=/lo' + 'st>x</a>')</script>"
    assert list(faults(check(site.url, render=True), site)) == ["/lost"]


def test_a_script_neither_acts_nor_goes_past_the_limit_on_urls(site, chromium_path):
    script = "fetch('/cart?action=empty'); for (let n = 0; n < 20; n++) fetch('/data' + n);"
    site["/"] = f"<a href=/>Home</a><script>{script} document.write('<a href=/x data-method=put>x</a>')</script>"
    report = check(site.url, render=True, max_urls=5)
    assert len({asked.target for asked in site.log if asked.target.startswith("/data")}) == 4
    assert (report.complete, site.methods("/cart?action=empty"), site.methods("/x")) == (False, [], [])
