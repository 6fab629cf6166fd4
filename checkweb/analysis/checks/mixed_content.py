"""Resources that an https page loads over http."""

from collections.abc import Iterator

from checkweb.crawl.results import Results
from checkweb.report import Finding


def find(results: Results) -> Iterator[Finding]:
    # A page that merely links the resource is not to blame.
    loaders = results.pages_by(lambda document: document.insecure) if results.insecure else {}
    for url, pages in loaders.items():
        end = results.chain(url).end
        if end and end.reason in ("excluded", "banned"):
            continue
        finding = results.finding(url, "mixed-content")
        finding.pages = pages
        yield finding
