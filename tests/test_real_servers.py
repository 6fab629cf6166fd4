"""The sample site gives the same findings on disk and from three different servers."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests import real_servers
from tests.conftest import check, faults, need, wait_until, write
from tests.server import anchors

pytestmark = pytest.mark.slow

SAMPLE = Path(__file__).parent.parent / "sample"
EXPECTED = {
    "/Guide/Brewing.html": "/guide/brewing.html",
    "/downloads/kettle.tar.gz": None,
    "/downloads/kettle.zip": None,
    "/guide/install.html#from-sources": "/guide/install.html#from-source",
    "/help@kettle.example": "mailto:help@kettle.example",
}


def suggestions(root, url):
    return {
        each.url.removeprefix(url): each.suggestion and each.suggestion.removeprefix(url)
        for each in check(root).findings
    }


def python_server(folder):
    port = real_servers.free_port()
    return real_servers.running([sys.executable, "-m", "http.server", "-b", "127.0.0.1", "-d", folder, str(port)], port)


@pytest.fixture(params=["nginx", "apache2", "http.server"])
def serving(request):
    if request.param == "http.server":
        return python_server
    need(request.param, real_servers.find(request.param))
    return real_servers.apache if request.param == "apache2" else lambda site: real_servers.nginx(f"root {site};")


def test_the_sample_on_disk():
    assert suggestions(SAMPLE, "http://sample.localhost") == EXPECTED


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file system on which letter case matters")
def test_the_sample_from_a_server(serving):
    with serving(SAMPLE) as url:
        assert suggestions(url, url) == EXPECTED


def test_a_wide_site_raises_no_false_alarm(serving, tmp_path):
    pages = {f"site/{n}.html": anchors("index.html") for n in range(400)}
    write(tmp_path, pages | {"site/index.html": anchors(*(f"{n}.html" for n in range(400)))})
    with serving(tmp_path / "site") as url:
        report = check(url)
    assert (faults(report), report.summary.pages) == ({}, 402)


def test_a_rate_limit_raises_no_false_alarm(tmp_path):
    need("nginx", real_servers.find("nginx"))
    write(
        tmp_path, {f"{n}.html": "<p>" for n in range(150)} | {"index.html": anchors(*(f"{n}.html" for n in range(151)))}
    )
    zone = "limit_req_zone $binary_remote_addr zone=all:1m rate=100r/s;"
    with real_servers.nginx(f"root {tmp_path}; limit_req zone=all;", zone) as url:
        assert faults(check(url)) == {url + "/150.html": "broken not-found"}


@pytest.fixture
def wide_site(tmp_path):
    need("nginx", real_servers.find("nginx"))
    pages = {f"site/{n}.html": f"<title>{n}</title>" + "<p>Words. " * 500 for n in range(600)}
    return write(tmp_path, pages | {"site/index.html": anchors(*(f"{n}.html" for n in range(601)))}) / "site"


@pytest.mark.parametrize("status", [503, 500, 403])
def test_a_limit_on_connections_raises_no_false_alarm(wide_site, site, status):
    site.routes = {f"/{file.name}": file.read_text() for file in wide_site.iterdir()}
    site["/"], site.delay = site.routes["/index.html"], 0.01
    rules = f"limit_conn all 5; limit_conn_status {status}; location / {{ proxy_pass {site.url}; }}"
    with real_servers.nginx(rules, "limit_conn_zone $binary_remote_addr zone=all:1m;") as url:
        report = check(url)
    assert (faults(report), report.summary.pages) == ({url + "/600.html": "broken not-found"}, 601)


@pytest.mark.parametrize("behind_a_proxy", [False, True])
def test_a_restart_raises_no_false_alarm(wide_site, tmp_path, behind_a_proxy):
    port, log = real_servers.free_port(), tmp_path / "access.log"
    with ExitStack() as stack, ThreadPoolExecutor() as threads:
        with real_servers.nginx(f"root {wide_site};", log=log, port=port) as url:
            if behind_a_proxy:
                url = stack.enter_context(real_servers.nginx(f"location / {{ proxy_pass {url}; }}"))
            crawl = threads.submit(check, url, rate=400)
            wait_until(lambda: log.read_text().count("\n") > 200)
        time.sleep(2)
        with real_servers.nginx(f"root {wide_site};", port=port):
            report = crawl.result()
    assert (faults(report), report.summary.pages) == ({url + "/600.html": "broken not-found"}, 601)
    assert "was down" in report.notes[0]
