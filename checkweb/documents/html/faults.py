"""The faults that --audit can see in one page's tree."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from checkweb.documents.html.elements import srcset_urls
from checkweb.documents.html.prose import with_ancestors
from checkweb.documents.html.tree import select
from checkweb.model.urls import resolve_all

_LABELS = ("aria-label", "aria-labelledby", "title")
LOADERS = ("img", "script", "iframe", "embed", "source", "track", "audio", "video", "link")
_OTHER_SOURCES = ("srcset", "srcdoc", "data-src", "data-srcset", "data-original", "data-lazy-src", "imagesrcset")
_LONGEST_NAME = 40


class Fault(NamedTuple):
    reason: str
    about: str  # a link as written, or an id; empty if there is none
    element: LexborNode


def faults_in(tree: LexborHTMLParser) -> Iterator[Fault]:
    for element in select(tree, ":is(img, area[href], input[type=image i]):not([alt])"):
        if not (_has_label(element) or _is_decoration(element) or _is_hidden(element)):
            yield Fault("missing-alt", address_of(element), element)
    for element in tree.tags("a"):
        if not element.text().strip() and "href" in element.attrs and not (_has_name(element) or _is_hidden(element)):
            yield Fault("empty-link", element.attrs.sget("href"), element)
    for element in (element for name in LOADERS for element in tree.tags(name)):
        if _has_empty_source(element) and not _is_hidden(element):
            yield Fault("empty-source", "", element)
    named = select(tree, "[id]")
    ids = [element.id for element in named]
    if len(set(ids)) < len(ids):
        times = Counter(ids)
        for name, element in zip(ids, named, strict=True):
            if name and times[name] > 1 and not _is_inside(element, "svg"):  # each copy of an icon has its parts' ids
                yield Fault("duplicate-id", name, element)


def title_of(tree: LexborHTMLParser) -> str:
    titles = (each for each in tree.tags("title") if not _is_inside(each, "svg"))
    return next((" ".join(title.text().split()) for title in titles), "")


def subject_of(fault: Fault, base: str, encoding: str) -> str:
    """An id, or the URL of an image or a link. It is empty where that is the page itself, or no web address."""
    if fault.reason == "duplicate-id":
        return fault.about
    is_elsewhere = fault.about.strip() and not fault.about.startswith("#")
    return next(iter(resolve_all([fault.about], base, encoding).urls), "") if is_elsewhere else ""


def shape_of(element: LexborNode) -> str:
    """Such as `a.next in nav`. The copies of a template's element have the same."""
    names = (".".join([each.tag or "", *each.attrs.sget("class").split()[:1]]) for each in with_ancestors(element))
    return " in ".join(name[:_LONGEST_NAME] for name in islice(names, 2))


def address_of(image: LexborNode) -> str:
    """A lazily loaded image has a placeholder for its src."""
    attributes = image.attrs
    address = attributes.get("data-src") or attributes.get("src") or attributes.get("href")
    return address or next(srcset_urls(attributes.sget("srcset")), "")


def _has_label(element: LexborNode) -> bool:
    return any(element.attrs.sget(name).strip() for name in _LABELS)


def _has_name(link: LexborNode) -> bool:
    """An image in it that lacks alt text is reported as that, and needs the same edit."""
    return any(
        _has_label(part) or part.attrs.sget("alt").strip() or (part.tag == "img" and "alt" not in part.attrs)
        for part in link.css("*")
    )


def _is_decoration(image: LexborNode) -> bool:
    is_a_pixel = {image.attrs.get("width"), image.attrs.get("height")} <= {"0", "1"}
    return is_a_pixel or image.attrs.sget("role").lower() in ("presentation", "none")


def _has_empty_source(element: LexborNode) -> bool:
    attributes = element.attributes
    name = "href" if element.tag == "link" else "src"
    if element.tag == "link" and {"stylesheet", "icon"}.isdisjoint((attributes.get("rel") or "").lower().split()):
        return False
    is_empty = name in attributes and not (attributes[name] or "").strip()
    return is_empty and not any(map(attributes.get, _OTHER_SOURCES))


def _is_hidden(element: LexborNode) -> bool:
    return any(
        "hidden" in each.attrs
        or each.attrs.sget("aria-hidden").lower() == "true"
        or "display:none" in each.attrs.sget("style").replace(" ", "").lower()
        for each in with_ancestors(element)
    )


def _is_inside(element: LexborNode, tag: str) -> bool:
    return any(each.tag == tag for each in with_ancestors(element))
