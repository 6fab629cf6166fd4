"""The crawl: from the roots, through every link, until each has a verdict.

    _link ──► _pursue ──► _ask ──► dispatcher ──► _answered ──► _settle ──► _link, for each link of a page
                 ▲                                                  │
                 └──────── the links that waited for this URL ◄─────┘

One engine owns what has been seen and when the crawl ends. It runs on one event loop, and all of the steps
above are plain calls, so nothing here needs a lock.
"""

import asyncio
import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Sequence
from itertools import count, filterfalse

from checkweb.backends.disk import pages_in
from checkweb.backends.selection import BackEnds
from checkweb.crawl.dispatch import Dispatcher
from checkweb.crawl.errands import Step, Trail
from checkweb.crawl.fragments import FragmentChecks
from checkweb.crawl.results import Results
from checkweb.crawl.seeds import Opening, loaded
from checkweb.errors import CheckError
from checkweb.events import Emit, Progress
from checkweb.model.redirects import Outcome, doubtful_hops
from checkweb.model.sites import Site, bare_host
from checkweb.model.urls import origin_of
from checkweb.model.verdict import REASONS
from checkweb.model.visit import PAGE_KINDS, Document, Method, Reading, Visit
from checkweb.options import Options

_TICK = 0.02  # seconds between progress events
_TICKS_BETWEEN_FRAGMENT_CHECKS = 50
_RECALLS_AT_ONCE = 500


