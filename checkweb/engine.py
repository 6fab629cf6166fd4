"""The crawl: from the roots, through every link, until each has a verdict.

    seeds ──► tracker ──► _request ──► dispatcher ──► _record ──► intake ──► tracker, with the answer and its links
                 └──────► _judge, once a link's redirects have ended

The tracker says what is due, and the engine does it. All of this runs on one event loop, so nothing needs a lock.
"""

import asyncio
import time
from collections.abc import Callable, Coroutine, Iterable, Sequence
from itertools import count
from typing import Any

from checkweb.backends.selection import BackEnds
from checkweb.crawl.dispatch import Dispatcher
from checkweb.crawl.fragments import FragmentChecks
from checkweb.crawl.intake import Intake
from checkweb.crawl.notices import Swelling, notes, notice
from checkweb.crawl.rendering import Rendering
from checkweb.crawl.results import Results
from checkweb.crawl.seeds import Seeds
from checkweb.crawl.tracker import Wanted
from checkweb.documents import is_page
from checkweb.errors import CheckError
from checkweb.events import Emit, Progress
from checkweb.model.document import Document
from checkweb.model.redirects import Chain, Outcome
from checkweb.model.urls import origin_of
from checkweb.model.visit import Method, Reading, Visit
from checkweb.runtime.memory import is_nearly_full
from checkweb.runtime.tasks import Tasks

Observer = Callable[[str, Visit], None]  # it sees each final visit, with its body

_TICK = 0.02  # seconds between progress events
_TICKS_BETWEEN_FRAGMENT_CHECKS = 50
_TICKS_BETWEEN_MEMORY_CHECKS = 5
_STEPS_AT_ONCE = 2000  # a resumed crawl has millions that wait for nothing
_TOO_DEEP = "too deep"  # holds the URLs to which a shorter way may yet be found


