"""GitHub Actions workflow commands, which become annotations on the run and on a pull request's lines."""

from itertools import islice
from typing import TextIO

from checkweb.output.wording import count, explanation, outcome, plain, where
from checkweb.report import Report

_IN_VALUES = str.maketrans({"%": "%25"})  # line breaks are already gone
_IN_PROPERTIES = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})
_PLACES_IN_FILES = 10  # for one finding; GitHub shows only ten errors of a step


def write(report: Report, out: TextIO) -> None:
    for finding in report.findings:
        if finding.known:
            continue
        level = "error" if report.fails(finding) else "warning" if finding.verdict == "warning" else "notice"
        title, message = f"{finding.verdict} link ({finding.reason})", explanation(finding)
        sources = list(islice(finding.sources, _PLACES_IN_FILES))
        in_files = [source for source in sources if source.file]
        for source in in_files:
            _command(out, level, message, file=source.file, line=source.line, title=title)
        if not in_files:
            others = f" and {count(len(finding.pages) - 1, 'more page')}" if len(finding.pages) > 1 else ""
            _command(out, level, f"{message} On {where(sources[0])}{others}" if sources else message, title=title)
    for gap in report.gaps:
        _command(out, "error", " ".join([gap.message, *gap.urls[:3]]), title="not covered")
    out.write(outcome(report) + "\n")


def _command(out: TextIO, level: str, message: str, **properties: object) -> None:
    pairs = (f"{name}={plain(str(value)).translate(_IN_PROPERTIES)}" for name, value in properties.items() if value)
    out.write(f"::{level} {','.join(pairs)}::{plain(message).translate(_IN_VALUES)}\n")
