"""The JSON report, schema 1, which is the HTML report's data too. It comes in pieces, so any size can be streamed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress, islice
from json import JSONEncoder
from operator import attrgetter, ne
from typing import Any, TextIO

from checkweb.output.shortfalls import result_of_each_site
from checkweb.report import Page, Report, Source

Record = dict[str, Any]

SCHEMA = 1
_FINDING_KEYS = (
    "url", "verdict", "reason", "status", "message", "redirects", "suggestion", "known", "cause", "check", "subject",
    "in_grace", "evidence", "candidates",
)  # fmt: skip
_finding_values = attrgetter(*_FINDING_KEYS)
_encode = JSONEncoder(check_circular=False).encode
_SOURCES_AT_ONCE = 500  # starting the encoder costs as much as a source does


def write(report: Report, out: TextIO) -> None:
    out.writelines(pieces(report))


def pieces(report: Report, lean: bool = False) -> Iterator[str]:
    """A line for each finding, source and page.

    If `lean`, a finding or a source has only what differs from the one before, and a page's links are only counted.
    """
    yield "{\n"
    yield from (f"  {_encode(key)}: {_encode(value)},\n" for key, value in _overview(report).items())
    yield '  "findings": ['
    finding_record, source_record = _recorder((*_FINDING_KEYS, "proven"), lean), _recorder(Source._fields, lean)
    for index, finding in enumerate(report.findings):
        record = finding_record((*_finding_values(finding), finding.get_advice().is_proven))
        sources = map(source_record, finding.sources)
        record["sources"] = list(islice(sources, _SOURCES_AT_ONCE))
        yield f"{',' if index else ''}\n    {_in_lines(record)[:-2]}"
        while more := list(islice(sources, _SOURCES_AT_ONCE)):
            yield f",{_in_lines(more)[1:-1]}"
        yield "]}"
    yield "\n  ]"
    if report.inventory:
        yield f',\n  "statistics": {_encode(report.inventory.statistics._asdict())},\n  "pages": '
        yield from _array((_page(page, lean) for page in report.inventory.pages), "    ")
    yield "\n}\n"


def write_array(items: Iterable[Any], out: TextIO, indent: str) -> None:
    out.writelines(_array(items, indent))


def _array(items: Iterable[Any], indent: str) -> Iterator[str]:
    yield "["
    yield from (f"{',' if index else ''}\n{indent}{_encode(item)}" for index, item in enumerate(items))
    yield "]"


def _in_lines(value: Any) -> str:
    """Each source starts a line. Within a string, these quotes would be escaped."""
    return _encode(value).replace('{"page": ', '\n      {"page": ').replace(", \n", ",\n")


def _overview(report: Report) -> Record:
    return {
        "schema": SCHEMA,
        "roots": report.roots,
        "checked_at": report.checked_at.isoformat(timespec="seconds"),
        "complete": report.complete,
        "exit_code": report.exit_code,
        "summary": report.summary._asdict(),
        "sites": [site._asdict() | {"result": result} for site, result in result_of_each_site(report)],
        "skipped": report.skipped,
        "examples_of_skipped": report.examples_of_skipped,
        "sampled": [sample._asdict() for sample in report.sampled],
        "gaps": [gap._asdict() for gap in report.gaps],
        "notes": report.notes,
        "since_baseline": report.since_baseline and report.since_baseline._asdict(),
        "since_last_run": report.since_last_run and report.since_last_run._asdict(),
    }


def _recorder(keys: Sequence[str], lean: bool) -> Callable[[Sequence[Any]], Record]:
    before: Sequence[Any] = [object()] * len(keys)

    def record_of(values: Sequence[Any]) -> Record:
        nonlocal before
        pairs = zip(keys, values, strict=True)
        record = dict(compress(pairs, map(ne, values, before)) if lean else pairs)
        if origin := record.get("origin"):
            record["origin"] = origin._asdict()
        before = values
        return record

    return record_of


def _page(page: Page, lean: bool) -> Record:
    images = [image._asdict() for image in page.images]
    return page._asdict() | {"images": images, "links": len(page.links) if lean else page.links}
