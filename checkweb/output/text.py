"""The terminal report: grouped by cause, the worst first, and short enough to read. No URL is wrapped or cut."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TextIO

from checkweb.model.verdict import REASONS, VERDICTS, at_least
from checkweb.output.wording import (
    HEADINGS,
    Entry,
    by_cause,
    comparisons,
    count,
    each_origin_once,
    examples_of,
    open_pages,
    outcome,
    plain,
    remarks,
    where,
)
from checkweb.report import Finding, Report, Source

Line = tuple[str, str]  # a rich style, and the text

COLOURS = {"broken": "red", "unverified": "yellow", "warning": "cyan"}
_LINES_FOR_FAILURES, _LINES_FOR_THE_REST = 110, 12
_EXAMPLES = 3
_BLANK: Line = "", ""


def write(report: Report, out: TextIO, everything: bool = False, colour: bool = False) -> None:
    write_lines(_lines(report, everything), out, colour)


def write_lines(lines: Iterator[Line], out: TextIO, colour: bool) -> None:
    paint = _paint if colour else lambda style, text: text
    out.writelines(paint(style, plain(text)) + "\n" for style, text in lines)


def _paint(style: str, text: str) -> str:
    from rich.style import Style

    return Style.parse(style).render(text) if style else text


def _lines(report: Report, everything: bool) -> Iterator[Line]:
    for verdict in VERDICTS:
        findings = [each for each in report.findings if each.verdict == verdict and (everything or not each.known)]
        if findings:
            yield f"bold {COLOURS[verdict]}", f"{HEADINGS[verdict]} ({len(findings):,})"
            if everything:
                yield from _in_full(findings)
            elif at_least(verdict, report.fail_on):
                yield from _within(_LINES_FOR_FAILURES, by_cause(findings), _with_examples)
            else:
                yield from _in_brief(findings)
            yield _BLANK
    yield from closing_lines(report, everything)


def closing_lines(report: Report, everything: bool) -> Iterator[Line]:
    shown = None if everything else _EXAMPLES
    for gap in report.gaps:
        yield "bold yellow", f"Not covered: {gap.message}"
        yield from _some("  ", gap.urls, shown)
    for sentence, changes in comparisons(report):
        yield "", sentence
        if changes is report.since_last_run:
            yield from _some("  new: ", changes.new, shown)
        yield from _some("  fixed: ", changes.fixed, shown)
    yield from (("", remark) for remark in remarks(report))
    if not (report.is_after_fixing or report.inventory) and (fixable := sum(map(_is_fixable, report.findings))):
        yield "green", f"checkweb fix can repair {fixable:,} of these."
    for site in report.sites if len(report.sites) > 1 else ():
        tally = f"{count(site.pages, 'page')}, {site.broken:,} broken, {site.unverified:,} unverified"
        result = "cannot be loaded" if site.problem else f"{tally}, {count(site.warning, 'warning')}"
        yield "red" if site.problem or site.broken else "", f"{site.directory or site.root}  {result}"
    yield f"bold {({0: 'green', 1: 'red'}).get(report.exit_code, 'yellow')}", outcome(report)


def _is_fixable(finding: Finding) -> bool:
    has_advice = finding.suggestion and finding.reason != "permanent-redirect"
    return bool(has_advice) and any(each.origin and each.origin.fix for each in islice(finding.sources, _EXAMPLES))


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
            yield _BLANK
            yield "dim", f"  And {rest:,} more. Add --all to list them, or --output report.html to browse them."
            return
        yield from lines


def _in_full(findings: list[Finding]) -> Iterator[Line]:
    for entry in by_cause(findings):
        if entry.cause:
            yield from _cause(entry)
        for finding in entry.findings:
            yield _BLANK
            yield from _finding(finding, "    " if entry.cause else "  ", None)


def _with_examples(entry: Entry) -> Iterator[Line]:
    if not entry.cause:
        yield _BLANK
        yield from _finding(entry.findings[0], "  ", _EXAMPLES)
        return
    yield from _cause(entry)
    shown = entry.findings if len(entry.findings) <= _EXAMPLES + 1 else entry.findings[:_EXAMPLES]
    for index, finding in enumerate(shown):
        yield from _finding(finding, "    ", 1, explain=not index or finding.message != shown[0].message)
    if rest := len(entry.findings) - len(shown):
        yield "dim", f"    and {rest:,} more like these"


def _cause(entry: Entry) -> Iterator[Line]:
    yield _BLANK
    yield "bold", f"  {entry.cause}  ({count(len(entry.findings), 'URL')}, linked from {count(entry.pages, 'page')})"


def _finding(finding: Finding, indent: str, examples: int | None, explain: bool = True) -> Iterator[Line]:
    yield (
        COLOURS[finding.verdict],
        indent + finding.url + ("  (known)" if finding.known else "  (in grace)" * finding.in_grace),
    )
    if explain:
        detour = f" It redirects to {finding.redirects[-1]}" if finding.redirects and not finding.suggestion else ""
        yield "", f"{indent}  {finding.message}{detour}"
    if finding.suggestion:
        yield "green", f"{indent}  use {finding.suggestion}" + f"  ({finding.evidence})" * bool(finding.evidence)
    yield from (("", f"{indent}  perhaps {candidate}") for candidate in finding.candidates)
    pages = set()
    for source in each_origin_once(finding.sources) if examples is None else examples_of(finding, examples):
        pages.add(source.page)
        yield "", f"{indent}  on {_source(source, finding)}{'  (known)' * (source.known and not finding.known)}"
    if examples and (rest := open_pages(finding) - len(pages)):
        yield "dim", f"{indent}  and on {count(rest, 'more page')}"
    if examples and not finding.known and finding.known_pages:
        yield "dim", f"{indent}  and known on {count(len(finding.known_pages), 'other page')}"


def _source(source: Source, finding: Finding) -> str:
    text = f'  "{source.text}"' if source.text else ""
    if source.origin:
        source = source._replace(written=source.origin.written, fix=source.origin.fix)
    if source.fix and source.fix != finding.suggestion:
        (page, _, old), (new_page, _, new) = source.written.partition("#"), source.fix.partition("#")
        change = f"#{old} to #{new}" if page == new_page else f"{source.written} to {source.fix}"
        return f"{where(source)}{text}  change {change}"
    return where(source) + text + (f"  written as {source.written}" if source.written != finding.url else "")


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
    yield "dim", f"    {example.url}" + "".join(f"  on {where(source)}" for source in examples_of(example, 1))
