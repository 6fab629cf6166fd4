"""The words and groupings that the formats for people share."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from checkweb.model.remedies import REMEDIES
from checkweb.model.verdict import REASONS
from checkweb.patterns import regex
from checkweb.report import Finding, Fixed, Lazy, Origin, Report, Source

# Control characters, and those that reorder or break a line. Any of them could disguise or forge output.
_UNSAFE = regex(r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_SKIPPED = {
    "excluded": "excluded",
    "banned": "on banned domains",
    "external": "on other sites",
    "other-scheme": "redirecting off the web",
    "max-urls": "past --max-urls",
    "max-depth": "past --max-depth",
    "needs-build": "that need a build",
    "unchanged": "on other sites from unchanged files",
    "not-checked-out": "into files that are not checked out",
    "generated-table": "tables that a tool wrote",
    "host-function": "that a function of the host answers",
    "acts": "that may change something",
    "views": "more views of kinds that were sampled",
    "trusted": "trusted from an earlier run",
}
_LOOKED_AT_FOR_AN_EXAMPLE = 5  # sources; each may cost the reading of a page


class Entry(NamedTuple):
    """Findings with one cause, the most linked first."""

    cause: str | None
    findings: list[Finding]

    @property
    def pages(self) -> int:
        return len({page for finding in self.findings for page in finding.pages})


def by_cause(findings: Iterable[Finding]) -> list[Entry]:
    """The entry whose fix mends the most comes first."""
    groups: dict[object, list[Finding]] = {}
    for finding in sorted(findings, key=lambda finding: -len(finding.pages)):
        groups.setdefault(finding.cause or (finding.subject, finding.reason), []).append(finding)
    entries = [Entry(group[0].cause if len(group) > 1 else None, group) for group in groups.values()]
    return sorted(entries, key=lambda entry: -sum(len(finding.pages) for finding in entry.findings))


def plain(text: str) -> str:
    """Text from a site, made safe to print."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def extent(entry: Entry) -> str:
    """How much an entry covers, such as "3 URLs, linked from 2 pages"."""
    first, pages = entry.findings[0], entry.pages
    subjects = count(len(entry.findings), "word" if first.check == "spelling" else "URL")
    if first.reason == "orphan":
        return f"{subjects}, listed in {count(pages, 'sitemap')}"
    reach = f", {'linked from' if first.check == 'links' else 'on'} {count(pages, 'page')}"
    return subjects + reach if pages else subjects


def remedy_for(entry: Entry) -> str | None:
    """A short report gives it only for the audit, since what to do about a broken link goes without saying."""
    first = entry.findings[0]
    return REMEDIES[first.reason] if first.check == "audit" else None


def elsewhere(finding: Finding, examples: Iterable[Source]) -> str:
    """Such as "and on 3 more pages". It is empty if the examples have all the pages."""
    shown = {source.page for source in examples}
    rest = open_pages(finding) - len(shown)
    if rest <= 0:
        return ""
    if finding.reason == "orphan":
        return f"and in {count(rest, 'more sitemap')}"
    others = (source for source in open_sources(finding) if source.page not in shown)
    if all(source.quoted_from in shown for source in others):
        return f"and repeated from there on {count(rest, 'other page')}"
    return f"and on {count(rest, 'more page')}"


def where(source: Source) -> str:
    if source.origin:
        return f"{source.origin.file}:{source.origin.line}"
    if source.pdf_page:
        return f"{source.file or source.page} page {source.pdf_page}"
    if source.line is None:
        return source.file or source.page
    return f"{source.file}:{source.line}" if source.file else f"{source.page} line {source.line}"


def title_of(source: Source) -> str:
    """An editor knows a page on the web by its title. A file's name says enough, as does a title that is the fault."""
    return "" if source.file or source.origin or source.element == "<title>" else source.title


def open_sources(finding: Finding, among: Iterator[Source] | None = None) -> Iterator[Source]:
    """Where a new page has a known finding, only that source is news."""
    return (source for source in among or finding.sources if finding.known or not source.known)


def each_origin_once(sources: Iterable[Source]) -> Iterator[Source]:
    """A template's link is on every page, and needs one edit."""
    seen: set[Origin | None] = set()
    for source in sources:
        if source.origin is None or source.origin not in seen:
            seen.add(source.origin)
            yield source


