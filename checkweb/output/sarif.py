"""SARIF 2.1.0 for code scanning: a result for each place that needs an edit."""

import re
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from itertools import chain, islice
from json import dumps
from pathlib import Path
from typing import Any, TextIO
from urllib.parse import quote

from checkweb.model.remedies import REMEDIES
from checkweb.model.verdict import REASONS
from checkweb.output.json import write_array
from checkweb.output.wording import each_origin_once, explanation, open_sources, plain
from checkweb.report import Report, Source
from checkweb.version import __version__

_LEVELS = {"broken": "error", "unverified": "note", "warning": "warning"}
_MOST_RESULTS = 25_000  # GitHub refuses a file with more


def write(report: Report, out: TextIO) -> None:
    reasons = sorted({finding.reason for finding in report.findings})
    rules, places_each = list(map(_rule, reasons)), _places_each(report)
    notifications = [{"level": "error", "message": _message(gap.message)} for gap in report.gaps]
    if places_each < _MOST_RESULTS:
        cut = (
            f"To stay within {_MOST_RESULTS:,} results, a finding has at most {places_each:,}. The JSON report has all."
        )
        notifications.append({"level": "note", "message": _message(cut)})
    invocation = {
        "executionSuccessful": not (report.interrupted or report.gaps),
        "exitCode": report.exit_code,
        "toolExecutionNotifications": notifications,
    }
    run = {
        "tool": {"driver": {"name": "checkweb", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "invocations": [invocation],
    }
    out.write('{"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [\n')
    out.write(f'{dumps(run)[:-1]}, "results": ')
    write_array(islice(_results(report, places_each), _MOST_RESULTS), out, "  ")
    out.write("}]}\n")


def _rule(reason: str) -> dict[str, Any]:
    sentence = f"{REASONS[reason].sentence}."
    texts = {"shortDescription": sentence, "fullDescription": sentence, "help": REMEDIES.get(reason, sentence)}
    return {"id": reason} | {name: {"text": text} for name, text in texts.items()}


def _places_each(report: Report) -> int:
    """The most places of any one finding that leave room for all findings."""
    room, counts = (
        _MOST_RESULTS,
        sorted(sum(1 for _ in islice(each.sources, _MOST_RESULTS)) or 1 for each in report.findings),
    )
    for index, number in enumerate(counts):
        if number * (len(counts) - index) > room:
            return max(1, room // (len(counts) - index))
        room -= number
    return _MOST_RESULTS


def _results(report: Report, places_each: int) -> Iterator[dict[str, Any]]:
    for finding in sorted(report.findings, key=lambda finding: finding.known):
        message, seen = _message(explanation(finding)), Counter[str]()
        sources = chain(open_sources(finding), (each for each in finding.sources if each.known and not finding.known))
        nowhere = [Source(finding.url, None, None, "", "", known=finding.known)]
        for source in islice(each_origin_once(sources) if finding.pages else nowhere, places_each):
            # It must outlast edits that move the line.
            identity = f"{finding.reason} {finding.subject} {(source.origin or source).file or source.page}"
            seen[identity] += 1
            yield {
                "ruleId": finding.reason,
                "level": "note" if source.known or finding.in_grace else _LEVELS[finding.verdict],
                "message": _message(f"{explanation(finding)} On page {source.pdf_page}.")
                if source.pdf_page
                else message,
                **({"baselineState": "unchanged" if source.known else "new"} if report.since_baseline else {}),
                "locations": [{"physicalLocation": _location(source)}],
                "partialFingerprints": {
                    "primaryLocationLineHash": f"{sha256(ascii(identity).encode()).hexdigest()[:16]}:{seen[identity]}"
                },
            }


def _location(source: Source) -> dict[str, Any]:
    if origin := source.origin:
        region = {"startLine": origin.line, "startColumn": origin.column}
        return _location(source._replace(file=origin.file, origin=None)) | {"region": region}
    if source.file is None:
        brackets = "[]" if "//[" in source.page else ""  # only around an IPv6 address
        uri = quote(source.page, safe=f"%/:?#@!$&'()*+,;={brackets}")  # stricter than browsers
    else:
        uri = Path(source.file).as_uri() if Path(source.file).is_absolute() else quote(source.file)
    return {"artifactLocation": {"uri": uri}} | ({"region": {"startLine": source.line}} if source.line else {})


def _message(text: str) -> dict[str, str]:
    """In SARIF's plain text, braces make a placeholder and [text](target) makes a link."""
    text = plain(text).replace("{", "{{").replace("}", "}}")
    return {"text": re.sub(r"[\[\]]", r"\\\g<0>", text) if "](" in text else text}
