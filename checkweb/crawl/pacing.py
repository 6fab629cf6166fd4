"""How hard one host may be pressed. Two limits find what it can bear.

The *window* bounds the requests in flight. It starts small, doubles each round trip, and halves when the host
slows down or drops connections. Once the host has failed under a load, the window stays below that for a while.

The *rate* bounds the requests a second. There is none until the host refuses one (429 or 503). From then on
each refusal lowers it and each answer raises it, so that it stays just under the host's own limit.
"""

import math
from typing import NamedTuple

from checkweb.crawl.retry import LONGEST_WAIT, REFUSALS
from checkweb.model.visit import Visit

_OVERLOAD = ("timeout", "reset")
_QUICK_ERRORS = ("server-error", "forbidden", "refused")  # easy to make, and no sign that the host can take more

_OWN_SLOTS, _OTHER_SLOTS = 64, 400  # together they fit the usual limit of 1,024 open files
_FIRST_WINDOW = 6  # as many connections as a browser opens
_SLOWER = 2.0  # times its usual latency, at which a host counts as slowing down
_JITTER = 0.15  # seconds of added latency that our own work can explain, when a host answers as fast as we can read
# A host that takes this many seconds for its quickest page runs a program for it, or is far away. If its latency then
# doubles, requests are queuing there, and its visitors stand in the same queue.
_UNHURRIED = 0.01
_OUR_WORK = 0.001  # seconds for each request in flight
_MOST_OF_OUR_WORK = 0.01  # the same, for large pages
_FIRST_PAGES = 12
_NARROWEST = 2  # requests in flight, at which a host cannot be slow because of us
_ANSWERS_FOR_ONE_MORE = 120
_SHORTEST_ROUND = 8  # answers

_FIRST_RATE, _LEAST_RATE, _NO_LIMIT = 30.0, 1.0, 10_000.0
_CREEP_GAIN, _SEARCH_GAIN = 0.0008, 0.06  # for each answer
_CREEP = 70  # answers
_NEAR = 0.96  # of the rate that was refused
_ENOUGH_TO_MEASURE = 6  # answers
_SILENCE = 2.0  # seconds, taken for the latency of a host that has not answered yet
_TIMER_SLACK = 0.002  # seconds


class Slots(NamedTuple):
    """How many requests may be in flight."""

    in_all: int
    own: int  # to the sites that are checked
    beside_own: int  # to other hosts, while those sites have work


