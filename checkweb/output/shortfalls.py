"""How a crawl fell short of its sites, so that no part of a report looks like a pass that it is not."""

from collections.abc import Iterator

from checkweb.model.urls import WEB_SCHEMES, folders_down_to, origin_of
from checkweb.output.wording import count
from checkweb.report import Gap, Report, SiteResult


def shortfalls(report: Report) -> list[Gap]:
    """The gaps, and where the user's own wish has ended the crawl early."""
    found = list(report.gaps)
    if report.interrupted:
        found.append(Gap("interrupted", "The crawl was stopped before its end."))
    if left := report.skipped.get("max-urls"):
        message = f"The crawl stopped at --max-urls. It left out {count(left, 'URL')}, and whatever lies behind."
        found.append(Gap("max-urls", f"{message} robots.txt and the probe for a missing page do not count against it."))
    if left := report.skipped.get("max-depth"):
        found.append(Gap("max-depth", f"The crawl left out {count(left, 'URL')} past --max-depth."))
    return found if found or report.complete else [Gap("stopped", "The crawl stopped before its end.")]


def result_of_each_site(report: Report) -> Iterator[tuple[SiteResult, str]]:
    """Whether it has failed, is incomplete or has passed, as the exit code says of them all."""
    sites = _Sites(report)
    failing = {page for each in report.findings if report.fails(each) for page in each.pages or [each.url]}
    failed = {site for page in failing for site in sites.around(page)}
    incomplete = {site for gap in shortfalls(report) for site in sites.concerned_by(gap)}
    for site in report.sites:
        is_failure = site in failed and not (site.problem or report.recording)
        yield site, "failed" if is_failure else "incomplete" if site.problem or site in incomplete else "passed"


class _Sites:
    def __init__(self, report: Report) -> None:
        self._all = report.sites
        self._by_folder: dict[str, list[SiteResult]] = {}
        self._by_origin: dict[str, list[SiteResult]] = {}
        for site in report.sites:
            self._by_folder.setdefault(site.folder, []).append(site)
            self._by_origin.setdefault(origin_of(site.folder), []).append(site)

    def around(self, url: str) -> list[SiteResult]:
        """The narrowest that the URL is below, or else those on its origin."""
        if len(self._all) == 1:
            return list(self._all)
        if not url.startswith(WEB_SCHEMES):
            return []
        folders = folders_down_to(url.partition("?")[0] + "/")[::-1]
        narrowest = next(filter(None, map(self._by_folder.get, folders)), None)
        return narrowest or self._by_origin.get(origin_of(url), [])

    def concerned_by(self, gap: Gap) -> list[SiteResult]:
        """A gap that names no site may concern any."""
        named = gap.urls or [gap.site]
        return [site for url in named for site in self.around(url)] or list(self._all)
