"""Put the report together."""

import math
from collections import Counter
from collections.abc import Iterator

from checkweb.analysis.causes import name_causes
from checkweb.analysis.coverage import coverage, links_that_act
from checkweb.analysis.suggestions.suggester import Suggester
from checkweb.crawl.results import Results
from checkweb.crawl.scope import LEFT_OUT, LIMITS
from checkweb.model.sites import Site
from checkweb.model.verdict import GIVEN_UP, VERDICTS, Verdict
from checkweb.report import Finding, Report, SiteResult, Summary, tally

_EXAMPLES, _KINDS_NAMED = 10, 3
_REDIRECTS = ("permanent-redirect", "redirect-to-home", "redirect-chain")
_NEVER_REQUESTED = frozenset({*LEFT_OUT, *LIMITS, "robots", "sign-out", "private-address", *GIVEN_UP}) - {
    "other-scheme"
}


def assemble(results: Results, suggester: Suggester, ran_out: bool, interrupted: bool) -> Report:
    """`ran_out` says that the crawl ended because no URL was left to ask. The suggester is already attached."""
    options = results.options
    starts = set(results.starts)
    # A redirect that no page links is only the root as it was typed: there is no link to mend.
    findings = [
        each
        for each in results.findings.values()
        if each.pages or (each.url in starts and each.reason not in _REDIRECTS)
    ]
    findings.sort(key=lambda finding: (VERDICTS.index(finding.verdict), finding.subject, finding.reason))
    name_causes([each for each in findings if each.check == "links"], suggester)
    for finding in findings:
        finding.cause = results.causes.get(finding.url, finding.cause)
    gaps, skipped = coverage(results, ran_out)
    notes = sorted([*results.notes, *(site.note for site in results.scope.sites if site.note)])
    if results.skipped["needs-build"]:
        notes.append("Some links can be resolved only by the site's generator. To check those too, check its build.")
    examples = {"acts": _spread(links_that_act(results))} if "acts" in skipped else {}
    if examples:
        notes.append(
            "Links that may change something were not requested, unless --follow names them. "
            f"One is {examples['acts'][0]}"
        )
    samples = sorted(results.samples, key=lambda sample: -sample.left_out)
    if samples:
        kinds = ", ".join(f"{each.kind} ({each.left_out:,} left out)" for each in samples[:_KINDS_NAMED])
        more = f" and {len(samples) - _KINDS_NAMED:,} more kinds" if len(samples) > _KINDS_NAMED else ""
        notes.append(f"Of these views of pages, only a sample was checked: {kinds}{more}. For all, add --exhaustive.")
    if not (ran_out or interrupted or results.store.failure or results.is_out_of_memory):
        notes.append(f"The crawl stopped at --max-broken {options.max_broken}.")
    if graced := sum(finding.in_grace for finding in findings):
        notes.append(f"Within --grace, {graced:,} of the broken links do not fail the run: they worked until lately.")
    summary = Summary(
        pages=sum(site.pages for site in results.scope.sites),
        urls=sum(
            bool(outcome.status or (outcome.reason and outcome.reason not in _NEVER_REQUESTED))
            for outcome in results.outcomes.values()
        ),
        links=results.links,
        seconds=0.0,
        **tally(findings),
    )
    return Report(
        list(_site_results(results, findings)),
        summary,
        findings,
        complete=ran_out and not gaps and skipped.keys().isdisjoint(LIMITS),
        interrupted=interrupted,
        gaps=gaps,
        skipped=dict(sorted(skipped.items())),
        examples_of_skipped=examples,
        sampled=samples,
        notes=notes,
        fail_on=next(verdict for verdict in VERDICTS if verdict == options.fail_on),
    )


def _spread(urls: list[str]) -> list[str]:
    """A few that differ, since neighbours in a sorted list are alike."""
    return urls[:: math.ceil(len(urls) / _EXAMPLES)]


def _site_results(results: Results, findings: list[Finding]) -> Iterator[SiteResult]:
    sites = results.scope.sites
    counts: Counter[tuple[Site | None, Verdict]] = Counter()
    for finding in findings:
        linking = sites if len(sites) == 1 else set(map(results.scope.site_of, finding.pages or [finding.url]))
        counts.update((site, finding.verdict) for site in linking)
    for site in sites:
        directory = site.directory.as_posix() if site.directory else None
        verdicts = {verdict: counts[site, verdict] for verdict in VERDICTS}
        yield SiteResult(
            site.root,
            site.folder,
            directory,
            site.pages,
            problem=site.problem,
            kind=site.kind,
            is_unpublished=site.is_unpublished,
            **verdicts,
        )
