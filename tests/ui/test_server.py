"""The server of `checkweb ui`: its guard, its command line, and what it keeps."""

import http.client
import json
from urllib.parse import urlsplit

import pytest

from tests.conftest import run, wait_until, write
from tests.server import anchors, silence

pytestmark = pytest.mark.slow


def ask(ui, path, body=None, method=None, **headers):
    """As the page itself would, unless a header is given. A path from / has no token."""
    url = urlsplit(ui.url)
    headers = {name: value for name, value in {"Origin": f"http://{url.netloc}", **headers}.items() if value}
    connection = http.client.HTTPConnection(url.netloc)
    target = path if path.startswith("/") else url.path + path
    connection.request(method or ("GET" if body is None else "POST"), target, body and json.dumps(body), headers)
    response = connection.getresponse()
    return response.status, response.read().decode()


def crawl(ui, url):
    path = f"crawls/{json.loads(ask(ui, 'crawls', {'url': url})[1])['number']}"
    wait_until(lambda: json.loads(ask(ui, path)[1]).keys() & {"outcome", "error"})
    return path


def test_nobody_else_can_drive_it(start_ui, site):
    ui, start = start_ui(), {"url": site.url}
    assert ask(ui, "", Origin=None)[0] == 200
    refused = [ask(ui, "/"), ask(ui, urlsplit(ui.url).path[:-2] + "/"), ask(ui, "", Host="site.example")]
    refused += [ask(ui, "crawls", start, Origin=origin) for origin in (None, "http://site.example")]
    assert {status for status, _ in refused} == {403} and site.log == []


def test_bad_requests_are_explained(start_ui):
    ui = start_ui()
    assert ask(ui, "crawls", [1]) == (400, "The request is not a JSON object.")
    assert "not a valid URL" in ask(ui, "crawls", {"url": "http://["})[1]
    assert "no such crawl" in ask(ui, "crawls/7/report.html")[1]


def test_only_the_folder_on_the_command_line_is_read(start_ui, tmp_path):
    write(tmp_path, {"out/index.html": "<title>Built</title>" + anchors("lost"), "private/index.html": ""})
    ui = start_ui("out")
    assert json.loads(ask(ui, "previews", {"url": "out"})[1])["title"] == "Built"
    assert json.loads(ask(ui, crawl(ui, "out") + "/report.json")[1])["summary"]["broken"] == 1
    for path in "previews", "crawls":
        assert "checkweb ui private" in ask(ui, path, {"url": "private"})[1]


def test_it_keeps_only_so_many_crawls_and_drops_the_empty_ones_first(start_ui, site):
    site["/"], site["/stall"] = "", silence
    ui = start_ui()
    report, empty, *_ = [crawl(ui, site.url + "/lost" * bool(n)) for n in range(21)]
    assert (ask(ui, report + "/report.html")[0], ask(ui, empty)[0]) == (200, 400)
    assert [ask(ui, "crawls", {"url": site.url + "/stall"})[0] for _ in range(5)] == [200] * 4 + [400]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("ui -o r.html", "does not take --output"),
        ("links x --state s", "does not take --state"),
        ("ui out", "no folder"),
    ],
)
def test_an_argument_that_would_be_ignored_is_refused(arguments, words):
    result = run(*arguments.split())
    assert result.returncode == 2 and words in result.stderr
