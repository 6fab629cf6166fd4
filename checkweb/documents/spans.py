"""Positions in a document's source, counted in characters."""

import re
from bisect import bisect
from functools import cached_property
from typing import NamedTuple

_LINE_END = re.compile(r"\r\n?|\n")
_ESCAPE = r"&#?\w+;?|\\(?:[0-9a-fA-F]{1,6}\s?|u[0-9a-fA-F]{4}|.)"  # of markup, CSS or JSON
_LONGEST_SEARCHED = 2000


class Occurrence(NamedTuple):
    """One place where a link is written."""

    written: str  # without its escapes
    span: tuple[int, int] | None  # with them; empty if only its place is known, and None if it is in no source
    text: str = ""
    element: str = ""  # that holds it, unless that is an <a>
    pdf_page: int | None = None


class Lines:
    def __init__(self, source: str, line_end: re.Pattern[str] = _LINE_END) -> None:
        self._source, self._line_end = source, line_end

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(match.end() for match in self._line_end.finditer(self._source))]

    def offset(self, line: int, column: int) -> int:
        """Both count from 1."""
        return self._starts[line - 1] + column - 1

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect(self._starts, offset)
        return line, offset - self._starts[line - 1] + 1


def span_of(written: str, source: str, start: int, end: int) -> tuple[int, int]:
    """Where between two offsets a link stands, in whatever way it is escaped."""
    if (position := source.find(written, start, end)) >= 0:
        return position, position + len(written)
    if len(written) <= _LONGEST_SEARCHED:
        spellings = "".join(rf"(?>{_ESCAPE}|{re.escape(letter)})" for letter in written)
        if match := re.compile(spellings).search(source, start, end):
            return match.span()
    return start, start


def position_of(offset: int, source: str) -> tuple[int, int]:
    """One offset's line and column."""
    return line_numbers(source, [offset])[offset], column_of(offset, source)


def column_of(offset: int, source: str) -> int:
    line_start = source.rfind("\n", 0, offset)
    return offset - max(line_start, source.rfind("\r", max(line_start, 0), offset))


def line_numbers(source: str, offsets: list[int]) -> dict[int, int]:
    """For a few offsets, counting is far quicker than `Lines`."""
    numbers, line, counted, has_returns = {}, 1, 0, "\r" in source
    for offset in sorted(offsets):
        line += source.count("\n", counted, offset)
        if has_returns:
            line += source.count("\r", counted, offset) - source.count("\r\n", counted, offset + 1)
        numbers[offset], counted = line, offset
    return numbers
