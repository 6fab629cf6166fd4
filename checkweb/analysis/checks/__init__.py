"""The checks that need the whole crawl. A new one is a module with `find(results)`, and a name in this list."""

from checkweb.analysis.checks import assets, canonicals, certificates, mixed_content, orphans, refreshes, soft404
from checkweb.crawl.results import Results

CHECKS = (canonicals, refreshes, soft404, assets, mixed_content, certificates, orphans)


def run_checks(results: Results) -> None:
    for check in CHECKS:
        for finding in list(check.find(results)):
            results.add(finding)
