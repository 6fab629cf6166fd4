"""The links of a style sheet: url(), @import and image-set()."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from operator import itemgetter
from typing import Any

from checkweb.documents.body import Body, decode
from checkweb.documents.css_prefilter import without_plain_rules
from checkweb.documents.spans import Lines, Occurrence, span_of
from checkweb.model.document import Document
from checkweb.patterns import regex

_MAY_LINK = regex(r"url\(|@import|image-set\(|\\", re.IGNORECASE)
_TAKES_STRINGS = frozenset({"url", "src", "image-set", "-webkit-image-set"})
_NAMES_NO_RESOURCE = frozenset({"namespace", "supports", "document", "-moz-document"})  # in its prelude
_LARGEST_REMEMBERED = 500_000  # characters
_LINE_END = regex(r"\r\n?|[\n\f]")


def read(body: Body) -> Document:
    encoding, text = decode(body.content_type, body.data)
    return body.as_list("css", encoding, text, css_links(text), loaded=True)


def locate(source: str, document: Document, targets: Collection[str]) -> Iterator[Occurrence]:
    return css_occurrences(source, 0, len(source))


def css_links(css: str) -> list[str]:
    """A style sheet's links, as they are written."""
    return [token.value for _, token in _links_in(css)]


def css_occurrences(source: str, start: int, end: int) -> Iterator[Occurrence]:
    """The links of the style sheet that stands between two offsets, with their places."""
    for offset, token in _links_in(source[start:end]):
        if token.value.startswith("data:"):  # never a target, and slow to place for all its escapes
            continue
        at = start + offset + (len("url(") if token.type == "url" else 0)
        closing = source.find(")" if token.type == "url" else source[at], at + len(token.value), end)
        yield Occurrence(token.value, span_of(token.value, source, at, closing if closing >= 0 else end))


def _links_in(css: str) -> list[tuple[int, Any]]:
    """The token of each link, in order and with its offset."""
    if not _MAY_LINK.search(css):  # most inline styles; the parser is slow to load and to run
        return []
    return _parsed_links(css) if len(css) > _LARGEST_REMEMBERED else _remembered_links(css)


def _parsed_links(css: str) -> list[tuple[int, Any]]:
    from tinycss2 import parse_component_value_list

    css = without_plain_rules(css)
    lines, tokens = Lines(css, _LINE_END), _link_tokens(parse_component_value_list(css, skip_comments=True))
    # url(#id) names an element of the page that uses the sheet, and an empty URL loads nothing.
    links = (token for token in tokens if token.value.strip()[:1] not in ("", "#"))
    return sorted(((lines.offset(each.source_line, each.source_column), each) for each in links), key=itemgetter(0))


# Many sites put one sheet into every page, and a sheet with a finding is read again for the report.
_remembered_links = lru_cache(maxsize=32)(_parsed_links)


def _link_tokens(tokens: list[Any]) -> Iterator[Any]:
    blocks = [(tokens, False)]  # a stack, since blocks may nest deeper than Python can recurse
    while blocks:
        block, strings_are_links = blocks.pop()
        at_rule = None
        for token in block:
            if token.type == "at-keyword":
                at_rule = token.lower_value
            elif token.type == "{} block" or token == ";":
                at_rule = None
            if at_rule in _NAMES_NO_RESOURCE:
                continue
            if token.type == "url" or (token.type == "string" and (strings_are_links or at_rule == "import")):
                yield token
            elif token.type == "function":
                blocks.append((token.arguments, token.lower_name in _TAKES_STRINGS))
            elif token.type.endswith("block"):
                blocks.append((token.content, False))
