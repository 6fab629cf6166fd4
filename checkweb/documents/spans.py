"""Positions in a document's source, counted in characters."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from checkweb.documents.markup import Span
from checkweb.patterns import regex

_LINE_END = regex(r"\r\n?|\n")
_ESCAPE = r"&#?\w+;?|\\(?:[0-9a-fA-F]{1,6}\s?|u[0-9a-fA-F]{4}|.)"  # of markup, CSS or JSON
_LONGEST_SEARCHED = 2000


class Place(NamedTuple):
    """Where something stands in a source: a link, a word or a tag. Lines and columns count from 1."""

    line: int
    column: int
    written: str  # the source's own text there, escapes included


class Occurrence(NamedTuple):
    """A link as a reader finds it in a source."""

    written: str  # without its escapes
    span: Span | None  # with them; empty if only its place is known, and None if it is in no source
    text: str = ""
    element: str = ""  # that holds it, unless that is an <a>
    pdf_page: int | None = None


class Lines:
    """For the parsers that tell a line and a column, and no offset."""

    def __init__(self, source: str, line_end: re.Pattern[str] = _LINE_END) -> None:
        self._source, self._line_end = source, line_end

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(match.end() for match in self._line_end.finditer(self._source))]

    def offset(self, line: int, column: int) -> int:
        """The offset of a line and a column, which both count from 1."""
        return self._starts[line - 1] + column - 1


def span_of(written: str, source: str, start: int, end: int) -> Span:
    """Where between two offsets a link stands, in whatever way it is escaped."""
    if (position := source.find(written, start, end)) >= 0:
        return position, position + len(written)
    if len(written) <= _LONGEST_SEARCHED:
        spellings = "".join(rf"(?>{_ESCAPE}|{re.escape(letter)})" for letter in written)
        if match := re.compile(spellings).search(source, start, end):
            return match.span()
    return start, start


def places_of(spans: Iterable[Span], source: str) -> dict[Span, Place]:
    """This goes through the source once, and only as far as the last span."""
    places, line, line_start, counted, has_returns = {}, 1, 0, 0, "\r" in source
    for start, end in sorted(spans):
        line += source.count("\n", counted, start)
        line_start = max(line_start, source.rfind("\n", counted, start) + 1)
        if has_returns:
            line += source.count("\r", counted, start) - source.count("\r\n", counted, start + 1)
            line_start = max(line_start, source.rfind("\r", counted, start) + 1)
        places[start, end], counted = Place(line, start - line_start + 1, source[start:end]), start
    return places


def place_of(span: Span, source: str) -> Place:
    return places_of([span], source)[span]
