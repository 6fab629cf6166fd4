"""Lines of text that remember where they stand in their file."""

import re
from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from checkweb.documents.markup import Span

_TAB_WIDTH = 8


class Line(NamedTuple):
    offset: int  # of its text
    indent: int
    text: str  # without the space around it, so that it is empty for a blank line

    @property
    def end(self) -> int:
        return self.offset + len(self.text)

    def after(self, length: int) -> "Line":
        """The rest of the line, as if it were indented that far."""
        return line_of(self.text[length:], self.offset + length, self.indent + length)


BLANK = Line(0, 0, "")


def line_of(text: str, offset: int, indent: int = 0) -> Line:
    stripped = text.lstrip()
    space = len(text) - len(stripped)
    width = len(text[:space].expandtabs(_TAB_WIDTH)) if "\t" in text else space
    return Line(offset + space, indent + width, stripped.rstrip())


def lines_of(text: str) -> list[Line]:
    if "\r" in text:
        text = re.sub(r"\r(?!\n)", "\n", text)
    lines, offset = [], 0
    for line in text.split("\n"):
        lines.append(line_of(line, offset) if line else BLANK)
        offset += len(line) + 1
    return lines


class Passage:
    """Several lines as one text, without their indentation."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines = lines
        self.text = "\n".join([line.text for line in lines])
        self._starts: list[int] = []  # of each line in the text; few passages ever need them

    def span(self, start: int = 0, end: int | None = None) -> Span:
        """The place in the file of a part of the text."""
        return self._offset(start), self._offset(len(self.text) if end is None else end)

    def _offset(self, position: int) -> int:
        if not self._starts:
            self._starts = [0, *accumulate(len(line.text) + 1 for line in self.lines)]
        index = bisect(self._starts, position) - 1
        return self.lines[index].offset + position - self._starts[index]
