"""What people write in a repository's files, whatever the markup language.

A `Syntax` only says what a text holds. Where its links lead, and which anchors its headings get, is for the file's
publisher to say (see `checkweb/publishers/`).
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

Span = tuple[int, int]  # offsets into a file's text, counted in characters
NOWHERE: Span = (0, 0)


class Link(NamedTuple):
    """One link. The common forms are these, and a syntax may add its own, such as Sphinx's "ref".

    link, image    in the markup's own notation
    html           in an HTML or JSX tag, which most generators leave as it is
    bare           a URL in running text
    include        names a file whose text becomes part of the page
    undefined      a reference that has no definition
    """

    written: str  # its destination, without escapes
    form: str = "link"
    span: Span = NOWHERE  # of the destination's own text, which for a reference is in its definition
    text: str = ""


class Heading(NamedTuple):
    text: str  # as a reader sees it
    level: int = 1
    span: Span = NOWHERE


class Markup(NamedTuple):
    links: Sequence[Link] = ()
    headings: Sequence[Heading] = ()
    ids: Collection[str] = ()  # the anchors that the author named
    front_matter: str = ""  # with its fences
    has_hidden_anchors: bool = False  # a build adds text that cannot be seen here
    definitions: Collection[tuple[str, str]] = ()  # the kind and the name of each thing that other files may refer to


class Syntax:
    """A markup language, or a dialect of one. A subclass needs only `scan`."""

    name = "markup"
    is_page = True  # False for a file that only holds links, such as a menu

    def scan(self, text: str) -> Markup:
        """Return all that the text holds, with its places. Raises Unreadable."""
        raise NotImplementedError

    def skim(self, text: str) -> Markup:
        """Like `scan`, but it may leave out repeats, spans and the links' texts. Every file is skimmed, and only
        those with findings are scanned."""
        return self.scan(text)

    def place(self, text: str, links: Collection[Link]) -> list[Link]:
        """Return every occurrence of some of the links that `skim` has found, with its place and its text."""
        wanted = {link.written for link in links}
        return [link for link in self.scan(text).links if link.written in wanted]

    def headings(self, text: str) -> Markup:
        """Like `scan`, but it may leave out the links."""
        return self.scan(text)

    def as_html(self, text: str) -> str:
        """Return the text as a page, for proofreading. Its words must come through letter for letter."""
        return ""


def as_paragraphs(text: str, tag: str = "p") -> str:
    """Return plain text as HTML, with an element for each run of lines."""
    escaped = text.replace("&", "&amp;").replace("<", "&lt;")
    return "".join(f"<{tag}>{paragraph}</{tag}>" for paragraph in re.split(r"\n\s*\n", escaped))


Finder = Callable[[str], Iterator[Link]]


def finder(form: str, pattern: str) -> Finder:
    """Make a function that finds links by a pattern, which has a group `link` and perhaps a group `text`."""

    def find(text: str) -> Iterator[Link]:
        for match in re.finditer(pattern, text):
            yield Link(match["link"], form, match.span("link"), match.groupdict().get("text") or "")

    return find
