"""The links of a style sheet: url(), @import and image-set()."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

_MAY_LINK = re.compile(r"url\(|@import|image-set\(|\\", re.IGNORECASE)
_TAKES_STRINGS = frozenset({"url", "src", "image-set", "-webkit-image-set"})
_NAMES_NO_RESOURCE = frozenset({"namespace", "supports", "document", "-moz-document"})  # in its prelude
_LARGEST_REMEMBERED = 500_000  # characters


def css_links(css: str) -> list[tuple[str, int]]:
    """Each link as written, with its line."""
    if not _MAY_LINK.search(css):  # most inline styles; the parser is slow to load and to run
        return []
    return _parsed_links(css) if len(css) > _LARGEST_REMEMBERED else _remembered_links(css)


def _parsed_links(css: str) -> list[tuple[str, int]]:
    from tinycss2 import parse_component_value_list

    tokens = sorted(_link_tokens(parse_component_value_list(css, skip_comments=True)), key=_position)
    # url(#id) names an element of the page that uses the sheet, and an empty URL loads nothing.
    return [(token.value, token.source_line) for token in tokens if token.value.strip()[:1] not in ("", "#")]


# Many sites put one sheet into every page, and a sheet with a fault is read again for the report.
_remembered_links = lru_cache(maxsize=32)(_parsed_links)


def _position(token: Any) -> tuple[int, int]:
    return token.source_line, token.source_column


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
