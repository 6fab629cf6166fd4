"""The JSON report, schema 1: one line for each source and each page, so that any size can be streamed."""

from collections.abc import Iterable
from dataclasses import fields
from json import dumps
from typing import Any, TextIO

from checkweb.report import Finding, Page, Report, Source

SCHEMA = 1
_FINDING_FIELDS = [each.name for each in fields(Finding) if each.name not in ("pages", "sources", "known_pages")]


def write(report: Report, out: TextIO) -> None:
    out.write("{\n")
    out.writelines(f"  {dumps(key)}: {dumps(value)},\n" for key, value in overview(report).items())
    out.write('  "findings": [')
    for index, finding in enumerate(report.findings):
        out.write(f'{"," if index else ""}\n    {dumps(finding_fields(finding))[:-1]}, "sources": ')
        write_array(map(source_fields, finding.sources), out, "      ")
        out.write("}")
    out.write("\n  ]")
    if report.inventory:
        out.write(f',\n  "statistics": {dumps(report.inventory.statistics._asdict())},\n  "pages": ')
        write_array(map(page_fields, report.inventory.pages), out, "    ")
    out.write("\n}\n")


def write_array(items: Iterable[Any], out: TextIO, indent: str) -> None:
    out.write("[")
    out.writelines(f"{',' if index else ''}\n{indent}{dumps(item)}" for index, item in enumerate(items))
    out.write("]")


def overview(report: Report) -> dict[str, Any]:
    return {
        "schema": SCHEMA,
        "roots": report.roots,
        "complete": report.complete,
        "summary": report.summary._asdict(),
        "sites": [site._asdict() for site in report.sites],
        "skipped": report.skipped,
        "gaps": [gap._asdict() for gap in report.gaps],
        "notes": report.notes,
        "since_baseline": report.since_baseline and report.since_baseline._asdict(),
        "since_last_run": report.since_last_run and report.since_last_run._asdict(),
    }


def finding_fields(finding: Finding) -> dict[str, Any]:
    return {name: getattr(finding, name) for name in _FINDING_FIELDS}


def source_fields(source: Source) -> dict[str, Any]:
    fields = source._asdict()
    if source.origin:
        fields["origin"] = source.origin._asdict()
    return fields


def page_fields(page: Page) -> dict[str, Any]:
    return page._asdict() | {"images": [image._asdict() for image in page.images]}
