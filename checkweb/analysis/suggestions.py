"""Give each broken link a suggestion, where what the crawl has seen points to one."""

from collections import defaultdict
from collections.abc import Collection
from urllib.parse import unquote

from checkweb.analysis import repairs
from checkweb.backends.disk import files_in, url_of
from checkweb.crawl.results import Results
from checkweb.model.fragments import indicates_a_part
from checkweb.model.urls import resolve
from checkweb.report import Finding

MISSING = ("not-found", "gone", "soft-404", "redirect-to-home")


def working_urls(results: Results) -> set[str]:
    """Those that answer well by themselves, and the files of a folder, linked or not."""
    working = {url for url, outcome in results.outcomes.items() if not (outcome.reason or outcome.location)}
    for site in results.scope.sites:
        if site.directory:
            ignored = site.repository.ignored if site.repository else frozenset()
            names = files_in(site.directory, "", ignored.__contains__)
            files = (url_of(site.folder, file, is_served=not site.repository) for file in names)
            working.update(url for url in files if url not in results.outcomes)
    return working - {finding.url for finding in results.findings.values() if finding.reason in MISSING}


def suggest(results: Results, working: Collection[str]) -> None:
    findings = results.findings
    missing = {finding.url: finding for finding in findings.values() if finding.reason in MISSING}
    for url, moved in (repairs.moved_pages(missing, working) if missing else {}).items():
        if _has_the_sections(results, moved, results.fragments_in_vain.get(url, [])):
            missing[url].suggestion = moved
    for finding in findings.values():
        mistyped = finding.reason in (*MISSING, "malformed-url", "no-such-host") and not finding.suggestion
        if mistyped and repairs.MAY_BE_MISTYPED.search(finding.url):
            source = next(iter(finding.sources), None)
            finding.suggestion = repairs.retyped(source.written, source.page, working) if source else None
    _suggest_anchors(results, [finding for finding in findings.values() if finding.reason == "missing-fragment"])


def _has_the_sections(results: Results, page: str, fragments: list[str]) -> bool:
    """A namesake that has none of the sections that the links ask for is some other page."""
    if not (fragments and (document := results.document(page))):
        return True
    anchors = document.anchors
    return any(indicates_a_part(fragment, anchors) for fragment in fragments)


def _suggest_anchors(results: Results, findings: list[Finding]) -> None:
    by_page = defaultdict(list)
    for finding in findings:
        link, _, fragment = finding.url.partition("#")
        by_page[results.chain(link).urls[-1]].append((finding, unquote(fragment.partition(":~:")[0])))
    elsewhere = _pages_with(results, {name for wanted in by_page.values() for _, name in wanted})
    for page, wanted in by_page.items():
        anchors = repairs.RenamedAnchors(document.anchors if (document := results.document(page)) else ())
        site = results.scope.site_of(page)
        for finding, name in wanted:
            moved = [] if anchors.has_stem_of(name) else elsewhere[name]
            candidates = [(page, anchor) for anchor in anchors.respelt(name)] or [
                *((page, anchor) for anchor in anchors.mistyped(name)),
                *((other, name) for other in moved if results.scope.site_of(other) is site),
            ]
            if len(candidates) == 1:
                finding.suggestion = resolve(f"#{candidates[0][1]}", candidates[0][0])


def _pages_with(results: Results, names: set[str]) -> defaultdict[str, list[str]]:
    """Which pages have an anchor of each name. Two are as good as many."""
    names = set(filter(repairs.could_have_moved, names))
    pages: defaultdict[str, list[str]] = defaultdict(list)
    for url, document in results.documents() if names else ():
        for name in names & document.anchors:
            if len(pages[name]) < 2:
                pages[name].append(url)
    return pages
