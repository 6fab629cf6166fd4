"""Which answers of the site's own host are held back, and when they are checked."""

import math

from checkweb.crawl.health.examination import Examiner
from checkweb.crawl.health.host import Doubt, Job, Steps, Wait
from checkweb.crawl.health.symptoms import Symptom, mark_of
from checkweb.crawl.pacing import Pace
from checkweb.documents import is_page
from checkweb.model.visit import Visit

_RUN, _LONGEST_RUN = 5, 2000  # failures in quick succession, which start a check
_WEIGHT_OF_A_404 = 0.3  # as a failure; one page often has several dead links, and they strain no server
_MOST_DOUBTS = 2000
_FIRST_PATIENCE, _LONGEST_PATIENCE = 0.2, 30.0  # seconds for which a doubt may wait while the host has other work
_LATELY = 0.25  # seconds; a 503 so soon after a good answer is about the pace


class OwnHealth(Examiner[Job]):
    def __init__(self, pace: Pace, outage_wait: float, logged_in: bool = False, can_log_in: bool = False) -> None:
        super().__init__(pace, outage_wait, logged_in, can_log_in)
        self._doubts: list[Doubt[Job]] = []
        self._failures, self._run = 0.0, _RUN  # each good answer takes a quarter off
        self._load = 0  # the requests in flight as the failures began
        self._doubts_may_wait = _FIRST_PATIENCE
        self._worked_at = -math.inf
        self._is_urgent = False

    @property
    def has_doubts(self) -> bool:
        return bool(self._doubts)

    @property
    def has_a_control(self) -> bool:
        return bool(self._controls.spread)

    @property
    def is_troubled(self) -> bool:
        """Whether a retry would only add to the trouble."""
        return self.state != "well" or self._failures >= self._run

    def symptom_of(self, url: str, visit: Visit, reason: str | None) -> Symptom | None:
        """Until a page has worked there is nothing to compare with, and so no doubt."""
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
        elif symptom:
            self._load = self._load if self._failures else load
            is_about_the_pace = self.pace.is_limiting or sent < self._worked_at + _LATELY
            if not (reason == "unavailable" and is_about_the_pace):
                self._failures += _WEIGHT_OF_A_404 if symptom == "missing" else 1

    def doubt(self, doubt: Doubt[Job]) -> None:
        if doubt.symptom == "copy":
            for original in self._symptoms.originals_of(mark_of(doubt.url, doubt.visit)):
                self._controls.discard(original)
        self._doubts.append(doubt)
        self._is_urgent |= doubt.is_urgent

    def is_check_due(self, is_idle: bool, now: float) -> bool:
        if not self._doubts or self.state not in ("well", "given up"):
            return False
        has_waited = now >= self._doubts[0].ripe_at + self._doubts_may_wait
        is_many = self._failures >= self._run or len(self._doubts) >= _MOST_DOUBTS
        return is_idle or has_waited or is_many or self._is_urgent

    def check(self, now: float) -> Steps[Job, None]:
        was_run, load = self._failures >= self._run, self._load
        if self.state == "well":
            self.state = "checking"
            wait = max(0.0, self._doubts[0].ripe_at - now)
            if wait or not self._are_missing_pages(self._doubts):
                yield Wait(wait)  # and for the requests under way
        doubts, was_run = self._doubts, was_run or self._failures >= self._run
        self._doubts, self._is_urgent = [], False
        if len(doubts) < _RUN and self._are_missing_pages(doubts):
            doubts = yield from self._ask_once_more(doubts)
        sections: dict[str, list[Doubt[Job]]] = {}
        for doubt in doubts:
            sections.setdefault(self._controls.section_for(doubt.url), []).append(doubt)
        faltered = yield from self._look_for_a_gate(doubts)
        for section, group in sections.items():
            faltered |= yield from self._examine(group, self._controls.of(section), faltered)
        if faltered and was_run and any(each.symptom != "gate" for each in doubts):
            self.pace.back_off(load)
        # A check holds the crawl up, so a site with many real faults is checked ever more rarely.
        self._run = _RUN if faltered else min(self._run * (4 if was_run else 1), _LONGEST_RUN)
        self._doubts_may_wait = min(8 * self._doubts_may_wait, _LONGEST_PATIENCE)
        self._failures = 0
        if self.state == "checking":
            self.state = "well"

    def _are_missing_pages(self, doubts: list[Doubt[Job]]) -> bool:
        """Nearly every site has some, which is no reason to doubt that its server is well."""
        is_trusted = self.state == "checking" and "missing" not in self._unreliable
        return is_trusted and all(each.symptom == "missing" for each in doubts)

    def _says_wait(self, visit: Visit, reason: str | None) -> bool:
        # A bare 503 may be about one page, which a check will show.
        return reason == "rate-limited" or (reason == "unavailable" and bool(visit.retry_after))
