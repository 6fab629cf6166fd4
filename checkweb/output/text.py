"""The terminal report: grouped by cause, the worst first, and short enough to read. No URL is wrapped or cut."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TextIO

from checkweb.model.verdict import REASONS, at_least
from checkweb.output.lines import BLANK, Line, write_lines
from checkweb.output.sections import Section, sections_of
from checkweb.output.shortfalls import result_of_each_site
from checkweb.output.wording import (
    Entry,
    by_cause,
    comparisons,
    count,
    each_origin_once,
    elsewhere,
    examples_of,
    extent,
    lead_in,
    outcome,
    remarks,
    remedy_for,
    title_of,
    where,
)
from checkweb.report import Advice, Finding, Origin, Report, Source

COLOURS = {"broken": "red", "unverified": "yellow", "warning": "cyan"}
_LINES_FOR_FAILURES, _LINES_FOR_A_CHECK, _LINES_FOR_THE_REST = 110, 40, 12
_EXAMPLES = 3


def write(report: Report, out: TextIO, everything: bool = False, colour: bool = False) -> None:
    write_lines(_lines(report, everything), out, colour)


def _lines(report: Report, everything: bool) -> Iterator[Line]:
    for section in sections_of(report, with_known=everything):
        yield f"bold {COLOURS[section.findings[0].verdict]}", section.heading
        yield from _in_full(section.findings) if everything else _in_short(section, report)
        yield BLANK
    yield from closing_lines(report, everything)


def _in_short(section: Section, report: Report) -> Iterator[Line]:
    """What has begun to fail the run gets the most room, and then the checks that the user has asked for."""
    first = section.findings[0]
    fails = at_least(first.verdict, report.fail_on)
    if first.check == "links" and not fails:
        return _in_brief(section.findings)
    room = _LINES_FOR_FAILURES if fails and section.age != "seen before" else _LINES_FOR_A_CHECK
    return _within(room, by_cause(section.findings), _word if section.kind == "spelling" else _with_examples)


def closing_lines(report: Report, everything: bool) -> Iterator[Line]:
    shown = None if everything else _EXAMPLES
    for gap in report.gaps:
        yield "bold yellow", f"Not covered: {gap.message}"
        yield from _some("  ", gap.urls, shown)
    for since, sentence, fixed in comparisons(report):
        yield "", sentence
        if since == "last_run" and report.since_last_run and report.inventory:  # it has no list of findings above
            yield from _some("  new: ", report.since_last_run.new, shown)
        names = [f"{each.subject}  ({each.reason})" if each.reason else each.subject for each in fixed]
        yield from _some("  fixed: ", names, shown)
    yield from (("", remark) for remark in remarks(report))
    if not (report.is_after_fixing or report.inventory):
        yield from _what_fix_can_do(report)
    if len(report.sites) > 1:
        for site, result in result_of_each_site(report):
            tally = f"{count(site.pages, 'page')}, {site.broken:,} broken, {site.unverified:,} unverified"
            tally += f", {count(site.warning, 'warning')}" + (" (incomplete)" if result == "incomplete" else "")
            colour = {"failed": "red", "incomplete": "yellow"}.get(result, "")
            yield colour, f"{site.directory or site.root}  {'cannot be loaded' if site.problem else tally}"
    has_passed = report.exit_code == 0 and report.complete
    yield f"bold {'green' if has_passed else 'red' if report.exit_code == 1 else 'yellow'}", outcome(report)


def _what_fix_can_do(report: Report) -> Iterator[Line]:
    """Only the advice that has been worked out is counted, which in a short report is that of the findings shown."""
    known = [(each, each.advice) for each in report.findings if isinstance(each.advice, Advice)]
    proven = [each for each, advice in known if advice.is_proven and each.reason != "permanent-redirect"]

    def origins_of(finding: Finding) -> Iterator[Origin]:
        return filter(None, (source.origin for source in islice(finding.sources, _EXAMPLES)))

    # An origin costs the reading of its page, and most sites on the web have none at all.
    if not any(site.directory for site in report.sites) and not any(map(any, map(origins_of, proven[:_EXAMPLES]))):
        return
    if fixable := sum(any(origin.fix for origin in origins_of(each)) for each in proven):
        is_exact = all(isinstance(each.advice, Advice) for each in report.findings)
        yield "green", f"checkweb fix can repair {'' if is_exact else 'at least '}{fixable:,} of these."


def _some(label: str, urls: Sequence[str], shown: int | None) -> Iterator[Line]:
    yield from (("", label + url) for url in urls[:shown])
    if shown and len(urls) > shown:
        yield "dim", f"  and {len(urls) - shown:,} more"


def _within(budget: int, entries: list[Entry], describe: Callable[[Entry], Iterator[Line]]) -> Iterator[Line]:
    for index, entry in enumerate(entries):
        lines = list(describe(entry))
        budget -= len(lines)
        if budget < 0:
            rest = sum(len(each.findings) for each in entries[index:])
            yield BLANK
            yield "dim", f"  And {rest:,} more. Add --all to list them, or --output report.html to browse them."
            return
        yield from lines


def _in_full(findings: list[Finding]) -> Iterator[Line]:
    for entry in by_cause(findings):
        if entry.cause:
            yield from _cause(entry)
        for finding in entry.findings:
            yield BLANK
            yield from _finding(finding, "    " if entry.cause else "  ", None)
        yield from _remedy(entry)


def _with_examples(entry: Entry) -> Iterator[Line]:
    if not entry.cause:
        yield BLANK
        yield from _finding(entry.findings[0], "  ", _EXAMPLES)
        yield from _remedy(entry)
        return
    yield from _cause(entry)
    shown = entry.findings if len(entry.findings) <= _EXAMPLES + 1 else entry.findings[:_EXAMPLES]
    for index, finding in enumerate(shown):
        yield from _finding(finding, "    ", 1, explain=not index or finding.message != shown[0].message)
    if rest := len(entry.findings) - len(shown):
        yield "dim", f"    and {rest:,} more like these"
    yield from _remedy(entry)


def _cause(entry: Entry) -> Iterator[Line]:
    yield BLANK
    yield "bold", f"  {entry.cause}  ({extent(entry)})"


def _remedy(entry: Entry) -> Iterator[Line]:
    if remedy := remedy_for(entry):
        yield "green", f"    {remedy.replace('`', '')}"


def _finding(finding: Finding, indent: str, examples: int | None, explain: bool = True) -> Iterator[Line]:
    excuse = "  (known)" if finding.known else "  (in grace)" if finding.in_grace else ""
    yield COLOURS[finding.verdict], indent + finding.subject + excuse
    if explain:
        detour = f" It redirects to {finding.redirects[-1]}" if finding.redirects and not finding.suggestion else ""
        yield "", f"{indent}  {finding.message}{detour}"
    if finding.suggestion:
        evidence = f"  ({finding.evidence})" if finding.evidence else ""
        yield "green", f"{indent}  use {finding.suggestion}{evidence}"
    yield from (("", f"{indent}  perhaps {candidate}") for candidate in finding.candidates)
    shown = examples_of(finding, examples) if examples else []
    sources = shown if examples else each_origin_once(finding.sources)
    for source in sources:
        lead = lead_in(source, finding) if examples else "on"
        known = "  (known)" if source.known and not finding.known else ""
        yield "", f"{indent}  {lead} {_source(source, finding)}{known}"
        if examples and not source.region:
            yield from _in_a_cms(source, f"{indent}    ")
    if examples and (rest := elsewhere(finding, shown)):
        yield "dim", f"{indent}  {rest}"
    if examples and not finding.known and finding.known_pages:
        yield "dim", f"{indent}  and known on {count(len(finding.known_pages), 'other page')}"


def _in_a_cms(source: Source, indent: str) -> Iterator[Line]:
    title = title_of(source)
    parts = [f'in "{title}"'] if title else []
    if source.edit_url and not source.origin:
        parts.append(f"edit at {source.edit_url}")
    if parts:
        yield "dim", indent + ", ".join(parts)


def _source(source: Source, finding: Finding) -> str:
    text = f"  {source.element}" if source.element else ""
    if source.text:
        text += f'  "{source.text}"'
    if source.origin:
        source = source._replace(written=source.origin.written, fix=source.origin.fix)
    if source.fix and source.fix != finding.suggestion:
        (page, _, old), (new_page, _, new) = source.written.partition("#"), source.fix.partition("#")
        change = f"#{old} to #{new}" if page == new_page else f"{source.written} to {source.fix}"
        return f"{where(source)}{text}  change {change}"
    is_a_tag = finding.check == "audit" and source.written.startswith("<")  # which only marks the place
    if source.written not in ("", finding.subject) and not is_a_tag:
        text += f"  written as {source.written}"
    return where(source) + text


def _word(entry: Entry) -> Iterator[Line]:
    """A line for a misspelt word, and one for where it stands."""
    for finding in entry.findings:
        corrections = " or ".join([finding.suggestion] if finding.suggestion else finding.candidates)
        yield COLOURS[finding.verdict], f"  {finding.subject}" + (f" -> {corrections}" if corrections else "")
        for source in examples_of(finding, 1):
            place = f'{lead_in(source, finding)} {where(source)}  "{source.text}"'
            yield "", f"    {place}  {elsewhere(finding, [source])}".rstrip()


def _in_brief(findings: list[Finding]) -> Iterator[Line]:
    """Two lines for each reason."""
    counts = Counter(finding.reason for finding in findings)
    entries = [
        Entry(reason, [each for each in findings if each.reason == reason]) for reason, _ in counts.most_common()
    ]
    yield from _within(_LINES_FOR_THE_REST, entries, _reason)
    if len(findings) > len(entries):
        yield "dim", "  Add --all to list each one."


def _reason(entry: Entry) -> Iterator[Line]:
    example = max(entry.findings, key=lambda finding: len(finding.pages))
    if len(entry.findings) == 1:
        yield "", f"  {example.message}"
    else:
        yield "", f"  {REASONS[example.reason].sentence}: {count(len(entry.findings), 'URL')}, such as"
    places = (f"  on {where(source)}  {source.element}".rstrip() for source in examples_of(example, 1))
    yield "dim", f"    {example.url}{''.join(places)}"
