"""SARIF 2.1.0 for code scanning: a result for each place that needs an edit."""

import re
from collections.abc import Iterator
from json import dumps
from pathlib import Path
from typing import Any, TextIO
from urllib.parse import quote

from checkweb.model.verdict import REASONS
from checkweb.output.json import write_array
from checkweb.output.wording import explanation, plain
from checkweb.report import Report, Source
from checkweb.version import __version__

_LEVELS = {"broken": "error", "unverified": "note", "warning": "warning"}


def write(report: Report, out: TextIO) -> None:
    reasons = sorted({finding.reason for finding in report.findings})
    rules = [{"id": reason, "shortDescription": {"text": f"{REASONS[reason].sentence}."}} for reason in reasons]
    invocation = {
        "executionSuccessful": not (report.interrupted or report.gaps),
        "exitCode": report.exit_code,
        "toolExecutionNotifications": [{"level": "error", "message": _message(gap.message)} for gap in report.gaps],
    }
    run = {
        "tool": {"driver": {"name": "checkweb", "version": __version__, "rules": rules}},
        "invocations": [invocation],
    }
    out.write('{"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [\n')
    out.write(f'{dumps(run)[:-1]}, "results": ')
    write_array(_results(report), out, "  ")
    out.write("}]}\n")


def _results(report: Report) -> Iterator[dict[str, Any]]:
    for finding in report.findings:
        result = {
            "ruleId": finding.reason,
            "level": _LEVELS[finding.verdict],
            "message": _message(explanation(finding)),
        }
        if report.since_baseline:
            result["baselineState"] = "unchanged" if finding.known else "new"
        for source in finding.sources if finding.pages else [Source(finding.url, None, None, "", "")]:
            yield result | {"locations": [{"physicalLocation": _location(source)}]}


def _location(source: Source) -> dict[str, Any]:
    if source.file is None:
        uri = quote(source.page, safe="%/:?#@!$&'()*+,;=" + "[]" * ("//[" in source.page))  # stricter than browsers
    else:
        uri = Path(source.file).as_uri() if Path(source.file).is_absolute() else quote(source.file)
    return {"artifactLocation": {"uri": uri}} | ({"region": {"startLine": source.line}} if source.line else {})


def _message(text: str) -> dict[str, str]:
    """In SARIF's plain text, braces make a placeholder and [text](target) makes a link."""
    text = plain(text).replace("{", "{{").replace("}", "}}")
    return {"text": re.sub(r"[\[\]]", r"\\\g<0>", text) if "](" in text else text}
