"""The library's interface, which the command uses too. It wires the engine to its back ends and its files."""

import asyncio
import io
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack
from dataclasses import replace
from typing import TYPE_CHECKING, Self

from checkweb.backends.local import Setup
from checkweb.backends.processes.pool import ProcessPool
from checkweb.backends.selection import BackEnds, open_back_ends
from checkweb.crawl.roots import Sites
from checkweb.engine import Engine, Observer
from checkweb.events import Event, Progress
from checkweb.files import check_writable, replacing
from checkweb.options import Options
from checkweb.output import BRIEF_FORMATS, write_report
from checkweb.report import Report
from checkweb.run import Roots, Run
from checkweb.runtime.process import run, run_in_thread
from checkweb.storage.revalidation import Revalidating

if TYPE_CHECKING:
    from checkweb.fixing.plan import Planner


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
    async with Crawl(
        roots, replace(options or Options(), all=True), inventory=inventory, emits_requests=False
    ) as crawl:
        report = await crawl.report()
        for finding in report.findings:
            finding.sources = tuple(finding.sources)
        if report.inventory:
            report.inventory = report.inventory._replace(pages=tuple(report.inventory.pages))
        return report


class Crawl(Run):
    """One crawl, as a stream of events and then a report.

        async with Crawl("https://example.org/") as crawl:
            async for event in crawl:
                ...
            report = await crawl.report()

    The report reads its sources and pages from disk as they are needed, so use them inside the block. With
    `defers_advice`, that goes for its suggestions too, and those that nobody reads cost nothing. Without
    `emits_requests`, there are no `Requested` events.
    """

    def __init__(
        self,
        roots: Roots | Sites,
        options: Options | None = None,
        *,
        inventory: bool = False,
        defers_advice: bool = False,
        emits_requests: bool = True,
    ) -> None:
        super().__init__(roots, options, inventory=inventory, defers_advice=defers_advice)
        self._emits_requests = emits_requests
        self._news = asyncio.Event()
        self._engine: Engine | None = None
        self._pool: ProcessPool | None = None
        self._archiving: asyncio.Task[None] | None = None
        self._interrupted = False

    async def __aenter__(self) -> Self:
        self.__enter__()
        self._task = asyncio.create_task(self._run())
        self._task.add_done_callback(lambda _: self._news.set())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._task.cancel()
        if self._archiving:
            self._archiving.cancel()
        await asyncio.gather(self._task, return_exceptions=True)
        self.__exit__()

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
        """Return what plans the edits of `checkweb fix`. Ask for the report first."""
        from checkweb.fixing.plan import Planner

        return Planner(self._results, self._sources, self._suggester)

    def _emit(self, event: Event) -> None:
        super()._emit(event)
        self._news.set()
        if self._pool and isinstance(event, Progress):
            self._pool.watch(event)

    async def _run(self) -> Report:
        started = time.monotonic()
        checks = self._check_repositories()
        async with AsyncExitStack() as stack:
            observers = [*self._observers, *self._open_observers(stack)]
            back_ends = await self._open_back_ends(stack)
            engine = self._engine = Engine(self._results, back_ends, observers, self._emit, self._emits_requests)
            for check in checks:
                engine.add_links(check.outside_links, check.outside_fragments)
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

    def _needs_every_source(self) -> bool:
        options = self._options
        return bool(options.all or options.output or options.fixing or options.format not in BRIEF_FORMATS)

    def _open_observers(self, stack: AsyncExitStack) -> Iterator[Observer]:
        options = self._options
        if self._needs_every_source():
            yield self._sources.look_ahead
        if options.warc:
            from checkweb.storage.warc import Archive

            check_writable(options.warc)
            file = stack.enter_context(replacing(options.warc, private=self._results.scope.has_credentials))
            yield Archive(file, str(options.warc).endswith(".gz")).add

    async def _open_back_ends(self, stack: AsyncExitStack) -> BackEnds:
        options, state = self._options, self._state
        on_disk = [site.for_visitors() for site in self._scope.sites_on_disk]
        setup = Setup(options, on_disk, self._inventory, self._scope.has_credentials)
        back_ends = await stack.enter_async_context(open_back_ends(setup))
        self._pool = back_ends.pool
        if state and state.can_revalidate and not options.keeps_bodies:
            return back_ends._replace(visitor=Revalidating(back_ends.visitor, state))
        return back_ends

    def _conclude(self, engine: Engine, started: float) -> Report:
        return self._report(engine.finished, self._interrupted and not engine.finished, started)
