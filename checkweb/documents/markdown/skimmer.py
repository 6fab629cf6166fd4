"""The links and headings of a CommonMark text, from the page that the parser writes for it.

That is several times as quick as `scanner.py`, since the parser makes no Python object for each event. The patterns
here read only the parser's own tags, which always look the same. Wherever the page does not tell what the scanner
would find, there is no answer, and a test compares the two.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from html import unescape
from urllib.parse import unquote

import pyromark

from checkweb.documents.markdown.bare_urls import bare_urls
from checkweb.documents.markdown.rewrites import Code
from checkweb.documents.markup import Heading, Link, Markup, Span
from checkweb.patterns import regex

_HIDING = "script|style|textarea|title|iframe|noscript|template|xmp|svg"  # elements whose content is no plain HTML
_MAY_MATTER = regex(rf"<(?:[a-zA-Z][^<>=]*+=|[hH][1-6]|{_HIDING})")
_AUTHORS_TAG = regex(r"<(?:a |img |h[1-6]>)")  # such tags are put in capitals, to tell them from the parser's
_LINK = regex(r'<a href="(?<!reference"><a href=")([^"]*)')
_IMAGE = regex(r'<img src="([^"]*)')
_HEADING = regex(r"<h([1-6])>((?>[^<]++|<(?!/h[1-6]>))*+)")
_TAG = regex(r'<sup class="footnote-reference">.*?</sup>|<[^<>]*>')
_AUTHORS_HTML = regex(
    r"""<(?:(?:H[1-6]|h[1-6]\s)(?s:.{0,2000}?)</[hH][1-6]>"""
    r"""|(?!a href="|img src="|code class="|t[dh] style="text|div class="footnote|span class="math)"""
    r"""[a-zA-Z][^<>=]*+=(?>"[^"]*+"|'[^']*+'|[^<>"'])*+>)"""
)
_HAS_A_LINK_OR_AN_ID = regex(r"(?i)^<h[1-6]|(?:href|src|srcset|\sid|\sname|poster|data|background|content)\s*=|\(")
_HIDES_ITS_CONTENT = regex(rf"<(?:{_HIDING})\b")
_NO_PROSE = regex(
    r'<(?:code(?:>| class="language)[^<]*+</code>|a href="(?>[^<]++|<(?!/a>|a ))*+</a>|span class="math[^<]*+</span>'
    r'|img src="[^<>]*+>)'
)
# Of a reference that has no definition, and of bare URLs.
_SIGNS = (
    regex(r"\]\["),
    regex(r'://(?<!<a href="https://)(?<!<img src="https://)'),
    regex(r"www\.(?<!/www\.)"),
)
_END_OF_A_URL = regex(r"""(?>[?!.,:;'")\]]|</strong>|</em>)*+(?:\s|</(?:p|li|td|th|h[1-6])>|<br|\Z)""")
_MAY_BE_AN_HTML_BLOCK = regex(r"\n[ \t>*+\d.)-]*+<[^\n]*+(?>\n[ \t]*+[^\n]++)*+")
_MAY_OPEN_CODE = regex(r"[`$]|~~~|\n[ >*+\d.)-]{0,40}?(?:    |\t) *+\S")
_MOST_SEARCHES = 300  # through the whole text

HTML_COMMENT = regex(r"<!--.*?(?:-->|\Z)", re.DOTALL)
UNDEFINED_REFERENCE = regex(r"\[(?<![\w\]\\]\[)(?!\^)[^\[\]]+\]\[(?![\^\d])[^\[\]\n]*\](?![(\[])", re.ASCII)


class _InDoubt(Exception):
    pass


def skim(text: str, parser: pyromark.Markdown, with_bare_urls: bool, own_links: Sequence[Link]) -> Markup | None:
    """`own_links` are those in a dialect's own notation, with their places. They count unless they stand in code."""
    if "checkweb-ignore" in text or (own_links and not _are_far_from_code(own_links, text)):
        return None
    has_tags = bool(_MAY_MATTER.search(text))
    page = parser.html(_AUTHORS_TAG.sub(lambda tag: tag[0].upper(), text) if has_tags else text)
    if "<!--" in page:
        page = HTML_COMMENT.sub("<!>", page)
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
    return Markup([*links, *embedded.links, *own_links], [*headings, *embedded.headings], embedded.ids)


def _are_far_from_code(links: Sequence[Link], text: str) -> bool:
    """Whether nothing before any of them may have opened code, a formula or a comment that is still open."""
    if len(links) > _MOST_SEARCHES:
        return False
    code, has_comments = Code(text), "<!--" in text
    for link in links:
        start = link.span[0]
        end_of_fence = code.end_of_fence_before(start)
        paragraph = text[max(text.rfind("\n\n", 0, start), end_of_fence) : start]
        is_in_a_comment = has_comments and text.rfind("<!--", 0, start) > text.rfind("-->", 0, start)
        if is_in_a_comment or end_of_fence > start or _MAY_OPEN_CODE.search(f"\n{paragraph}"):
            return False
    return True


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
    lines = dict.fromkeys(_lines_with(_SIGNS if with_bare_urls else _SIGNS[:1], page))
    if not lines:
        return []
    prose = "\n".join(page[start:end] for start, end in lines)
    prose = _AUTHORS_HTML.sub("<>", _NO_PROSE.sub("<>", prose))
    if '<a href="' in prose or ("</a>" in prose and "<A " not in page):  # a link's text has several lines
        raise _InDoubt
    links = [*_undefined_references(prose, text), *(_bare_urls(prose, text) if with_bare_urls else ())]
    if links and "<" in text:  # what stands in a block of HTML is no Markdown
        blocks = "".join(_MAY_BE_AN_HTML_BLOCK.findall(f"\n{text}"))
        if "<pre" in text or (blocks and len(links) > _MOST_SEARCHES):
            raise _InDoubt
        if any(link.written.removeprefix("http://") in blocks for link in links):
            raise _InDoubt
    return list(dict.fromkeys(links))


def _lines_with(signs: Iterable[re.Pattern[str]], page: str) -> Iterator[Span]:
    """The lines that have one of the signs outside code. Most signs stand right behind a tag that rules them out."""
    for sign in signs:
        position = tag = searched = 0
        while match := sign.search(page, position):
            tag, searched = max(tag, page.rfind("<", searched, match.start())), match.start()
            if page.startswith(("<code", "<a href", '<span class="math'), tag):
                position = max(page.find("<", match.end()), match.end())
                continue
            start, end = page.rfind("\n", 0, match.start()) + 1, page.find("\n", match.end())
            if sign is _SIGNS[0]:  # a reference may go on for several lines
                start, end = page.rfind(">\n", 0, start) + 1, page.find(">\n", match.end())
            position = end + 1 if end >= 0 else len(page)
            yield start, position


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


@lru_cache(maxsize=1024)  # most are the same few wrappers, such as <span class="note">
def _has_a_link_or_an_id(html: str) -> bool:
    return bool(_HAS_A_LINK_OR_AN_ID.search(html))


def _authors_html(page: str) -> Markup:
    pieces = [piece for piece in _AUTHORS_HTML.findall(page) if _has_a_link_or_an_id(piece)]
    if _HIDES_ITS_CONTENT.search(page):
        raise _InDoubt
    if not pieces:
        return Markup()
    from checkweb.documents.markdown.embedded_html import skim_html

    return skim_html("".join(pieces))
