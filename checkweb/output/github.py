"""GitHub Actions workflow commands, which become annotations on the run and on a pull request's lines."""

from collections.abc import Iterator
from itertools import chain, zip_longest
from typing import TextIO

from checkweb.output.wording import count, examples_of, explanation, open_pages, outcome, plain, where
from checkweb.report import Finding, Report

_IN_VALUES = str.maketrans({"%": "%25"})  # line breaks are already gone
_IN_PROPERTIES = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})
_PLACES_IN_FILES = 10  # for one finding; GitHub shows only ten errors of a step


def write(report: Report, out: TextIO) -> None:
    for gap in report.gaps:
        out.write(_command("error", " ".join([gap.message, *gap.urls[:3]]), title="not covered"))
    # Every finding gets an annotation before any gets two.
    rounds = zip_longest(
        *(list(_annotations(report, each)) for each in report.findings if not each.known), fillvalue=""
    )
    out.writelines(chain.from_iterable(rounds))
    out.write(outcome(report) + "\n")


def _annotations(report: Report, finding: Finding) -> Iterator[str]:
    level = "error" if report.fails(finding) else "warning" if finding.verdict == "warning" else "notice"
    kind = f"{finding.verdict} link" if finding.check == "links" else finding.check
    title, message = f"{kind} ({finding.reason})", explanation(finding)
    sources = examples_of(finding, _PLACES_IN_FILES)
    in_files = [source for source in sources if source.origin or source.file]
    for source in in_files:
        place = source.origin or source
        advice = f" (write {place.fix})" if place.fix and place.fix != finding.suggestion else ""
        advice += f" On page {source.pdf_page}." if source.pdf_page else ""
        column = source.origin.column if source.origin else None
        yield _command(level, message + advice, file=place.file, line=place.line, col=column, title=title)
    if not in_files:
        others = f" and {count(open_pages(finding) - 1, 'more page')}" if open_pages(finding) > 1 else ""
        yield _command(level, f"{message} On {where(sources[0])}{others}" if sources else message, title=title)


def _command(level: str, message: str, **properties: object) -> str:
    pairs = (f"{name}={plain(str(value)).translate(_IN_PROPERTIES)}" for name, value in properties.items() if value)
    return f"::{level} {','.join(pairs)}::{plain(message).translate(_IN_VALUES)}\n"
