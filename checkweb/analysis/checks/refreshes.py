"""Pages that send their visitor round in a circle by meta refresh."""

from collections.abc import Iterator

from checkweb.crawl.results import Results
from checkweb.model.redirects import MAX_HOPS
from checkweb.report import Finding


def find(results: Results) -> Iterator[Finding]:
    for start in results.refreshes:
        pages = [start]
        while pages[-1] in results.refreshes and len(pages) <= MAX_HOPS and len(set(pages)) == len(pages):
            pages.append(results.chain(results.refreshes[pages[-1]]).urls[-1])
        if pages[-1] in pages[:-1] and results.was_read(start):
            for link in results.tracker.links_through(start):
                finding = results.finding(link, "redirect-loop", detail="by meta refresh")
                finding.redirects += tuple(pages[1:])
                yield finding
