"""Whether a fragment leads somewhere, as the HTML standard finds "the indicated part" of a page."""

import re
from collections.abc import Container
from urllib.parse import unquote

_LINE_RANGE = re.compile(r"(L?\d+)-L?\d+")  # source listings handle these by script


def indicates_a_part(fragment: str, anchors: Container[str]) -> bool:
    name = fragment.partition(":~:")[0]  # browsers take text directives off first
    if not name or name in anchors or name.startswith(("/", "!")):  # the last two are routes for a script
        return True
    decoded = unquote(name)
    lines = _LINE_RANGE.fullmatch(name)
    return decoded in anchors or decoded.lower() == "top" or bool(lines and lines[1] in anchors)
