"""--archive."""

import asyncio
import json
import socket
from pathlib import Path

import pytest

from checkweb.analysis.suggestions.discretion import may_be_private, may_hold_a_secret
from tests.conftest import check, commit, write
from tests.server import reply


@pytest.fixture
def look_up(site, other, monkeypatch):
    """Check a.md, whose links to a.example are dead, with `other` as the Wayback Machine. No name is known."""

    def answer(request):
        url = request.query["url"]
        copy = {"available": True, "status": "200", "url": f"http://web.archive.org/web/2020/{url}"}
        copies = {"kept": {"closest": copy}, "odd": {"closest": copy | {"url": "javascript:1"}}}
        return reply(body=json.dumps({"archived_snapshots": copies.get(url.rpartition("/")[2], {})}))(request)

    async def no_such_name(*_):
        raise socket.gaierror(socket.EAI_NONAME, "")

    monkeypatch.setattr("checkweb.http.dns.Resolver._look_up", no_such_name)
    other.otherwise = answer
    rules = [rf"^https://a\.example {site.url}", rf"^https://archive\.org {other.url}"]
    return lambda **more: check("a.md", allow_private=True, rate=50, rewrite=rules, **more)


def test_it_is_asked_only_on_request_and_only_of_public_links(look_up, site, other):
    paths = "kept", "never", "odd", "x?token=1"
    write(Path(), {"a.md": " ".join([*(f"https://a.example/{path}" for path in paths), f"{site.url}/mine"])})
    look_up()
    assert not other.log
    copies = [each.suggestion for each in look_up(archive=True).findings if each.suggestion]
    assert (copies, len(other.log)) == (["https://web.archive.org/web/2020/https://a.example/kept"], 3)


@pytest.mark.slow
@pytest.mark.parametrize(("year", "is_proven"), [(2019, True), (2012, False)])
def test_it_is_asked_for_a_copy_from_when_the_link_was_written(look_up, other, monkeypatch, year, is_proven):
    for date, text in ("2011", ""), (year, "https://a.example/kept"), ("2024", "See https://a.example/kept"):
        monkeypatch.setenv("GIT_AUTHOR_DATE", f"{date}-05-06T12:00:00Z")
        commit({"a.md": text})
    [finding] = look_up(archive=True).findings
    assert (f"timestamp={year}0506" in other.log[0].target, finding.get_advice().is_proven) == (True, is_proven)


@pytest.mark.parametrize(
    ("host", "is_private"),
    [
        ("gone.com", False),
        ("blog.gone.com", False),
        ("www.firm.com", False),
        ("docs.firm.com", False),
        ("wiki.firm.com", True),
        ("build.firm.com", True),
        ("wiki", True),
        ("wiki.firm", True),
        ("wiki.internal.gone.com", True),
        ("10.1.2.3", True),
    ],
)
def test_a_host_may_be_private(host, is_private):
    async def addresses_of(name):
        return {"firm.com": ["8.8.8.8"], "docs.firm.com": ["8.8.8.8"], "build.firm.com": ["10.0.0.1"]}.get(name, [])

    assert asyncio.run(may_be_private(f"https://{host}/", addresses_of)) == is_private


@pytest.mark.parametrize(
    ("path", "may"),
    [
        ("/2019/05/a-long-name-of-an-article.html", False),
        ("/index.php?id=7&page=2", False),
        ("/file?token=abc", True),
        ("/file?X-Amz-Signature=1", True),
        ("/d/1BxiMVs0XRA5nFMdKvBdBZjgm/edit", True),
        ("/x/123e4567-e89b-12d3-a456-426614174000", True),
        ("/invite/abc", True),
    ],
)
def test_an_address_may_hold_a_secret(path, may):
    assert may_hold_a_secret(f"https://a.example{path}") == may
