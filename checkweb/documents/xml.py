"""The elements of an XML document, with their places."""

from collections.abc import Mapping
from typing import NamedTuple
from xml.parsers import expat

from checkweb.documents.spans import Lines, Occurrence, span_of


class Element(NamedTuple):
    path: tuple[str, ...]  # its name and those of the elements around it, without prefixes; the root's is first
    prefix: str  # of its own name
    attributes: Mapping[str, str]
    text: str  # after its last child
    start: tuple[int, int]  # a line and a column
    end: tuple[int, int]


class Xml:
    def __init__(self, source: str) -> None:
        """Raises ValueError unless it is well formed."""
        self.elements: list[Element] = []  # in the order of their ends, so the root is last
        self._source, self._text = source, source.lstrip()  # templates often leave blank lines at the start
        self._lines = Lines(self._text)
        self._open: list[tuple[tuple[str, ...], dict[str, str], tuple[int, int]]] = []
        self._pieces: list[str] = []
        parser = self._parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.EntityDeclHandler = self._pieces.append, _refuse_entity
        try:
            parser.Parse(self._text, True)
        except expat.ExpatError as error:
            raise ValueError(f"it is not XML: {error}") from None

    @property
    def root(self) -> str:
        return self.elements[-1].path[0]

    def occurrence(self, element: Element, written: str) -> Occurrence:
        skipped = len(self._source) - len(self._text)
        start, end = (skipped + self._lines.offset(*position) for position in (element.start, element.end))
        return Occurrence(written, span_of(written, self._source, start, end))

    def _position(self) -> tuple[int, int]:
        return self._parser.CurrentLineNumber, self._parser.CurrentColumnNumber + 1

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if len(self._open) > _DEEPEST:
            raise ValueError("it is nested too deeply")
        around = self._open[-1][0] if self._open else ()
        self._open.append(((*around, name.rpartition(":")[2]), attributes, self._position()))
        self._pieces.clear()

    def _end(self, name: str) -> None:
        path, attributes, start = self._open.pop()
        text = "".join(self._pieces).strip()
        self.elements.append(Element(path, name.rpartition(":")[0], attributes, text, start, self._position()))
        self._pieces.clear()


_DEEPEST = 256  # elements, as in libxml2


def _refuse_entity(*_: object) -> None:
    raise ValueError("it declares entities")
