"""A host's health. Verdicts, pacing and coverage all follow from it. It does no I/O and reads no clock.

One answer cannot tell a bad link from a bad moment. So on the site's own host, an answer with a symptom is a *doubt*
until it has been ruled on. A few everyday symptoms are believed once a later request has worked. The others wait for
a *check*, which starts when they come in a run or the host has nothing else to do. It pauses the host's queue, and asks
again for the doubts, in growing rounds, each between two requests for a *control*: a page that is known to work.

    state      event                                next state   and
    well       a check starts                       checking
    checking   doubts fail again, controls work     checking     they are believed
    checking   a doubt now works                    checking     the load is lowered, and the others are retried
    checking   a control fails                      down
    checking   a control has become a gate          shut out
    checking   no doubt is left                     well
    down       a control works                      checking     the load is lowered, and every doubt is retried
    down       --outage-wait has passed             given up
    shut out   a new login lets a control through   checking     every doubt is retried
    shut out   there is no such login               given up
    any        it only says "wait", for too long    given up

The URLs of a host that is given up are unverified. Other people's hosts have no doubts, since their failures are
mostly unverified anyway. They are checked after a run of timeouts, and given up if the control gets no answer either.
"""

import math
from collections import deque
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Generic, Literal, NamedTuple, TypeVar

from checkweb.crawl.pacing import Pace
from checkweb.crawl.retry import LONGEST_WAIT, REFUSALS
from checkweb.crawl.symptoms import EVERYDAY, Control, Controls, Symptom, Symptoms, mark_of
from checkweb.documents import is_page
from checkweb.model.verdict import reason_for
from checkweb.model.visit import Visit

Job = TypeVar("Job")
T = TypeVar("T")
State = Literal["well", "checking", "down", "shut out", "given up"]

_RUN, _LONGEST_RUN, _LAST_RUN = 5, 320, 3  # answers; the last is for the very end of a host's work
_EVERYDAY_RUN = 64  # fewer can wait until the host is idle
_MOST_DOUBTS = 200
_SAMPLE = 8  # one in so many everyday symptoms is asked again
_CONFIRMATIONS = 4  # of a symptom that this host has been seen to give wrongly
_STRIKES = 6  # a URL that brings its server down each time must not do so for ever
_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 2.0  # seconds between probes of a host that is down
_LOGINS = 3
_TIMEOUTS_IN_A_ROW = 3
_REFUSED_IN_A_ROW, _REFUSED_FOR_LONG = 10, 3  # URLs
_PATIENCE = 30.0  # seconds in all, for another host that only says "wait"


@dataclass(eq=False)
class Doubt(Generic[Job]):
    job: Job
    url: str
    visit: Visit  # its latest
    symptom: Symptom
    since: float
    ripe_at: float = 0.0  # when it may be asked again
    may_repeat: bool = True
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

    def __init__(self, pace: Pace, patience: float = _PATIENCE) -> None:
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


