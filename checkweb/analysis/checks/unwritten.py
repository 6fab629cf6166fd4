"""A wiki's links to pages that nobody has written. They are known by their markup, and are not requested."""

from collections.abc import Iterator
from urllib.parse import unquote_plus

from checkweb.crawl.results import Results
from checkweb.model.urls import path_of
from checkweb.patterns import regex
from checkweb.report import Finding

_NAME_IN_A_QUERY = regex(r"[?&](?:title|id)=([^&]*)")


def find(results: Results) -> Iterator[Finding]:
    if not results.unwritten:
        return
    # A wiki's cache may mark a link long after its page was written. A visitor who clicks it gets the page.
    written = {_name_of(url) for url, _ in results.documents() if not _is_a_stand_in(url, results)}
    for url, pages in results.pages_by(lambda document: document.unwritten).items():
        if _name_of(url) not in written and not results.scope.excludes(url):
            finding = results.finding(url, "unwritten-page")
            finding.pages = pages
            yield finding


def _name_of(url: str) -> str:
    named = _NAME_IN_A_QUERY.search(url)
    return unquote_plus(named[1] if named else path_of(url).rstrip("/").rpartition("/")[2]).replace(" ", "_")


def _is_a_stand_in(url: str, results: Results) -> bool:
    """A wiki may answer with 200 for a page that is not there, and for any view of it."""
    return url in results.unwritten or "&" in url or "?" in _NAME_IN_A_QUERY.sub("", url) or "Special:" in url
