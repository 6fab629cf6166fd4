"""Where the pages that a state file knew, and that have gone, are now."""

from collections.abc import Callable
from contextlib import closing

from checkweb.analysis.matching.matcher import Matcher, Pages, context_for
from checkweb.crawl.results import Results
from checkweb.documents import HTML
from checkweb.model.document import Document
from checkweb.storage.spool import Spool

_A_COPY = 0.9  # a likeness


def moved_pages(results: Results) -> dict[str, str]:
    """For each page that has gone since the last run, the page that has its content, if one has."""
    earlier = {url: page for url, page in results.store.earlier.items() if _has_text(page)}
    gone = [url for url in earlier if not results.was_read(url)]
    if not gone:
        return {}
    pages = [url for url, page in results.documents() if page.kind in HTML.kinds and not page.refresh]
    arrivals = results.store.arrivals.intersection(pages)
    old = Pages(earlier, lambda url: earlier[url].final_source)
    new = Pages(arrivals | context_for(arrivals, pages), _sources_in(results))
    moved = {}
    with closing(Spool()) as spool:
        matcher = Matcher(old, new, spool)
        for url in gone:
            match = matcher.match(url).url
            # A page that was there before has content of its own, though it may quote the one that has gone.
            if match and (match in arrivals or matcher.likeness(url, match) >= _A_COPY):
                moved[url] = match
    return moved


def _has_text(page: Document) -> bool:
    return page.kind in HTML.kinds and bool(page.compressed_source)


def _sources_in(results: Results) -> Callable[[str], str]:
    def source_of(url: str) -> str:
        document = results.document(url, with_source=True)
        return document.final_source if document else ""

    return source_of
