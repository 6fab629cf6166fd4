"""An inventory for the terminal: a row for each page, then the site's figures."""

from collections.abc import Iterator, Mapping
from typing import Any, TextIO

from checkweb.output.lines import Line, write_lines
from checkweb.output.text import closing_lines
from checkweb.report import Inventory, Report


def write(report: Report, out: TextIO, everything: bool = False, colour: bool = False) -> None:
    assert report.inventory is not None
    write_lines(_pages(report.inventory), out, colour, wrap=False)
    for lines in _figures(report.inventory), closing_lines(report, everything):
        write_lines(lines, out, colour)


def _pages(inventory: Inventory) -> Iterator[Line]:
    """Laid out by hand so that rows can be streamed. The URL and the title come last, and so are never cut."""
    controls, terms = inventory.statistics.controls, inventory.statistics.terms
    headings = ["depth", "ms", "kB", "lines", "out", "in", "images", *(f"{name}s" for name in controls), *terms]
    widths = [max(len(heading), 5) for heading in headings]

    def row(kind: str, cells: list[Any], page: str) -> str:
        return f"{kind:<11} {' '.join(f'{cell:>{width}}' for cell, width in zip(cells, widths, strict=True))}  {page}"

    yield "bold", row("type", headings, "page")
    for page in inventory.pages:
        cells = ["-" if page.depth is None else page.depth, round(page.seconds * 1000), f"{page.bytes / 1000:.1f}"]
        cells += [
            page.lines,
            len(page.links),
            page.links_in,
            len(page.images),
            *(page.controls[name] for name in controls),
        ]
        cells += [page.terms.get(term, 0) for term in terms]
        yield "dim" if page.type == "ignored" else "", row(page.type, cells, f"{page.url}  {page.title}".rstrip())


def _figures(inventory: Inventory) -> Iterator[Line]:
    site = inventory.statistics
    yield "", ""
    figures = {
        "Pages": _tally(site.page_types),
        "Depths": ", ".join(f"{number:,} at {depth}" for depth, number in list(site.depths.items())[:20]),
        "Size": f"{site.bytes / 1e6:,.2f} MB, {site.lines:,} lines, {site.links:,} links",
        "Files": _tally(site.files),
        "Images": _tally({kind.upper(): number for kind, number in site.images.items()}),
        "Controls": _tally(site.controls),
        "Terms": _tally(site.terms),
        "Response": f"median {site.median_seconds * 1000:.0f} ms, 95th percentile {site.p95_seconds * 1000:.0f} ms",
    }
    yield from (("", f"{name:<9} {value}") for name, value in figures.items() if value)
    for index, (url, seconds) in enumerate(site.slowest[:5]):
        yield "", f"{'' if index else 'Slowest':<9} {seconds * 1000:.0f} ms  {url}"
    yield "", ""


def _tally(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{number:,} {name}" for name, number in counts.items())
