"""What a state file knows of the pages and the sections that have gone since the last run."""

from collections import defaultdict
from functools import cache, cached_property

from checkweb.analysis.matching.since_last_run import moved_pages
from checkweb.analysis.suggestions.sections import Fate, Lineage, sections_in_html
from checkweb.crawl.results import Results


class StateEvidence:
    def __init__(self, results: Results) -> None:
        self._results = results
        self._lineage_of = cache(self._read_lineage)

    def moved_page(self, url: str) -> str | None:
        """The page that now has what a missing one had."""
        return self._moved.get(url) if url in self._results.store.earlier else None

    def lookalikes(self, url: str) -> list[str]:
        """For a page with too little text to match: those that have its title, its number of links and its anchors."""
        earlier = self._results.store.earlier.get(url)
        return self._by_outline.get((earlier.fingerprint, frozenset(earlier.anchors)), []) if earlier else []

    def fate_of_section(self, page: str, anchor: str) -> Fate | None:
        return self._lineage_of(page).fate_of(anchor)

    @cached_property
    def _moved(self) -> dict[str, str]:
        return moved_pages(self._results)

    @cached_property
    def _by_outline(self) -> dict[tuple[int, frozenset[str]], list[str]]:
        wanted = {page.fingerprint for page in self._results.store.earlier.values() if page.fingerprint}
        pages = defaultdict(list)
        for url, document in self._results.documents():
            if document.fingerprint in wanted:
                pages[document.fingerprint, frozenset(document.anchors)].append(url)
        return pages

    def _read_lineage(self, page: str) -> Lineage:
        earlier = self._results.store.earlier.get(page)
        now = earlier and self._results.document(page, with_source=True)
        versions = [now, earlier] if earlier and now and now.kind == earlier.kind == "html" else []
        return Lineage((version.source for version in versions), sections_in_html)
