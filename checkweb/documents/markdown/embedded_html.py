"""The HTML that a Markdown text holds. It is read by `documents/html`, like any page."""

from collections.abc import Iterator, Sequence

from selectolax.lexbor import LexborHTMLParser

from checkweb.documents.html.elements import IGNORE_MARK
from checkweb.documents.html.tree import anchors_in, links_in, parse_html, remove_ignored
from checkweb.documents.markup import Heading, Link, Markup, Span

_MARK = "data-checkweb-link"


def read_html(text: str, pieces: Sequence[Span], with_links: bool = True) -> Markup:
    """`pieces` are the places of the HTML, in order."""
    tree = parse_html("".join(text[start:end] for start, end in pieces))
    links = [link for start, end in pieces for link in _links_in(text[start:end], start)] if with_links else []
    return Markup(links, _headings_in(tree), anchors_in(tree))


def skim_html(html: str) -> Markup:
    """Like `read_html`, without places."""
    tree = parse_html(html)
    return Markup([Link(link.written, "html") for link in links_in(tree)], _headings_in(tree), anchors_in(tree))


def _headings_in(tree: LexborHTMLParser) -> list[Heading]:
    elements = tree.css("h1, h2, h3, h4, h5, h6")
    return [Heading(element.text().strip(), int(str(element.tag)[1])) for element in elements]


def _links_in(html: str, offset: int) -> Iterator[Link]:
    from checkweb.documents.html.locate import tag_occurrences
    from checkweb.documents.html.search import START_TAG, all_tags

    for position in all_tags(html):
        tag = START_TAG.match(html, position)
        if tag and IGNORE_MARK not in tag[0]:
            for written, span, text, *_ in tag_occurrences(html, tag):
                start, end = span or (0, 0)
                yield Link(written, "html", (offset + start, offset + end), text)


def ignored_among(offsets: Sequence[int], text: str, pieces: Sequence[Span]) -> set[int]:
    """Those of the offsets that lie inside an element which asks to be ignored."""
    parts = [
        (start + tag, text[start + tag : start + following])
        for start, end in pieces
        for tag, following in _cut_at_tags(text[start:end])
    ]
    marks = [(offset, f"<wbr {_MARK}={offset}>") for offset in offsets]
    tree = parse_html("".join(html for _, html in sorted([*parts, *marks], key=lambda part: part[0])))
    remove_ignored(tree, f"[{IGNORE_MARK}]")
    return set(offsets) - {int(mark.attrs.sget(_MARK)) for mark in tree.css(f"wbr[{_MARK}]")}


def _cut_at_tags(html: str) -> Iterator[Span]:
    """Cut after each start tag, so that a mark for a link in that tag comes right behind it."""
    from checkweb.documents.html.search import START_TAG, all_tags

    start = 0
    for position in all_tags(html):
        if tag := START_TAG.match(html, position):
            yield start, tag.end()
            start = tag.end()
    yield start, len(html)
