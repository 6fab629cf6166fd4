"""Which of a page's text is English prose, and which is code."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from checkweb.documents.html.tree import parse_html, select

_CODE = ("pre", "code", "kbd", "samp", "var", "tt", "xmp", "listing")
_NO_PROSE = ["script", "style", "template", "textarea", "svg", "math", "iframe", "noframes", "rt", "sub", "sup"]
# As Sphinx, DocBook, Doxygen, Javadoc and highlighters mark code and formulas that are in none of those elements.
_CODE_CLASSES = (
    "sig", "pre", "literal", "math", "highlight", "code", "command", "option", "parameter", "replaceable", "filename",
    "fragment", "memproto", "member-signature", "type-signature", "katex", "arithmatex", "mermaid", "notranslate",
)  # fmt: skip
_OPTED_OUT = "[lang],[xml\\:lang],[translate=no],[spellcheck=false]"
_MARKED = f":is({_OPTED_OUT},{','.join(f'.{name}' for name in _CODE_CLASSES)})"
_ENGLISH = re.compile(r"(?i)\s*(eng?([-_].*)?|english|und)?\s*")

# Each text node is set apart by a space. But a word runs on through <b>, so such a place is marked beforehand.
_INLINE = r"(?:/?(?:[abiu]|span|em|strong|mark|small|big|font|abbr|wbr|ins|code|tt|var)(?:\s[^<>]*+)?/?>|!-- ?-->)"
_SIDE_BY_SIDE = r"/a><a\b|/span><span\b"  # as in a menu, which a style sheet spreads out
_INSIDE_A_WORD = re.compile(rf"<(?<=[a-zA-Z]<)(?!{_SIDE_BY_SIDE}){_INLINE}(?><{_INLINE})*+(?=[a-zA-Z])")
GLUE = "\ufdd0"  # a noncharacter; what keeps it touches code, and is no word


class Text(NamedTuple):
    prose: str
    code: str
    is_marked_foreign: bool = False


def tree_for_prose(html: str, parsed: LexborHTMLParser | None = None) -> LexborHTMLParser:
    """`parsed` is the page's own tree, which will do unless a tag stands inside a word."""
    glued, splits = _INSIDE_A_WORD.subn(lambda tags: f"{GLUE}{tags[0]}{GLUE}", html)
    return parsed if parsed and not splits else parse_html(glued)


def text_of(tree: LexborHTMLParser, keeps_short_code: bool = False) -> Text:
    """This takes the tree apart. To show a word's context, ask for short code to stay in the prose, in backticks."""
    marked = select(tree, _MARKED)
    is_foreign = any(each.tag in ("html", "body") and not _is_english(each) for each in marked)
    if is_foreign:
        return Text("", "", is_marked_foreign=True)
    code = [each for each in marked if _is_set_apart(each)]
    for name in _CODE:
        code += tree.tags(name)
    texts = [each.text() for each in code]
    for element, text in zip(code, texts, strict=True):
        if keeps_short_code:
            element.insert_before(f" `{GLUE.join(text[:40].split())}` ")
        element.remove(recursive=False)
    tree.strip_tags(_NO_PROSE)
    prose = tree.text(separator=" ").replace(f"{GLUE} {GLUE}", "").replace("\xad", "")
    return Text(prose, " ".join(texts).replace(GLUE, ""))


def _is_english(element: LexborNode) -> bool:
    return bool(_ENGLISH.fullmatch(element.attrs.get("lang") or element.attrs.get("xml:lang") or ""))


def _is_set_apart(element: LexborNode) -> bool:
    """A whole page that opts out of translation, or has a class such as "math", still has prose."""
    if element.tag in ("html", "body", "main", "article"):
        return not _is_english(element)
    has_language = "lang" in element.attrs or "xml:lang" in element.attrs
    return not (has_language and _is_english(element))
