"""Links that serve as buttons, with a fragment that is meant to name nothing.

A style sheet can show a dialog while its id is the page's fragment. A link to any other fragment then closes it.
"""

from checkweb.documents.html.search import START_TAG, tags_naming
from checkweb.documents.html.tree import Contents, parse_html

_PLACEHOLDERS = ("#close", "#_", "#0", "#void", "#nogo")


def button_hrefs(html: str, contents: Contents) -> set[str]:
    """A manual may also link its section on `close()`, but an author's link has neither a class nor an ARIA label."""
    suspects = {href for href in _PLACEHOLDERS if href in contents.hrefs and href[1:] not in contents.anchors}
    if not suspects:
        return suspects
    # A theme may put a button on every page, and a tree for each would slow the crawl by a third.
    if (starts := tags_naming(html, suspects, base="", is_undisguised=contents.is_undisguised)) is not None:
        tags = [tag[0] for start in starts if (tag := START_TAG.match(html, start)) and tag[1].lower() == "a"]
        if suspects.isdisjoint(_authors_hrefs("".join(tags))):
            return suspects
    return suspects - _authors_hrefs(html)


def _authors_hrefs(html: str) -> set[str]:
    links = parse_html(html).css("a[href^='#']")
    return {link.attrs.sget("href") for link in links if not (link.attrs.get("class") or link.attrs.get("aria-label"))}
