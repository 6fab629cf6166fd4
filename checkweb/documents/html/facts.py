"""What an inventory notes about a page."""

import re
from collections.abc import Sequence

from selectolax.lexbor import LexborHTMLParser

from checkweb.documents.html.elements import srcset_urls
from checkweb.documents.html.tree import visible_text
from checkweb.model.document import Facts
from checkweb.model.urls import resolve_all

_BUTTON_TYPES = ("submit", "reset", "button", "image")


def facts_of(tree: LexborHTMLParser, source: str, base: str, encoding: str, terms: Sequence[str]) -> Facts:
    """This takes the tree apart, so ask for it last."""
    title = tree.css_first("title:not(svg title)")
    images, inputs = tree.tags("img"), tree.tags("input")
    addresses = [image.attrs.get("src") or next(srcset_urls(image.attrs.sget("srcset")), "") for image in images]
    button_like = sum(element.attrs.sget("type").lower() in _BUTTON_TYPES for element in inputs)
    return Facts(
        title=" ".join(title.text().split()) if title else "",
        type="media" if images or tree.tags("video") else "interactive" if tree.tags("form") else "textual",
        images=list(resolve_all(filter(None, addresses), base, encoding).urls),
        controls={
            "input": len(inputs),
            "select": len(tree.tags("select")),
            "option": len(tree.tags("option")),
            "button": len(tree.tags("button")) + button_like,
        },
        terms=_terms_in(tree, terms),
        lines=source.count("\n") + (source[-1:] not in "\n"),
    )


def _terms_in(tree: LexborHTMLParser, terms: Sequence[str]) -> dict[str, int]:
    """Telling visible words apart takes longer than parsing, so first see whether any term can be there."""
    letters = tree.text().casefold() if terms else ""
    may_occur = any(term.casefold().split()[0] in letters for term in terms)
    return count_terms(visible_text(tree) if may_occur else "", terms)


def count_terms(text: str, terms: Sequence[str]) -> dict[str, int]:
    """Whole words, in any case."""
    text = text.casefold()
    counts = {}
    for term in terms:
        words = r"\s+".join(map(re.escape, term.casefold().split()))
        # A pattern that starts with a literal is found many times faster than one that starts with a boundary.
        starts = (match.start() for match in re.finditer(rf"{words}(?!\w)", text))
        counts[term] = sum(not (start and re.match(r"\w", text[start - 1])) for start in starts)
    return counts
