"""What a crawl knows so far: what each URL answered, and what is wrong."""

import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from checkweb.crawl.scope import Scope
from checkweb.crawl.tracker import Tracker
from checkweb.events import Emit, Found
from checkweb.model.actions import has_token, without_tokens
from checkweb.model.document import Document
from checkweb.model.hosting import Rule
from checkweb.model.missing_pages import Suspects
from checkweb.model.redirects import Chain, has_a_guess, is_sent_home, moved_to, visible_hops
from checkweb.model.schemes import flaw_of, respelt
from checkweb.model.sites import Site
from checkweb.model.urls import origin_of
from checkweb.model.verdict import REASONS, Verdict, describe, verdict_for
from checkweb.model.visit import Visit
from checkweb.options import Options
from checkweb.report import NO_ADVICE, Advice, Finding, Gap, Sample
from checkweb.storage.baseline import Baseline
from checkweb.storage.store import Store

_EVIDENCE = {"permanent-redirect": "the server redirects there", "lost-base-path": "the build has that file"}
_AT_ONCE = 1  # seconds; pages that lead round more slowly are a slide show


class Probe(NamedTuple):
    """What a site says of an address that cannot exist."""

    url: str
    visit: Visit


class Key(NamedTuple):
    check: str
    subject: str
    reason: str  # one subject may deserve several warnings


