"""The report viewer, which the HTML report embeds and `checkweb ui` serves. It has no build step."""

from collections.abc import Iterator
from importlib.resources import files
from json import dumps
from typing import Any

from checkweb.output.json import finding_fields, page_fields
from checkweb.output.paths import with_paths
from checkweb.output.wording import comparisons, outcome, plain, remarks
from checkweb.report import Page, Report

_GAP_EXAMPLES = 10


def script() -> str:
    return "\n".join(_read(name) for name in ("dom.js", "browser.js", "findings.js", "pages.js", "report.js"))


def style() -> str:
    return _read("viewer.css")


def data(report: Report) -> Iterator[str]:
    """What the viewer shows, as JSON in pieces. It can stand inside a <script> element."""
    report = with_paths(report)
    overview = {
        "roots": [site.directory or site.root for site in report.sites],
        "sites": [site._asdict() for site in report.sites],
        "outcome": outcome(report),
        "exitCode": report.exit_code,
        "summary": report.summary._asdict(),
        "gaps": [[gap.message, gap.urls[:_GAP_EXAMPLES], len(gap.urls)] for gap in report.gaps],
        "remarks": [*(sentence for sentence, _ in comparisons(report)), *remarks(report)],
        "statistics": report.inventory and report.inventory.statistics._asdict(),
    }
    yield _json(overview)[:-1] + ',"findings":['
    places: dict[tuple[str, str | None], int] = {}  # a page is named once, however many faults it has
    for index, finding in enumerate(report.findings):
        sources = [
            [places.setdefault((each.page, link.file), len(places)), link.line, plain(each.text), plain(link.written)]
            for each in finding.sources
            if (link := each.origin or each)
        ]
        yield "," * bool(index) + _json(finding_fields(finding) | {"url": plain(finding.url), "sources": sources})
    yield f'],"places":{_json(list(places))},"pages":['
    for index, page in enumerate(report.inventory.pages if report.inventory else ()):
        yield "," * bool(index) + _json(_page(page))
    yield "]}"


def _page(page: Page) -> dict[str, Any]:
    return page_fields(page) | {"title": plain(page.title), "links": len(page.links)}


def _json(value: Any) -> str:
    return dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def _read(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")
