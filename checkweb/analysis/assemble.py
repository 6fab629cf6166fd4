"""Put the report together."""

from collections import Counter
from collections.abc import Iterable, Iterator

from checkweb.analysis.causes import name_causes
from checkweb.analysis.coverage import coverage
from checkweb.analysis.suggestions import MISSING, suggest, working_urls
from checkweb.crawl.results import Results
from checkweb.crawl.scope import LEFT_OUT, LIMITS
from checkweb.model.sites import Site
from checkweb.model.verdict import VERDICTS, Verdict
from checkweb.options import Options
from checkweb.report import Changes, Finding, Report, SiteResult, Summary

_NEVER_REQUESTED = frozenset({*LEFT_OUT, *LIMITS, "robots", "sign-out", "private-address"}) - {"other-scheme"}


def assemble(results: Results, options: Options, ran_out: bool, interrupted: bool) -> Report:
    """`ran_out` says that the crawl ended because no URL was left to ask. Sources are already attached."""
    for url, finding in list(results.findings.items()):
        if finding.reason in ("permanent-redirect", "redirect-to-home") and not finding.pages:
            del results.findings[url]  # only the root as it was typed: there is no link to mend
    findings = sorted(results.findings.values(), key=lambda finding: (VERDICTS.index(finding.verdict), finding.url))
    _explain(results, findings)
    gaps, skipped = coverage(results, options, ran_out)
    notes = sorted(results.notes)
    if not (ran_out or interrupted or results.store.failure):
        notes.append(f"The crawl stopped at --max-broken {options.max_broken}.")
    verdicts = Counter(finding.verdict for finding in findings)
    summary = Summary(
        sum(site.pages for site in results.scope.sites),
        sum(outcome.reason not in _NEVER_REQUESTED for outcome in results.outcomes.values()),
        results.links,
        verdicts["broken"],
        verdicts["unverified"],
        verdicts["warning"],
        seconds=0.0,
    )
    return Report(
        list(_site_results(results, findings)),
        summary,
        findings,
        complete=ran_out and not gaps and skipped.keys().isdisjoint(LIMITS),
        interrupted=interrupted,
        gaps=gaps,
        skipped=dict(sorted(skipped.items())),
        notes=notes,
        fail_on=next(verdict for verdict in VERDICTS if verdict == options.fail_on),
    )


def changes(
    report: Report, results: Results, options: Options, new: Iterable[Finding], before: Iterable[tuple[str, Verdict]]
) -> Changes:
    """A fault counts as fixed only if this crawl would have seen it."""

    def is_fixed(url: str, verdict: Verdict) -> bool:
        if url in results.findings:
            return verdict != "warning" and results.findings[url].verdict == "warning" and results.works(url)
        link, has_fragment, _ = url.partition("#")
        if (has_fragment and options.no_fragments) or results.scope.excludes(url):
            return False
        if link in results.depths:
            return results.works(link) and (report.complete or not has_fragment)
        return report.complete  # nothing links it any more

    return Changes([finding.url for finding in new], sorted(url for url, verdict in before if is_fixed(url, verdict)))


def _explain(results: Results, findings: list[Finding]) -> None:
    working = working_urls(results) if any(each.reason in (*MISSING, "malformed-url") for each in findings) else set()
    suggest(results, working)
    for url, cause in name_causes(findings, working).items():
        results.findings[url].cause = cause


def _site_results(results: Results, findings: list[Finding]) -> Iterator[SiteResult]:
    sites = results.scope.sites
    counts: Counter[tuple[Site | None, Verdict]] = Counter()
    for finding in findings:
        linking = sites if len(sites) == 1 else set(map(results.scope.site_of, finding.pages or [finding.url]))
        counts.update((site, finding.verdict) for site in linking)
    for site in sites:
        directory = site.directory.as_posix() if site.directory else None
        broken, unverified, warning = (counts[site, verdict] for verdict in VERDICTS)
        yield SiteResult(site.root, site.folder, directory, site.pages, broken, unverified, warning, site.problem)
