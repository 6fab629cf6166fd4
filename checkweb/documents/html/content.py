"""What a page says, apart from its markup and the parts that its theme puts around it."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from checkweb.documents.html.tree import parse_html, select
from checkweb.patterns import regex

_NOT_CONTENT = ["script", "style", "template", "noscript", "svg", "nav", "footer"]
_HEADINGS = "h1, h2, h3, h4, h5, h6"
_SECTIONS = ("section", "div", "article")
_LONG_RUN = regex(r">([^<>{}]{50,}+)<")
_SITE_NAME = regex(r"\s[-|\u2013\u2014\xb7]\s.*", re.DOTALL)
_SECTION_NUMBER = regex(r"^\s*(\d+\.)+\s")
_PASSAGE_SIZE = 80  # characters


class Content(NamedTuple):
    heading: str  # its <h1>, or else its title, without a section's number or the site's name
    text: str


class Heading(NamedTuple):
    text: str
    anchors: list[str]  # those that lead to it


def content_of(source: str) -> Content:
    tree = parse_html(source)
    main = _main_part(tree)
    if main is None:
        return Content("", "")
    if h1 := main.css_first("h1"):
        heading = h1.text()
    else:
        heading = _SITE_NAME.sub("", "".join(title.text() for title in tree.tags("title")))
    return Content(_SECTION_NUMBER.sub("", heading), main.text(separator=" "))


def headings_of(source: str) -> Iterator[Heading]:
    """The headings of the page's sections. The page's own heading is left out: a link to it leads to the top anyway."""
    tree = parse_html(source)
    main = _main_part(tree)
    if main is None:
        return
    for index, element in enumerate(main.css(_HEADINGS)):
        if index > 0 or element.tag != "h1":
            yield Heading(element.text(), list(_anchors_of(element)))


def passages_of(source: str, most: int) -> list[str]:
    """A few stretches of text as the source has them, from the middle on, where a theme has the least to say.

    This takes a small part of the time that parsing the page would.
    """
    runs = _LONG_RUN.finditer(source, len(source) // 3)
    passages = (run[1].strip()[:_PASSAGE_SIZE] for run in runs)
    return list(islice((passage for passage in passages if len(passage) >= _PASSAGE_SIZE // 2), most))


def _main_part(tree: LexborHTMLParser) -> LexborNode | None:
    """The element that the page marks as its main part, or else its body. Menus and scripts are taken out."""
    tree.strip_tags(_NOT_CONTENT, recursive=True)
    marked = select(tree, "main, [role=main]")
    return marked[0] if marked else tree.body


def _anchors_of(heading: LexborNode) -> Iterator[str]:
    """Generators put the anchor on the heading, in it, just before it, or on the section that it opens."""
    elements = [heading, *heading.css("a[name], a[id], span[id]")]
    before = heading.prev
    while before is not None and not before.text().strip():
        if before.tag in ("a", "span"):
            elements.append(before)
        before = before.prev
    if before is None and heading.parent is not None and heading.parent.tag in _SECTIONS:
        elements.append(heading.parent)
    for element in elements:
        if anchor := element.id or element.attributes.get("name"):
            yield anchor
