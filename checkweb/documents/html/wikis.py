"""Links to wiki pages that nobody has written. A wiki answers those with an editor, so only their markup tells."""

from collections.abc import Iterable

from checkweb.documents.html.tree import parse_html

# For each wiki, text that such a page is sure to have, and the links. Those in a page's frame, such as the tab
# for a talk page, are nobody's mistake.
_MARKS = {
    "redlink=1": ".mw-parser-output a.new[href]",  # MediaWiki
    "wikilink2": "a.wikilink2[href]:not(.media, .breadcrumbs *, .trace *, .youarehere *, .curid *, h1 *)",  # DokuWiki
    "wiki-page new": "a.wiki-page.new[href]",  # Redmine
    "missing wiki": "a.missing.wiki[href]",  # Trac
    "internal absent": "a.internal.absent[href]",  # Gollum
    "wikicreatelink": ".wikicreatelink > a[href]",  # XWiki
    "createlink": "a:is(.createlinktext, .createlink)[href]",  # PmWiki and Confluence
    'class="nonexistent': "#content a.nonexistent[href]",  # MoinMoin
}


def links_to_unwritten_pages(html: str, links: Iterable[str]) -> list[str]:
    """As they are written. Every wiki's page has a link with a query, and other pages are spared the search."""
    if "?" not in "".join(links):
        return []
    selectors = [selector for mark, selector in _MARKS.items() if mark in html]
    return [link.attrs.sget("href") for link in parse_html(html).css(", ".join(selectors))] if selectors else []
