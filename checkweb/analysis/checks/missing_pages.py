"""Pages that are sent as 200, but say of themselves that they are missing."""

import re
from collections.abc import Iterator

from checkweb.crawl.results import Key, Results
from checkweb.model.missing_pages import says_it_is_missing
from checkweb.model.urls import target_of
from checkweb.patterns import regex
from checkweb.report import Finding

_IS_ITS_SUBJECT = regex(r"(?<!\d)404(?!\d)|not[-_]?found", re.IGNORECASE)  # as in a link to /404.html
_SHORT = 1500  # characters of text, without that of links
_LARGEST = 300_000  # bytes


def find(results: Results) -> Iterator[Finding]:
    for url in sorted(results.may_be_missing.urls):
        links = results.tracker.links_through(url) if _is_missing(results, url) else ()
        for link in links:
            if not _IS_ITS_SUBJECT.search(target_of(link)) and Key("links", link, "soft-404") not in results.findings:
                results.withdraw(link, "permanent-redirect")  # whose advice is to link the error page
                yield results.finding(link, "says-missing")


def _is_missing(results: Results, url: str) -> bool:
    from checkweb.documents.html.text import first_headings, text_of

    visit = results.store.visit(url)
    page = results.document(url, with_source=True) if visit and visit.size < _LARGEST else None
    if page is None or not says_it_is_missing(page.title, first_headings(page)):
        return False
    return sum(map(len, text_of(page).runs)) < _SHORT
