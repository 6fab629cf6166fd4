"""The library's interface, which the command uses too. It wires the engine to its back ends and its files."""

import asyncio
import io
import os
import time
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import AsyncExitStack
from dataclasses import replace
from typing import TYPE_CHECKING, Self

from checkweb.analysis.assemble import assemble
from checkweb.analysis.changes import Comparison, is_new
from checkweb.analysis.checks import Check, run_checks
from checkweb.analysis.repeats import explain_repeats
from checkweb.analysis.sources import Sources
from checkweb.analysis.suggestions.suggester import Suggester
from checkweb.analysis.tokens import hide_tokens
from checkweb.backends.local import Setup
from checkweb.backends.processes.pool import ProcessPool
from checkweb.backends.selection import BackEnds, open_back_ends
from checkweb.crawl.results import Results
from checkweb.crawl.roots import sites_for
from checkweb.crawl.scope import Scope
from checkweb.engine import Engine, Observer
from checkweb.errors import CheckError
from checkweb.events import Event, Progress
from checkweb.files import check_writable, replacing
from checkweb.model.verdict import GIVEN_UP
from checkweb.options import FilePath, Options
from checkweb.output import BRIEF_FORMATS, write_report
from checkweb.publishers.repository import Repository
from checkweb.report import Report
from checkweb.repository.check import RepositoryCheck
from checkweb.runtime.process import run, run_in_thread
from checkweb.storage.baseline import Baseline, Known
from checkweb.storage.revalidation import Revalidating
from checkweb.storage.spool import Spool
from checkweb.storage.state import State
from checkweb.storage.store import Store

if TYPE_CHECKING:
    from checkweb.fixing.plan import Planner

Roots = FilePath | Iterable[FilePath]


def check(roots: Roots, options: Options | None = None, *, inventory: bool = False) -> Report:
    """Check sites and return the report. Raises CheckError if the check cannot run."""
    work = check_async(roots, options, inventory=inventory)
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:  # as in a notebook, whose loop cannot be entered a second time
        return run_in_thread(work)
    return run(work)


def assert_no_broken_links(roots: Roots, options: Options | None = None) -> None:
    """For a test: unless the check passes, raise AssertionError with the readable report."""
    __tracebackhide__ = True  # pytest then shows the caller's line
    report, text = check(roots, options), io.StringIO()
    if report.exit_code:
        write_report(report, "text", text)
        raise AssertionError(f"checkweb did not pass:\n{text.getvalue()}")


async def check_async(roots: Roots, options: Options | None = None, *, inventory: bool = False) -> Report:
    """`check`, for a coroutine."""
    async with Crawl(roots, replace(options or Options(), all=True), inventory=inventory) as crawl:
        report = await crawl.report()
        for finding in report.findings:
            finding.sources = tuple(finding.sources)
        if report.inventory:
            report.inventory = report.inventory._replace(pages=tuple(report.inventory.pages))
        return report


