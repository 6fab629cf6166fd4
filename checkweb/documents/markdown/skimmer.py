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
_END_OF_A_URL = re.compile(r"""[?!.,:;'")\]]*+(?:\s|</(?:p|li|td|th|h[1-6])>|<br />|\Z)""")
_MAY_BE_AN_HTML_BLOCK = re.compile(r"\n[ \t>*+\d.)-]*+<[^\n]*+(?>\n[ \t]*+[^\n]++)*+")
_MOST_SEARCHES = 300  # through the whole text

UNDEFINED_REFERENCE = re.compile(r"\[(?<![\w\]\\]\[)(?!\^)[^\[\]]+\]\[(?![\^\d])[^\[\]\n]*\](?![(\[])", re.ASCII)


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
    searches = 0
    for attribute in dict.fromkeys(attributes):
        searches += "%" in attribute or attribute.startswith("mailto:")
        if searches > _MOST_SEARCHES:
            raise _InDoubt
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
    """Return the bare URLs, and the references that have no definition."""
    has_urls = with_bare_urls and _may_have_bare_urls(page)
    if not (has_urls or "][" in page):
        return []
    prose = _NO_PROSE.sub("<>", page)
    has_urls = has_urls and _may_have_bare_urls(prose)
    if not (has_urls or "][" in prose):
        return []
    prose = _AUTHORS_HTML.sub("<>", prose)
    links = [*_undefined_references(prose, text), *(_bare_urls(prose, text) if has_urls else ())]
    if links and "<" in text:  # what stands in a block of HTML is no Markdown
        blocks = "".join(_MAY_BE_AN_HTML_BLOCK.findall(f"\n{text}"))
        if "<pre" in text or (blocks and len(links) > _MOST_SEARCHES):
            raise _InDoubt
        if any(link.written.removeprefix("http://") in blocks for link in links):
            raise _InDoubt
    return links


def _may_have_bare_urls(html: str) -> bool:
    return bool(_MAY_BE_A_BARE_URL.search(html) or _MAY_BE_A_BARE_HOST.search(html))


def _bare_urls(prose: str, text: str) -> Iterator[Link]:
    for link in bare_urls(prose, 0, len(prose), in_table=False):
        start, end = link.span
        # A tag right behind it may be emphasis that was part of it, as in /__init__.py.
        if "&" in prose[start:end].replace("&amp;", "") or not _END_OF_A_URL.match(prose, end):
            raise _InDoubt
        yield Link(link.written, "bare")


def _undefined_references(prose: str, text: str) -> Iterator[Link]:
    if "][" not in prose:
        return
    found = set(UNDEFINED_REFERENCE.findall(prose))
    if not found.issubset(UNDEFINED_REFERENCE.findall(text)):  # it has an escape or markup in it
        raise _InDoubt
    yield from (Link(" ".join(written.split()), "undefined") for written in sorted(found))


def _authors_html(page: str) -> Markup:
    pieces = [piece for piece in _AUTHORS_HTML.findall(page) if piece[1] != "!" and _HAS_A_LINK_OR_AN_ID.search(piece)]
    if _HIDES_ITS_CONTENT.search(page):
        raise _InDoubt
    if not pieces:
        return Markup()
    from checkweb.documents.markdown.embedded_html import skim_html

    return skim_html("".join(pieces))
