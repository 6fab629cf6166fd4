"""A crawl that reads a site's pages in order to compare them. The links on those pages are a check's business."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Self

from checkweb.analysis.assemble import assemble
from checkweb.analysis.checks import missing_pages, soft404
from checkweb.api import Crawl
from checkweb.comparing.snapshot import Snapshot, is_a_download
from checkweb.crawl.scope import LIMITS, Initiator, Scope
from checkweb.engine import Engine
from checkweb.events import Event, Found, Progress
from checkweb.model.sites import Site, looks_like_a_page
from checkweb.model.urls import origin_of, path_of
from checkweb.model.visit import Reading, Visit
from checkweb.options import Options
from checkweb.report import Report

_LEFT_OUT = "external"  # the reason that a survey gives for whatever it has no use for
_MORE_MEMORY = 170_000_000  # bytes, beyond a check's; a comparison looks at each document several times


class _OwnPages(Scope):
    """Of the links on the site's pages, only those to its pages, feeds and downloads are requested."""

    def __init__(self, sites: Sequence[Site], options: Options) -> None:
        super().__init__(sites, options)
        self.insisted: set[str] = set()  # these are requested wherever they are
        self.wants_other_pages = True

    def admit(self, url: str, depth: int, reading: Reading, is_root: bool, initiator: Initiator) -> str | None:
        if is_root or url in self.insisted or self._is_of_use(url, reading):
            return super().admit(url, depth, reading, is_root, initiator)
        return _LEFT_OUT

    def _is_of_use(self, url: str, reading: Reading) -> bool:
        if reading == "sitemap":
            return self.is_own(origin_of(url))
        is_linkable = looks_like_a_page(url) or is_a_download(url) or path_of(url).endswith(".xml")
        return self.wants_other_pages and is_linkable and self.site_of(url) is not None


class Survey(Crawl):
    """Its report says how far it got, and has no findings. Once there is one, `snapshot` has what it saw."""

    snapshot: Snapshot

    def __init__(self, root: str, options: Options) -> None:
        self._wants_sitemap = options.sitemap
        # A page that only the sitemap lists is still in the search engines.
        super().__init__(
            root, replace(options, sitemap=True, as_="site", no_fragments=True), emits_requests=options.verbose
        )
        self.site = self._sites[0]
        self._scope = self._own_pages = _OwnPages(self._sites, self._options)
        self._observers.append(self._insist_on_hop)

    def __enter__(self) -> Self:
        super().__enter__()
        self._results.store.hold_more(_MORE_MEMORY)
        return self

    def _request_too(self, urls: Iterable[str]) -> None:
        """Request these, and follow their redirects wherever those lead."""
        urls = list(urls)
        self._own_pages.insisted.update(urls)
        self._results.starts += urls
        self._results.tracker.add(urls, 0)

    def _insist_on_hop(self, url: str, visit: Visit) -> None:
        scope, results = self._own_pages, self._results
        onward = visit.location or (visit.document and visit.document.refresh)
        if onward and url in scope.insisted:
            hop = onward.partition("#")[0]
            scope.insisted.add(hop)
            if hop in results.outcomes and results.outcomes[hop].reason == _LEFT_OUT:
                results.tracker.reconsider(hop)

    def _needs_every_source(self) -> bool:
        return False

    def _emit(self, event: Event) -> None:
        if isinstance(event, Progress):
            super()._emit(event._replace(broken=0, unverified=0, warning=0))
        elif not isinstance(event, Found):
            super()._emit(event)

    def _conclude(self, engine: Engine, started: float) -> Report:
        results = self._results
        soft_404s = {finding.url for check in (soft404, missing_pages) for finding in check.find(results)}
        self.snapshot = Snapshot(self.site, results.outcomes, results.store, soft_404s)
        results.findings.clear()
        report = assemble(results, self._suggester, engine.finished, self._interrupted and not engine.finished)
        report.skipped = Counter({reason: report.skipped[reason] for reason in LIMITS if reason in report.skipped})
        if not self._wants_sitemap:  # then it is no fault that the site has none
            report.notes = [note for note in report.notes if note == self.site.note or "sitemap" not in note]
            report.gaps = [gap for gap in report.gaps if gap.reason != "sitemap-unread" or self.site.is_sitemap]
            report.complete = engine.finished and not (report.gaps or report.skipped)
        return report
