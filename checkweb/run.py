"""One run, from its roots to its report: all of it that needs no event loop. `api.Crawl` adds the engine."""

import os
import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Self

from checkweb.analysis.assemble import assemble
from checkweb.analysis.changes import Comparison, is_new
from checkweb.analysis.checks import Check, run_checks
from checkweb.analysis.for_editors import describe_sources
from checkweb.analysis.sources import Sources
from checkweb.analysis.suggestions.suggester import Suggester
from checkweb.analysis.tokens import hide_tokens
from checkweb.crawl.results import Results
from checkweb.crawl.roots import Sites, sites_for
from checkweb.crawl.scope import Scope
from checkweb.errors import CheckError
from checkweb.events import Event
from checkweb.files import check_writable
from checkweb.model.sites import Site
from checkweb.model.verdict import GIVEN_UP
from checkweb.model.visit import Visit
from checkweb.options import FilePath, Options
from checkweb.publishers import is_repository
from checkweb.report import Report
from checkweb.storage.baseline import Baseline, Known
from checkweb.storage.spool import Spool
from checkweb.storage.store import Store

if TYPE_CHECKING:
    from checkweb.repository.check import RepositoryCheck
    from checkweb.repository.reading import Skimming
    from checkweb.storage.state import State

Roots = FilePath | Iterable[FilePath]


class Run:
    def __init__(
        self,
        roots: Roots | Sites,
        options: Options | None = None,
        *,
        inventory: bool = False,
        defers_advice: bool = False,
    ) -> None:
        self._options = options or Options()
        if isinstance(roots, Sites):
            self._sites: list[Site] = roots
        else:
            self._sites = sites_for([roots] if isinstance(roots, str | os.PathLike) else list(roots), self._options)
        self._scope = Scope(self._sites, self._options)
        self._inventory, self._defers_advice = inventory, defers_advice
        self._events: list[Event] = []
        self._checks: list[Check] = []
        self._observers: list[Callable[[str, Visit], None]] = []
        self._spool = Spool()  # for the checks
        self._state: State | None = None

    def __enter__(self) -> Self:
        options = self._options
        baseline = Baseline(self._sites)
        if options.baseline and options.update_baseline:
            check_writable(options.baseline)
        if options.baseline and (os.path.exists(options.baseline) or not options.update_baseline):
            baseline.load(options.baseline)  # even to replace it: some other file must not be overwritten
        self._prepare_proofreading()
        if options.state:
            from checkweb.storage.state import State

            self._state = State(options.state, self._sites, options, self._inventory)
        self._results = Results(self._scope, options, self._state or Store(), baseline, self._emit)
        self._sources = Sources(self._results)
        lists_everything = options.all or options.output or options.state or options.archive or options.format != "text"
        self._suggester = Suggester(self._results, self._sources, is_brief=self._defers_advice and not lists_everything)
        return self

    def __exit__(self, *_: object) -> None:
        self._results.store.keep()
        self._results.store.close()
        self._spool.close()

    def without_the_engine(self, skimming: "Skimming") -> tuple[Report, list[Event]]:
        """Do the whole check, for sites that do not need the engine. Return its report and its events."""
        started = time.monotonic()
        self._check_repositories(skimming)
        return self._report(not self._results.is_at_max_broken, False, started), self._events

    def _prepare_proofreading(self) -> None:
        if self._options.audit:
            from checkweb.analysis.audit.check import find

            self._checks.append(find)
        if self._options.spelling:
            from checkweb.analysis.spelling.check import Spelling

            spelling = Spelling(self._options, self._spool)
            self._observers.append(spelling.observe)
            self._checks.append(spelling.find)

    def _emit(self, event: Event) -> None:
        self._events.append(event)

    def _check_repositories(self, skimming: "Skimming | None" = None) -> "list[RepositoryCheck]":
        """Judge their own files. Each check then has the links that are left for the engine."""
        repositories = list(filter(is_repository, self._sites))
        if not repositories:
            return []
        from checkweb.repository.check import RepositoryCheck

        checks = [RepositoryCheck(each, self._results, self._emit) for each in repositories]
        for check in checks:
            for url, visit in check.run(skimming):
                for observe in self._observers:
                    observe(url, visit)
        return checks

    def _report(self, ran_out: bool, interrupted: bool, started: float) -> Report:
        """`ran_out` says that no URL was left to ask."""
        results, options, store = self._results, self._options, self._results.store
        cut_short = any(outcome.reason == "max-urls" for outcome in results.outcomes.values())
        results.saw_everything = ran_out and not cut_short
        run_checks(results, self._sources, self._checks)
        store.keep()
        self._suggester.attach()
        describe_sources(results, self._sources)
        report = assemble(results, self._suggester, ran_out, interrupted)
        if not self._defers_advice:
            for finding in report.findings:
                finding.get_advice()
        if self._state:
            self._close_state(report, self._state, cut_by_limit=not interrupted and (cut_short or not ran_out))
        if options.baseline:
            self._apply_baseline(report, options.baseline)
        if self._inventory:
            from checkweb.analysis.inventory import take_inventory

            report.inventory = take_inventory(results, tuple(options.term))
        hide_tokens(report, results.scope.loaded, pages_may_have_tokens=bool(options.follow))
        report.summary = report.summary._replace(seconds=round(time.monotonic() - started, 2))
        return report

    def _close_state(self, report: Report, state: "State", cut_by_limit: bool) -> None:
        results, before = self._results, state.broken_before
        earlier = [Known(url, "broken", pages) for url, pages in (before or {}).items()]
        comparison = Comparison(results, report, earlier, state.has_read_pdfs)
        if before is not None:
            new = (each for each in report.findings if each.verdict == "broken" and is_new(each, before))
            report.since_last_run = comparison.changes(new)
            report.fixed = comparison.fixed("last_run")

        def was_unseen(url: str) -> bool:
            return url in results.outcomes or (before is not None and comparison.has_unseen_pages)

        state.note_working(url for url, outcome in results.outcomes.items() if outcome.location and results.works(url))
        if cut_by_limit:
            state.note_limit()
        elif results.saw_everything and not any(gap.reason in GIVEN_UP for gap in report.gaps):
            state.finish(report.findings, {known.subject: known.pages for known in comparison.unseen}, was_unseen)
        if state.failure and not any(gap.reason == "disk-full" for gap in report.gaps):
            report.unsaved = f"Cannot write the state file {self._options.state}: {state.failure}."
        report.notes = [*state.notes(), *report.notes]

    def _since_baseline(self, report: Report, earlier: list[Known]) -> Comparison:
        return Comparison(self._results, report, earlier)

    def _apply_baseline(self, report: Report, path: FilePath) -> None:
        baseline = self._results.baseline
        comparison = self._since_baseline(report, baseline.findings())
        report.recording = self._options.update_baseline
        if report.recording and report.complete:
            found = map(Known.of, report.findings)
            try:
                baseline.save(path, [*found, *comparison.unseen])
            except CheckError as failure:  # the reports can still be written
                report.unsaved = str(failure)
        for finding in report.findings:
            finding.known_pages = baseline.known_pages(finding)
            finding.known = baseline.expects(finding) and len(finding.known_pages) == len(finding.pages)
        comparison.keep_what_still_excuses(report.findings)
        report.fixed = [*comparison.fixed("baseline"), *report.fixed]
        report.since_baseline = comparison.changes(finding for finding in report.findings if not finding.known)
