"""An HTML tree, and the links, anchors and text in it."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from ada_url import join_url
from selectolax.lexbor import LexborCSSSelector, LexborDocumentOptions, LexborHTMLParser, LexborNode

from checkweb.documents.css import css_links
from checkweb.documents.html.elements import OTHER_LINKING, Link, element_links, forbids_indexing
from checkweb.model.urls import without_userinfo
from checkweb.patterns import regex

_SELF_CLOSED = regex(r"<(script|style|title|textarea|iframe|noscript|template)\b([^<>]*)/>")
_NO_HREF = "\0"  # the parser lets this into no attribute
_MAX_FRAME_DEPTH = 8
_INVISIBLE = ["script", "style", "template", "noscript", "head"]
_INLINE = "a abbr b bdi bdo cite code del dfn em font i ins kbd mark q s samp small span strong sub sup u var wbr"
_REFRESH = "meta[http-equiv=refresh i]"
_EMPTY_MOUNT_POINT = ":is(#root, #app, #__next, #__nuxt, #swagger-ui, redoc, app-root):not(:has([id], p))"
_CONTROL = "a[href^='#']:is([data-toggle],[data-bs-toggle],[data-slide],[data-bs-slide],[role=tab],[aria-controls])"
_SHELL_TEXT = 60  # characters, as in "Loading…"


class Contents(NamedTuple):
    hrefs: dict[str, bool]  # of the plain <a> elements and the page's neighbours, as written and each once
    others: list[Link]
    anchors: set[str]
    base: str | None  # as written
    is_undisguised: bool = False  # see Document
    outline: str = ""  # see prefilter.py
    is_noindex: bool = False

    def including(self, more: "Contents") -> "Contents":
        """This changes the present value too."""
        self.hrefs.update(more.hrefs)
        self.others.extend(more.others)
        self.anchors.update(more.anchors)
        base = self.base if more.base is None else more.base
        is_undisguised = self.is_undisguised and more.is_undisguised
        is_noindex = self.is_noindex or more.is_noindex
        return Contents(self.hrefs, self.others, self.anchors, base, is_undisguised, self.outline, is_noindex)


class _Selecting(threading.local):
    """tree.css() sets up an engine for each tree, which takes longer than searching a small page."""

    def __init__(self) -> None:
        self.engine = LexborCSSSelector()  # type: ignore[no-untyped-call]


_selecting = _Selecting()


def parse_html(html: str | bytes) -> LexborHTMLParser:
    # With DOM events, a long <select> takes quadratic time.
    return LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)


def select(tree: LexborHTMLParser, selector: str) -> list[LexborNode]:
    return _selecting.engine.find(selector, root) if (root := tree.root) else []


def xhtml_as_html(xhtml: str) -> str:
    """To an HTML parser, <script/> and its kin stay open and swallow the rest of the page."""
    return _SELF_CLOSED.sub(r"<\1\2></\1>", xhtml)


def contents_of(tree: LexborHTMLParser) -> Contents:
    elements = select(tree, OTHER_LINKING)
    hrefs, others, anchors = _hrefs_in(tree), list(links_of(elements)), anchors_in(tree)
    base = next((each.attrs.sget("href") for each in elements if each.tag == "base" and "href" in each.attrs), None)
    if any(link.role == "action" for link in others):
        hrefs = {link.written: True for link in links_of(tree.tags("a")) if link.role == "link"}
    hrefs.update((link.written, True) for link in others if link.role == "neighbour")
    is_noindex = any(forbids_indexing(each.attributes) for each in elements if each.tag == "meta")
    return Contents(hrefs, others, anchors, base, is_noindex=is_noindex)


def refreshes_in(tree: LexborHTMLParser) -> list[str]:
    """A browser that runs scripts ignores <noscript>."""
    return [element.attrs.sget("content") for element in tree.css(f"{_REFRESH}:not(noscript *)")]


def panels_in(tree: LexborHTMLParser) -> set[str]:
    """The ids that tabs and like controls name. A script shows that part of the page, and the link is not followed."""
    return {control.attrs.sget("href")[1:] for control in tree.css(_CONTROL)}


def labels_of(link: LexborNode) -> list[str]:
    """Its text, and the attributes that stand in for that on an icon. Any may be empty."""
    return [link.text().strip(), link.attrs.sget("title"), link.attrs.sget("aria-label")]


def remove_ignored(tree: LexborHTMLParser, selector: str) -> None:
    for element in tree.css(f":is({selector})"):
        for part in list(element.iter()) if element.tag == "html" else [element]:  # a tree needs its root
            part.remove(recursive=False)


def base_url(written: str | None, url: str) -> str:
    """What a page's links resolve against."""
    if written is not None:
        with suppress(ValueError):
            if not (base := join_url(url, written)).startswith(("data:", "javascript:")):
                return without_userinfo(base)
    return url


