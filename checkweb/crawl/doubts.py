"""Which answers of the site's own host are held back, and when they are checked. `health.py` has the whole picture."""

import math

from checkweb.crawl.examination import Examiner
from checkweb.crawl.health import Doubt, Job, Steps, Wait
from checkweb.crawl.pacing import Pace
from checkweb.crawl.symptoms import Symptom, mark_of
from checkweb.documents import is_page
from checkweb.model.visit import Visit

_RUN, _LONGEST_RUN, _LAST_RUN = 5, 320, 3  # answers; the last is for the very end of a host's work
_EVERYDAY_RUN = 64  # fewer can wait until the host is idle
_MOST_DOUBTS = 200
_LATELY = 0.25  # seconds; a 503 so soon after a good answer is about the pace


class OwnHealth(Examiner[Job]):
    def __init__(self, pace: Pace, outage_wait: float, logged_in: bool = False, can_log_in: bool = False) -> None:
        super().__init__(pace, outage_wait, logged_in, can_log_in)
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
            is_about_the_pace = self.pace.is_limiting or sent < self._worked_at + _LATELY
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
        self._everyday_run *= 8 if had_everyday_run else 1
        self._failures = 0
        if self.state == "checking":
            self.state = "well"

    def _says_wait(self, visit: Visit, reason: str | None) -> bool:
        # A bare 503 may be about one page, which a check will show.
        return reason == "rate-limited" or (reason == "unavailable" and bool(visit.retry_after))

    def _add_doubts(self, doubts: list[Doubt[Job]]) -> None:
        self._doubts += doubts
        self._everyday_doubts += sum(self._is_everyday(each.symptom) for each in doubts)
        self._is_urgent |= any(each.is_urgent for each in doubts)

    def _believe_recent(self, until: float) -> None:
        self.believed += (each for each in self._recent if each.since <= until)
        self._recent = [each for each in self._recent if each.since > until]
