"""A page's *key* is what is left of its path whatever the settings of its build: no ending, no case, no order.

A build may have been made with other settings than those at hand, or by a generator whose rules are unknown. Its
pages are then still found by their keys.
"""

from checkweb.patterns import regex

Key = tuple[str, ...]

_ENDING = regex(r"(^|/)(_?index|readme)(\.\w+)?$|\.(md|markdown|mdx|rst|adoc|asciidoc|html?)$")
_ONLY_SORTS = regex(r"^_|^version-|^\d{4}-\d\d-\d\d-|^\d+[-_.] ?(?=\D)")  # a date or a number before a name


def key_of(path: str) -> Key:
    segments = _ENDING.sub("", path.lower().rstrip("/")).split("/")
    return tuple(_ONLY_SORTS.sub("", each).replace(" ", "-") for each in segments if each not in ("", "."))
