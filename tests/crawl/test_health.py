"""A host's health against simulated hosts, with no I/O and a clock of our own."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checkweb.crawl.health.host import Ask, Doubt, LogIn, OtherHealth, Wait
from checkweb.crawl.health.own_host import OwnHealth
from checkweb.crawl.pacing import Pace
from checkweb.model.document import Document
from checkweb.model.verdict import reason_for
from checkweb.model.visit import Visit

LATENCY = 0.05


class Crawl:
    """Requests go out in rounds. `host(url, now, place)` gives the status for the nth request of a round."""

    def __init__(self, host, **settings):
        self.host, self.health = host, OwnHealth(Pace(64, None), outage_wait=60, **settings)
        self.now, self.requests, self.logins, self.results, self.doubts = 0.0, 0, 0, {}, {}

    def round(self, urls):
        self.now, self.requests = self.now + LATENCY, self.requests + len(urls)
        assert self.requests < 20_000
        for place, url in enumerate(urls, 1):
            status = self.host(url, self.now, place)
            page = Document("html", url, "utf-8", fingerprint=hash(url)) if status == 200 else None
            yield Visit(status, seconds=LATENCY, document=page)

    def run(self, pages):
        health, queue, width = self.health, [f"http://h/{n}" for n in range(pages)], 1
        while queue or health.has_doubts:
            sent, batch, queue = self.now, queue[:width], queue[width:]
            for load, (url, visit) in enumerate(zip(batch, self.round(batch), strict=True), 1):
                visit = Visit(fault=health.pace.given_up) if health.pace.given_up else visit
                symptom = health.symptom_of(url, visit, reason_for(visit))
                health.count(symptom, None, reason_for(visit), load, sent)
                if symptom:
                    doubt = self.doubts.setdefault(url, Doubt(None, url, visit, symptom, self.now))
                    doubt.visit, doubt.symptom = visit, symptom
                    health.doubt(doubt)
                else:
                    self.results[url] = reason_for(visit)
            if health.is_check_due(is_idle=not queue, now=self.now):
                self.check(health.check(self.now))
            self.results |= {each.url: reason_for(each.visit) for each in health.believed}
            queue += [each.url for each in health.to_retry]
            health.believed.clear()
            health.to_retry.clear()
            width = max(1, health.pace.failed_at_load - 1) if health.pace.failed_at_load else 32
        return {int(url[9:]): reason for url, reason in self.results.items() if reason}

    def check(self, steps, visits=None):
        try:
            while True:
                step, visits = steps.send(visits), []
                if isinstance(step, Ask):
                    visits = list(self.round([each.url for each in step.doubts] + [step.control] * bool(step.control)))
                self.now += step.seconds if isinstance(step, Wait) else 0
                self.logins += isinstance(step, LogIn)
        except StopIteration:
            pass


@given(
    st.sets(st.integers(1, 299), max_size=60),
    st.sampled_from([1, 2, 8, 20, math.inf]),
    st.sampled_from([403, 500, 502]),
    st.floats(0.1, 2),
    st.sampled_from([0, 0.3, 5, 50]),
)
def test_overload_and_outages_change_no_verdict(failing, limit, status, start, seconds):
    def host(url, now, place):
        return status if place > limit or start < now < start + seconds else 500 if int(url[9:]) in failing else 200

    assert Crawl(host).run(300) == dict.fromkeys(failing, "server-error")


def test_hundreds_of_real_faults_cost_seconds():
    crawl = Crawl(lambda url, now, place: 200 if url == "http://h/0" else 500)
    assert len(crawl.run(601)) == 600 and crawl.now < 10


def test_a_host_that_is_down_is_probed_gently_and_then_given_up():
    crawl = Crawl(lambda url, now, place: 200 if now < 0.12 else 502)
    assert set(crawl.run(65).values()) == {"outage"}
    assert 60 <= crawl.now < 62 and crawl.requests < 65 + 40


@pytest.mark.parametrize(("can_log_in", "reasons"), [(True, set()), (False, {"shut-out"})])
def test_a_lost_login(can_log_in, reasons):
    crawl = Crawl(
        lambda url, now, place: 200 if now < 0.12 or crawl.logins else 401, logged_in=True, can_log_in=can_log_in
    )
    assert (set(crawl.run(200).values()), crawl.logins) == (reasons, can_log_in)


@pytest.mark.parametrize(("retry_after", "waits"), [(4, 7), (20, 1), (60, 1)])
def test_another_host_that_only_says_wait_gets_thirty_seconds_or_one_wait(retry_after, waits):
    health = OtherHealth(Pace(4, None))
    for waited in range(waits + 1):
        assert health.state == "well"
        now = waited * retry_after
        health.observe("http://h/", Visit(429, retry_after=retry_after), "rate-limited", now, now + LATENCY)
    assert health.pace.given_up == "rate-limited"
