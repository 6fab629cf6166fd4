"""A wiki's links to pages that nobody has written. They are known by their markup, and are not requested."""

from collections.abc import Iterator

from checkweb.crawl.results import Results
from checkweb.report import Finding


def find(results: Results) -> Iterator[Finding]:
    linking = results.pages_by(lambda document: document.unwritten) if results.unwritten else {}
    for url, pages in linking.items():
        if not results.scope.excludes(url):
            finding = results.finding(url, "unwritten-page")
            finding.pages = pages
            yield finding
