"""Links to wiki pages that nobody has written. A wiki answers those with an editor, so only their markup tells."""

from collections.abc import Collection

from checkweb.documents.html.tree import parse_html
from checkweb.patterns import regex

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
    '<span class="createlink': "#content span.createlink > a[href]",  # ikiwiki
    'class="nonexistent': "#content a.nonexistent[href]",  # MoinMoin
}
_AS_ON_A_WIKI = regex(r"\?(?:[^ ]{0,300}[&;])?(?:action|do|parent|pageId|viewer|redlink)=")


def links_to_unwritten_pages(html: str, links: Collection[str]) -> list[str]:
    """As they are written. A page whose `links` include none such as every wiki has is spared the search."""
    all_links = " ".join(links)
    if "?" not in all_links or not _AS_ON_A_WIKI.search(all_links):
        return []
    selectors = [selector for mark, selector in _MARKS.items() if mark in html]
    return [link.attrs.sget("href") for link in parse_html(html).css(", ".join(selectors))] if selectors else []