class Crawl:
    """One crawl, as a stream of events and then a report.

        async with Crawl("https://example.org/") as crawl:
            async for event in crawl:
                ...
            report = await crawl.report()

    The report reads its sources and pages from disk as they are needed, so use them inside the block. With
    `defers_advice`, that goes for its suggestions too, and those that nobody reads cost nothing.
    """

    def __init__(
        self, roots: Roots, options: Options | None = None, *, inventory: bool = False, defers_advice: bool = False
    ) -> None:
        self._options = options or Options()
        self._sites = sites_for([roots] if isinstance(roots, str | os.PathLike) else list(roots), self._options)
        self._scope = Scope(self._sites, self._options)
        self._inventory, self._defers_advice = inventory, defers_advice
        self._events: list[Event] = []
        self._checks: list[Check] = []
        self._observers: list[Observer] = []
        self._spool = Spool()  # for the checks
        self._news = asyncio.Event()
        self._engine: Engine | None = None
        self._pool: ProcessPool | None = None
        self._archiving: asyncio.Task[None] | None = None
        self._interrupted = False

    async def __aenter__(self) -> Self:
        options = self._options
        baseline = Baseline(self._sites)
        if options.baseline and options.update_baseline:
            check_writable(options.baseline)
        if options.baseline and (os.path.exists(options.baseline) or not options.update_baseline):
            baseline.load(options.baseline)  # even to replace it: some other file must not be overwritten
        self._prepare_proofreading()
        store = State(options.state, self._sites, options, self._inventory) if options.state else Store()
        self._results = Results(self._scope, options, store, baseline, self._emit)
        self._sources = Sources(self._results)
        self._suggester = Suggester(self._results, self._sources)
        self._task = asyncio.create_task(self._run())
        self._task.add_done_callback(lambda _: self._news.set())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._task.cancel()
        if self._archiving:
            self._archiving.cancel()
        await asyncio.gather(self._task, return_exceptions=True)
        self._results.store.keep()
        self._results.store.close()
        self._spool.close()

    async def __aiter__(self) -> AsyncIterator[Event]:
        while self._events or not self._task.done():
            await self._news.wait()
            self._news.clear()
            events, self._events = self._events, []
            for event in events:
                yield event
        self._task.result()

    async def report(self) -> Report:
        """Wait for the end of the crawl. Raises CheckError if it could not run."""
        async for _ in self:
            pass
        return self._task.result()

    def stop(self) -> None:
        """End the crawl at once. The report has what was found so far."""
        self._interrupted = True
        if self._engine:
            self._engine.stop()
        if self._archiving:
            self._archiving.cancel()

    def planner(self) -> "Planner":
        """For `checkweb fix`, once there is a report."""
        from checkweb.fixing.plan import Planner

        return Planner(self._results, self._sources, self._suggester)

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
        self._news.set()
        if self._pool and isinstance(event, Progress):
            self._pool.watch(event)

    async def _run(self) -> Report:
        started = time.monotonic()
        async with AsyncExitStack() as stack:
            observers = [*self._observers, *self._open_observers(stack)]
            back_ends = await self._open_back_ends(stack)
            engine = self._engine = Engine(self._results, back_ends, observers, self._emit)
            await self._check_repositories(engine, observers)
            if self._interrupted:
                engine.stop()
            await engine.run()
            if self._options.archive and not self._interrupted:
                from checkweb.analysis.suggestions.archive import look_up_copies

                copies = look_up_copies(self._results, self._suggester.witnesses, back_ends.visitor)
                self._archiving = asyncio.create_task(copies)
                await asyncio.wait([self._archiving])
                if not self._archiving.cancelled():
                    self._archiving.result()
        return self._conclude(engine, started)

    async def _check_repositories(self, engine: Engine, observers: list[Observer]) -> None:
        """Judge their own files, and leave their links to other sites to the engine."""
        for site in self._sites:
            if isinstance(site, Repository):
                check = RepositoryCheck(site, self._results, self._emit)
                for url, visit in check.run():
                    for observe in observers:
                        observe(url, visit)
                engine.add_links(check.outside_links, check.outside_fragments)
                self._results.notes += site.notes

    def _open_observers(self, stack: AsyncExitStack) -> Iterator[Observer]:
        options = self._options
        if options.all or options.output or options.fixing or options.format not in BRIEF_FORMATS:
            yield self._sources.look_ahead
        if options.warc:
            from checkweb.storage.warc import Archive

            check_writable(options.warc)
            file = stack.enter_context(replacing(options.warc, private=self._results.scope.has_credentials))
            yield Archive(file, str(options.warc).endswith(".gz")).add

    async def _open_back_ends(self, stack: AsyncExitStack) -> BackEnds:
        options, store = self._options, self._results.store
        setup = Setup(options, [site for site in self._sites if site.directory], self._inventory)
        back_ends = await stack.enter_async_context(open_back_ends(setup))
        self._pool = back_ends.pool
        if isinstance(store, State) and store.can_revalidate and not options.keeps_bodies:
            return back_ends._replace(visitor=Revalidating(back_ends.visitor, store))
        return back_ends

    def _conclude(self, engine: Engine, started: float) -> Report:
        results, options, store = self._results, self._options, self._results.store
        ran_out, interrupted = engine.finished, self._interrupted and not engine.finished
        cut_short = any(outcome.reason == "max-urls" for outcome in results.outcomes.values())
        results.saw_everything = ran_out and not cut_short
        run_checks(results, self._sources, self._checks)
        store.keep()
        self._suggester.attach()
        explain_repeats(results, self._sources)
        report = assemble(results, self._suggester, ran_out, interrupted)
        if not self._defers_advice:
            for finding in report.findings:
                finding.get_advice()
        if isinstance(store, State):
            self._close_state(report, store, cut_by_limit=not interrupted and (cut_short or not ran_out))
        if options.baseline:
            self._apply_baseline(report, options.baseline)
        if self._inventory:
            from checkweb.analysis.inventory import take_inventory

            report.inventory = take_inventory(results, tuple(options.term))
        hide_tokens(report, results.scope.loaded, pages_may_have_tokens=bool(options.follow))
        report.summary = report.summary._replace(seconds=round(time.monotonic() - started, 2))
        return report

    def _close_state(self, report: Report, state: State, cut_by_limit: bool) -> None:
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
