"""Sites without an end."""

import re
import shlex
from datetime import date, timedelta
from itertools import count

import pytest

from checkweb.crawl.views import endless
from tests.conftest import check, faults
from tests.server import anchors, redirect, reply


@pytest.fixture(autouse=True)
def _small_sites(monkeypatch):
    monkeypatch.setattr(endless, "_LOOK_EVERY", 150)
    monkeypatch.setattr(endless, "_BARREN", 200)


def serve_pages(site, start, links_of):
    def answer(request):
        links = links_of(request.raw_path, *map(int, re.findall(r"\d+", request.raw_path)))
        return (reply(404) if links is None else reply(body=request.raw_path + anchors(*links)))(request)

    site["/"], site["/robots.txt"], site["/checkweb-asks-for-no-such-page"] = anchors(start), reply(404), reply(404)
    site.otherwise = answer


def months_and_days(path, year, month, day=None):
    near = [f"/month/{n // 12}/{n % 12 + 1}" for n in (year * 12 + month, year * 12 + month - 2)]
    return near[:1] if day else [*near, *(f"/day/{year}/{month}/{n}" for n in range(1, 29))]


def days_in_a_query(path, *day):
    return [f"/cal?on={date(*day) + timedelta(step)}" for step in (1, -1, 365)]


@pytest.mark.parametrize(
    ("start", "links_of"),
    [
        ("/month/2026/1", months_and_days),
        ("/cal?on=2026-01-01", days_in_a_query),
        ("/list/1", lambda path, page: [f"/list/{page + step}" for step in range(1, 9)]),
    ],
)
def test_an_endless_family_ends_and_its_exclusion_works(site, start, links_of):
    serve_pages(site, start, links_of)
    [gap] = check(site.url, max_urls=3000).gaps
    assert gap.reason == "endless" and len(site.log) < 1500
    assert check(site.url, exclude=shlex.split(gap.message.partition("--exclude ")[2]), max_urls=50).complete


@pytest.mark.parametrize(
    "form", ["/log?from={year}-{month:02}-01", "/cal/{year}/{month}/", "/c?month={month}&year={year}"]
)
def test_a_calendar_of_months_ends_ten_years_after_its_last_event(site, monkeypatch, form):
    monkeypatch.undo()

    def links_of(path, *numbers):
        if "event" in path:
            return []
        year, month = max(numbers), numbers[0 if "month=" in path else 1]
        near = (divmod(year * 12 + month - 1 + step, 12) for step in (-1, 1))
        events = [f"/event{year}"] if year in (2012, 2003) else []
        return [*events, *(form.format(year=year, month=month + 1) for year, month in near)]

    serve_pages(site, form.format(year=2026, month=1), links_of)
    assert [gap.reason for gap in check(site.url).gaps] == ["endless"]
    assert site.methods("/event2003") and len(site.log) < 700


def test_a_log_that_is_endless_only_towards_the_past(site):
    serve_pages(site, "/log?from=2026-01-01", lambda path, *day: [f"/log?from={date(*day) - timedelta(200)}"])
    assert [gap.reason for gap in check(site.url).gaps] == ["endless"] and len(site.log) < 80


def test_a_real_archive_of_months_is_read_whole(site):
    serve_pages(site, "/2026/1/", lambda path, y, m: [f"/{max(y - 1, 1950)}/1/"] if 1950 <= y <= 2026 else None)
    report = check(site.url)
    assert (report.summary.pages, report.complete) == (78, True)


def test_a_real_archive_is_read_whole(site):
    serve_pages(site, "/p/1", lambda path, n: [f"/p/{k}" for k in (2 * n, 2 * n + 1) if k <= 900] if n <= 900 else None)
    report = check(site.url)
    assert (report.summary.pages, report.complete, report.findings) == (901, True, [])


def test_an_endless_list_is_read_for_as_long_as_it_lists_something(site):
    def links_of(path, n):
        return [] if "item" in path else [f"/list/{n + 1}", f"/list/{n + 2}", *[f"/item/{n}"] * (n <= 600)]

    serve_pages(site, "/list/1", links_of)
    assert [gap.reason for gap in check(site.url).gaps] == ["endless"] and site.methods("/item/600")


@pytest.mark.parametrize("form", ["{};jsessionid={:032x}", "{}?PHPSESSID={:026x}", "{}?sid={:032x}"])
def test_a_session_id_makes_no_new_url(site, form):
    ids = count()

    def page(request):
        if request.raw_path == "/b":  # a server may insist on one
            return redirect(form.format("/b", next(ids)))(request)
        links = (form.format(path, next(ids)) for path in ("/a", "/b", "/lost"))
        return reply(200 if request.path[:2] in ("/", "/a", "/b") else 404, anchors(*links))(request)

    site.otherwise = page
    report = check(site.url, max_urls=99)
    assert (faults(report, site), report.complete) == ({"/lost": "broken not-found"}, True)
    assert all(source.line == 3 for source in report.findings[0].sources)