class Engine:
    def __init__(
        self,
        results: Results,
        options: Options,
        back_ends: BackEnds,
        observers: Sequence[Callable[[str, Visit], None]],
        emit: Emit,
    ) -> None:
        """`observers` see each final visit, with its body."""
        self.probes: dict[Site, Step] = {}  # what each site says of an address that cannot exist
        self.finished = False
        self._results, self._scope, self._store = results, results.scope, results.store
        self._options, self._observers, self._emit = options, observers, emit
        self._dispatcher = Dispatcher(results.scope, options, back_ends, emit, self._answered)
        self._opening = Opening(results, self._dispatcher, options)
        self._anchors = FragmentChecks(results)
        self._asked: dict[str, int] = {}  # the URLs without an answer yet, and their depths
        self._followers: dict[str, list[str]] = {}  # such a URL -> the links that redirect to it
        self._repeats: Counter[str] = Counter()
        self._unopened: dict[str, list[str]] = {}  # a host whose roots are still loading -> its URLs that wait
        self._recalled: deque[tuple[str, bool]] = deque()  # URLs that the state answers, and if by trust
        self._turned_away = 0
        self._changed = asyncio.Event()
        self._stopping = asyncio.Event()
        self._started = time.monotonic()

    async def run(self) -> None:
        """Crawl until all is done or `stop` is called. Raises CheckError if no root can be loaded."""
        work = self._crawl(), self._dispatcher.run(), self._tick(), self._stopping.wait()
        tasks = [asyncio.ensure_future(each) for each in work]
        try:
            for task in (await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED))[0]:
                task.result()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        self._check_fragments()
        self._emit(self._progress())

    def stop(self) -> None:
        self._stopping.set()

    async def _crawl(self) -> None:
        by_host = defaultdict(list)
        for site in self._scope.sites:
            by_host[bare_host(site.root)].append(site)
        self._unopened = {host: [] for host in by_host}
        await asyncio.gather(self._work_off(), *(self._open(host, sites) for host, sites in by_host.items()))
        if all(site.problem for site in self._scope.sites):
            raise CheckError("\n".join(str(site.problem) for site in self._scope.sites))
        while True:
            await self._work_off()
            self._anchors.look_at_all()
            self._check_fragments()
            for link in () if self._asked else self._results.reopen_shallow_links():
                self._turned_away -= 1
                self._pursue(link)
            if not self._asked:
                break
        self.finished = not self._stopping.is_set()

    async def _work_off(self) -> None:
        """Return once every URL has its answer."""
        while self._asked or self._unopened:
            for _ in range(min(len(self._recalled), _RECALLS_AT_ONCE)):
                url, trusted = self._recalled.popleft()
                if url in self._asked and not self._stopping.is_set():
                    self._results.trusted += trusted
                    self._settle(url, *self._store.recall(url, trusted))
            if self._recalled or not (self._asked or self._unopened):
                await asyncio.sleep(0)
            else:
                self._changed.clear()
                await self._changed.wait()

    async def _tick(self) -> None:
        for tick in count(1):
            await asyncio.sleep(_TICK)
            if tick % _TICKS_BETWEEN_FRAGMENT_CHECKS == 0:
                self._check_fragments()
            self._store.flush_if_due()
            self._emit(self._progress())
            if self._store.failure:
                self.stop()

    async def _open(self, host: str, sites: list[Site]) -> None:
        """Start the sites of one host. Its other URLs wait until we know where they live and what they allow."""
        roots = await self._opening.prepare(sites)
        for site in sites:
            if site.directory:
                self._start_at(pages_in(site.directory, site.folder))
            elif roots[site] and not site.is_sitemap and (not site.problem or len(self._scope.sites) > 1):
                self._start(roots[site])  # among many, a root that cannot be loaded is a finding
        for url in self._unopened.pop(host):
            if url in self._asked:
                self._ask(url, self._asked.pop(url))
        self._changed.set()
        for site, root in loaded(roots).items():
            await self._opening.load_sitemaps(site, root, self._start)
            if site.is_sitemap:  # its home page shows which pages are linked, even if the sitemap omits it
                self._ask(site.folder, 0)
            if probe := await self._opening.probe(site):
                self.probes[site] = probe

    def _start(self, trail: Trail) -> None:
        """Take in a URL that was loaded outside the queue."""
        last_visits = dict(trail)  # a cookie gate passes through a URL twice
        news = [url for url in last_visits if not self._results.was_read(url)]
        self._asked.update(dict.fromkeys(news, 0))
        self._start_at([trail[0].url])
        for url in news:
            self._answered(url, "GET", last_visits[url])

    def _start_at(self, links: list[str]) -> None:
        self._results.starts += links
        self._link(links, 0)

    def _link(self, links: list[str], depth: int) -> None:
        depths = self._results.depths
        for link in filterfalse(depths.__contains__, links):
            depths[link] = depth
            self._pursue(link)

    def _pursue(self, link: str) -> None:
        """Follow a link as far as is known. Then ask for what is missing, or judge it."""
        results = self._results
        chain = results.chain(link)
        if chain.end is None:
            if len(chain.urls) > 1:
                self._followers.setdefault(chain.urls[-1], []).append(link)
            self._ask(chain.urls[-1], results.depths[link])
        elif chain.end.reason in REASONS and (doubtful := doubtful_hops(chain, results.outcomes, self._repeats)):
            for url in doubtful:
                self._ask_again(url, "links" if self._scope.site_of(url) else "nothing", results.depths[link])
            self._pursue(link)
        elif not self._stopping.is_set():
            results.judge(chain, chain.end)
            self._anchors.concluded(link)
            self._heed_max_broken()

    def _ask(self, url: str, depth: int) -> None:
        if url in self._asked or url in self._results.outcomes:
            return
        self._asked[url] = depth
        if self._unopened and bare_host(url) in self._unopened:
            self._unopened[bare_host(url)].append(url)
            return
        below_root = self._scope.site_of(url) is not None
        if reason := self._scope.admit(url, depth, below_root):
            self._turned_away += 1
            self._settle(url, "GET", Visit(fault=reason))
        elif standing := self._store.standing(url, may_trust=not below_root):
            self._recalled.append((url, standing == "trusted"))
            self._changed.set()
        elif below_root:
            self._dispatcher.submit(url, "GET", "links")
        else:
            self._dispatcher.submit(url, "HEAD", "nothing")

    def _ask_again(self, url: str, reading: Reading, depth: int) -> None:
        if self._results.outcomes.pop(url, None):
            self._asked[url] = depth
            self._repeats[url] += 1
            self._dispatcher.submit(url, "GET", reading)

    def _answered(self, url: str, method: Method, visit: Visit) -> None:
        if url in self._asked and not self._stopping.is_set():
            self._store.save(url, method, visit)
            for observe in self._observers:
                observe(url, visit)
            self._settle(url, method, visit)

    def _settle(self, url: str, method: Method, visit: Visit) -> None:
        depth = self._asked.pop(url)
        self._results.record(url, Outcome.of(visit, method))
        if visit.certificate_expires:
            self._results.certificates[origin_of(url)] = visit.certificate_expires
        if visit.document:
            self._take_in(url, visit.document, depth)
        if url in self._results.depths:
            self._pursue(url)
        for link in self._followers.pop(url, ()):
            self._pursue(link)
        if not self._asked:
            self._changed.set()

    def _take_in(self, url: str, document: Document, depth: int) -> None:
        results, links = self._results, document.links.split()
        if document.kind in PAGE_KINDS and (site := self._scope.site_of(url)):
            site.pages += 1
        results.links += len(links) + len(document.malformed)
        self._link(links, depth + 1)
        if document.insecure:
            results.insecure.update(document.insecure.split())
        if document.fragments and not self._options.no_fragments:
            self._anchors.want(document.fragments.split())
        for written in document.malformed:
            if self._scope.excludes(written):
                results.excluded_malformed.add(written)
            elif not self._stopping.is_set():
                results.add(written, "malformed-url", None)
                self._heed_max_broken()
        if self._options.max_broken:
            self._check_fragments()

    def _check_fragments(self) -> None:
        unread: list[tuple[str, str]] = []
        for link in self._anchors.missing(unread):
            if not self._at_max_broken() and not self._scope.excludes(link):
                self._results.add(link, "missing-fragment", self._results.chain(link.partition("#")[0]))
                self._heed_max_broken()
        if self._options.external_fragments and not self._stopping.is_set():
            for link, page in unread:
                self._ask_again(page, "anchors", self._results.depths[link])
                self._pursue(link)

    def _at_max_broken(self) -> bool:
        return self._results.newly_broken == self._options.max_broken

    def _heed_max_broken(self) -> None:
        if self._at_max_broken():
            self.stop()

    def _progress(self) -> Progress:
        done, verdicts = len(self._results.outcomes) - self._turned_away, self._results.verdicts
        return Progress(
            done,
            done + len(self._asked),
            self._dispatcher.frontier.in_flight,
            sum(site.pages for site in self._scope.sites),
            verdicts["broken"],
            verdicts["unverified"],
            verdicts["warning"],
            time.monotonic() - self._started,
        )
