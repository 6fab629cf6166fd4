"""CSV for a spreadsheet: a row for each source of each finding, or for each page of an inventory."""

import csv
from collections import Counter, defaultdict
from collections.abc import Iterator
from operator import attrgetter
from typing import Any, TextIO

from checkweb.output.shortfalls import shortfalls
from checkweb.output.wording import plain
from checkweb.report import Inventory, Origin, Report, Source

_FINDING_COLUMNS = "url", "verdict", "reason", "status", "message", "suggestion"
_SOURCE_COLUMNS = "page", "file", "line", "text", "written", "fix"
_PAGE_COLUMNS = "title", "edit_url", "region", "quoted_from"
_ORIGIN_COLUMNS = tuple(f"origin_{name}" for name in Origin._fields)
_NO_SOURCE, _NO_ORIGIN = Source("", None, None, "", ""), (None,) * len(_ORIGIN_COLUMNS)
_MOST_IN_A_CELL = 30_000  # characters; a spreadsheet takes 32,767


def write(report: Report, out: TextIO) -> None:
    rows = _pages(report, report.inventory) if report.inventory else _findings(report)
    columns, writer = next(rows), csv.writer(out, lineterminator="\n")
    writer.writerow(map(_cell, columns))
    writer.writerows(map(_cell, row) for row in rows)
    for gap in shortfalls(report):  # or a short sheet would look like a whole one
        if report.inventory:
            cells = {"type": "not-covered", "title": gap.message}
        else:
            cells = {"verdict": "not-covered", "reason": gap.reason, "message": gap.message}
        writer.writerow(_cell(cells.get(name)) for name in columns)


def _cell(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    text = plain(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text  # or it would run as a formula


def _findings(report: Report) -> Iterator[list[Any]]:
    yield [
        *(*_FINDING_COLUMNS, "known", *_SOURCE_COLUMNS, *_ORIGIN_COLUMNS),
        *("check", "subject", "cause", "element", "pdf_page"),
        *_PAGE_COLUMNS,
    ]
    of_finding, of_source = attrgetter(*_FINDING_COLUMNS), attrgetter(*_SOURCE_COLUMNS)
    of_page = attrgetter(*_PAGE_COLUMNS)
    for each in report.findings:
        sources = each.sources if each.pages else [_NO_SOURCE._replace(known=each.known)]
        for source in sources:
            yield [
                *(*of_finding(each), str(source.known).lower(), *of_source(source), *(source.origin or _NO_ORIGIN)),
                *(each.check, each.subject, each.cause, source.element, source.pdf_page),
                *of_page(source),
            ]


def _pages(report: Report, inventory: Inventory) -> Iterator[list[Any]]:
    site, broken = inventory.statistics, defaultdict(list)
    for finding in report.findings:
        if finding.verdict == "broken":
            for url in finding.pages:
                broken[url].append(finding.url)
    yield [
        *("url", "title", "type", "depth", "seconds", "bytes", "lines", "links_out", "links_in", "images"),
        *(f"images_{kind}" for kind in site.images),
        *site.controls,
        *(f"term_{term}" for term in site.terms),
        *("broken", "broken_links"),
    ]
    for page in inventory.pages:
        images = Counter(image.type for image in page.images)
        yield [
            *(page.url, page.title, page.type, page.depth, page.seconds, page.bytes, page.lines),
            *(len(page.links), page.links_in, len(page.images)),
            *(images[kind] for kind in site.images),
            *(page.controls[name] for name in site.controls),
            *(page.terms[term] for term in site.terms),
            *(len(broken[page.url]), _in_one_cell(broken[page.url])),
        ]


def _in_one_cell(urls: list[str]) -> str:
    text = " ".join(urls)
    return text if len(text) <= _MOST_IN_A_CELL else text[:_MOST_IN_A_CELL].rpartition(" ")[0] + " ..."
