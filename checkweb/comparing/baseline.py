"""What has become of a baseline's findings. One file may serve a check too, whose findings a comparison cannot see."""

from collections.abc import Collection, Container

from checkweb.analysis.changes import Comparison
from checkweb.crawl.results import Results
from checkweb.model.verdict import REASONS
from checkweb.report import Report
from checkweb.storage.baseline import Known


class SinceBaseline(Comparison):
    def __init__(self, results: Results, report: Report, earlier: Collection[Known], judged: Container[str]) -> None:
        """`judged` has the old addresses that got a verdict."""
        self._judged = judged if report.complete else set()
        self._faulty = {finding.subject for finding in report.findings}
        super().__init__(results, report, earlier)

    def _unseen_part(self, known: Known) -> Known:
        return known

    def _unproofread_part(self, known: Known) -> Known | None:
        address = known.subject.partition("#")[0]
        was_seen = REASONS[known.reason].check == "compare" and address in self._judged
        if known.reason == "lost-anchor" and (self._results.options.no_fragments or address in self._faulty):
            was_seen = False
        return None if was_seen else known

    def _persists(self, known: Known) -> bool:
        return known.subject in self._faulty
