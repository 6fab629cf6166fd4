"""The links and headings of a CommonMark text, from the page that the parser writes for it.

That is several times as quick as `scanner.py`, since the parser makes no Python object for each event. The patterns
here read only the parser's own tags, which always look the same. Wherever the page does not tell what the scanner
would find, there is no answer, and a test compares the two.
"""

import re
from collections.abc import Iterator
from html import unescape
from urllib.parse import unquote

import pyromark

from checkweb.documents.markdown.bare_urls import bare_urls
from checkweb.documents.markup import Heading, Link, Markup

_AUTHORS_TAG = re.compile(r"<(?:a |img |h[1-6]>)")  # such tags are put in capitals, to tell them from the parser's
_LINK = re.compile(r'<a href="(?<!reference"><a href=")([^"]*)')
_IMAGE = re.compile(r'<img src="([^"]*)')
_HEADING = re.compile(r"<h([1-6])>((?>[^<]++|<(?!/h[1-6]>))*+)")
_TAG = re.compile(r'<sup class="footnote-reference">.*?</sup>|<!--(?s:.*?)-->|<[^<>]*>')
_AUTHORS_HTML = re.compile(
    r"""<(?:!--(?s:.*?)(?:-->|\Z)|(?:H[1-6]|h[1-6]\s)(?s:.{0,2000}?)</[hH][1-6]>"""
    r"""|(?!a href="|img src="|code class="|t[dh] style="text|div class="footnote|span class="math)"""
    r"""[a-zA-Z][^<>=]*+=(?>"[^"]*+"|'[^']*+'|[^<>"'])*+>)"""
)
_HAS_A_LINK_OR_AN_ID = re.compile(r"(?i)^<h[1-6]|href|src|id\s*=|name|poster|data|background|\(")
_HIDES_ITS_CONTENT = re.compile(r"<(?:script|style|textarea|title|iframe|noscript|template|xmp|svg)\b")
_NO_PROSE = re.compile(
    r'<(?:code(?:>| class="language)[^<]*+</code>|a href="(?>[^<]++|<(?!/a>))*+</a>|span class="math[^<]*+</span>'
    r'|img src="[^<>]*+>)'
)
_MAY_BE_A_BARE_URL = re.compile(r'://(?<!<a href="https://)(?<!<a href="http://)')
_MAY_BE_A_BARE_HOST = re.compile(r"www\.(?<!/www\.)")
_END_OF_TEXT = re.compile(r"\s|</(?:p|li|td|th)>|\Z")
_MAY_BE_AN_HTML_BLOCK = re.compile(r"(?m)^[ \t>*+\d.)-]*+<(?:[^\n]|\n(?![ \t\r]*\n))*+")


class _InDoubt(Exception):
    pass


def skim(text: str, parser: pyromark.Markdown, with_bare_urls: bool) -> Markup | None:
    has_tags = "<" in text
    if has_tags and "checkweb-ignore" in text:
        return None
    page = parser.html(_AUTHORS_TAG.sub(lambda tag: tag[0].upper(), text) if has_tags else text)
    try:
        links = [
            *(Link(written) for written in _destinations(_LINK.findall(page), text)),
            *(Link(written, "image") for written in _destinations(_IMAGE.findall(page), text)),
            *_in_prose(page, text, with_bare_urls),
        ]
        headings = [Heading(_text_of(html), int(level)) for level, html in _HEADING.findall(page)]
        embedded = _authors_html(page) if has_tags else Markup()
    except _InDoubt:
        return None
    return Markup([*links, *embedded.links], [*headings, *embedded.headings], embedded.ids)


def _destinations(attributes: list[str], text: str) -> Iterator[str]:
    """The parser escapes a destination for a URL, and then for HTML. The text tells how it was written."""
    for attribute in dict.fromkeys(attributes):
        written = unescape(attribute) if "&" in attribute else attribute
        if "%" in written and written not in text:
            written = unquote(written)
            if written not in text:
                raise _InDoubt
        if not written.startswith("mailto:") or written in text:  # otherwise it is an address in angle brackets
            yield written


def _text_of(html: str) -> str:
    text = _TAG.sub("", html) if "<" in html else html
    return unescape(text) if "&" in text else text


def _in_prose(page: str, text: str, with_bare_urls: bool) -> list[Link]:
    """Return the bare URLs. A reference without a definition is left to the scanner."""
    has_urls = with_bare_urls and bool(_MAY_BE_A_BARE_URL.search(page) or _MAY_BE_A_BARE_HOST.search(page))
    if not (has_urls or "][" in page):
        return []
    prose = _NO_PROSE.sub("<>", page)
    if "][" in prose:
        raise _InDoubt
    if not (has_urls and (_MAY_BE_A_BARE_URL.search(prose) or _MAY_BE_A_BARE_HOST.search(prose))):
        return []
    prose = _AUTHORS_HTML.sub("<>", prose)
    links = []
    for link in bare_urls(prose, 0, len(prose), in_table=False):
        written = prose[slice(*link.span)]
        is_whole = _END_OF_TEXT.match(prose, link.span[1] + (prose[link.span[1] : link.span[1] + 1] in ".,:)"))
        if not is_whole or "&" in written.replace("&amp;", "") or written.replace("&amp;", "&") not in text:
            raise _InDoubt
        links.append(Link(link.written, "bare"))
    if links and "<" in text:
        blocks = "".join(_MAY_BE_AN_HTML_BLOCK.findall(text))
        if "<pre" in text or any(link.written.partition("://")[2] in blocks for link in links):
            raise _InDoubt
    return links


def _authors_html(page: str) -> Markup:
    pieces = [piece for piece in _AUTHORS_HTML.findall(page) if piece[1] != "!" and _HAS_A_LINK_OR_AN_ID.search(piece)]
    if _HIDES_ITS_CONTENT.search(page):
        raise _InDoubt
    if not pieces:
        return Markup()
    from checkweb.documents.markdown.embedded_html import skim_html

    return skim_html("".join(pieces))
