"""The checks that need the whole crawl. A new one is a module with `find(results)`, and a name in this list."""

from collections.abc import Callable, Iterable

from checkweb.analysis.checks import (
    assets,
    canonicals,
    certificates,
    missing_pages,
    mixed_content,
    orphans,
    refreshes,
    soft404,
    unwritten,
)
from checkweb.analysis.sources import Sources
from checkweb.crawl.results import Results
from checkweb.report import Finding

CHECKS = (canonicals, refreshes, soft404, missing_pages, assets, mixed_content, certificates, orphans, unwritten)


Check = Callable[[Results, Sources], Iterable[Finding]]  # one that an option turns on


def run_checks(results: Results, sources: Sources, optional: Iterable[Check]) -> None:
    for check in CHECKS:
        for finding in list(check.find(results)):
            results.add(finding)
    for find in optional:
        for finding in list(find(results, sources)):
            results.add(finding)
