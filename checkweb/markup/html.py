"""An HTML tree, and the links, anchors and text in it."""

import re
from collections.abc import Iterator

from ada_url import join_url
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from checkweb.markup.css import css_links
from checkweb.markup.elements import OTHER_LINKING, Link, element_links
from checkweb.rules.urls import without_userinfo

_SELF_CLOSED = re.compile(r"<(script|style|title|textarea|iframe|noscript|template)\b([^<>]*)/>")
_MAX_FRAME_DEPTH = 8
_INVISIBLE = ["script", "style", "template", "noscript", "head"]
_INLINE = "a abbr b bdi bdo cite code del dfn em font i ins kbd mark q s samp small span strong sub sup u var wbr"
_SHELL_TEXT = 60  # characters, as in "Loading…"


def parse_html(html: str | bytes) -> LexborHTMLParser:
    # With DOM events, a long <select> takes quadratic time.
    return LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)


def xhtml_as_html(xhtml: str) -> str:
    """To an HTML parser, <script/> and its kin stay open and swallow the rest of the page."""
    return _SELF_CLOSED.sub(r"<\1\2></\1>", xhtml)


def base_of(tree: LexborHTMLParser, url: str) -> str:
    for element in tree.tags("base"):
        if "href" in element.attrs:
            try:
                base = join_url(url, element.attrs.sget("href"))
            except ValueError:
                break
            return url if base.startswith(("data:", "javascript:")) else without_userinfo(base)
    return url


def links_in(
    tree: LexborHTMLParser | LexborNode, selector: str = f"a[href], {OTHER_LINKING}", depth: int = 0
) -> Iterator[Link]:
    """The links of the selected elements in page order, with those of the frames and shadow trees among them."""
    for element in tree.css(selector):
        tag, attributes = (element.tag or "").lower(), element.attributes
        yield from element_links(tag, attributes)
        if tag == "style":
            yield from (Link(written, True) for written, _ in css_links(element.text()))
        elif depth == _MAX_FRAME_DEPTH:
            continue
        elif tag == "iframe" and (srcdoc := attributes.get("srcdoc")):
            yield from _framed_links(parse_html(srcdoc), depth + 1)
        elif tag == "template" and "shadowrootmode" in attributes:  # other templates are inert
            for shadow in element.template_fragments():
                yield from links_in(shadow, depth=depth + 1)


def _framed_links(frame: LexborHTMLParser, depth: int) -> Iterator[Link]:
    # A bare fragment there names a part of the frame, not of the page around it.
    return (link for link in links_in(frame, depth=depth) if not link.written.startswith("#"))


def hrefs_in(tree: LexborHTMLParser) -> dict[str, None]:
    """Where the <a> elements point, each once. They are nearly all links, so they skip the general walk."""
    elements = tree.css("a[href]")
    try:
        return dict.fromkeys([element.attrs["href"] or "" for element in elements])
    except KeyError:  # the selector also matches xlink:href
        return dict.fromkeys(link.written for link in links_in(tree, "a[href]"))


def anchors_in(tree: LexborHTMLParser) -> set[str]:
    anchors = set()
    for element in tree.css("[id], a[name]"):
        anchors.add(element.id or "")
        if element.tag == "a":
            anchors.add(element.attrs.sget("name"))
    return anchors - {""}


def visible_text(tree: LexborHTMLParser) -> str:
    """The words that a reader sees. This takes the tree apart, so ask for it last."""
    tree.strip_tags(_INVISIBLE, recursive=True)
    for element in tree.css("[hidden]"):
        element.remove(recursive=False)
    # A word runs on through <b>, but not through <p> or <br>.
    for element in tree.css(f"body :not({','.join(_INLINE.split())})"):
        element.insert_before(" ")
        element.insert_after(" ")
    return tree.text()


def is_empty_shell(tree: LexborHTMLParser) -> bool:
    """Whether a page without links is only the place where a script will put the real one."""
    scripts = tree.tags("script")
    if not scripts or tree.body is None or tree.css_first("frame, iframe, img, form, meta[http-equiv=refresh i]"):
        return False
    has_mount_point = any(element.id or "-" in (element.tag or "") for element in tree.body.css("div, main, body > *"))
    has_inline_script = any(script.text().strip() for script in scripts)
    text = visible_text(tree.clone()).strip()
    return len(text) < _SHELL_TEXT if has_mount_point else has_inline_script and not text
