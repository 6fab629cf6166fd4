"""The reader for Jupyter notebooks, whose Markdown cells make one page."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress

from checkweb.documents.body import Body, Unreadable
from checkweb.documents.markdown import reader as markdown
from checkweb.documents.spans import Occurrence, span_of
from checkweb.model.document import Document

_SOURCE = re.compile(r'(?<!\\)"source"\s*:\s*')


def read(body: Body) -> Document:
    text = markdown.text_of(body)
    try:
        cells = [_joined(cell["source"]) for cell in json.loads(text)["cells"] if cell["cell_type"] == "markdown"]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise Unreadable("unreadable", "it is not a notebook") from None
    # What a cell has attached is inside the notebook, under a scheme of its own.
    # Its source is kept, since the file may no longer be JSON when its lines are asked for.
    return markdown.document_of(body._replace(keeps_source=True), "notebook", text, cells)


def locate(source: str, document: Document, targets: Collection[str]) -> Iterator[Occurrence]:
    members = _SOURCE.finditer(source)
    for cell in json.loads(source)["cells"]:
        text = _joined(cell.get("source", ""))
        start, end = next(filter(None, (_place_of(text, source, member.end()) for member in members)), (0, 0))
        for each in markdown.locate(text, document, targets) if cell["cell_type"] == "markdown" else ():
            first, last = each.span or (0, 0)
            span = start, start
            for _ in range(text.count(text[first:last], 0, first) + 1 if last > first else 0):
                span = span_of(text[first:last], source, span[1], end)
            yield each._replace(span=span)


def _place_of(text: str, source: str, start: int) -> tuple[int, int] | None:
    """Metadata may have a member of the same name."""
    with suppress(TypeError, ValueError):
        value, end = json.JSONDecoder().raw_decode(source, start)
        return (start, end) if _joined(value) == text else None
    return None


def _joined(lines: str | list[str]) -> str:
    return "".join(lines).encode(errors="replace").decode()
