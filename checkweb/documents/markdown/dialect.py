"""A dialect of Markdown is CommonMark with GitHub's tables and footnotes, and a few things of its own."""

import re
from collections.abc import Collection, Sequence
from typing import Any

import pyromark

from checkweb.documents.markdown import rewrites
from checkweb.documents.markdown.labels import text_of_label
from checkweb.documents.markdown.rewrites import Rewrite
from checkweb.documents.markdown.skimmer import skim
from checkweb.documents.markup import Finder, Link, Markup, Syntax
from checkweb.patterns import regex

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_MATH
)
_PARSER = pyromark.Markdown(options=_OPTIONS)
_FRONT_MATTER = regex(r"(---|\+\+\+)[ \t]*(?!\n\s*\n)(?=\n).*?\n(?:\1|\.\.\.)[ \t]*(?=\n|\Z)", re.DOTALL)

# all-contributors gives each person several links that lead nowhere on purpose, and nobody can edit them.
_GENERATED_TABLE = "<!-- ALL-CONTRIBUTORS-LIST:START"
_END_OF_A_GENERATED_TABLE = "<!-- ALL-CONTRIBUTORS-LIST:END"

_FEW_LINKS = 50  # a search of the whole text for each of more would take longer than a scan
_LONGEST_LABEL = 500  # characters
_LABEL = regex(r"\[((?>[^\[\]\\]++|(?<=!)\[[^\[\]\\]*+\]\([^()]*+\))*+)\]\(\Z")  # it may hold images

ATTRIBUTE_ID = r"\{(?::|/\*)?[^{}\n#]*+#([^\s{}*]++)[^{}\n]*+\}"  # as in {#id}, {: #id .class} and {/* #id */}


class Dialect(Syntax):
    """
    rewrites         turn its own notation into CommonMark, in this order
    finders          find the links that only it has, in the text as it was written
    ids              patterns whose one group is an anchor that the author named
    hidden_anchors   patterns for what makes a build add unknown text to the page
    links_bare_urls  whether a URL in running text is a link
    """

    def __init__(
        self,
        rewrites: Sequence[Rewrite] = (),
        finders: Sequence[Finder] = (),
        ids: Sequence[str] = (),
        hidden_anchors: Sequence[str] = (),
        links_bare_urls: bool = True,
        name: str = "markdown",
    ) -> None:
        self.name = name
        self.rewrites, self.finders, self.ids = rewrites, finders, ids
        self.hidden_anchors, self.links_bare_urls = hidden_anchors, links_bare_urls

    def but(self, **changes: Any) -> "Dialect":
        """Return a dialect that differs from this one in these arguments."""
        return Dialect(**vars(self) | changes)

    def scan(self, text: str) -> Markup:
        return self._scan(text, wanted=None)

    def headings(self, text: str) -> Markup:
        return self._scan(text, wanted=())

    def place(self, text: str, links: Collection[Link]) -> list[Link]:
        placed = [_placed_if_alone(link, text) for link in links] if len(links) <= _FEW_LINKS else [None]
        if all(placed):
            return sorted(filter(None, placed), key=lambda link: link.span)
        return list(self._scan(text, wanted=links).links)

    def _scan(self, text: str, wanted: Collection[Link] | None) -> Markup:
        front_matter, body = _split(text)
        markup = self._scan_commonmark(self._as_commonmark(body), self._own_links(body), wanted)
        return self._completed(markup, front_matter, body)

    def _scan_commonmark(self, text: str, own_links: list[Link], wanted: Collection[Link] | None = None) -> Markup:
        from checkweb.documents.markdown.scanner import Scanner

        markup = Scanner(text, _PARSER, wanted).markup(own_links)
        return markup._replace(links=[link for link in markup.links if self.links_bare_urls or link.form != "bare"])

    def skim(self, text: str) -> Markup:
        front_matter, body = _split(text)
        commonmark, own_links = self._as_commonmark(body), self._own_links(body)
        markup = skim(commonmark, _PARSER, self.links_bare_urls, own_links)
        return self._completed(markup or self._scan_commonmark(commonmark, own_links), front_matter, body)

    def as_html(self, text: str) -> str:
        from checkweb.documents.markdown.prose import page_of

        front_matter, body = _split(text)
        return page_of(self._as_commonmark(body), front_matter, _PARSER)

    def _as_commonmark(self, body: str) -> str:
        for rewrite in self.rewrites:
            body = rewrite(body)
        return body

    def _own_links(self, body: str) -> list[Link]:
        return sorted((link for find in self.finders for link in find(body)), key=lambda link: link.span)

    def _completed(self, markup: Markup, front_matter: str, body: str) -> Markup:
        ids = {*markup.ids, *(name for pattern in self.ids for name in re.findall(pattern, body))}
        has_hidden_anchors = any(re.search(pattern, body) for pattern in self.hidden_anchors)
        tables = [Link("", "generated-table")] if _GENERATED_TABLE in body else []
        return Markup([*markup.links, *tables], markup.headings, ids, front_matter, has_hidden_anchors)


def _placed_if_alone(link: Link, text: str) -> Link | None:
    """The text has the link. So if its destination stands there only once, that is its place, without a parser."""
    start = text.find(f"]({link.written})") + 2
    if link.form not in ("link", "image") or start < 2 or text.count(link.written) > 1:
        return None
    label = _LABEL.search(text, max(0, start - _LONGEST_LABEL), start)
    return label and link._replace(span=(start, start + len(link.written)), text=text_of_label(label[1]))


def _split(text: str) -> tuple[str, str]:
    """Return the front matter, and the text with blank lines in its place and in that of a generated table."""
    if "\r" in text:
        text = text.replace("\r\n", " \n").replace("\r", "\n")
    if _GENERATED_TABLE in text:
        before, *tables = text.split(_GENERATED_TABLE)
        text = _GENERATED_TABLE.join([before, *map(_without_rows, tables)])
    front_matter = match[0] if (match := _FRONT_MATTER.match(text)) else ""
    return front_matter, "\n" * len(front_matter) + text[len(front_matter) :]


def _without_rows(table: str) -> str:
    """For the text that follows the start of a generated table's first comment."""
    start, end = table.find(">") + 1, table.find(_END_OF_A_GENERATED_TABLE)
    if not 0 < start < end - 1:
        return table
    return table[:start] + "\n" + " " * (end - start - 2) + "\n" + table[end:]


MARKDOWN = Dialect()
MDX = Dialect(
    rewrites=(
        rewrites.without_statements,
        rewrites.without_jsx_comments,
        rewrites.without_jsx_tags,
        rewrites.without_indentation,
    ),
    finders=(rewrites.jsx_links,),
    ids=(r"""id=(?<=\sid=)["']([^"'\n]*)""", r"""<a name=["']([^"'\n]*)"""),
    name="mdx",
)