class OwnHealth(Health[Job]):
    def __init__(self, pace: Pace, outage_wait: float, logged_in: bool = False, can_log_in: bool = False) -> None:
        super().__init__(pace, max(outage_wait, _PATIENCE))
        # The rulings, for the caller to take: doubts whose latest visit stands, doubts to request afresh,
        # and URLs whose answers were passed on but are now in doubt.
        self.believed: deque[Doubt[Job]] = deque()
        self.to_retry: deque[Doubt[Job]] = deque()
        self.retracted: deque[str] = deque()
        self.seconds_down = 0.0
        self.logins = 0
        self._outage_wait, self._logged_in, self._can_log_in = outage_wait, logged_in, can_log_in
        self._symptoms, self._controls = Symptoms(logged_in), Controls()
        self._unreliable: set[Symptom] = set()  # it has given these for URLs that worked later
        self._recent: list[Doubt[Job]] = []  # everyday symptoms, with no good answer since
        self._doubts: list[Doubt[Job]] = []
        self._everyday_doubts, self._everyday_run = 0, _EVERYDAY_RUN
        self._failures, self._run = 0.0, _RUN  # each good answer takes a quarter off
        self._load = 0  # the requests in flight as the failures began
        self._worked_at = -math.inf
        self._is_in_a_run = False  # of everyday symptoms
        self._is_urgent = False

    @property
    def has_doubts(self) -> bool:
        return bool(self._recent or self._doubts)

    @property
    def is_troubled(self) -> bool:
        """Whether a retry would only add to the trouble."""
        return self.state != "well" or self._failures >= self._run

    def symptom_of(self, url: str, visit: Visit, reason: str | None) -> Symptom | None:
        """Until a page has worked there is nothing to compare with, and every answer stands."""
        symptom = self._symptoms.of(url, visit, reason)
        if is_page(visit.document) and not (symptom or reason or (visit.document and visit.document.is_gate)):
            self._controls.add(url, visit)
        return symptom if self._controls.spread else None

    def count(
        self, symptom: Symptom | None, earlier: Symptom | None, reason: str | None, load: int, sent: float
    ) -> None:
        """`earlier` is the symptom of the same URL's last try, and `load` the requests that were in flight."""
        if symptom is None and reason is None:
            if earlier:
                self._unreliable.add(earlier)
            self._failures, self._worked_at = max(0.0, self._failures - 0.25), sent
            self._is_in_a_run &= bool(self._doubts) and sent < self._doubts[-1].since
            if self._recent:
                self._believe_recent(sent)
        elif symptom and not self._is_everyday(symptom):
            self._load = self._load if self._failures else load
            is_about_the_pace = self.pace.is_limiting or sent < self._worked_at + _FIRST_PAUSE
            self._failures += not (reason == "unavailable" and is_about_the_pace)

    def doubt(self, doubt: Doubt[Job]) -> None:
        if doubt.symptom == "copy" and (original := self._symptoms.original_of(mark_of(doubt.visit))):
            self._controls.discard(original)
        if not self._is_everyday(doubt.symptom):
            self._add_doubts([doubt])
        elif len(self._recent) + 1 < _RUN and not self._is_in_a_run:
            self._recent.append(doubt)
        else:
            self._add_doubts([*self._recent, doubt])
            self._recent, self._is_in_a_run = [], True

    def fall_quiet(self) -> None:
        """No further answer is about to come."""
        if self.state == "given up" or sum(each.symptom != "missing" for each in self._recent) >= _LAST_RUN:
            self._add_doubts(self._recent)
            self._recent = []
        self._believe_recent(math.inf)

    def is_check_due(self, is_idle: bool) -> bool:
        is_run = self._failures >= self._run or self._everyday_doubts >= self._everyday_run
        is_many = len(self._doubts) - self._everyday_doubts >= _MOST_DOUBTS
        return (
            self.state in ("well", "given up")
            and bool(self._doubts)
            and (is_idle or is_run or is_many or self._is_urgent)
        )

    def check(self, now: float) -> Steps[Job, None]:
        was_run, load = self._failures >= self._run, self._load
        if self.state == "well":
            self.state = "checking"
            yield Wait(max(0.0, self._doubts[0].ripe_at - now))  # and for the requests under way
        doubts, was_run = [*self._doubts, *self._recent], was_run or self._failures >= self._run
        had_everyday_run = self._everyday_doubts >= self._everyday_run
        self._doubts, self._recent, self._everyday_doubts, self._is_urgent = [], [], 0, False
        sections: dict[str, list[Doubt[Job]]] = {}
        for doubt in doubts:
            sections.setdefault(self._controls.section_for(doubt.url), []).append(doubt)
        faltered = yield from self._look_for_a_gate(doubts)
        for section, group in sections.items():
            faltered |= yield from self._examine(group, self._controls.of(section), faltered, was_run)
        if faltered and was_run and any(each.symptom != "gate" for each in doubts):
            self.pace.back_off(load)
        # A site with many real faults is checked ever more rarely.
        self._run = _RUN if faltered else min(self._run * (1 + was_run), _LONGEST_RUN)
        self._everyday_run *= _SAMPLE if had_everyday_run else 1
        self._failures = 0
        if self.state == "checking":
            self.state = "well"

    def _says_wait(self, visit: Visit, reason: str | None) -> bool:
        # A bare 503 may be about one page, which a check will show.
        return reason == "rate-limited" or (reason == "unavailable" and bool(visit.retry_after))

    def _is_everyday(self, symptom: Symptom) -> bool:
        may_be_a_gate = symptom == "copy" and self._logged_in
        return symptom in EVERYDAY and symptom not in self._unreliable and not may_be_a_gate

    def _add_doubts(self, doubts: list[Doubt[Job]]) -> None:
        self._doubts += doubts
        self._everyday_doubts += sum(self._is_everyday(each.symptom) for each in doubts)
        self._is_urgent |= any(each.is_urgent for each in doubts)

    def _believe_recent(self, until: float) -> None:
        self.believed += (each for each in self._recent if each.since <= until)
        self._recent = [each for each in self._recent if each.since > until]

    def _look_for_a_gate(self, doubts: list[Doubt[Job]]) -> Steps[Job, bool]:
        """Only some pages may need the login, so look at several."""
        if self.state == "checking" and self._logged_in and any(each.symptom in ("gate", "copy") for each in doubts):
            for control in list(self._controls.spread):
                [visit] = yield Ask(control=control.url)
                if self._ailment(control, visit):
                    yield from self._await_health(deque([control]))
                    return True
        return False

    def _examine(
        self, doubts: list[Doubt[Job]], controls: deque[Control], faltered: bool, was_run: bool
    ) -> Steps[Job, bool]:
        """Rule on the doubts of one section. Returns whether the host has faltered."""
        faltered |= yield from self._await_health(controls)
        sample = [
            doubt
            for index, doubt in enumerate(doubts)
            if (doubt.may_repeat or (was_run and index % _SAMPLE == 0))
            and (not self._is_everyday(doubt.symptom) or index % _SAMPLE == 0 or doubt is doubts[-1])
        ]
        open_doubts = dict.fromkeys(doubts, 0)  # each with its confirmations
        queue, width, widest = self._retry_afresh(open_doubts) if faltered else deque(sample), 1, math.inf
        repeats = 0
        while queue and self.state != "given up":
            batch = [queue.popleft() for _ in range(min(width, len(queue)))]
            if open_doubts[batch[0]] > repeats:  # they have all been asked, and are due for another time
                repeats = open_doubts[batch[0]]
                yield Wait(_FIRST_PAUSE * repeats)
            # Last in a round, a control shows whether the host bears the round.
            visits = yield Ask(batch, controls[0].url if batch[1:] else None)
            is_too_wide = bool(batch[1:] and self._ailment(controls[0], visits[-1]))
            failing = [each for each, visit in zip(batch, visits, strict=False) if self._fails_again(each, visit)]
            for doubt in set(batch).difference(failing):
                del open_doubts[doubt]
            fell = yield from self._await_health(controls)
            if fell or is_too_wide or len(failing) < len(batch):
                faltered, width = True, 1
                for doubt in failing if fell else ():
                    doubt.strikes += 1
                widest = max(1, len(batch) // 2) if is_too_wide else widest
                queue = self._retry_afresh(open_doubts)
            else:
                width = int(min(2 * width, widest, self.pace.widest_round))
                queue += self._confirm(failing, open_doubts)
        if self.state == "given up":
            self._retract_originals(list(open_doubts))
        for doubt in open_doubts:
            self._settle(doubt, self.pace.given_up)
        return faltered

    def _fails_again(self, doubt: Doubt[Job], visit: Visit) -> bool:
        earlier, doubt.visit = doubt.visit, visit
        reason = reason_for(visit)
        if self._symptoms.of(doubt.url, visit, reason) == doubt.symptom and (
            reason or mark_of(visit) == mark_of(earlier)
        ):
            return True
        if reason is None:
            self._unreliable.add(doubt.symptom)
            self.pace.relented += reason_for(earlier) in REFUSALS
        if reason is None and self._symptoms.of(doubt.url, visit, reason) is None:
            self.believed.append(doubt)
        else:
            doubt.strikes += 1
            self._retry_or_drop(doubt)
        self._retract_original(earlier if doubt.symptom == "copy" else None)
        return False

    def _confirm(self, doubts: list[Doubt[Job]], open_doubts: dict[Doubt[Job], int]) -> list[Doubt[Job]]:
        """Returns those that need asking once more."""
        for doubt in doubts:
            open_doubts[doubt] += 1
            if open_doubts[doubt] >= (_CONFIRMATIONS if doubt.symptom in self._unreliable else 1):
                del open_doubts[doubt]
                self._settle(doubt, None)
                if doubt.symptom == "copy":
                    self._symptoms.ordinary.add(mark_of(doubt.visit) or 0)
                self.pace.acquit(reason_for(doubt.visit))
        return [doubt for doubt in doubts if doubt in open_doubts]

    def _retry_afresh(self, open_doubts: dict[Doubt[Job], int]) -> deque[Doubt[Job]]:
        """Returns those that have been through this before. They stay in the check, or would never be believed."""
        if self.state == "given up":
            return deque()
        leaving = [each for each in open_doubts if not each.was_retried or each.strikes >= _STRIKES]
        self._retract_originals(leaving)
        for doubt in leaving:
            del open_doubts[doubt]
            self._retry_or_drop(doubt)
        return deque(open_doubts)

    def _retry_or_drop(self, doubt: Doubt[Job]) -> None:
        if doubt.strikes >= _STRIKES:
            self._settle(doubt, "unsteady")
        else:
            doubt.was_retried = True
            self.to_retry.append(doubt)

    def _settle(self, doubt: Doubt[Job], instead: str | None) -> None:
        doubt.visit = Visit(fault=instead) if instead else doubt.visit
        self.believed.append(doubt)

    def _retract_originals(self, doubts: list[Doubt[Job]]) -> None:
        for doubt in doubts:
            self._retract_original(doubt.visit if doubt.symptom == "copy" else None)

    def _retract_original(self, copy: Visit | None) -> None:
        if copy and (url := self._symptoms.forget(mark_of(copy))) and url != self._controls.spread[0].url:
            self.retracted.append(url)

    def _await_health(self, controls: deque[Control]) -> Steps[Job, bool]:
        """Return once a control works or the host is given up, and say whether the first try failed."""
        waited, pause, logins = 0.0, _FIRST_PAUSE, 0
        for attempt in count():
            if self.state == "given up":
                break
            [visit] = yield Ask(control=controls[0].url)
            ailment = self._ailment(controls[0], visit)
            if ailment is None:
                self.state = "checking"
                if waited > 1:
                    self.seconds_down += waited
                    self.pace.restart()
                return attempt > 0
            self._retract_original(visit if ailment == "gate" else None)
            if ailment in ("gate", "denied") and self._can_log_in and logins < _LOGINS:
                self.state, logins, self.logins = "shut out", logins + 1, self.logins + 1
                yield Wait(pause * (logins - 1))
                yield LogIn()
            elif ailment == "gate":
                self._give_up("shut-out")
            elif waited + visit.seconds + (visit.retry_after or 0) >= self._outage_wait:
                self._give_up("outage")
            else:
                self.state = "down"
                controls.rotate()  # it may be this one page that has gone
                seconds = min(pause, self._outage_wait - waited)
                yield Wait(seconds)
                waited, pause = (
                    waited + visit.seconds + max(seconds, visit.retry_after or 0),
                    min(2 * pause, _LONGEST_PAUSE),
                )
        return True

    def _ailment(self, control: Control, visit: Visit) -> Symptom | None:
        reason, mark = reason_for(visit), mark_of(visit)
        if reason:
            return self._symptoms.of(control.url, visit, reason) or "failure"
        has_become_a_copy = mark != control.mark and self._symptoms.original_of(mark) not in (None, control.url)
        return "gate" if visit.location or has_become_a_copy or (visit.document and visit.document.is_gate) else None
