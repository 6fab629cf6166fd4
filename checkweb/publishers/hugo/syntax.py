"""How Hugo's pages are written: Goldmark's Markdown, with shortcodes."""

import re
import unicodedata
from collections.abc import Iterator

from checkweb.documents.markdown.dialect import Dialect
from checkweb.documents.markdown.rewrites import blanking, outside_code
from checkweb.documents.markup import Link, Syntax
from checkweb.publishers.hugo.content import MARKDOWN
from checkweb.publishers.templating.syntax import ATTRIBUTE_ID, hiding, syntaxes_for

_SHORTCODE = r"\{\{[<%](?>[^{>%]++|\{(?!\{[<%])|[>%](?!\}\}))*+[>%]\}\}"
_NAME = r"\{\{[<%]\s*(\w[\w/-]*(?:\.inline)?)"
_REF = r"""\s*\{\{[<%]\s*(?i:(?:rel)?ref)\s+(?:path=)?(["`]?)(?P<link>(?<=["`])[^"`]*|[^\s"`=]+?)\1\s*/?[>%]\}\}"""
_INCLUDES = r"(?:[\w-]*include[\w-]*|read[fF]ile)"
_INCLUDE = rf"""\{{\{{[<%]\s*{_INCLUDES}\s+(?:(?:file|path|page)=)?"(?P<link>[^"\n]+)\""""
_FIGURE = r"""\{\{[<%]\s*figure\s[^{}]*?(?<=\s)src="(?P<link>[^"\n]+)\""""
# What these hold is code or a comment, and not Markdown.
_HOLDS_CODE = (
    r"\{\{[<%]\s*(highlight|comment|mermaid|katex|math|text|code(?:-toggle|block)?)(?=[\s>%])"
    r"(?s:(?!\{\{[<%]\s*/?\s*\1[\s>%]).)*+\{\{[<%]\s*/\s*\1\s*[>%]\}\}"
)
# Goldmark links a URL in running text only if its host has a dot, and only up to the first character beyond ASCII.
_BARE_URL = r"\w+://[\w@:%.+~#=-]{1,256}\.[a-z]+(?::\d+)?(?:[/#?][!-~]*)?"
_ID_ATTRIBUTE = r"""id=(?<=[\s{]id=)["']?([^"'\s{}<>]+)"""

_without_code = blanking(_HOLDS_CODE)


def hugo_syntaxes(links_bare_urls: bool) -> dict[str, Syntax]:
    dialect = Dialect(
        rewrites=(_without_code, hiding(_SHORTCODE)),
        finders=(_links_in_shortcodes,),
        ids=(ATTRIBUTE_ID, _ID_ATTRIBUTE),
        links_bare_urls=links_bare_urls,
    )
    return syntaxes_for(dialect, {"ref": _REF + r"/?(?P<anchor>#[^{}]*)?"}, MARKDOWN, _BARE_URL)


def _links_in_shortcodes(text: str) -> Iterator[Link]:
    if "{{" not in text:
        return
    for form, pattern in ("include", _INCLUDE), ("figure", _FIGURE):
        if re.search(pattern, text):
            for match in outside_code(pattern, _without_code(text)):
                yield Link(match["link"], form, match.span("link"))


def shortcodes_in(text: str) -> dict[str, str]:
    """The tags of each shortcode that a text calls, by its name. Includes that were followed are left out."""
    calls: dict[str, str] = {}
    for tag in re.findall(_SHORTCODE, text):
        if (name := re.match(_NAME, tag)) and not re.match(_INCLUDE, tag):
            calls[name[1]] = calls.get(name[1], "") + tag
    return calls


def heading_slug(heading: str, style: str) -> str:
    """`style` is the setting autoIDType."""
    heading = heading.strip().lower()
    if style == "blackfriday":
        return re.sub(r"[\W_]+", "-", heading).strip("-") or "heading"
    if style == "github-ascii":
        heading = unicodedata.normalize("NFD", heading).encode("ascii", "ignore").decode()
    return re.sub(r"[^\w -]", "", heading).replace(" ", "-") or "heading"
