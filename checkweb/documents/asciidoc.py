"""AsciiDoc, as far as patterns can read it: its links and its prose, but not its anchors."""

import re

from checkweb.documents.markdown.rewrites import blank
from checkweb.documents.markup import Markup, Syntax, as_paragraphs, finder
from checkweb.documents.text import urls_in

_MACROS = finder("link", r"(?:link:|xref:|image::?|(?=https?://))(?P<link>[^\s\[]+)\[(?P<text>[^\],]*)")
_CODE_OR_COMMENT = r"(?ms)^(----+|////+|\.\.\.\.+)[ \t\r]*$.*?^\1|^//[^\n]*|`[^`\n]*`"
_HEADING = r"(?m)^=+ (.*)"


class AsciiDoc(Syntax):
    name = "asciidoc"

    def __init__(self, with_local_links: bool) -> None:
        """Where a local link leads depends on attributes and on Antora's modules, so only a build can tell."""
        self._with_local_links = with_local_links

    def scan(self, text: str) -> Markup:
        prose = _without_code(text)
        by_offset = {link.span[0]: link._replace(text=link.written) for link in urls_in(prose)}
        for link in _MACROS(prose):
            if self._with_local_links or (link.span[0] in by_offset and "{" not in link.written):
                by_offset[link.span[0]] = link
        return Markup([by_offset[offset] for offset in sorted(by_offset)], has_hidden_anchors=True)

    def as_html(self, text: str) -> str:
        prose = re.sub(r"(?m)^:[\w!-]+:.*", "", _without_code(text))
        parts = re.split(_HEADING, prose)
        return "".join(as_paragraphs(part, "h2" if index % 2 else "p") for index, part in enumerate(parts))


def _without_code(text: str) -> str:
    return re.sub(_CODE_OR_COMMENT, lambda code: blank(code[0]), text)


ASCIIDOC, ASCIIDOC_WITH_LOCAL_LINKS = AsciiDoc(with_local_links=False), AsciiDoc(with_local_links=True)