class Results:
    def __init__(self, scope: Scope, options: Options, store: Store, baseline: Baseline, emit: Emit) -> None:
        self.scope, self.options, self.store, self.baseline = scope, options, store, baseline
        self.tracker = Tracker()
        self.outcomes, self.chain = self.tracker.outcomes, self.tracker.chain
        self.starts: list[str] = []  # the links that no page needs to name: roots, sitemaps, the files on disk
        self.findings: dict[Key, Finding] = {}
        self.faulty_links: set[str] = set()
        self.verdicts: Counter[Verdict] = Counter()
        self.is_at_max_broken = False
        self.saw_everything = self.is_out_of_memory = False
        self.links = 0
        self.excluded_malformed: set[str] = set()
        self.fragments_in_vain: dict[str, list[str]] = {}  # a failed link -> some fragments that were wanted of it
        self.insecure: set[str] = set()  # resources that an https page loads over http
        self.assets: set[str] = set()
        self.canonicals: set[str] = set()
        self.refreshes: dict[str, str] = {}
        self.certificates: dict[str, float] = {}  # origin -> when its certificate expires, if that is soon
        self.rules_to: dict[str, dict[str, list[Rule]]] = {}  # target -> the address of a file of rules -> its rules
        self.actions: set[str] = set()  # the links that were left out because their markup makes them no plain GET
        self.unwritten: set[str] = set()  # the links to wiki pages that nobody has written
        self.skipped: Counter[str] = Counter()  # the links of a repository that cannot be judged, by reason
        self.unchanged: set[str] = set()  # outside links of the files that --changed leaves out
        self.may_be_missing = Suspects()
        self.samples: list[Sample] = []
        self.planned_redirects: Container[str] = ()  # the links that a template means to redirect
        self.causes: dict[str, str] = {}  # a failed link -> the sentence that it shares with the rest of its sample
        self.probes: dict[Site, Probe] = {}
        self.gaps: list[Gap] = []
        self.notes: list[str] = []
        self._emit = emit
        self._newly_broken = 0

    @cached_property
    def known_faults(self) -> set[str]:
        """The faulty links that the baseline or the state knows of, and the pages that had them."""
        earlier = [(known.subject, known.pages) for known in self.baseline.findings()]
        earlier += (self.store.broken_before or {}).items()
        return {url for link, pages in earlier for url in (link, *pages)}

    def documents(self) -> Iterator[tuple[str, Document]]:
        """This crawl's documents, perhaps without their sources."""
        return ((url, document) for url, document in self.store.documents() if self.was_read(url))

    def document(self, url: str, with_source: bool = False) -> Document | None:
        return self.store.document(url, with_source) if self.was_read(url) else None

    def pages_by(self, urls_of: Callable[[Document], Iterable[str]]) -> dict[str, list[str]]:
        """For each URL that this picks from a document, the documents that have it, in order."""
        pages = defaultdict(list)
        for page, document in self.documents():
            for url in urls_of(document):
                pages[url].append(page)
        return {url: sorted(found) for url, found in pages.items()}

    def was_read(self, url: str) -> bool:
        return url in self.outcomes and self.outcomes[url].was_read

    def works(self, link: str) -> bool:
        end = self.chain(link).end
        return end is not None and end.reason is None

    def judge(self, chain: Chain) -> None:
        """Note what is wrong with a link whose chain has ended, if anything is."""
        link, end = chain.urls[0], chain.end
        assert end is not None
        if end.reason == "lost-base-path" and (site := self.scope.site_near(chain.urls[-1])):
            self.add(self.finding(link, end.reason, chain, suggestion=site.folder + chain.urls[-1].split("/", 3)[3]))
        elif end.reason in REASONS:
            self.add(self.finding(link, end.reason, chain, end.detail))
        elif link in self.planned_redirects:
            return
        elif end.reason is None and len(chain.urls) > 1 and visible_hops(chain, self.outcomes):
            if is_sent_home(link, chain.urls[-1]):
                self.add(self.finding(link, "redirect-to-home", chain))
            elif has_a_guess(chain, self.outcomes):
                self.add(self.finding(link, "guessed-redirect", chain))
            elif moved := moved_to(chain, self.outcomes):
                self.add(self.finding(link, "permanent-redirect", chain, suggestion=moved))

    def judge_malformed(self, document: Document) -> None:
        reasons = dict(document.flaws)
        for written in document.malformed:
            self._judge_written(written, reasons.get(written))

    def _judge_written(self, written: str, reason: str | None) -> None:
        if self.scope.excludes(written):
            self.excluded_malformed.add(written)
        else:
            reason = reason or flaw_of(written) or "malformed-url"
            message, suggestion = describe(reason, None), respelt(written)
            advice = Advice(suggestion, "the link looks mistyped", is_proven=True) if suggestion else NO_ADVICE
            self.add(Finding(written, verdict_for(reason, True), reason, None, message, advice=advice))

    def note_traits(self, url: str, document: Document) -> None:
        """What the checks will need, so that each need not read every document again."""
        self.insecure.update(document.insecure)
        self.assets.update(document.assets)
        self.unwritten.update(document.unwritten)
        if document.canonical and document.canonical != url:
            self.canonicals.add(document.canonical)
        if document.refresh and document.refresh_delay <= _AT_ONCE:
            self.refreshes[url] = document.refresh

    def finding(
        self, url: str, reason: str, chain: Chain | None = None, detail: str = "", suggestion: str | None = None
    ) -> Finding:
        chain = chain or self.chain(url.partition("#")[0])
        status = chain.end.status if chain.end else None
        is_own = self.scope.is_own(origin_of(chain.urls[-1]))
        verdict = verdict_for(reason, is_own, status if reason == "server-error" else None)
        worked_at = self.store.worked_at(url) if self.options.grace and not is_own and verdict == "broken" else None
        return Finding(
            url,
            verdict,
            reason,
            status,
            describe(reason, status, detail),
            redirects=visible_hops(chain, self.outcomes),
            advice=Advice(suggestion, _EVIDENCE[reason], is_proven=True) if suggestion else NO_ADVICE,
            check=REASONS[reason].check,
            in_grace=worked_at is not None and time.time() - worked_at < float(self.options.grace or 0),
        )

    def add(self, finding: Finding) -> None:
        key = Key(finding.check, finding.subject, finding.reason)
        counts = self._counts_as_broken(finding)
        if key in self.findings or (counts and self.is_at_max_broken):
            return
        self.findings[key] = finding
        self.faulty_links.add(finding.url)
        self.verdicts[finding.verdict] += 1
        self._newly_broken += counts
        self.is_at_max_broken = self._newly_broken == self.options.max_broken
        self._emit(Found(replace(finding, url=without_tokens(finding.url)) if has_token(finding.url) else finding))

    def withdraw(self, link: str, reason: str) -> None:
        if finding := self.findings.pop(Key("links", link, reason), None):
            self.verdicts[finding.verdict] -= 1
            self._newly_broken -= self._counts_as_broken(finding)

    def _counts_as_broken(self, finding: Finding) -> bool:
        return finding.verdict == "broken" and not (finding.in_grace or self.baseline.expects(finding))

    def true_depths(self, starts: list[str]) -> dict[str, int]:
        """The fewest links to each URL. During the crawl, a longer way may have been seen first."""
        depths: dict[str, int] = {}
        queue, seen = deque((start, 0) for start in starts), set(starts)
        while queue:
            link, depth = queue.popleft()
            for url in self.chain(link).urls:  # a redirect is no further link
                if url not in depths:
                    depths[url] = depth
                    if document := self.document(url):
                        unseen = [target for target in document.links if target not in seen]
                        seen.update(unseen)
                        queue.extend((target, depth + 1) for target in unseen)
        return depths