class Engine:
    def __init__(
        self, results: Results, back_ends: BackEnds, observers: Sequence[Observer], emit: Emit, emits_requests: bool
    ) -> None:
        self.finished = False  # no URL is left to ask
        self._results, self._observers, self._emit = results, observers, emit
        self._scope, self._store, self._tracker = results.scope, results.store, results.tracker
        self._tasks = Tasks()
        self._dispatcher = Dispatcher(
            results.scope, results.options, back_ends.visitor, emit if emits_requests else None, self._tasks
        )
        self._dispatcher.triage.on_visit, self._dispatcher.triage.on_retraction = self._on_visit, self._retract
        self._rendering = Rendering(back_ends.renderer, self._dispatcher, results.scope, results.options)
        self._seeds = Seeds(results, self._dispatcher, self._rendering, self._start)
        self._dispatcher.triage.should_have_links = self._should_have_links
        self._fragments = FragmentChecks(results)
        self._intake, self._swelling = Intake(results), Swelling()
        self._unfinished = 0  # tasks that may yet add links or answers
        self._turned_away = 0
        self._started = time.monotonic()

    async def run(self) -> None:
        """Crawl until all is done or `stop` is called. Raises CheckError if no root can be loaded."""
        self._tasks.start(self._tick())
        self._start(self._seeds.plant())
        try:
            await self._tasks.wait()
        except MemoryError:
            self._results.is_out_of_memory = True
        if all(site.problem for site in self._scope.sites):
            raise CheckError("\n".join(str(site.problem) for site in self._scope.sites))
        self._fragments.catch_up()
        self._fragments.check()
        self._intake.conclude()
        self._results.notes += [*self._rendering.notes(), *notes(self._dispatcher.frontier.own_hosts)]
        self._emit(self._progress())

    def add_links(self, links: Iterable[str], fragments: Iterable[str]) -> None:
        """Before the run: take on the links of documents that were read without the engine."""
        self._tracker.add(links, 1)
        self._fragments.want(fragments)

    def stop(self) -> None:
        self._tasks.end()

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        async def finish() -> None:
            await task
            self._unfinished -= 1
            self._advance()

        self._unfinished += 1
        task = asyncio.create_task(work)
        self._tasks.start(finish())

    def _advance(self) -> None:
        steps = self._tracker.steps
        for _ in range(_STEPS_AT_ONCE):
            if self._results.is_at_max_broken:
                self._tasks.end()
            if self._tasks.have_ended:
                return
            if steps:
                step = steps.popleft()
                self._request(step) if isinstance(step, Wanted) else self._judge(step)
            elif self._tracker.open or self._unfinished:
                return
            else:
                self._finish_or_go_on()
        self._start(asyncio.sleep(0))

    def _request(self, wanted: Wanted) -> None:
        url, depth, again = wanted
        is_root, reading = self._seeds.is_root(url), self._scope.reading_for(url)
        method: Method = "HEAD" if reading == "nothing" and not again else "GET"
        if again:
            self._dispatcher.submit(url, method, reading)
        elif not is_root and (target := self._scope.rewritten(url)):
            self._turn_away(url, Outcome(location=target))
        elif not is_root and (host := self._seeds.unready_host(url)):
            self._tracker.hold(url, host)
        elif (reason := self._admit(url, depth, reading, is_root)) == "max-depth" and self._scope.may_get_nearer:
            self._tracker.hold(url, _TOO_DEEP)
        elif reason:
            self._turn_away(url, Outcome(reason=reason))
        elif not is_root and (stored := self._store.recall(url, may_trust=reading == "nothing")):
            self._learn(url, *stored)
        elif visit := self._rendering.loaded(url):
            self._record(url, "GET", visit)
        else:
            self._dispatcher.submit(url, method, reading)

    def _admit(self, url: str, depth: int, reading: Reading, is_root: bool) -> str | None:
        return self._scope.admit(url, depth, reading, is_root, self._scope.initiator_of(url))

    def _should_have_links(self, url: str) -> bool:
        return self._seeds.is_root(url) or url in self._results.known_faults

    def _on_visit(self, url: str, method: Method, visit: Visit) -> None:
        if self._rendering.is_on or self._seeds.is_root(url):
            self._start(self._complete(url, method, visit))
        else:
            self._record(url, method, visit)
            self._advance()

    async def _complete(self, url: str, method: Method, visit: Visit) -> None:
        """A root's links and scripts have to wait until we know where its site lives and what it allows."""
        await self._seeds.prepare_site(url, visit)
        self._record(url, method, await self._rendering.render(url, visit))

    def _record(self, url: str, method: Method, visit: Visit) -> None:
        if not self._tasks.have_ended:
            self._store.save(url, method, visit)
            for observe in self._observers:
                observe(url, visit)
            self._learn(url, method, visit)

    def _learn(self, url: str, method: Method, visit: Visit) -> None:
        results, document = self._results, visit.document
        self._scope.pass_on_reading(url, visit)
        self._intake.take(url, visit, self._tracker.open[url] + 1)
        self._tracker.answer(url, Outcome.of(visit, method))
        if visit.certificate_expires:
            results.certificates[origin_of(url)] = visit.certificate_expires
        if document:
            self._count(url, document, 1)
            results.note_traits(url, document)
            self._seeds.watch_for_endless_families(url)
            self._fragments.want_of_page(url, document, self._store.is_settled(url, visit))
            if document.malformed:
                results.judge_malformed(document)
            if results.options.max_broken:
                self._fragments.check()

    def _turn_away(self, url: str, outcome: Outcome) -> None:
        self._turned_away += 1
        self._intake.views.turned_away(url)
        self._tracker.answer(url, outcome)

    def _retract(self, url: str) -> None:
        """Take back an answer that has turned out to be a bad moment's."""
        results, links = self._results, set(self._tracker.links_through(url))
        if url not in results.outcomes:
            return
        if document := results.document(url):
            self._count(url, document, -1)
        wrong = [each for each in results.findings.values() if each.url.partition("#")[0] in links]
        for finding in wrong:
            results.withdraw(finding.url, finding.reason)
        self._tracker.reopen(url)
        self._fragments.want_again([finding.url for finding in wrong if "#" in finding.url])
        self._advance()

    def _count(self, url: str, document: Document, sign: int) -> None:
        self._results.links += sign * (len(document.links) + len(document.malformed))
        if is_page(document) and (site := self._scope.site_of(url)):
            site.pages += sign

    def _judge(self, chain: Chain) -> None:
        self._results.judge(chain)
        self._fragments.concluded(chain.urls[0])
        self._seeds.concluded(chain)

    def _finish_or_go_on(self) -> None:
        """Every URL has its answer. That may be just what fragments and held URLs were waiting for."""
        self._fragments.catch_up()
        self._fragments.check(everything=True)
        if self._tracker.steps or self._results.is_at_max_broken or self._intake.start_round():
            return
        if too_deep := self._tracker.held_by(_TOO_DEEP):
            depths = self._results.true_depths(self._results.starts)
            self._scope.may_get_nearer = any(depths.get(url, 1e9) <= self._scope.max_depth for url in too_deep)
            self._tracker.release(_TOO_DEEP, depths)
        else:
            self.finished = True
            self._tasks.end()

    async def _tick(self) -> None:
        for tick in count(1):
            await asyncio.sleep(_TICK)
            if tick % _TICKS_BETWEEN_FRAGMENT_CHECKS == 0:
                self._fragments.check()
                self._advance()
            if self._intake.views.is_round_due and self._waits_only_for_other_hosts():
                self._intake.start_round()
                self._advance()
            self._store.flush_if_due()
            self._emit(self._progress())
            if tick % _TICKS_BETWEEN_MEMORY_CHECKS == 0 and is_nearly_full():
                self._results.is_out_of_memory = True
            if self._store.failure or self._results.is_out_of_memory:
                self._tasks.end()

    def _waits_only_for_other_hosts(self) -> bool:
        frontier = self._dispatcher.frontier
        if self._unfinished or self._tracker.steps or any(host.pace.in_flight for host in frontier.own_hosts):
            return False
        return not any(self._scope.is_own(origin_of(url)) for url in reversed(self._tracker.open))

    def _progress(self) -> Progress:
        done, verdicts = len(self._tracker.outcomes) - self._turned_away, self._results.verdicts
        now = time.monotonic()
        return Progress(
            done=done,
            known=done + len(self._tracker.open),
            in_flight=self._dispatcher.frontier.in_flight,
            pages=sum(site.pages for site in self._scope.sites),
            broken=verdicts["broken"],
            unverified=verdicts["unverified"],
            warning=verdicts["warning"],
            seconds=now - self._started,
            notice=notice(self._dispatcher.frontier.own_hosts, now) or self._swelling.notice(self._tracker.open, now),
        )