def links_in(tree: LexborHTMLParser | LexborNode, depth: int = 0) -> Iterator[Link]:
    """All links, in page order."""
    return links_of(tree.css(f":is(a[href], {OTHER_LINKING})"), depth)


def links_of(elements: Iterable[LexborNode], depth: int = 0) -> Iterator[Link]:
    """The links of these elements, with those of the frames and shadow trees among them."""
    for element in elements:
        tag, attributes = element.tag or "", element.attributes
        yield from _remembered_links(tag, *attributes.items())
        if tag == "style":
            yield from (Link(written, "asset") for written in css_links(element.text()))
        elif tag == "iframe" and (srcdoc := attributes.get("srcdoc")) and depth < _MAX_FRAME_DEPTH:
            # A bare fragment there names a part of the frame, not of the page around it.
            yield from (link for link in links_in(parse_html(srcdoc), depth + 1) if not link.written.startswith("#"))
        elif tag == "template" and depth < _MAX_FRAME_DEPTH:
            for shadow in shadow_trees(element):
                yield from links_in(shadow, depth + 1)


def shadow_trees(template: LexborNode) -> list[LexborNode]:
    """What any other template holds is inert."""
    return list(template.template_fragments()) if "shadowrootmode" in template.attrs else []


@lru_cache(maxsize=256)  # every page of a site has the same scripts and styles
def _remembered_links(tag: str, *attributes: tuple[str, str | None]) -> tuple[Link, ...]:
    return tuple(element_links(tag.lower(), dict(attributes)))


def _hrefs_in(tree: LexborHTMLParser) -> dict[str, bool]:
    """<a> elements are nearly all links, so they skip the general walk."""
    elements = tree.tags("a")
    hrefs: dict[str, bool] = {element.attrs.sget("href", _NO_HREF): True for element in elements}
    if hrefs.pop(_NO_HREF, False) and tree.tags("svg"):  # there it may be xlink:href
        return {link.written: True for link in links_of(elements)}
    return hrefs


def anchors_in(tree: LexborHTMLParser) -> set[str]:
    elements = select(tree, "[id], a[name]")
    anchors = {element.id or "" for element in elements}
    anchors.update([element.attributes.get("name") or "" for element in elements if element.tag == "a"])
    anchors.discard("")
    return anchors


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
    """Whether a page without links is only where a script will put the real one. This takes the tree apart."""
    scripts = tree.tags("script")
    if not scripts or tree.body is None or tree.css_first(f"frame, iframe, img, form, {_REFRESH}"):
        return False
    has_mount_point = any(element.id or "-" in (element.tag or "") for element in tree.body.css("div, main, body > *"))
    has_inline_script = any(script.text().strip() for script in scripts)
    text = visible_text(tree).strip()
    return len(text) < _SHELL_TEXT if has_mount_point else has_inline_script and not text


def is_built_by_scripts(tree: LexborHTMLParser) -> bool:
    """Whether a page's sections may be missing until its scripts have run. This takes the tree apart."""
    if not tree.tags("script"):
        return False
    return bool(tree.css_first(_EMPTY_MOUNT_POINT)) or len("".join(visible_text(tree).split())) < _SHELL_TEXT
