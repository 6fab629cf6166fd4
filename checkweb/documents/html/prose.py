"""Which of a page's text is English prose, and which is code."""

from collections.abc import Iterator
from typing import Literal

from selectolax.lexbor import LexborNode

from checkweb.patterns import regex

Kind = Literal["prose", "code", "neither"]

CODE = ("pre", "code", "kbd", "samp", "var", "tt")
UNREAD = ("script", "style", "template", "textarea", "svg", "math", "iframe")
INLINE = ("a", "abbr", "b", "big", "em", "font", "i", "ins", "mark", "small", "span", "strong", "u", "wbr")  # in a word
_IN_A_SENTENCE = frozenset({*INLINE, *CODE[1:], "cite", "del", "dfn", "q", "s", "time", "sub", "sup", "img", "math"})
_SPREAD_OUT = ("a", "span")  # side by side, as in a menu, a style sheet sets them apart
# As Sphinx, DocBook, Doxygen, Javadoc and highlighters mark code and formulas that are in none of those elements.
_CODE_CLASSES = frozenset({
    "sig", "pre", "literal", "math", "highlight", "code", "command", "option", "parameter", "replaceable", "filename",
    "fragment", "memproto", "member-signature", "type-signature", "katex", "arithmatex", "mermaid", "notranslate",
})  # fmt: skip
_WHOLE_PAGE = ("html", "body", "main", "article")  # whatever their classes say, these hold prose
_ENGLISH = regex(r"(?i)\s*(eng?([-_].*)?|english|und)?\s*")
_LONGEST_CODE = 40  # characters
_MOST_ANCESTORS = 100  # or deep markup would take quadratic time

BREAK = "\ufdd3"  # between paragraphs; a noncharacter, which no text has
JOINT = "\ufdd0"  # in place of a space in code, which thus stays one token


def is_english_tag(language: str) -> bool:
    return bool(_ENGLISH.fullmatch(language))


def is_marked_foreign(element: LexborNode) -> bool:
    """Whether markup names another language. On code, the same attribute names a programming language."""
    return element.tag not in CODE and not is_english_tag(
        element.attrs.get("lang") or element.attrs.get("xml:lang") or ""
    )


def kind_of(element: LexborNode) -> Kind:
    """The kind of the text that stands directly in an element."""
    return next((kind for kind in map(_own_kind, with_ancestors(element)) if kind != "prose"), "prose")


def block_of(element: LexborNode) -> LexborNode:
    """The paragraph, heading or cell that it stands in."""
    return next((each for each in with_ancestors(element) if each.tag not in _IN_A_SENTENCE), element)


def text_of(block: LexborNode) -> str:
    """Without the blocks inside it. What is no prose stands in backticks."""
    parts: list[str] = []
    left: list[LexborNode | str] = [*reversed(list(block.iter(include_text=True)))]
    while left:
        node = left.pop()
        if isinstance(node, str) or node.is_text_node:
            parts.append(node if isinstance(node, str) else node.text_content or "")
        elif not node.is_element_node:
            continue
        elif node.tag not in _IN_A_SENTENCE:
            parts.append(" " if node.tag == "br" else BREAK)
        elif _own_kind(node) != "prose":
            parts.append(f"`{JOINT.join(node.text()[:_LONGEST_CODE].split())}`")
        else:
            follows_its_like = node.tag in _SPREAD_OUT and node.prev is not None and node.prev.tag == node.tag
            gap = "" if node.tag in INLINE else " "
            left += gap, *reversed(list(node.iter(include_text=True))), " " if follows_its_like else gap
    return "".join(parts).replace("\xad", "")


def with_ancestors(element: LexborNode | None) -> Iterator[LexborNode]:
    for _ in range(_MOST_ANCESTORS):
        if element is None or not element.is_element_node:
            return
        yield element
        element = element.parent


def _own_kind(element: LexborNode) -> Kind:
    attributes = element.attributes
    if element.tag in UNREAD or is_marked_foreign(element) or "data-checkweb-ignore" in attributes:
        return "neither"
    if element.tag in _WHOLE_PAGE:
        return "prose"
    if element.tag in CODE or not _CODE_CLASSES.isdisjoint((attributes.get("class") or "").split()):
        return "code"
    is_exempt = attributes.get("translate") == "no" or attributes.get("spellcheck") == "false"
    return "neither" if is_exempt else "prose"
