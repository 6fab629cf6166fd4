"""Rewrites that turn a dialect's own notation into CommonMark.

Each leaves every other character at its offset, so that a place in the result is a place in the file. The text that
they get has only "\\n" for line ends.

Every file passes through these patterns. One that starts with a plain character, such as "<" or "\\n", is searched
ten times as fast as one that starts with "^", a class or a choice.
"""

import re
from bisect import bisect
from collections.abc import Callable, Iterator

from checkweb.documents.markup import Link, Span
from checkweb.patterns import regex

Rewrite = Callable[[str], str]

_NOT_A_LINE_END = regex(r"[^\n]+")
_REST_OF_A_FENCE = r"[^`\n]*+(?>\n(?![ \t>]*+{0}\1[`~]*+[ \t]*+(?:\n|\Z))[^\n]*+)*+(?:\n[^\n]*+)?"
_FENCE = regex(r"`(``++)" + _REST_OF_A_FENCE.format("`"))
_TILDE_FENCE = regex(r"~(~~++)" + _REST_OF_A_FENCE.format("~"))
_CODE_SPAN = regex(r"`(?<![`\\]`)(`*+)[^\n]{1,1000}?(?<!`)`\1(?!`)")
_MARKERS = r"(?:(?:[-*+>]|\d++[.)]) )++"  # of a list's item or a quotation
_DEEP_INDENTATION = regex(rf"\n(?:    | *+(?:\t|{_MARKERS}    ))")
_INDENTATION, _GAP_BEHIND_MARKERS = regex(r"\n([ \t]++)"), regex(rf"(\n{_MARKERS})( ++)")

_BRACES = r"\{(?>[^{}]++|\{(?>[^{}]++|\{[^{}]*+\})*+\})*+\}"
_JSX_TAG = rf"""<(?:/?[A-Za-z][\w.-]*+(?:\s(?>[^<>"'{{}}`]++|"[^"]*+"|'[^']*+'|{_BRACES})*+|/)?|/?)>"""
_JSX_COMMENT = r"\{\s*/\*(?!\s*#\S+\s*\*/)(?s:(?!/\*).)*?\*/\s*\}"  # but for {/* #id */}, which names a heading
_JSX_LINK = regex(r"""\s(?:href|to|src)=\{?["'](?P<link>[^"'{}\n]*)["'](?!\s*\+)""")
_STATEMENT = r"\n *\n(?:import|export) [^\n]*+(?>\n *+[^\n]++)*+"


class Code:
    """Where a text has code, as far as patterns can tell before it is parsed."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._fences = sorted(_spans(_FENCE, text, "```") + _spans(_TILDE_FENCE, text, "~~~"))
        self._line: Span = 0, 0  # the one that was last asked about
        self._code_spans: list[Span] = []  # of that line

    def end_of_fence_at(self, offset: int) -> int | None:
        return _end_of_span_at(offset, self._fences)

    def end_of_fence_before(self, offset: int) -> int:
        """Of the last one that starts before this offset. 0 if there is none."""
        following = bisect(self._fences, (offset, offset))
        return self._fences[following - 1][1] if following else 0

    def end_of_code_at(self, offset: int) -> int | None:
        """None if there is no code at this offset."""
        if end := self.end_of_fence_at(offset):
            return end
        if not self._line[0] <= offset < self._line[1]:
            end = self._text.find("\n", offset + 1)
            self._line = self._text.rfind("\n", 0, offset + 1) + 1, end if end >= 0 else len(self._text)
            self._code_spans = [match.span() for match in _CODE_SPAN.finditer(self._text, *self._line)]
        return _end_of_span_at(offset, self._code_spans)


def _spans(fence: re.Pattern[str], text: str, sign: str) -> list[Span]:
    """A fence starts its line, but for the signs of a list or a quotation."""
    spans, position = [], 0
    while (position := text.find(sign, position)) >= 0:
        before = text[max(0, position - 40) : position].rpartition("\n")[2]
        match = None if before.strip(" \t>-*+0123456789.):") else fence.match(text, position)
        if match and text[match.end() : match.end() + 1] != "`":
            spans.append(match.span())
            position = match.end()
        else:
            position += len(sign)
    return spans


def _end_of_span_at(offset: int, spans: list[Span]) -> int | None:
    following = bisect(spans, (offset, offset))
    return spans[following - 1][1] if following and offset < spans[following - 1][1] else None


def outside_code(pattern: str, text: str) -> Iterator[re.Match[str]]:
    """A pattern's matches that do not start in fenced code or in a code span."""
    search, code, position = re.compile(pattern, re.MULTILINE).search, None, 0
    while match := search(text, position):
        code = code or Code(text)
        if end := code.end_of_code_at(match.start()):
            position = end
        else:
            yield match
            position = max(match.end(), match.start() + 1)


