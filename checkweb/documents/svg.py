"""The links of an SVG file. An HTML parser reads SVG too, and forgives what drawing programs leave in it."""

from collections.abc import Collection, Iterator

from checkweb.documents.body import Body, Unreadable, decode
from checkweb.documents.html import locate as in_html
from checkweb.documents.html.nesting import nests_deeper
from checkweb.documents.html.tree import contents_of, parse_html
from checkweb.documents.spans import Occurrence
from checkweb.model.document import Document
from checkweb.patterns import regex

_EMPTY_TITLE = regex(r"<(?:title|style)(?=[^<>]*/>)")  # in HTML, these would stay open


def read(body: Body) -> Document:
    encoding, text = decode(body.content_type, body.data)
    if nests_deeper(body.data, body.options.max_nesting):
        raise Unreadable("too-nested")
    found = contents_of(parse_html(text))
    links = [*found.hrefs, *(link.written for link in found.others)]
    return body.as_list("svg", encoding, text, [link for link in links if not link.startswith("#")])


def locate(source: str, document: Document, targets: Collection[str]) -> Iterator[Occurrence]:
    return in_html.locate(_EMPTY_TITLE.sub("<empty", source), document, targets)
