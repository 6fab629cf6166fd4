"""The sample site gives the same findings on disk and from three different servers."""

import sys
from pathlib import Path

import pytest

from tests import real_servers
from tests.conftest import check, faults, need, write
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
