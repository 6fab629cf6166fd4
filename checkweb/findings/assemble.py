"""Put the report together."""

from collections import Counter
from collections.abc import Iterable, Iterator

from checkweb.findings.coverage import coverage
from checkweb.findings.suggestions import MISSING, suggest, working_urls
from checkweb.ledger import Ledger
from checkweb.options import Options
from checkweb.report import Changes, Finding, Report, SiteResult, Summary
from checkweb.rules.causes import name_causes
from checkweb.rules.scope import LEFT_OUT, LIMITS
from checkweb.rules.sites import Site
from checkweb.rules.verdict import VERDICTS, Verdict

_NEVER_REQUESTED = frozenset({*LEFT_OUT, *LIMITS, "robots", "sign-out", "private-address"}) - {"other-scheme"}


def assemble(ledger: Ledger, options: Options, ran_out: bool, interrupted: bool) -> Report:
    """`ran_out` says that the crawl ended because no URL was left to ask. Sources are already attached."""
    for url, finding in list(ledger.findings.items()):
        if finding.reason in ("permanent-redirect", "redirect-to-home") and not finding.pages:
            del ledger.findings[url]  # only the root as it was typed: there is no link to mend
    findings = sorted(ledger.findings.values(), key=lambda finding: (VERDICTS.index(finding.verdict), finding.url))
    _explain(ledger, findings)
    gaps, skipped = coverage(ledger, options, ran_out)
    notes = sorted(ledger.notes)
    if not (ran_out or interrupted or ledger.store.failure):
        notes.append(f"The crawl stopped at --max-broken {options.max_broken}.")
    verdicts = Counter(finding.verdict for finding in findings)
    summary = Summary(
        sum(site.pages for site in ledger.scope.sites),
        sum(outcome.reason not in _NEVER_REQUESTED for outcome in ledger.outcomes.values()),
        ledger.links,
        verdicts["broken"],
        verdicts["unverified"],
        verdicts["warning"],
        seconds=0.0,
    )
    return Report(
        list(_site_results(ledger, findings)),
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
    report: Report, ledger: Ledger, options: Options, new: Iterable[Finding], before: Iterable[tuple[str, Verdict]]
) -> Changes:
    """A fault counts as fixed only if this crawl would have seen it."""

    def is_fixed(url: str, verdict: Verdict) -> bool:
        if url in ledger.findings:
            return verdict != "warning" and ledger.findings[url].verdict == "warning" and ledger.works(url)
        link, has_fragment, _ = url.partition("#")
        if (has_fragment and options.no_fragments) or ledger.scope.excludes(url):
            return False
        if link in ledger.depths:
            return ledger.works(link) and (report.complete or not has_fragment)
        return report.complete  # nothing links it any more

    return Changes([finding.url for finding in new], sorted(url for url, verdict in before if is_fixed(url, verdict)))


def _explain(ledger: Ledger, findings: list[Finding]) -> None:
    working = working_urls(ledger) if any(each.reason in (*MISSING, "malformed-url") for each in findings) else set()
    suggest(ledger, working)
    for url, cause in name_causes(findings, working).items():
        ledger.findings[url].cause = cause


def _site_results(ledger: Ledger, findings: list[Finding]) -> Iterator[SiteResult]:
    sites = ledger.scope.sites
    counts: Counter[tuple[Site | None, Verdict]] = Counter()
    for finding in findings:
        linking = sites if len(sites) == 1 else set(map(ledger.scope.site_of, finding.pages or [finding.url]))
        counts.update((site, finding.verdict) for site in linking)
    for site in sites:
        directory = site.directory.as_posix() if site.directory else None
        broken, unverified, warning = (counts[site, verdict] for verdict in VERDICTS)
        yield SiteResult(site.root, site.folder, directory, site.pages, broken, unverified, warning, site.problem)
