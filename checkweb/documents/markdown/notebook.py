"""Jupyter notebooks, whose Markdown cells make one page."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from html import escape

from checkweb.documents.body import Unreadable
from checkweb.documents.markdown.dialect import MARKDOWN, Dialect
from checkweb.documents.markup import Link, Markup, Span, Syntax
from checkweb.documents.spans import span_of
from checkweb.patterns import regex

_SOURCE = regex(r'(?<!\\)"source"\s*:\s*')


class Notebook(Syntax):
    name = "notebook"

    def __init__(self, dialect: Dialect = MARKDOWN) -> None:
        self._dialect = dialect

    def skim(self, text: str) -> Markup:
        return _joined([self._dialect.skim(cell) for is_markdown, cell in _cells_of(text) if is_markdown])

    def scan(self, text: str) -> Markup:
        members, parts = _SOURCE.finditer(text), []
        for is_markdown, cell in _cells_of(text):
            place = _next_place_of(cell, text, members)
            if is_markdown:
                markup = self._dialect.scan(cell)
                links = [link._replace(span=_span_in_json(link, cell, text, place)) for link in markup.links]
                headings = [heading._replace(span=(place[0], place[0])) for heading in markup.headings]
                parts.append(markup._replace(links=links, headings=headings))
        return _joined(parts)

    def as_html(self, text: str) -> str:
        return "".join(
            self._dialect.as_html(cell) if is_markdown else f"<pre>{escape(cell)}</pre>"
            for is_markdown, cell in _cells_of(text)
        )


def _cells_of(text: str) -> list[tuple[bool, str]]:
    """Return whether each cell is Markdown, and its text."""
    try:
        cells = json.loads(text)["cells"]
        return [(cell["cell_type"] == "markdown", _text_of(cell.get("source") or "")) for cell in cells]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise Unreadable("unreadable", "it is not a notebook") from None


def _text_of(lines: str | list[str]) -> str:
    return "".join(lines).encode(errors="replace").decode()


def _joined(cells: list[Markup]) -> Markup:
    headings = [heading for cell in cells for heading in cell.headings]
    as_in_jupyter = {heading.text.replace(" ", "-") for heading in headings}
    ids = as_in_jupyter.union(*(cell.ids for cell in cells))
    return Markup([link for cell in cells for link in cell.links], headings, ids)


def _next_place_of(cell: str, text: str, members: Iterator[re.Match[str]]) -> Span:
    """Find a cell among the members named "source". Metadata may have a member of that name too."""
    for member in members:
        with suppress(TypeError, ValueError):
            value, end = json.JSONDecoder().raw_decode(text, member.end())
            if _text_of(value) == cell:
                return member.end(), end
    return 0, 0


def _span_in_json(link: Link, cell: str, text: str, place: Span) -> Span:
    """If a link is the nth occurrence of its text in its cell, it is the nth in the cell's JSON."""
    start, end = link.span
    span = place[0], place[0]
    if end > start:
        for _ in range(cell.count(cell[start:end], 0, start) + 1):
            span = span_of(cell[start:end], text, span[1], place[1])
    return span


NOTEBOOK = Notebook()
