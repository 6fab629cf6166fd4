"""The absolute http(s) URLs of any text file."""

import re
from collections.abc import Collection, Iterator

from checkweb.documents.body import Body
from checkweb.documents.markdown.reader import text_of
from checkweb.documents.markdown.scan import trimmed
from checkweb.documents.spans import Occurrence
from checkweb.model.document import Document

_URL = re.compile(r"""\bhttps?://[\w\[][^\s<>"'`\\|]*""", re.IGNORECASE)


def read(body: Body) -> Document:
    text = text_of(body)
    return body.as_list("text", "utf-8", text, [each.written for each in urls_in(text)])


def locate(source: str, document: Document, targets: Collection[str]) -> Iterator[Occurrence]:
    return urls_in(source)


def urls_in(text: str) -> Iterator[Occurrence]:
    for match in _URL.finditer(text):
        # AsciiDoc puts a link's text in brackets, and a brace is a program's placeholder.
        if "{" not in (url := trimmed(re.split(r"(?<=[^/])\[(?!\])|\](?<!\[\])(?![:/=])|\}", match[0])[0])):
            yield Occurrence(url, (match.start(), match.start() + len(url)))
