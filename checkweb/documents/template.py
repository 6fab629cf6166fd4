"""Templates, settings and scripts, of any language. Whatever looks like an address in them may become a link."""

import re

from checkweb.documents.markdown.rewrites import blank
from checkweb.documents.markup import Markup, Syntax, as_paragraphs, finder

# A quoted string, a value in YAML, or the destination of a link in Markdown, with a slash or a dot in it.
_ADDRESSES = finder(
    "html",
    r"""(?:(?<=["'])|(?<=\}\})|(?<=: )|(?<=- )|(?<=\]\())(?=[^\s"'<>{}(),;`/.]*+[/.])"""
    r"""(?P<link>[^\s"'<>{}(),;`]++)(?=["')]|[ \t]*\r?(?:\n|\Z))""",
)
_COMMENT = r"(?ms)<!--.*?-->|\{#.*?#\}|\{\{-? ?/\*.*?\*/|^[ \t]*(?:#|//|/?\* )[^\n]*"


class Template(Syntax):
    name = "template"
    is_page = False

    def scan(self, text: str) -> Markup:
        return Markup(list(_ADDRESSES(_without_comments(text))))

    def as_html(self, text: str) -> str:
        return as_paragraphs(_without_comments(text))


class HtmlTemplate(Template):
    def as_html(self, text: str) -> str:
        return text


def _without_comments(text: str) -> str:
    return re.sub(_COMMENT, lambda comment: blank(comment[0]), text)


TEMPLATE, HTML_TEMPLATE = Template(), HtmlTemplate()
