"""From a link to its destination's own text, which for a reference is in its definition."""

import html
import re
from collections.abc import Iterable, Iterator
from functools import cache, partial

from checkweb.documents.markdown.scan import Link, Scan
from checkweb.documents.spans import Occurrence

_PARENTHESES = rb"\((?:\\.|[^\s()\\]|\([^\s()]*\))*\)"
_DESTINATION = rb"[\s>]*+(?:<((?:\\.|[^<>\n])*)>|((?:\\.|[^\s()\\]|%s)*))" % _PARENTHESES
_INLINE = re.compile(rb"\]\(" + _DESTINATION)
_DEFINITION = re.compile(rb"\n[ \t>*+\d.-]*+\[((?>\\.|[^\[\]\\]++)++)\]:" + _DESTINATION)
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])|&#?\w+;")
_MARKUP = re.compile(r"[*`]|!\[|\]\([^()]*\)|</?\w[^<>]*>")


def occurrences(source: str, scan: Scan, links: Iterable[Link]) -> Iterator[Occurrence]:
    data, definitions, found = source.encode(), cache(partial(_definitions_in, scan)), []
    for link in links:
        span, text = (link.start, link.end), link.label
        if link.form == "reference":
            span = definitions().get(_normal(link.label), (link.start, link.start))
            text = data[link.start : link.end].decode().removeprefix("!")[1:-1].rsplit("][", 1)[0]
        elif link.form == "inline":
            span, text = _inline(scan.data, link)
        found.append((link.written, span, " ".join(_MARKUP.sub("", text).split())[:200]))
    in_letters, letters, counted = {}, 0, 0
    for offset in sorted({offset for _, span, _ in found for offset in span}):
        letters += len(data[counted:offset].decode())
        in_letters[offset], counted = letters, offset
    return (Occurrence(written, (in_letters[start], in_letters[end]), text) for written, (start, end), text in found)


def _definitions_in(scan: Scan) -> dict[str, tuple[int, int]]:
    """Where each label's destination stands."""
    definitions: dict[str, tuple[int, int]] = {}
    for match in _DEFINITION.finditer(b"\n" + scan.data):  # a search for a line end is far quicker than one for ^
        start, end = (offset - 1 for offset in match.span(match.lastindex or 0))
        if scan.is_prose(end):
            definitions.setdefault(_normal(match[1].decode()), (start, end))
    return definitions


def _inline(data: bytes, link: Link) -> tuple[tuple[int, int], str]:
    if data[link.start] == ord("<"):
        return (link.start + 1, link.end - 1), link.written
    # Its text may hold an image with a destination of its own.
    for match in reversed(list(_INLINE.finditer(data, link.start, link.end))):
        if (
            _ESCAPE.sub(lambda escape: escape[1] or html.unescape(escape[0]), (match[1] or match[2] or b"").decode())
            == link.written
        ):
            return match.span(match.lastindex or 0), data[link.start : match.start()].decode().removeprefix("!")[1:]
    return (link.start, link.start), ""


def _normal(label: str) -> str:
    return " ".join(label.casefold().split())
