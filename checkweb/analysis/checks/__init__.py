"""The checks that need the whole crawl. A new one is a module with `find(results)`, and a name in this list."""

from importlib import import_module

from checkweb.analysis.checks import assets, canonicals, certificates, mixed_content, orphans, refreshes, soft404
from checkweb.analysis.sources import Sources
from checkweb.crawl.results import Results
from checkweb.model.verdict import PROOFREADING

CHECKS = (canonicals, refreshes, soft404, assets, mixed_content, certificates, orphans)


def run_checks(results: Results, sources: Sources) -> None:
    for check in CHECKS:
        for finding in list(check.find(results)):
            results.add(finding)
    for name in PROOFREADING:  # each has an option and a package of its name
        if getattr(results.options, name):
            for finding in list(import_module(f"checkweb.analysis.{name}.check").find(results, sources)):
                results.add(finding)
