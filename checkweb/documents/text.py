"""The absolute http(s) URLs of any text file."""

import re
from collections.abc import Iterator

from checkweb.documents.markdown.bare_urls import trimmed
from checkweb.documents.markup import Link, Markup, Syntax
from checkweb.patterns import regex

_URL = regex(r"""\bhttps?://[\w\[][^\s<>"'`\\|]*""", re.IGNORECASE)
# AsciiDoc puts a link's text in brackets. The brackets of an IPv6 address or of a query's a[]=1 are the URL's own.
_END = regex(r"(?<=[^/])\[(?!\]=)|\](?<!\[\])(?![:/=])|\}")


class PlainText(Syntax):
    name = "text"
    is_page = False

    def scan(self, text: str) -> Markup:
        return Markup(list(urls_in(text)))


def urls_in(text: str) -> Iterator[Link]:
    for match in _URL.finditer(text):
        url = trimmed(_END.split(match[0], maxsplit=1)[0])
        if "{" not in url:  # which is a program's placeholder
            yield Link(url, "bare", (match.start(), match.start() + len(url)))


TEXT = PlainText()
