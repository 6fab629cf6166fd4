"""What a page says of itself in its head, for those who look at a build before it is crawled."""

from typing import NamedTuple

from checkweb.documents.html.tree import parse_html, refreshes_in


class Head(NamedTuple):
    canonical: str  # as it was written; empty if it names none
    generator: str  # likewise
    sends_on: bool  # it is a stub for a page that has moved


def head_of(html: str) -> Head:
    tree = parse_html(html)
    canonical, generator = tree.css_first("link[rel~=canonical i]"), tree.css_first("meta[name=generator i]")
    return Head(
        canonical.attrs.sget("href").strip() if canonical else "",
        generator.attrs.sget("content") if generator else "",
        bool(refreshes_in(tree)),
    )
