"""A guard for the HTML parser, whose time grows with the square of the depth of the markup."""

import re
from collections import Counter

from checkweb.patterns import regex

_STRIDE, _ONE_IN = 8192, 8
_TAG = regex(rb"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1|\Z)|<(/?)([a-z][^\s/>]*)(?:[^<>]*(/>))?", re.S)
# Void elements, and those that the next of their kind closes.
_NEVER_PILE_UP = frozenset(
    b"a area base br col dd dt embed hr img input li link meta option p param source td th tr track wbr".split()
)


def nests_deeper(html: bytes, limit: int) -> bool:
    """Counting tags in samples clears nearly every page. Only the rest pay for a reading that knows the elements."""
    if len(html) <= 5 * limit:  # too short to hold so many tags
        return False
    depth = 0
    for start in range(0, len(html), _STRIDE):
        sample = html[start : start + _STRIDE // _ONE_IN]
        depth = max(0, depth + _ONE_IN * (sample.count(b"<") - 2 * sample.count(b"</")))
        if depth > limit:
            return _opens_more(html, limit)
    return False


def _opens_more(html: bytes, limit: int) -> bool:
    depth = 0
    open_elements: Counter[bytes] = Counter()
    for tag in _TAG.finditer(html.lower()):
        _, closing, name, self_closing = tag.groups()
        if name and not self_closing and name not in _NEVER_PILE_UP and (not closing or open_elements[name]):
            step = -1 if closing else 1
            open_elements[name] += step
            depth += step
            if depth > limit:
                return True
    return False
