"""What a crawl knows so far: the links it has seen, what each URL answered, and what is wrong.

This is all that must stay in memory, about 250 bytes a URL. Who links what is in the store.
"""

from collections import Counter, deque
from collections.abc import Iterator

from checkweb.crawl.scope import Scope
from checkweb.events import Emit, Found
from checkweb.model.redirects import Chain, Outcome, follow, is_sent_home, moved_to, visible_hops
from checkweb.model.urls import origin_of
from checkweb.model.verdict import REASONS, Verdict, describe, verdict_for
from checkweb.model.visit import Document
from checkweb.report import Finding, Gap
from checkweb.storage.baseline import Baseline
from checkweb.storage.store import Store


class Results:
    def __init__(self, scope: Scope, store: Store, baseline: Baseline, emit: Emit) -> None:
        self.scope, self.store, self.baseline = scope, store, baseline
        self.starts: list[str] = []  # the links that no page needs to name: roots, sitemaps, a folder's files
        self.depths: dict[str, int] = {}  # every link seen, and at most how many links it is from a start
        self.outcomes: dict[str, Outcome] = {}
        self.findings: dict[str, Finding] = {}
        self.verdicts: Counter[Verdict] = Counter()
        self.newly_broken = 0  # what counts toward --max-broken
        self.links = 0
        self.trusted = 0
        self.excluded_malformed: set[str] = set()
        self.fragments_in_vain: dict[str, list[str]] = {}  # a failed link -> some fragments that were wanted of it
        self.insecure: set[str] = set()  # resources that an https page loads over http
        self.certificates: dict[str, float] = {}  # origin -> when its certificate expires
        self.gaps: list[Gap] = []
        self.notes: list[str] = []
        self._emit = emit
        self._shared: dict[Outcome, Outcome] = {}

    def record(self, url: str, outcome: Outcome) -> None:
        # Nearly all URLs answer alike, and can share one value.
        self.outcomes[url] = outcome if outcome.location else self._shared.setdefault(outcome, outcome)

    def chain(self, link: str) -> Chain:
        return follow(link, self.outcomes)

    def documents(self) -> Iterator[tuple[str, Document]]:
        """This crawl's documents, perhaps without their sources."""
        return ((url, document) for url, document in self.store.documents() if self.was_read(url))

    def was_read(self, url: str) -> bool:
        return url in self.outcomes and self.outcomes[url].was_read

    def works(self, link: str) -> bool:
        end = self.chain(link).end
        return end is not None and end.reason is None

    def judge(self, chain: Chain, end: Outcome) -> None:
        """Note what is wrong with a link whose chain has ended, if anything is."""
        link = chain.urls[0]
        if end.reason in REASONS:
            self.add(link, end.reason, chain, end.detail)
        elif end.reason is None and len(chain.urls) > 1 and visible_hops(chain, self.outcomes):
            if is_sent_home(link, chain.urls[-1]):
                self.add(link, "redirect-to-home", chain)
            elif moved := moved_to(chain, self.outcomes):
                self.add(link, "permanent-redirect", chain, suggestion=moved)

    def add(self, url: str, reason: str, chain: Chain | None, detail: str = "", suggestion: str | None = None) -> None:
        """A URL has one finding: its first, unless a later one is no warning or says more than that it moved."""
        own = chain is not None and self.scope.is_own(origin_of(chain.urls[-1]))
        verdict = verdict_for(reason, own)
        if earlier := self.findings.get(url):
            if earlier.verdict != "warning" or (verdict == "warning" and earlier.reason != "permanent-redirect"):
                return
            self.verdicts[earlier.verdict] -= 1
        status = chain.end.status if chain and chain.end else None
        hops = visible_hops(chain, self.outcomes) if chain else ()
        finding = Finding(url, verdict, reason, status, describe(reason, status, detail), hops, suggestion)
        self.findings[url] = finding
        self.verdicts[verdict] += 1
        self.newly_broken += verdict == "broken" and not self.baseline.expects(url, verdict)
        self._emit(Found(finding))

    def reopen_shallow_links(self) -> list[str]:
        """Forget the outcomes of links that were turned away as too deep, but have since been seen nearer a root."""
        too_deep = [url for url, outcome in self.outcomes.items() if outcome.reason == "max-depth"]
        depths = self.true_depths(self.starts) if too_deep else {}
        reopened = [url for url in too_deep if url in depths and depths[url] <= self.scope.max_depth]
        for url in reopened:
            del self.outcomes[url]
            self.depths[url] = depths[url]
        return reopened

    def true_depths(self, starts: list[str]) -> dict[str, int]:
        """The fewest links to each URL. During the crawl, a longer way may have been seen first."""
        depths = dict.fromkeys(starts, 0)
        queue = deque(depths)
        read = set()
        while queue:
            link = queue.popleft()
            urls, end, _ = self.chain(link)
            if end and end.was_read and urls[-1] not in read:
                read.add(urls[-1])
                depths[urls[-1]] = depths[link]  # a redirect is no further link
                for target in self.store.links_of(urls[-1]):
                    if target not in depths:
                        depths[target] = depths[link] + 1
                        queue.append(target)
        return depths
