"""A report for people, with paths in place of the address that was made up for a site on disk."""

import re
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import unquote

from checkweb.model.urls import origin_of
from checkweb.report import Advice, Changes, Finding, Inventory, Report


def with_paths(report: Report) -> Report:
    sites = [site for site in report.sites if site.directory and site.is_unpublished]
    if not sites:
        return report
    prefixes = {origin_of(site.folder): "/" for site in sites}
    prefixes |= {site.folder: "" if site.directory == "." else f"{site.directory}/" for site in sites}
    address = re.compile(f"({'|'.join(map(re.escape, sorted(prefixes, key=len, reverse=True)))})(?:(?<=/)|/?)(\\S*)")

    def shown(text: str) -> str:
        return address.sub(lambda url: prefixes[url[1]] + unquote(url[2]) or "./", text)

    def changes(urls: Changes | None) -> Changes | None:
        return urls and Changes(list(map(shown, urls.new)), list(map(shown, urls.fixed)))

    return replace(
        report,
        findings=[_finding(each, shown) for each in report.findings],
        gaps=[gap._replace(message=shown(gap.message), urls=list(map(shown, gap.urls))) for gap in report.gaps],
        notes=list(map(shown, report.notes)),
        fixed=[each._replace(subject=shown(each.subject), pages=list(map(shown, each.pages))) for each in report.fixed],
        inventory=report.inventory and _inventory(report.inventory, shown),
        since_baseline=changes(report.since_baseline),
        since_last_run=changes(report.since_last_run),
    )


def _inventory(inventory: Inventory, shown: Callable[[str], str]) -> Inventory:
    slowest = [(shown(url), seconds) for url, seconds in inventory.statistics.slowest]
    pages = (page._replace(url=shown(page.url)) for page in inventory.pages)
    return Inventory(pages, inventory.statistics._replace(slowest=slowest))


def _finding(finding: Finding, shown: Callable[[str], str]) -> Finding:
    def advice() -> Advice:
        suggestion = finding.suggestion and shown(finding.suggestion)
        return finding.get_advice()._replace(suggestion=suggestion, candidates=tuple(map(shown, finding.candidates)))

    return replace(
        finding,
        url=shown(finding.url),
        subject=shown(finding.subject),
        message=shown(finding.message),
        redirects=tuple(map(shown, finding.redirects)),
        advice=advice,
        cause=finding.cause and shown(finding.cause),
    )
