"""Images, scripts and style sheets that are answered with a web page, as by a server that has one page for all."""

from collections.abc import Iterator

from checkweb.crawl.results import Results
from checkweb.documents import is_page, sniff
from checkweb.report import Finding


def find(results: Results) -> Iterator[Finding]:
    wrong = {url for url in results.assets if _is_answered_with_a_page(results, url)}
    # A page that merely links it is not to blame.
    loaders = results.pages_by(lambda document: wrong.intersection(document.assets)) if wrong else {}
    for url, pages in loaders.items():
        results.withdraw(url, "soft-404")
        finding = results.finding(url, "not-an-asset")
        finding.pages = pages
        yield finding


def _is_answered_with_a_page(results: Results, url: str) -> bool:
    """Browsers go by an image's content, so its type alone proves nothing."""
    end = results.chain(url).urls[-1]
    if not is_page(results.document(end)):
        return False
    document = results.document(end, with_source=True)
    return results.scope.is_on_disk(end) or (document is not None and sniff(document.source.encode()) == "text/html")
