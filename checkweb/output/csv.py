"""CSV for a spreadsheet: a row for each source of each finding, or for each page of an inventory."""

import csv
from collections import Counter
from collections.abc import Iterator
from typing import Any, TextIO

from checkweb.output.wording import plain
from checkweb.report import Inventory, Origin, Report

_SOURCE_COLUMNS = "page", "file", "line", "text", "written", "fix"
_ORIGIN_COLUMNS = tuple(f"origin_{name}" for name in Origin._fields)
_NO_ORIGIN = (None,) * len(_ORIGIN_COLUMNS)
_NO_SOURCE = (None,) * len(_SOURCE_COLUMNS) + _NO_ORIGIN


def write(report: Report, out: TextIO) -> None:
    rows = _pages(report.inventory) if report.inventory else _findings(report)
    csv.writer(out, lineterminator="\n").writerows(map(_cell, row) for row in rows)


def _cell(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    text = plain(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text  # or it would run as a formula


def _findings(report: Report) -> Iterator[list[Any]]:
    yield ["url", "verdict", "reason", "status", "message", "suggestion", "known", *_SOURCE_COLUMNS, *_ORIGIN_COLUMNS]
    for each in report.findings:
        start = [each.url, each.verdict, each.reason, each.status, each.message, each.suggestion]
        for source in each.sources:
            yield [
                *start,
                str(source.known).lower(),
                *(getattr(source, name) for name in _SOURCE_COLUMNS),
                *(source.origin or _NO_ORIGIN),
            ]
        if not each.pages:
            yield [*start, str(each.known).lower(), *_NO_SOURCE]
    for gap in report.gaps:  # or an empty sheet would look like a pass
        yield [None, "not-covered", gap.reason, None, gap.message, None, None, *_NO_SOURCE]


def _pages(inventory: Inventory) -> Iterator[list[Any]]:
    site = inventory.statistics
    yield [
        *("url", "title", "type", "depth", "seconds", "bytes", "lines", "links_out", "links_in", "images"),
        *(f"images_{kind}" for kind in site.images),
        *site.controls,
        *(f"term_{term}" for term in site.terms),
    ]
    for page in inventory.pages:
        images = Counter(image.type for image in page.images)
        yield [
            *(page.url, page.title, page.type, page.depth, page.seconds, page.bytes, page.lines),
            *(len(page.links), page.links_in, len(page.images)),
            *(images[kind] for kind in site.images),
            *(page.controls[name] for name in site.controls),
            *(page.terms[term] for term in site.terms),
        ]
