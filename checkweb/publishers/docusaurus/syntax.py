"""How Docusaurus's pages are written: MDX, or CommonMark if the settings ask for it."""

import re

from checkweb.documents.markdown.dialect import MARKDOWN, MDX
from checkweb.documents.markdown.rewrites import blank
from checkweb.patterns import regex
from checkweb.publishers.javascript.syntax import imported_pages

_ID_IN_A_COMMENT = regex(r"<!--[ \t]*#([^\s<>]+?)(?: [^\n<>]*?)?-->(?= *(?:\n|\Z))")
_MDX_CODE_BLOCK = regex(r"((`{3,4}) *mdx-code-block *)((?>\n(?! *\2(?!`))[^\n]*+)*+)(\n *\2)?")


def _with_plain_ids(text: str) -> str:
    """A heading may end in <!-- #id -->, which means what {#id} does."""

    def as_an_attribute(comment: re.Match[str]) -> str:
        line = text[max(0, comment.start() - 300) : comment.start()].rpartition("\n")[2]
        return f"{{#{comment[1]}}}".ljust(len(comment[0])) if line.startswith("#") else comment[0]

    return _ID_IN_A_COMMENT.sub(as_an_attribute, text) if "<" in text else text


def _without_mdx_fences(text: str) -> str:
    """What stands in a block of the language mdx-code-block is no code, and is only hidden from formatters."""
    if "mdx-code-block" not in text:
        return text
    return _MDX_CODE_BLOCK.sub(lambda block: blank(block[1]) + block[3] + blank(block[4] or ""), text)


COMMONMARK = MARKDOWN.but(rewrites=(*MARKDOWN.rewrites, _with_plain_ids))
DOCUSAURUS_MDX = MDX.but(
    rewrites=(_without_mdx_fences, _with_plain_ids, *MDX.rewrites),
    finders=(*MDX.finders, imported_pages),
)
