"""Markdown for a pull request or a job summary. All text from the site stands in code spans."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import TextIO
from urllib.parse import quote

from checkweb.output.sections import sections_of
from checkweb.output.wording import (
    Entry,
    by_cause,
    comparisons,
    elsewhere,
    examples_of,
    extent,
    lead_in,
    outcome,
    plain,
    remarks,
    remedy_for,
    title_of,
    where,
)
from checkweb.patterns import regex
from checkweb.report import Finding, Report, Source

_ROOM = 50_000  # characters of findings; a GitHub comment holds 65,536
_EXAMPLES = 3
_SAFE_IN_A_LINK = "%/:?#@=&+,;"
_MAY_BE_MARKUP = regex(r"\S*[^\w\s.,;:()'-]\S*")


def write(report: Report, out: TextIO) -> None:
    out.write(f"## checkweb\n\n**{_prose(outcome(report))}**\n")
    gaps = (f"Not covered: {' '.join([gap.message, *gap.urls[:_EXAMPLES]])}" for gap in report.gaps)
    for sentence in *islice(gaps, 20), *(each.sentence for each in comparisons(report)), *remarks(report)[:20]:
        out.write(f"\n{_prose(sentence)}\n")
    room = _ROOM
    for section in sections_of(report):
        out.write(f"\n### {section.heading}\n\n")
        left = len(section.findings)
        for entry in by_cause(section.findings):
            text = "".join(_entry(entry))
            if remedy := remedy_for(entry):
                text += f"  - {remedy}\n"
            if len(text) > room:
                out.write(f"- And {left:,} more. The HTML and JSON reports list them all.\n")
                break
            out.write(text)
            room, left = room - len(text), left - len(entry.findings)


def _entry(entry: Entry) -> Iterator[str]:
    if entry.cause is None:
        yield from _finding(entry.findings[0], "", _EXAMPLES)
        return
    yield f"- **{_prose(entry.cause)}** ({extent(entry)})\n"
    for finding in entry.findings[:_EXAMPLES]:
        yield from _finding(finding, "  ", 1)
    if len(entry.findings) > _EXAMPLES:
        yield f"  - and {len(entry.findings) - _EXAMPLES:,} more like these\n"


def _finding(finding: Finding, indent: str, examples: int) -> Iterator[str]:
    advice = f" Use {_code(finding.suggestion)}" if finding.suggestion else ""
    yield f"{indent}- {_code(finding.subject)}: {_prose(finding.message)}{advice}\n"
    sources = examples_of(finding, examples)
    for source in sources:
        text = f" as {_code(source.text)}" if source.text else ""
        yield f"{indent}  - {lead_in(source, finding)} {_page(source)}{text}\n"
    if rest := elsewhere(finding, sources):
        yield f"{indent}  - {rest}\n"


def _page(source: Source) -> str:
    page = f"{_code(title)} at {_code(where(source))}" if (title := title_of(source)) else _code(where(source))
    if source.edit_url and not source.region:
        return f"{page} ([edit]({quote(source.edit_url, safe=_SAFE_IN_A_LINK)}))"
    return page


def _code(text: str) -> str:
    text = plain(text)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _prose(sentence: str) -> str:
    """Our own sentence, which may quote a URL."""
    return _MAY_BE_MARKUP.sub(lambda word: _code(word[0]), plain(sentence))
