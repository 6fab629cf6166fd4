"""How hard one host may be pressed. Two limits find what it can bear, and one gives up on it.

The *window* bounds the requests in flight. It starts small, doubles each round trip, and halves when the
host slows down, drops connections or refuses.

The *rate* bounds the requests a second. There is none until the host refuses one (429 or 503). From then on
each refusal lowers it and each answer raises it a little, so that it stays just under the host's own limit.
"""

import math
from bisect import bisect
from collections import deque

from checkweb.rules.retry import LONGEST_WAIT
from checkweb.visit import Visit

REFUSALS = ("rate-limited", "unavailable")
_OVERLOAD = ("timeout", "reset")

_FIRST_WINDOW = 6  # as many connections as a browser opens
_SLOWER = 2.0  # times its best latency, at which a host counts as slowing down
_JITTER = 0.15  # seconds of added latency that our own work can explain
_SHORTEST_ROUND = 8  # replies

_FIRST_RATE, _LEAST_RATE = 20.0, 1.0
_SEARCH_GAIN = 1.08  # for each answer, until the limit has been met at a steady rate
_PROBE_GAIN, _RATE_CUT = 1.002, 0.94  # one refusal in about 30 requests, at 97% of the limit on average
_STEEP_CUT = 0.8  # while the rate may be far too high
_FAR_AHEAD = 10
_TIMER_SLACK = 0.002  # seconds


class Pace:
    def __init__(self, ceiling: int, rate: float | None, patience: int) -> None:
        """`patience` is how many URLs in a row may be lost before the host is given up."""
        self.in_flight = 0
        self.given_up: str | None = None  # the reason to give for URLs that will not be requested
        self.relented = 0  # URLs that it refused, and served later
        self.least_gap = 1 / rate if rate else 0.0
        self._ceiling = ceiling
        self._window = float(min(_FIRST_WINDOW, ceiling))
        self._doubling = True
        self._window_cut_at = -math.inf
        self._round: list[float] = []
        self._best_latency = math.inf
        self._latency_at_cut = math.inf
        self._rate = math.inf
        self._gain = _SEARCH_GAIN
        self._rate_cut_at = self._hold_until = self._next_at = -math.inf
        self._answers: deque[float] = deque(maxlen=200)  # when the latest ones came
        self._pages_are_down = False  # its 503s outlast any wait, so they are about the pages
        self._patience = patience
        self._lost_in_a_row: set[str] = set()

    @property
    def is_limiting(self) -> bool:
        """Whether its refusals have proved to be about the pace."""
        return self.relented >= 3

    def wait(self, now: float) -> float:
        """Seconds until a request may start; infinite while the window is full."""
        if self.given_up:
            return 0.0
        return math.inf if self.in_flight + 1 > self._window else max(0.0, self._next_at - now)

    def start(self, now: float) -> None:
        self.in_flight += 1
        gap = max(self.least_gap, 1 / self._rate)
        # Catching up on a late timer makes the next gap short, which a strict host refuses. Only high rates need it.
        self._next_at = gap + (max(self._next_at, now - _TIMER_SLACK) if gap < 2 * _TIMER_SLACK else now)

    def slow_to(self, gap: float, now: float) -> None:
        """Keep at least this many seconds between requests, as Crawl-delay asks."""
        self.least_gap = max(self.least_gap, gap)
        self._next_at = max(self._next_at, now + gap)

    def finish(self, visit: Visit, reason: str | None, sent: float, now: float) -> None:
        """Learn from one request."""
        self.in_flight -= 1
        if reason in REFUSALS:
            self._refused(reason, sent, now, visit.retry_after)
        elif reason in _OVERLOAD:
            # A host at the first window is no burden, and a dead one is found out sooner at full width.
            if self._ceiling > _FIRST_WINDOW:
                self._halve_window(sent, now)
        else:
            self._answered(reason, sent, now, visit.seconds)

    def lost(self, url: str, reason: str) -> None:
        """Learn that a URL could not be had, for all the tries that it deserved."""
        if reason == "unavailable" and not self.is_limiting:
            self._pages_are_down, self._rate = True, math.inf
        elif reason in ("timeout", "rate-limited"):
            self._lost_in_a_row.add(url)
            if len(self._lost_in_a_row) >= self._patience:
                self.given_up = "host-given-up" if reason == "timeout" else reason

    def _answered(self, reason: str | None, sent: float, now: float, latency: float) -> None:
        self._lost_in_a_row.clear()
        self._answers.append(now)
        if reason == "server-error":
            return  # an error page is quick to make, and is no sign that the host can take more
        if self._rate < math.inf and sent >= self._rate_cut_at and now >= self._hold_until:
            self._speed_up(now)
        if sent >= self._window_cut_at:
            self._window = min(self._ceiling, self._window + (1 if self._doubling else 1 / self._window))
            self._round.append(latency)
            if len(self._round) >= max(self._window / 2, _SHORTEST_ROUND):
                self._judge_latency(sum(self._round) / len(self._round), sent, now)

    def _judge_latency(self, latency: float, sent: float, now: float) -> None:
        self._round.clear()
        latency_at_cut, self._latency_at_cut = self._latency_at_cut, math.inf
        if latency <= self._best_latency * _SLOWER + _JITTER:
            self._best_latency = min(self._best_latency, latency)
        elif latency > latency_at_cut * 0.8:
            # Asking less did not help: these pages are just slower than the earlier ones.
            self._best_latency, self._doubling = latency, True
        else:
            self._latency_at_cut = latency
            self._halve_window(sent, now)

    def _halve_window(self, sent: float, now: float) -> None:
        if sent >= self._window_cut_at:  # requests that were already under way say nothing new
            self._window, self._doubling, self._window_cut_at = max(1.0, self._window / 2), False, now
            self._round.clear()

    def _refused(self, reason: str, sent: float, now: float, retry_after: float | None) -> None:
        if retry_after is not None:
            if retry_after > LONGEST_WAIT:
                return
            self._next_at = max(self._next_at, now + retry_after)
            self._hold_until = now + 10 * retry_after  # probing for more is dear when a refusal costs a pause
        elif reason == "unavailable" and self._pages_are_down and not self.is_limiting:
            return
        if sent < self._rate_cut_at:
            return
        if self._rate == math.inf:
            self._rate, self._gain = max(self._served_rate(now), _FIRST_RATE), _SEARCH_GAIN
            self._next_at = max(self._next_at, now + 1 / self._rate)
            self._halve_window(sent, now)
        else:
            answered_since = self._answers and self._answers[-1] > self._rate_cut_at
            cut = _RATE_CUT if answered_since and self._gain == _PROBE_GAIN else _STEEP_CUT
            self._rate, self._gain = max(_LEAST_RATE, self._rate * cut), _PROBE_GAIN
        self._rate_cut_at = now

    def _speed_up(self, now: float) -> None:
        self._rate *= self._gain
        if self._rate > _FAR_AHEAD * max(self._served_rate(now), _FIRST_RATE):
            self._rate = math.inf  # it is no longer what holds us back

    def _served_rate(self, now: float) -> float:
        """Answers in the last second, or in a share of it if those are too many to keep."""
        recent = len(self._answers) - bisect(self._answers, now - 1)
        return recent / max(now - self._answers[0], 0.001) if recent == self._answers.maxlen else recent
