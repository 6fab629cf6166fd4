"""Lines for a person to read: safe to print, coloured on request, and wrapped between words on a terminal."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TextIO
from unicodedata import east_asian_width

from checkweb.output.wording import plain
from checkweb.patterns import regex

Line = tuple[str, str]  # a rich style, and the text

BLANK: Line = "", ""
_WORD = regex(r" *[^ ]+")


def write_lines(lines: Iterable[Line], out: TextIO, colour: bool = False, wrap: bool = True) -> None:
    columns = _columns_of(out) if wrap else 0
    for style, text in lines:
        parts = _wrapped(plain(text), columns) if columns else [plain(text)]
        for part in parts:
            out.write(f"{_painted(style, part) if colour and style else part}\n")


def _columns_of(out: TextIO) -> int:
    """0 for a file or a pipe, where programs expect whole lines."""
    with suppress(OSError, ValueError, AttributeError):
        return os.get_terminal_size(out.fileno()).columns
    return 0


def _wrapped(text: str, columns: int) -> Iterator[str]:
    """A word that no line could hold, such as a long URL, stays whole and in its place."""
    line, indent = "", " " * (len(text) - len(text.lstrip(" ")) + 2)
    for word in _WORD.findall(text):
        if line and _width(line + word) > columns >= _width(fresh := indent + word.lstrip(" ")):
            yield line
            line = fresh
        else:
            line += word
    yield line


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (east_asian_width(each) in "WF") for each in text)


def _painted(style: str, text: str) -> str:
    from rich.style import Style

    return Style.parse(style).render(text)
