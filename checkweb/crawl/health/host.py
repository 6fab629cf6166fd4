"""What holds for the health of every host, and the health of other people's hosts."""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Generic, Literal, NamedTuple, TypeVar

from checkweb.crawl.health.symptoms import Symptom
from checkweb.crawl.pacing import Pace
from checkweb.crawl.retry import LONGEST_WAIT, REFUSALS
from checkweb.model.visit import Visit

Job = TypeVar("Job")
T = TypeVar("T")
State = Literal["well", "checking", "down", "shut out", "given up"]

_TIMEOUTS_IN_A_ROW = 3
_REFUSED_IN_A_ROW, _REFUSED_FOR_LONG = 10, 3  # URLs
PATIENCE = 30.0  # seconds in all, for another host that only says "wait"


@dataclass(eq=False)
class Doubt(Generic[Job]):
    job: Job
    url: str
    visit: Visit  # its latest
    symptom: Symptom
    ripe_at: float  # when it may be asked again
    is_urgent: bool = False  # somebody waits for it
    was_retried: bool = False  # after an earlier check
    strikes: int = 0


class Ask(NamedTuple, Generic[Job]):
    """Request these at once and in this order, with nothing else under way. Their visits are sent back."""

    doubts: Sequence[Doubt[Job]] = ()
    control: str | None = None


class Wait(NamedTuple):
    seconds: float


class LogIn(NamedTuple):
    pass


Steps = Generator[Ask[Job] | Wait | LogIn, list[Visit], T]


class Health(Generic[Job]):
    """What holds for every host."""

    def __init__(self, pace: Pace, patience: float = PATIENCE) -> None:
        self.state: State = "well"
        self.pace = pace
        self._patience = patience
        self._refused = 0  # URLs in a row
        self._refusing_since = math.inf

    def observe(self, url: str, visit: Visit, reason: str | None, sent: float, now: float) -> None:
        """Learn from a request that was no part of a check."""
        if not self._says_wait(visit, reason):
            if visit.status:
                self._refused, self._refusing_since = 0, math.inf
        elif sent < self._refusing_since:
            self._refusing_since = min(self._refusing_since, now)
        elif now + min(visit.retry_after or 0, LONGEST_WAIT) > self._refusing_since + self._patience:
            self._give_up("rate-limited" if reason == "rate-limited" else "host-given-up")

    def lost(self, visit: Visit, reason: str) -> None:
        """Learn that a URL could not be had, for all the tries that it deserved."""
        if self._says_wait(visit, reason) and (reason == "rate-limited" or visit.retry_after):
            self._refused += 1
            is_for_long = reason == "rate-limited" and (visit.retry_after or 0) > LONGEST_WAIT
            if self._refused >= (_REFUSED_FOR_LONG if is_for_long else _REFUSED_IN_A_ROW):
                self._give_up(reason if reason == "rate-limited" else "host-given-up")
        elif reason == "unavailable":
            self.pace.acquit(reason)

    def _says_wait(self, visit: Visit, reason: str | None) -> bool:
        return reason in REFUSALS

    def _give_up(self, reason: str) -> None:
        self.state, self.pace.given_up = "given up", reason


class OtherHealth(Health[Job]):
    """Another host is checked after a run of timeouts, and given up if its control gets no answer either."""

    def __init__(self, pace: Pace) -> None:
        super().__init__(pace)
        self._control: str | None = None
        self._silent: set[str] = set()  # URLs, since its last answer

    @property
    def is_check_due(self) -> bool:
        return self.state == "well" and len(self._silent) >= _TIMEOUTS_IN_A_ROW

    def observe(self, url: str, visit: Visit, reason: str | None, sent: float, now: float) -> None:
        super().observe(url, visit, reason, sent, now)
        if reason == "timeout" and visit.status is None:
            self._silent.add(url)
        elif visit.status:
            self._silent.clear()
            self._control = self._control or url

    def check(self, untried: str) -> Steps[Job, None]:
        self.state = "checking"
        [visit] = yield Ask(control=self._control or untried)
        if visit.status is None and self._silent:
            self._give_up("host-given-up")
        elif self.state == "checking":
            self.state, self._control = "well", self._control or untried
            self._silent.clear()
