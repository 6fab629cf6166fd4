"""Which part of its page an element stands in: the site's menu, its footer, or an entry of a list of posts."""

from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from checkweb.documents.html.prose import with_ancestors

# The tags, roles, ids and classes that name each region. A menu inside a footer is the footer, so the order counts.
_REGIONS = {
    "footer": {"footer", "contentinfo", "site-footer", "colophon"},
    "menu": {"nav", "navigation", "navbar", "menu", "menubar"},
    "sidebar": {"aside", "complementary", "sidebar", "sphinxsidebar", "widget-area"},
    "header": {"header", "banner", "site-header", "masthead"},
}
_ENTRY = {"article", "hentry", "h-entry", "post"}
_CONTENT = {"main", *_ENTRY}


class Setting(NamedTuple):
    region: str | None = None  # None for the page's own content
    entry_link: str | None = None  # as written, the link in the heading of the entry that holds the element


def setting_of(element: LexborNode) -> Setting:
    around = [(each, _names_of(each)) for each in with_ancestors(element) if each.tag not in ("body", "html")]
    entry_link = next((link for each, names in around if names & _ENTRY for link in _heading_link(each)), None)
    names_around = set[str]().union(*(names for _, names in around))
    if names_around & _ENTRY:
        return Setting(None, entry_link)
    # A header or a footer inside the main content belongs to that page alone, but themes do put their menus there.
    possible = ["menu"] if names_around & _CONTENT else _REGIONS
    return Setting(next((region for region in possible if names_around & _REGIONS[region]), None))


def _names_of(element: LexborNode) -> set[str]:
    attributes = element.attrs
    words = " ".join([element.tag or "", attributes.sget("role"), attributes.sget("id"), attributes.sget("class")])
    return set(words.lower().split())


def _heading_link(entry: LexborNode) -> Iterator[str]:
    heading = entry.css_first("h1, h2, h3, h4")
    if heading and (link := heading.css_first("a[href]")):
        yield link.attrs.sget("href")