def lead_in(source: Source, finding: Finding) -> str:
    """The words before a source's place. An origin names the template's very file, and so needs no more than "on"."""
    if source.origin or not source.region:
        return "on"
    noun = "word" if finding.check == "spelling" else "image" if source.element == "<img>" else "link"
    return f"one {noun} in the site's {source.region}, shown on"


def examples_of(finding: Finding, most: int) -> list[Source]:
    """Different places to edit. A page that only quotes another is shown only if nothing else is left to show."""
    sources = finding.sources.examples() if isinstance(finding.sources, Lazy) else None
    places: dict[object, Source] = {}
    quotes = []
    looked_at = 0
    for source in open_sources(finding, sources):
        if source.quoted_from:
            quotes.append(source)
            continue
        in_a_template = (source.region, source.element, source.text) if source.region else None
        places.setdefault(source.origin or in_a_template or looked_at, source)
        looked_at += 1
        if len(places) == most or looked_at == _LOOKED_AT_FOR_AN_EXAMPLE * most:
            break
    return list(places.values()) or quotes[:most]


def open_pages(finding: Finding) -> int:
    return len(finding.pages) - (0 if finding.known else len(finding.known_pages))


def explanation(finding: Finding) -> str:
    """A finding in one line, for the formats that give it no more."""
    advice = f" Use {finding.suggestion}" if finding.suggestion else ""
    return plain(f"{finding.subject} - {finding.message}{advice}")


def title(report: Report) -> str:
    if not report.sites:
        return "The check could not run"
    site, *others = report.sites
    if others:
        return count(len(report.sites), "site")
    if not (site.directory and site.is_unpublished):
        return site.root
    return Path(site.directory).resolve().name if site.directory in (".", "..") else site.directory


def outcome(report: Report) -> str:
    """The last line: what was found, in how much, and what was not checked."""
    if not report.sites:
        return "Not run: nothing was checked."
    summary = report.summary
    word = {0: "Passed", 1: "Failed", 2: "Not saved", 3: "Incomplete", 130: "Interrupted"}[report.exit_code]
    if report.exit_code == 0 and not report.complete:
        word = "Stopped short"
    elif report.exit_code == 0 and (report.recording or report.inventory):
        word = "Recorded" if report.recording else "Done"
    found = [f"{summary.broken:,} broken"]
    if summary.unverified:
        found.append(f"{summary.unverified:,} unverified")
    if summary.warning:
        found.append(count(summary.warning, "warning"))
    known = sum(finding.known for finding in report.findings)
    line = f"{word}: {', '.join(found)}{f' ({known:,} known)' if known else ''}"
    line += f" in {count(summary.urls, 'URL')} from {count(summary.pages, 'page')}, {summary.seconds:.1f} s."
    unchecked = [f"{number:,} {_SKIPPED[reason]}" for reason, number in report.skipped.items()]
    if report.gaps or report.interrupted or not (report.complete or unchecked):
        unchecked.append("part of the site")
    return f"{line} Not checked: {', '.join(unchecked)}." if unchecked else line


class Comparison(NamedTuple):
    since: str  # "baseline" or "last_run"
    sentence: str
    fixed: list[Fixed]


def comparisons(report: Report) -> Iterator[Comparison]:
    """For each earlier state that this run was compared with. All counts are of findings, and not of their subjects."""
    if report.since_baseline and not report.recording:
        fixed = [each for each in report.fixed if each.since == "baseline"]
        known = sum(finding.known for finding in report.findings)
        counts = f"{len(report.findings) - known:,} new, {known:,} known, {len(fixed):,} fixed"
        yield Comparison("baseline", f"Against the baseline: {counts}.", fixed)
    if report.since_last_run:
        fixed = [each for each in report.fixed if each.since == "last_run"]
        counts = f"{len(report.since_last_run.new):,} newly broken, {len(fixed):,} fixed"
        yield Comparison("last_run", f"Since the last run: {counts}.", fixed)


def what_it_was(fixed: Fixed) -> str:
    if fixed.reason:
        sentence = REASONS[fixed.reason].sentence
        return f"No longer true: {sentence[0].lower()}{sentence[1:]}."
    return {
        "broken": "This link was broken.",
        "unverified": "This link could not be verified.",
        "warning": "This link had a warning.",
    }[fixed.verdict]


def remarks(report: Report) -> list[str]:
    unchanged = ["The baseline was left as it was, since the crawl is incomplete."]
    return [*report.notes, *(unchanged if report.recording and not report.complete else ())]
