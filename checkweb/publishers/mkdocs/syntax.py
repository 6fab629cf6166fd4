"""How MkDocs's files are written: Python-Markdown with its extensions, and the menu in its settings."""

import re
from collections.abc import Iterator
from typing import Any

from checkweb.documents.markdown.dialect import ATTRIBUTE_ID, Dialect
from checkweb.documents.markdown.html_blocks import with_html_up_to_closing_tags
from checkweb.documents.markdown.rewrites import blank, replacing
from checkweb.documents.markup import Link, Markup, Syntax, finder
from checkweb.documents.spans import span_of
from checkweb.publishers.settings import yaml_loader

# MkDocs indents what an admonition, a tab or a definition holds. So does CommonMark for a list item.
_START_OF_A_BLOCK = r"(?P<indent>\n[ \t]*)(?:(?:!!!|\?\?\?|===)[+!]? +\S|:   \S)"
_ASKS_FOR_MARKDOWN = r"""<(?P<tag>[a-zA-Z]\w*)(?=[^<>]*\smarkdown\b(?!=["']?0))[^<>]*>"""
_CLOSING_BLOCK_TAG = r"</(?:div|figure|details|section|article|aside|center)>"
_ID = r"""id=(?<=[\s{:]id=)["']?([^"'\s{}<>]+)"""
_SNIPPET = r"""-8<-+ +["'](?P<link>[^"'\n]+)["']"""


def _as_a_list_item(start: re.Match[str]) -> str:
    return f"{start['indent']}-   ".ljust(len(start[0]), "x")


def _with_blocks_as_list_items(text: str) -> str:
    if not any(sign in text for sign in ("!!!", "???", "===", ":   ")):
        return text
    return re.sub(_START_OF_A_BLOCK, _as_a_list_item, f"\n{text}")[1:]


def _without_wrappers(text: str) -> str:
    """With md_in_html, Markdown goes on inside a tag that asks for it, even without a blank line."""
    return _blank_wrappers(text) if " markdown" in text and re.search(_ASKS_FOR_MARKDOWN, text) else text


def _unless_it_links(tag: re.Match[str]) -> str:
    return tag[0] if tag["tag"] == "a" else blank(tag[0])


_blank_wrappers = replacing(f"{_ASKS_FOR_MARKDOWN}|{_CLOSING_BLOCK_TAG}", _unless_it_links)

PYTHON_MARKDOWN = Dialect(
    rewrites=(
        _without_wrappers,
        with_html_up_to_closing_tags,
        _with_blocks_as_list_items,
    ),
    finders=(finder("include", _SNIPPET),),
    ids=(ATTRIBUTE_ID, _ID),
    links_bare_urls=False,
    name="mkdocs",
)


class Menu(Syntax):
    """The `nav` of a settings file."""

    name = "menu"
    is_page = False

    def scan(self, text: str) -> Markup:
        import yaml

        try:
            top = yaml.compose(text, yaml_loader(text))
        except (yaml.YAMLError, RecursionError):
            return Markup()
        pairs = top.value if isinstance(top, yaml.MappingNode) else []
        return Markup([link for key, value in pairs if key.value == "nav" for link in _entries(value, text)])


def _entries(menu: Any, text: str) -> Iterator[Link]:
    waiting, seen = [("", menu)], set()
    while waiting:
        title, node = waiting.pop()
        if id(node) in seen:  # by an alias
            continue
        seen.add(id(node))
        if node.id == "sequence":
            waiting += (("", item) for item in reversed(node.value))
        elif node.id == "mapping":
            waiting += ((str(key.value), value) for key, value in reversed(node.value))
        elif node.tag.endswith(":str") and node.value:
            yield Link(node.value, "menu", span_of(node.value, text, node.start_mark.index, node.end_mark.index), title)


MENU = Menu()
