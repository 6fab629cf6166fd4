"""A preview's pages name the addresses that they will have. That those are not there yet is no broken link."""

from collections.abc import Iterator

from checkweb.crawl.results import Results
from checkweb.model.urls import origin_of, path_of
from checkweb.patterns import regex
from checkweb.report import Finding

_ENDING = regex(r"(/index\.html?|\.html?|/)$")


def find(results: Results) -> Iterator[Finding]:
    broken = {
        finding.url: finding
        for finding in results.findings.values()
        if finding.verdict == "broken" and finding.url in results.canonicals
        if not results.scope.is_own(origin_of(finding.url))
    }
    if broken:
        for page, document in results.documents():
            for url in broken.keys() & document.links:
                if url != document.canonical or not _has_the_path_of(url, page, results):
                    del broken[url]
    for url, finding in broken.items():
        results.withdraw(url, finding.reason)
        yield results.finding(url, "canonical-not-live")


def _has_the_path_of(url: str, page: str, results: Results) -> bool:
    """A preview may stand in another folder than the site will."""
    site = results.scope.site_of(page)
    below_root = page.removeprefix(site.folder).partition("?")[0] if site else path_of(page)[1:]
    return _ENDING.sub("", path_of(url)).endswith(_ENDING.sub("", f"/{below_root}"))
