"""Grid tables and simple tables. A link may wrap inside its cell, so a table is read column by column."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from checkweb.documents.rst.lines import BLANK, Line, line_of
from checkweb.patterns import regex

GRID_BORDER = regex(r"\+[-=][-=+]*\+")
SIMPLE_BORDER = regex(r"=+(?: +=+)+")
_MOST_COLUMNS = 200  # each row is cut at every one


def grid_columns(rows: Sequence[Line]) -> Iterable[list[Line]]:
    """The lines of each column, with a blank line between its cells."""
    columns: defaultdict[int, list[Line]] = defaultdict(list)
    corners: list[int] = []  # the borders' crossings, by their places on the screen
    for row in rows:
        indexes = _indexes_by_place(row.text)
        if "+-" in row.text or "+=" in row.text:
            crossings = (place for place, index in enumerate(indexes) if _is_a_corner(row.text, index))
            corners = sorted({*corners, *crossings})[:_MOST_COLUMNS]
        walls = [place for place in corners if place < len(indexes) and row.text[indexes[place]] in "|+"]
        for left, right in pairwise(walls):
            start = indexes[left] + 1
            cell = row.text[start : indexes[right]]
            columns[left].append(line_of(cell, row.offset + start) if cell.strip("-=") else BLANK)
    return columns.values()


def simple_columns(rows: Sequence[Line]) -> Iterable[list[Line]]:
    """The lines of each column, with a blank line between its cells. The first row is the table's top border."""
    border = rows[0]
    starts = [run.start() for run in re.finditer("=+", border.text)][:_MOST_COLUMNS]
    columns: defaultdict[int, list[Line]] = defaultdict(list)
    for row in rows:
        margin = max(0, row.indent - border.indent)
        text = " " * margin + row.text if row.text.strip("-= ") else ""
        indexes = _indexes_by_place(text)
        # Text that runs across the gap before a column belongs to a cell that spans both.
        cuts = [(start, indexes[start]) for start in starts if start < len(indexes)]
        cuts = [(start, index) for start, index in cuts if not index or text[index - 1] == " "]
        if margin == 0:  # only a row's first line has text in the first column
            for column in columns.values():
                column += [BLANK] if column[-1].text else []
        for (start, index), (_, end) in pairwise([*cuts, (0, len(text))]):
            columns[start].append(line_of(text[index:end], row.offset - margin + index))
    return columns.values()


def _is_a_corner(row: str, index: int) -> bool:
    return row[index] == "+" and (row[index + 1 : index + 2] in ("-", "=") or row[index - 1 : index] in ("-", "="))


def _indexes_by_place(row: str) -> Sequence[int]:
    """For each place on the screen, the index of its character. A Chinese one takes two places, and an accent none."""
    if row.isascii():
        return range(len(row))
    return [index for index, character in enumerate(row) for _ in range(_width_of(character))]


def _width_of(character: str) -> int:
    if unicodedata.combining(character):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
