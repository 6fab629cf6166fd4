"""Links that serve as buttons, with a fragment that is meant to name nothing.

A style sheet can show a dialog while its id is the page's fragment. A link to any other fragment then closes it.
"""

from checkweb.documents.html.tree import Contents, parse_html

_PLACEHOLDERS = ("#close", "#_", "#0", "#void", "#nogo")


def button_hrefs(html: str, contents: Contents) -> set[str]:
    """A manual may also link its section on `close()`, but an author's link has neither a class nor an ARIA label."""
    suspects = {href for href in _PLACEHOLDERS if href in contents.hrefs and href[1:] not in contents.anchors}
    if not suspects:
        return suspects
    links = parse_html(html).css("a[href^='#']")
    plain = {link.attrs.sget("href") for link in links if not (link.attrs.get("class") or link.attrs.get("aria-label"))}
    return suspects - plain
