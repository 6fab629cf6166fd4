"""The course of a check of the site's own host. The package's own docstring has its states."""

import math
from collections import deque
from itertools import count

from checkweb.crawl.health.host import PATIENCE, Ask, Doubt, Health, Job, LogIn, Steps, Wait
from checkweb.crawl.health.symptoms import Control, Controls, Symptom, Symptoms, likeness_of, mark_of
from checkweb.crawl.pacing import Pace
from checkweb.crawl.retry import REFUSALS
from checkweb.model.verdict import reason_for
from checkweb.model.visit import Visit

_CONFIRMATIONS = 4  # of a symptom that this host has been seen to give wrongly
_STRIKES = 6  # a URL that brings its server down each time must not do so for ever
_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 2.0  # seconds between probes of a host that is down
_LOGINS = 3


class Examiner(Health[Job]):
    def __init__(self, pace: Pace, outage_wait: float, logged_in: bool, can_log_in: bool) -> None:
        super().__init__(pace, max(outage_wait, PATIENCE))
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

    def _ask_once_more(self, doubts: list[Doubt[Job]]) -> Steps[Job, list[Doubt[Job]]]:
        """Without a control. If all fail again they are believed, and otherwise those that fail are returned."""
        visits = yield Ask(doubts)
        failing = [doubt for doubt, visit in zip(doubts, visits, strict=True) if self._fails_again(doubt, visit)]
        if len(failing) < len(doubts):
            return failing
        self.believed += doubts
        return []

    def _look_for_a_gate(self, doubts: list[Doubt[Job]]) -> Steps[Job, bool]:
        """Look for a login or a challenge on several pages, since only some may need one."""
        if self.state == "checking" and self._logged_in and any(each.symptom in ("gate", "copy") for each in doubts):
            for control in list(self._controls.spread):
                [visit] = yield Ask(control=control.url)
                if self._ailment(control, visit):
                    yield from self._await_health(deque([control]))
                    return True
        return False

    def _examine(self, doubts: list[Doubt[Job]], controls: deque[Control], faltered: bool) -> Steps[Job, bool]:
        """Rule on the doubts of one section. Returns whether the host has faltered."""
        faltered |= yield from self._await_health(controls)
        open_doubts = dict.fromkeys(doubts, 0)  # each with its confirmations
        queue = self._retry_afresh(open_doubts) if faltered else deque(doubts)
        # Too great a load causes other failures, so rounds start small. It seldom hides a page or locks it.
        may_be_the_load = faltered or any(each.symptom not in ("missing", "gate") for each in doubts)
        width = 1 if may_be_the_load else self.pace.widest_round
        repeats, widest = 0, math.inf
        while queue and self.state != "given up":
            batch = [queue.popleft() for _ in range(min(width, len(queue)))]
            if open_doubts[batch[0]] > repeats:  # they have all been asked, and are due for another time
                repeats = open_doubts[batch[0]]
                if batch[0].visit.status == 503:  # which may be about the pace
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
                if fell:
                    for doubt in failing:
                        doubt.strikes += 1
                widest = max(1, len(batch) // 2) if is_too_wide else widest
                queue = self._retry_afresh(open_doubts)
            else:
                width = int(min(2 * width, widest, self.pace.widest_round))
                queue += self._confirm(failing, open_doubts)
                if any(each.symptom == "copy" for each in failing):
                    queue = self._without_ordinary_copies(queue, open_doubts)
        if self.state == "given up":
            self._retract_originals(list(open_doubts))
        for doubt in open_doubts:
            self._settle(doubt, self.pace.given_up)
        return faltered

    def _fails_again(self, doubt: Doubt[Job], visit: Visit) -> bool:
        earlier, doubt.visit = doubt.visit, visit
        reason = reason_for(visit)
        symptom = self._symptoms.of(doubt.url, visit, reason)
        is_the_same_copy = reason is None and likeness_of(doubt.url, visit) == likeness_of(doubt.url, earlier)
        if is_the_same_copy if doubt.symptom == "copy" else symptom == doubt.symptom:
            if doubt.symptom == "copy":
                doubt.visit = earlier  # which has the mark that is to be acquitted
            return True
        if reason is None:
            self._unreliable.add(doubt.symptom)
            self.pace.relented += reason_for(earlier) in REFUSALS
        if reason is None and symptom is None:
            self.believed.append(doubt)
        else:
            doubt.strikes += 1
            self._retry_or_drop(doubt)
        if doubt.symptom == "copy":
            self._retract(doubt.url, earlier)
        return False

    def _confirm(self, doubts: list[Doubt[Job]], open_doubts: dict[Doubt[Job], int]) -> list[Doubt[Job]]:
        """Returns those that need asking once more."""
        for doubt in doubts:
            open_doubts[doubt] += 1
            if open_doubts[doubt] >= (_CONFIRMATIONS if doubt.symptom in self._unreliable else 1):
                del open_doubts[doubt]
                self._settle(doubt, None)
                if doubt.symptom == "copy":
                    self._symptoms.acquit(mark_of(doubt.url, doubt.visit))
                self.pace.acquit(reason_for(doubt.visit))
        return [doubt for doubt in doubts if doubt in open_doubts]

    def _without_ordinary_copies(
        self, queue: deque[Doubt[Job]], open_doubts: dict[Doubt[Job], int]
    ) -> deque[Doubt[Job]]:
        """Once the host has given a page twice while it was well, the other copies of that page are no symptom."""
        for doubt in queue:
            if doubt.symptom == "copy" and mark_of(doubt.url, doubt.visit) in self._symptoms.ordinary:
                del open_doubts[doubt]
                self._settle(doubt, None)
        return deque(doubt for doubt in queue if doubt in open_doubts)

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
            if doubt.symptom == "copy":
                self._retract(doubt.url, doubt.visit)

    def _retract(self, url: str, false_answer: Visit) -> None:
        """Take back the answers like this one, which were believed before it turned out to be a bad moment's."""
        originals = self._symptoms.expose(mark_of(url, false_answer))
        self.retracted += (each for each in originals if each != self._controls.spread[0].url)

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
            if ailment == "copy":
                self._retract(controls[0].url, visit)
            if ailment in ("gate", "denied", "copy") and self._can_log_in and logins < _LOGINS:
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
        """What is wrong with a control's answer. Its links may vary, but a page that loses them all has gone."""
        reason = reason_for(visit)
        symptom = self._symptoms.of(control.url, visit, reason)
        if reason or symptom == "gate":
            return symptom or "failure"
        now = Control.of(control.url, visit)
        has_become_a_copy = symptom == "copy" and now.title != control.title
        return "copy" if visit.location or has_become_a_copy or (control.has_links and not now.has_links) else None