def blank(text: str) -> str:
    """Return as many spaces, with the same line ends."""
    return _NOT_A_LINE_END.sub(lambda line: " " * len(line[0]), text) if "\n" in text else " " * len(text)


def replacing(pattern: str, replacement: Callable[[re.Match[str]], str]) -> Rewrite:
    """Make a rewrite for a pattern's matches outside code. A replacement must be as long as its match."""

    def rewrite(text: str) -> str:
        parts, position = list[str](), 0
        for match in outside_code(pattern, text):
            parts += text[position : match.start()], replacement(match)
            position = match.end()
        return "".join([*parts, text[position:]])

    return rewrite


def blanking(pattern: str) -> Rewrite:
    """Make a rewrite that takes a pattern's matches out of the text, except in code."""
    return replacing(pattern, lambda match: blank(match[0]))


def masking(pattern: str) -> Rewrite:
    """Make a rewrite that turns a template's tags into one word each, {{xxx}}, so that a link with one stays a link."""
    return replacing(pattern, lambda match: "{{" + "x" * (len(match[0]) - 4) + "}}")


def without_indentation(text: str) -> str:
    """For a dialect that has no indented code. Each indentation moves to the end of the line before it.

    So do the spaces behind a list's marker, which a tag leaves when it is taken out.
    """
    lines, code, position = f"\n{text}", None, 0  # so that the first has a line before it
    while match := _DEEP_INDENTATION.search(lines, position):
        code = code or Code(lines)
        if not (position := code.end_of_fence_at(match.start()) or 0):
            lines = _INDENTATION.sub(lambda line: line[1] + "\n", lines)
            return _GAP_BEHIND_MARKERS.sub(r"\2\1", lines)[1:]
    return text


def without_statements(text: str) -> str:
    """MDX's imports and exports, each of which starts a paragraph."""
    return blanking(_STATEMENT)(f"\n\n{text}")[2:]


def _in_place_of_a_tag(tag: re.Match[str]) -> str:
    """Spaces would become part of a heading's anchor, so there it turns into a plain tag of HTML."""
    line = tag.string[max(0, tag.start() - 300) : tag.start()].rpartition("\n")[2]
    is_in_a_heading = line.lstrip().startswith("#") and "\n" not in tag[0] and len(tag[0]) > 2
    return "<i".ljust(len(tag[0]) - 1) + ">" if is_in_a_heading else blank(tag[0])


without_jsx_comments = blanking(_JSX_COMMENT)
without_jsx_tags = replacing(_JSX_TAG, _in_place_of_a_tag)  # so that Markdown goes on inside them


def jsx_links(text: str) -> Iterator[Link]:
    """The addresses that JSX tags have as plain strings."""
    if "<" not in text or not ("href=" in text or "src=" in text or " to=" in text):
        return
    for tag in outside_code(_JSX_TAG, without_jsx_comments(text)):
        if "data-checkweb-ignore" not in tag[0]:
            for match in _JSX_LINK.finditer(text, *tag.span()):
                yield Link(match["link"].replace("&amp;", "&"), "html", match.span("link"))
