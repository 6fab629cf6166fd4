"""The blocks of reStructuredText that may hold a link or an anchor. Lists and quotations are only their paragraphs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from checkweb.documents.rst.lines import Line, Passage
from checkweb.documents.rst.tables import GRID_BORDER, SIMPLE_BORDER, grid_columns, simple_columns
from checkweb.patterns import regex

_ADORNMENT = regex(r"([!-/:-@\[-`{-~])\1*")
_ITEM = regex(r"(?:[-*+•‣⁃|]|\(?(?:\d+|#)[.)]|\(?[a-zA-Z]\))(?:\s+|$)")  # noqa: RUF001
_FIELD = regex(r":(?![: ])((?:[^:`\\]|\\.|:(?![ `]|$))++):(?:\s+|$)")
_FOOTNOTE = regex(r"\.\. +\[#?([^\s\]]*)\](?:\s+|$)")
_TARGET = regex(r"\.\. +_(?:`([^`]+)`|((?:[^\\:]|\\.|:(?!\s|$))++)) ?:(?:\s+|$)|__(?: +|$)")
_DIRECTIVE = regex(r"\.\. +(?:\|[^|]+\|\s+)?(\w+(?:[-.+:]\w+)*+) ?::(?:\s+|$)")
_LONG_ADORNMENT = 4  # characters; a shorter one must be as long as its title


class Paragraph(NamedTuple):
    passage: Passage


class Title(NamedTuple):
    passage: Passage
    style: str  # of its adornment, which decides its level


class Target(NamedTuple):
    name: str  # empty if it is anonymous
    destination: Passage  # empty if it names the place where it stands


class Directive(NamedTuple):
    name: str
    argument: Sequence[Line]
    options: Mapping[str, Passage]
    content: Sequence[Line]


class Footnote(NamedTuple):
    name: str


class Column(NamedTuple):
    lines: Sequence[Line]  # which hold blocks of their own


class Code(NamedTuple):
    lines: Sequence[Line]


class Comment(NamedTuple):
    text: str  # its first line


Block = Paragraph | Title | Target | Directive | Footnote | Column | Code | Comment


class Blocks:
    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = list(lines)
        self._next = 0

    def __iter__(self) -> Iterator[Block]:
        while self._next < len(self._lines):
            line = self._lines[self._next]
            if not line.text:
                self._next += 1
            elif line.text[0].isalpha() and line.text[1:2] != ")":  # as most lines do, so this is asked first
                yield from self._text(line)
            else:
                yield from self._block_with_a_sign(line)

    def _block_with_a_sign(self, line: Line) -> Iterator[Block]:
        text = line.text
        if text.startswith((".. ", "__ ")) or text == "..":
            yield self._explicit_markup(line)
        elif text.startswith(">>>"):
            yield Code(self._take_while(lambda each: bool(each.text)))
        elif GRID_BORDER.fullmatch(text):
            yield from map(Column, grid_columns(self._take_while(lambda each: each.text.startswith(("+", "|")))))
        elif SIMPLE_BORDER.fullmatch(text):
            yield from map(Column, simple_columns(self._take_simple_table()))
        elif _ADORNMENT.fullmatch(text) and self._text_at(1) and self._text_at(2) == text and len(text) > 1:
            yield Title(Passage([self._lines[self._next + 1]]), text[0] * 2)
            self._next += 3
        elif not self._is_underlined(line) and (item := _ITEM.match(text)):
            self._lines[self._next] = line.after(item.end())
        elif field := _FIELD.match(text):
            self._enter(line, field.end())
        else:
            yield from self._text(line)

    def _text(self, line: Line) -> Iterator[Block]:
        if self._is_underlined(line):
            yield Title(Passage([line]), self._text_at(1)[0])
            self._next += 2
            return
        paragraph = self._take_while(lambda each: bool(each.text) and each.indent == line.indent)
        yield Paragraph(Passage(paragraph))
        # Without a blank line, what is indented is the definition of a term.
        if paragraph[-1].text.endswith("::") and (len(paragraph) > 1 or not self._text_at(0)):
            yield Code(self._take_literal_block(line.indent))

    def _explicit_markup(self, line: Line) -> Block:
        if footnote := _FOOTNOTE.match(line.text):
            self._enter(line, footnote.end())
            return Footnote(footnote[1])
        self._next += 1
        if line.text == ".." and not self._text_at(0):  # an empty comment owns nothing below it
            return Comment("")
        if line.text.startswith((".. _", "__")):
            passage = Passage([line, *self._take_while(lambda each: bool(each.text) and each.indent > line.indent)])
            return _target(passage)
        below = self._take_indented(line.indent)
        if directive := _DIRECTIVE.match(line.text):
            return directive_of(directive[1].lower(), _aligned(line.after(directive.end()), below), below)
        return Comment(line.text[2:].strip())

    def _enter(self, line: Line, marker_length: int) -> None:
        """Go on with the body of a field or a footnote, whose other lines say how far it is indented."""
        following = self._next + 1
        while following < len(self._lines) and not self._lines[following].text:
            following += 1
        below = [each for each in self._lines[following : following + 1] if each.indent > line.indent]
        rest = line.after(marker_length)
        is_before_code = rest.text.endswith("::") and not self._text_at(1)
        self._lines[self._next] = rest._replace(indent=line.indent) if is_before_code else _aligned(rest, below)

    def _is_underlined(self, line: Line) -> bool:
        below = self._text_at(1)
        is_long_enough = len(below) >= min(len(line.text), _LONG_ADORNMENT)
        return (
            is_long_enough and bool(_ADORNMENT.fullmatch(below)) and self._lines[self._next + 1].indent == line.indent
        )

    def _take_literal_block(self, indent: int) -> list[Line]:
        """It is indented, or else each of its lines starts with the same sign."""
        lines = self._take_indented(indent)
        sign = self._text_at(0)[:1]
        if (
            any(line.text for line in lines)
            or not _ADORNMENT.fullmatch(sign)
            or self._lines[self._next].indent < indent
        ):
            return lines
        return self._take_while(lambda each: each.text.startswith(sign))

    def _take_simple_table(self) -> list[Line]:
        """A simple table ends with a border that has a blank line below it."""
        rows = [self._lines[self._next]]
        self._next += 1
        while self._next < len(self._lines) and (
            not self._text_at(0) or self._lines[self._next].indent >= rows[0].indent
        ):
            rows.append(self._lines[self._next])
            self._next += 1
            if rows[-1].text.startswith("=") and not rows[-1].text.strip("= ") and not self._text_at(0):
                break
        return rows

    def _take_indented(self, indent: int) -> list[Line]:
        return self._take_while(lambda each: not each.text or each.indent > indent)

    def _take_while(self, belongs: Callable[[Line], bool]) -> list[Line]:
        lines, start = self._lines, self._next
        end, count = start, len(lines)
        while end < count and belongs(lines[end]):
            end += 1
        self._next = end
        return lines[start:end]

    def _text_at(self, ahead: int) -> str:
        index = self._next + ahead
        return self._lines[index].text if index < len(self._lines) else ""


def directive_of(name: str, first: Line, below: Sequence[Line]) -> Directive:
    """The argument and the options reach to the first blank line. `first` is what follows the directive's name."""
    argument = [first] if first.text else []
    options: dict[str, list[Line]] = {}
    current, count = argument, 0
    for line in below:
        if not line.text:
            break
        if field := _FIELD.match(line.text):
            current = options[field[1].lower()] = []
            line = line.after(field.end())
        current += [line] if line.text else []
        count += 1
    return Directive(name, argument, {option: Passage(lines) for option, lines in options.items()}, below[count:])


def _target(passage: Passage) -> Target | Comment:
    marker = _TARGET.match(passage.text)
    if marker is None:
        return Comment("")
    name, start = marker[1] or marker[2] or "", passage.span(marker.end())[0]
    destination = [line.after(max(0, start - line.offset)) for line in passage.lines if line.end > start]
    return Target("" if name == "_" else name, Passage(destination))


def _aligned(first: Line, below: Sequence[Line]) -> Line:
    """Text on the line of a marker counts as indented like the lines below it."""
    return first._replace(indent=min((line.indent for line in below if line.text), default=first.indent))
