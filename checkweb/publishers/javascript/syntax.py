"""The links that are not written in Markdown: in imports, in front matter, and in the menus of the settings."""

from collections.abc import Iterator

from checkweb.documents.markdown.dialect import Dialect
from checkweb.documents.markup import Link, Markup, Syntax
from checkweb.patterns import regex

_IMPORT = regex(r"""import (?<![^\n]import )[^'";]{1,200}["']([^"'\n!]+\.mdx?)["']""")
_SECTION_WITH_LINKS = regex(r"\n(?:hero|features|prev|next):[ \r]*(?:\n[ \r-][^\n]*|\n(?=\n))++")
_LINK = regex(r"""\n[ -]++(link|src|file): +["']?([^\s"'>|&*][^\s"']*)["']?[ \r]*(?=\n|\Z)""")
_FORMS = {"link": "button", "src": "html", "file": "image"}


def imported_pages(text: str) -> Iterator[Link]:
    """Formatters write a name such as _part.md as \\_part.md, which JavaScript reads as the same."""
    return (Link(match[1].replace("\\_", "_"), "include", match.span(1)) for match in _IMPORT.finditer(text))


class WithButtons(Syntax):
    """Markdown whose front matter may describe a front page's buttons and picture, and the neighbouring pages."""

    def __init__(self, dialect: Dialect) -> None:
        self.name, self._dialect = dialect.name, dialect

    def scan(self, text: str) -> Markup:
        return _with_buttons(self._dialect.scan(text), text)

    def skim(self, text: str) -> Markup:
        return _with_buttons(self._dialect.skim(text), text)

    def as_html(self, text: str) -> str:
        return self._dialect.as_html(text)


def _with_buttons(markup: Markup, text: str) -> Markup:
    return markup._replace(links=[*_buttons(text, len(markup.front_matter) - 3), *markup.links])


def _buttons(text: str, end: int) -> Iterator[Link]:
    for section in _SECTION_WITH_LINKS.finditer(text, 0, max(0, end)):
        for match in _LINK.finditer(text, *section.span()):
            yield Link(match[2], _FORMS[match[1]], match.span(2))


class Menu(Syntax):
    """A module that holds some of a site's menus. Only the whole settings tell which of its strings are links."""

    name = "menu"
    is_page = False

    def __init__(self, text: str) -> None:
        self._text = text
        self.links: list[Link] = []

    def scan(self, text: str) -> Markup:
        """The text may differ from the module's own within its links, as it does after a fix."""
        links, old_end, end = [], 0, 0
        for link in sorted(self.links, key=lambda link: link.span):
            between = self._text[old_end : link.span[0]]
            if not text.startswith(between, end):
                break
            start, old_end = end + len(between), link.span[1]
            closing_quote = self._text[old_end : old_end + 1]
            if (end := text.find(closing_quote, start)) < 0:
                break
            links.append(link._replace(written=text[start:end], span=(start, end)))
        return Markup(links)
