"""What an inventory notes about a page."""

import re
from collections.abc import Sequence
from zlib import crc32

from selectolax.lexbor import LexborHTMLParser

from checkweb.documents.html.faults import address_of
from checkweb.documents.html.tree import visible_text
from checkweb.model.document import Facts
from checkweb.model.urls import resolve_all
from checkweb.patterns import regex

_BUTTON_TYPES = ("submit", "reset", "button", "image")
_INLINE_IMAGE = regex(r"\s*data:(image/[\w.+-]{1,40})", re.IGNORECASE | re.ASCII)
# From Thai to Chinese and Japanese, these put no spaces between words. Korean puts none before its particles.
_UNSPACED = (
    "\u0e00-\u109f\u1100-\u11ff\u1780-\u17ff\u2e80-\u9fff\uac00-\ud7ff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
)
_SPACED = rf"[^\W{_UNSPACED}]"
_INSIDE_A_WORD = regex(rf"(?<={_SPACED})(?={_SPACED})")


def facts_of(tree: LexborHTMLParser, source: str, base: str, encoding: str, terms: Sequence[str]) -> Facts:
    """This takes the tree apart, so ask for it last."""
    title = tree.css_first("title:not(svg title)")
    images, inputs = tree.tags("img"), tree.tags("input")
    button_like = sum(element.attrs.sget("type").lower() in _BUTTON_TYPES for element in inputs)
    return Facts(
        title=" ".join(title.text().split()) if title else "",
        type="media" if images or tree.tags("video") else "interactive" if tree.tags("form") else "textual",
        images=_images_in(tree, base, encoding),
        controls={
            "input": len(inputs),
            "select": len(tree.tags("select")),
            "option": len(tree.tags("option")),
            "button": len(tree.tags("button")) + button_like,
            **({"textarea": len(areas)} if (areas := tree.tags("textarea")) else {}),
        },
        terms=_terms_in(tree, terms),
        lines=source.count("\n") + (source[-1:] not in "\n"),
    )


def _images_in(tree: LexborHTMLParser, base: str, encoding: str) -> list[str]:
    """An image that stands in the page itself is named by its type and a digest, such as data:image/png#0c1f22ab."""
    images: list[str] = []
    for element in tree.css(":is(img, picture > source, svg:not(svg *))"):
        if element.tag == "svg":
            images.append(_inline("image/svg+xml", element.html or ""))
        elif inline := _INLINE_IMAGE.match(address := address_of(element)):
            images.append(_inline(inline[1].lower(), address))
        elif address:
            images += resolve_all([address], base, encoding).urls
    return list(dict.fromkeys(images))


def _inline(media_type: str, content: str) -> str:
    return f"data:{media_type}#{crc32(content.encode(errors='replace')):08x}"


def _terms_in(tree: LexborHTMLParser, terms: Sequence[str]) -> dict[str, int]:
    """Telling visible words apart takes longer than parsing, so first see whether any term can be there."""
    letters = tree.text().casefold() if terms else ""
    may_occur = any(term.casefold().split()[0] in letters for term in terms)
    return count_terms(visible_text(tree) if may_occur else "", terms)


def count_terms(text: str, terms: Sequence[str]) -> dict[str, int]:
    """Whole words, in any case. In a script without spaces, a word may start or end anywhere."""
    text = text.casefold()
    counts = {}
    for term in terms:
        words = r"\s+".join(map(re.escape, term.casefold().split()))
        # A pattern that starts with a literal is found many times faster than one that starts with a boundary.
        spans = (match.span() for match in re.finditer(words, text))
        counts[term] = sum(not any(_INSIDE_A_WORD.match(text, edge) for edge in span) for span in spans)
    return counts
