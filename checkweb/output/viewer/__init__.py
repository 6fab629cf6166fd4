"""The report viewer, which the HTML report embeds and `checkweb ui` serves. It has no build step."""

from collections.abc import Iterator
from importlib.resources import files
from json import dumps

from checkweb.model.remedies import REMEDIES
from checkweb.output import json
from checkweb.output.shortfalls import shortfalls
from checkweb.output.wording import comparisons, outcome, remarks, title, what_it_was
from checkweb.report import Report

_SCRIPTS = (
    "dom", "lists", "names", "search", "folders", "browse",
    "findings", "places", "causes", "pages", "inventory", "report",
)  # fmt: skip


def script() -> str:
    return "\n".join(_read(f"{name}.js") for name in _SCRIPTS)


def style() -> str:
    return _read("viewer.css")


def data(report: Report) -> Iterator[str]:
    """The JSON report, and the sentences that the other formats say of it. It can stand inside a <script>."""
    compared = list(comparisons(report))
    wording = {
        "title": title(report),
        "outcome": outcome(report),
        "stops": [gap.message for gap in shortfalls(report) if gap not in report.gaps],
        "comparisons": {f"since_{each.since}": each.sentence for each in compared},
        "fixed": [fixed._asdict() | {"sentence": what_it_was(fixed)} for each in compared for fixed in each.fixed],
        "remedies": {finding.reason: REMEDIES.get(finding.reason) for finding in report.findings},
        "remarks": remarks(report),
    }
    for pieces in [f'{{"wording": {dumps(wording)}, "report": '], json.pieces(report, lean=True), ["}"]:
        yield from (piece.replace("<", "\\u003c") for piece in pieces)


def _read(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")
