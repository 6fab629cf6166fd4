"""The pacing rules against simulated hosts, on a clock of our own."""

import heapq
import math
import random
import statistics

import pytest

from checkweb.crawl.pacing import Pace
from checkweb.model.document import Document
from checkweb.model.verdict import reason_for
from checkweb.model.visit import Visit


def crawl(host, pages, pace=None):
    """`host(now, in_flight)` gives a visit. Returns the seconds taken, the refusals and the most in flight."""
    pace, chance = pace or Pace(64, None), random.Random(1)
    now, waiting, refused, most, replies = 0.0, pages, 0, 0, []
    while waiting or replies:
        wait = pace.wait(now) if waiting else math.inf
        if not wait:
            pace.start(now)
            waiting, most = waiting - 1, max(most, pace.in_flight)
            visit = host(now + chance.uniform(0, 0.0005), pace.in_flight)
            heapq.heappush(replies, (now + visit.seconds, now, id(visit), visit))
        elif replies and replies[0][0] <= now + wait:
            now, sent, _, visit = heapq.heappop(replies)
            pace.finish(visit, reason_for(visit), sent, now)
            if visit.status != 200:
                waiting, refused = waiting + 1, refused + 1
        else:
            now += wait + chance.uniform(0, 0.0002)  # timers are late
    return now, refused, most


def limited(rate, burst, latency, retry_after=None):
    tokens, then = burst + 1.0, 0.0

    def host(now, in_flight):
        nonlocal tokens, then
        available = min(burst + 1.0, tokens + max(0, now - then) * rate)
        if available < 1:
            return Visit(429, seconds=latency, retry_after=retry_after)
        tokens, then = available - 1, now
        return Visit(200, seconds=latency)

    return host


@pytest.mark.parametrize("latency", [0.001, 0.03, 0.2])
@pytest.mark.parametrize("burst", [0, 5, 20, 100])
@pytest.mark.parametrize("rate", [2, 10, 30, 100])
def test_an_unannounced_limit_is_found(rate, burst, latency):
    seconds, refused, _ = crawl(limited(rate, burst, latency), 2000)
    slack = 1 if latency < 0.1 else 2  # on a distant host, much is sent before a refusal is heard of
    assert seconds < (1 + 0.2 * slack) * 2000 / rate
    assert refused < (0.05 * slack * 2000) + burst


def test_a_limit_with_retry_after_is_not_probed_again_and_again():
    seconds, refused, _ = crawl(limited(50, 10, 0.01, retry_after=1), 2000)
    assert seconds < 1.6 * 2000 / 50
    assert refused < 50


def test_a_healthy_host_soon_gets_the_whole_concurrency():
    seconds, _, most = crawl(lambda now, in_flight: Visit(200, seconds=0.05), 5000)
    assert most == 64
    assert seconds < 1.06 * 5000 * 0.05 / 64


def test_a_host_that_serves_one_at_a_time_is_not_flooded():
    waits = []

    def host(now, in_flight):
        waits.append(0.05 * in_flight)
        return Visit(200, seconds=waits[-1])

    crawl(host, 2000)
    assert max(waits[200:]) < 1.5  # at 64 in flight it would be 3.2


def test_pages_that_are_slow_whatever_the_load_do_not_narrow_the_window_for_good():
    seconds, _, _ = crawl(lambda now, in_flight: Visit(200, seconds=0.01 if now < 0.1 else 0.5), 3000)
    assert seconds < 1.3 * 3000 * 0.5 / 64


def test_a_program_whose_pages_are_slow_whatever_the_load_gets_the_whole_window_again():
    page = Document("html", "", "utf-8")
    seconds, _, _ = crawl(lambda now, _: Visit(200, seconds=0.02 if now < 0.1 else 0.5, document=page), 10_000)
    assert seconds < 1.3 * 10_000 * 0.5 / 64


@pytest.mark.parametrize("cores", [2, 4, 16])
def test_a_server_that_runs_a_program_is_not_made_to_queue(cores):
    page, latencies = Document("html", "", "utf-8"), []

    def host(now, in_flight):
        latencies.append(0.04 * max(1, in_flight / cores) if latencies else 2)  # its cache is cold at first
        return Visit(200, seconds=latencies[-1], document=page)

    seconds, _, _ = crawl(host, 2000)
    assert statistics.median(latencies) < 3 * 0.04 and seconds < 2 + 1.3 * 2000 * 0.04 / cores


def test_a_program_with_a_cached_home_page_is_not_made_to_queue():
    page, loads = Document("html", "", "utf-8"), []

    def host(now, in_flight):
        loads.append(in_flight)
        return Visit(200, seconds=0.002 if len(loads) == 1 else 0.06 * in_flight, document=page)

    crawl(host, 1000)
    assert statistics.median(loads) <= 5


def test_a_quick_style_sheet_does_not_make_a_program_pass_for_a_static_server():
    loads = []

    def host(now, in_flight):
        loads.append(in_flight)
        if len(loads) == 3:
            return Visit(200, seconds=0.001, document=Document("css", "", "utf-8"))
        return Visit(200, seconds=0.02 * max(1, in_flight / 2), document=Document("html", "", "utf-8"))

    crawl(host, 1000)
    assert statistics.median(loads) <= 5


def test_a_chain_of_pages_does_not_widen_the_window():
    pace = Pace(64, None)
    for now in range(200):
        pace.start(now)
        pace.finish(Visit(200, seconds=0.001), None, now, now + 0.001)
    for _ in range(6):
        pace.start(200)
    assert pace.wait(200) == math.inf


def test_one_stray_refusal_costs_little():
    statuses = iter([200] * 50 + [503] + [200] * 10_000)
    seconds, _, _ = crawl(lambda now, in_flight: Visit(next(statuses), seconds=0.01), 10_000)
    assert seconds < 2 + 2 * 10_000 * 0.01 / 64


@pytest.mark.parametrize("rate", [0.5, 10, 2000])
def test_the_users_rate_is_a_ceiling(rate):
    seconds, _, _ = crawl(lambda now, in_flight: Visit(200, seconds=0.001), 1001, Pace(64, rate))
    assert 1000 / rate - 0.002 <= seconds < 1.1 * 1000 / rate