def slots_for(concurrency: int | None, sockets: int) -> Slots:
    """Each other host has a low limit of its own, so a limit for all of them together protects none of them."""
    if concurrency is not None:
        in_all = min(concurrency, sockets)
        return Slots(in_all, in_all, in_all // 2)
    in_all = min(_OWN_SLOTS + _OTHER_SLOTS, sockets)
    return Slots(in_all, min(_OWN_SLOTS, in_all), max(in_all // 2, in_all - _OWN_SLOTS))


class Window:
    def __init__(self, ceiling: int) -> None:
        self.size = float(min(_FIRST_WINDOW, ceiling))
        self.ceiling = ceiling
        self._too_many, self._borne = math.inf, 0  # the load at which it failed, and its answers since
        self._doubling = True
        self._cut_at = -math.inf
        self._round: list[float] = []
        self._usual_latency: float | None = None
        self._pages, self._quickest_page = 0, math.inf
        self._is_slow = False  # in the last round, so the next one is to show whether asking less helps
        self._has_slow_pages = False  # whatever its quickest page, as where only the home page is cached

    @property
    def limit(self) -> float:
        """The longer the host bears it, the faster it rises."""
        return min(self.ceiling, self._too_many - 1 + (self._borne / _ANSWERS_FOR_ONE_MORE) ** 2)

    def back_off(self, load: int) -> None:
        self._too_many, self._borne = load, 0
        self.size, self._doubling = max(1.0, min(self.size, load / 2)), False

    def answered(self, latency: float, sent: float, now: float, load: int) -> None:
        """`load` is the number of requests in flight, this one included."""
        if sent < self._cut_at:  # requests that were already under way say nothing new
            return
        # A long chain of pages, read one by one, does not show what the host can bear.
        if load >= self.size / 2 and not self._is_slow:
            step = 1 / self.size if not self._doubling else 0.5 if self._has_slow_pages else 1
            self.size = min(self.limit, self.size + step)
        self._borne += 1
        self._round.append(latency)
        if len(self._round) >= max(self.size / 2, _SHORTEST_ROUND):
            self._judge(sum(self._round) / len(self._round), now)
            self._round.clear()

    def page_came(self, latency: float) -> None:
        """The quickest of the first pages has stood in no queue. The very first may have met a cold cache."""
        self._pages += 1
        if self._pages <= _FIRST_PAGES and latency < self._quickest_page:
            self._quickest_page = latency
            if latency >= _UNHURRIED:
                self._usual_latency = latency

    def overloaded(self, sent: float, now: float) -> None:
        # A host with a low ceiling is no burden, and a dead one is found out sooner at full width.
        if sent >= self._cut_at and self.ceiling > _FIRST_WINDOW:
            self._halve(now)

    def _judge(self, latency: float, now: float) -> None:
        if self._pages and not self._has_slow_pages and latency > _JITTER + self.size * _MOST_OF_OUR_WORK:
            self._has_slow_pages = True
            self._usual_latency = self._quickest_page  # the rounds so far may have stood in a queue
        usual = self._usual_latency = self._usual_latency or latency
        is_unhurried = self._has_slow_pages or _UNHURRIED <= self._quickest_page < math.inf
        jitter, narrowest = (self.size * _OUR_WORK, _NARROWEST) if is_unhurried else (_JITTER, _FIRST_WINDOW)
        self._is_slow = False
        if latency <= usual * _SLOWER + jitter:
            # After some very slow pages, a long queue of quicker ones must not pass for the usual.
            self._usual_latency = min(usual, latency if self._has_slow_pages else 0.9 * usual + 0.1 * latency)
        elif self.size > narrowest:
            self._is_slow = is_unhurried
            self._halve(now)
        else:  # asking less has not helped: these pages are just slower than the earlier ones
            self._usual_latency, self._doubling = latency, True

    def _halve(self, now: float) -> None:
        self.size, self._doubling, self._cut_at = max(1.0, self.size / 2), False, now
        self._round.clear()


class Rate:
    def __init__(self) -> None:
        self.limit = math.inf
        self._refused_rate = math.inf
        self._cut_at = self._hold_until = -math.inf
        self._served = 0  # since the last cut
        self._creeping = 0

    def answered(self, latency: float, sent: float, now: float) -> None:
        """Hurry back to near the rate that was refused, and creep on from there: the longer it lasts, the faster."""
        if self.limit == math.inf or sent < self._cut_at:
            return
        self._served += 1
        # A refusal takes a round trip to be heard of, so the rate must not grow much in that time.
        gain = min(_SEARCH_GAIN, 0.2 / (self.limit * latency + 1))
        if self.limit < _NEAR * self._refused_rate:
            self.limit = min(self.limit * (1 + gain), _NEAR * self._refused_rate)
        elif now >= self._hold_until:
            self._creeping += 1
            self.limit *= 1 + min(gain, _CREEP_GAIN * max(1, self._creeping / _CREEP) ** 4)
        if self.limit > _NO_LIMIT:
            self.limit = math.inf

    def refused(self, pause: float, sent: float, now: float) -> None:
        if sent < self._cut_at:
            return
        if self.limit == math.inf:
            self.limit, self._refused_rate = _FIRST_RATE, math.inf
        elif self._served < _ENOUGH_TO_MEASURE:
            self.limit = max(_LEAST_RATE, self.limit * (0.9 if self._served else 0.7))
            if self._served:
                self._refused_rate = self.limit
        else:
            # The host's allowance was spent at both refusals, so what it served between them is within its limit.
            proven = self._served / max(sent - self._cut_at, 1e-3)
            self._refused_rate = min(self.limit, 5 * proven)
            self.limit = max(_LEAST_RATE, min(self._refused_rate * _NEAR, max(proven, self._refused_rate / 3)))
            if pause:
                self._refused_rate = self.limit
        self._cut_at, self._served, self._creeping = now + pause, 0, 0
        self._hold_until = now + 10 * pause  # probing for more is dear when a refusal costs a pause


class Pace:
    def __init__(self, ceiling: int, rate: float | None) -> None:
        self.in_flight = 0
        self.given_up: str | None = None  # the reason to give for the URLs that will not be requested
        self.relented = 0  # URLs that it refused, and served later
        self.slowest = 0.0  # of its good answers, in seconds
        self.failed_at_load = 0
        self.paused_until = -math.inf  # at its own wish
        self._window, self._rate = Window(ceiling), Rate()
        self._least_gap = 1 / rate if rate else 0.0
        self._started_at = self._next_at = -math.inf
        self._latency = 0.0  # lately
        self._about_pages: set[str] = set()  # failures that have proved to say nothing of the load

    @property
    def widest_round(self) -> int:
        """How many requests a check may make at once, beside its control."""
        return max(1, int(self._window.limit / 2))

    @property
    def is_narrowed(self) -> bool:
        return self._window.limit < self._window.ceiling

    @property
    def rate(self) -> float:
        return self._rate.limit

    @property
    def is_limiting(self) -> bool:
        """Whether its refusals have proved to be about the pace."""
        return self.relented >= 3

    def wait(self, now: float) -> float:
        """Seconds until a request may start; infinite while the window is full."""
        if self.given_up:
            return 0.0
        return math.inf if self.in_flight + 1 > self._window.size else max(0.0, self._next_at - now)

    def seconds_for(self, requests: int) -> float:
        """An estimate. A host that has not been tried may hang, and the sooner that is known the better."""
        if self._started_at == -math.inf:
            return math.inf
        latency = self._latency or _SILENCE
        return latency + requests * max(self._least_gap, 1 / self._rate.limit, latency / self._window.ceiling)

    def start(self, now: float) -> None:
        self.in_flight += 1
        self._started_at = now
        gap = max(self._least_gap, 1 / self._rate.limit)
        # Catching up on a late start makes the next gap short, which a strict host refuses. Only high rates need it.
        self._next_at = gap + (max(self._next_at, now - _TIMER_SLACK) if gap < 2 * _TIMER_SLACK else now)

    def slow_to(self, gap: float, now: float) -> None:
        """Keep at least this many seconds between requests, as Crawl-delay asks."""
        self._least_gap = max(self._least_gap, gap)
        self._next_at = max(self._next_at, now + gap)

    def finish(self, visit: Visit, reason: str | None, sent: float, now: float) -> None:
        """Learn from one request."""
        self.in_flight -= 1
        self._latency = max(now - sent, 0.8 * self._latency + 0.2 * (now - sent))
        if reason in REFUSALS:
            self._refused(reason, visit.retry_after, sent, now)
        elif reason in _OVERLOAD:
            if reason not in self._about_pages:
                self._window.overloaded(sent, now)
        elif reason not in _QUICK_ERRORS:
            self.slowest = max(self.slowest, visit.seconds)
            if visit.document and visit.document.kind == "html":  # a program's style sheets are plain files
                self._window.page_came(visit.seconds)
            self._window.answered(visit.seconds, sent, now, self.in_flight + 1)
            self._rate.answered(visit.seconds, sent, now)

    def acquit(self, reason: str | None) -> None:
        """Learn that a failure was about its page, so that holding back for it was in vain."""
        if reason == "unavailable" and not self.is_limiting:
            self._about_pages.add(reason)
            self._rate = Rate()
        elif reason in _OVERLOAD:
            self._about_pages.add(reason)
            self._window.size = max(self._window.size, self._window.limit / 2)

    def back_off(self, load: int) -> None:
        """Learn that the host failed with so many requests in flight, and works with fewer."""
        self._about_pages.clear()
        if load > 1:
            self.failed_at_load = load
            self._window.back_off(load)

    def restart(self) -> None:
        """Start afresh after an outage, whose failures said nothing of the pace."""
        self._window = Window(self._window.ceiling)
        if not self.is_limiting:
            self._rate = Rate()

    def _refused(self, reason: str, retry_after: float | None, sent: float, now: float) -> None:
        about_the_page = reason in self._about_pages and not self.is_limiting
        if (retry_after is None and about_the_page) or (retry_after or 0) > LONGEST_WAIT:
            return
        self._rate.refused(retry_after or 0.0, sent, now)
        self.paused_until = max(self.paused_until, now + (retry_after or 0.0))
        self._next_at = max(self._next_at, self.paused_until, self._started_at + 1 / self._rate.limit)
