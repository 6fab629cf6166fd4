"""Where in its source a page has a link: the line, the link's text, and the link as written.

The HTML parser keeps no positions, and only links with a fault need them. So this scans the source for start
tags, and has the parser read just those.
"""

import html
import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from checkweb.documents.css import css_links
from checkweb.documents.html.elements import Link, element_links
from checkweb.documents.html.syntax import ATTRIBUTES, COMMENT, RAW_TEXT, TAG
from checkweb.documents.html.tree import links_in, parse_html
from checkweb.documents.sitemap import sitemap_entries
from checkweb.model.compression import SCRIPTS_RAN
from checkweb.model.urls import resolve_all, without_userinfo
from checkweb.model.visit import Document

_START_TAG = re.compile(rf"<([a-zA-Z][^\s/>]*+)({ATTRIBUTES})(?:>|\Z)", re.ASCII)
# These two are slow to compile, and most runs need neither.
_MARKUP = rf"(?a)<(?:{COMMENT}|{RAW_TEXT}|(?!/){TAG})"
_INERT = rf"(?a)<(?:{COMMENT}|(?=[sStT])(?:{RAW_TEXT}))"
_MAY_LINK = re.compile(r"(?:href|src|srcset|srcdoc|data|poster|background|content)\s*=|url\(|image-set", re.IGNORECASE)
_END_OF_LINK = re.compile(r"</?a[\s>]|</(?:p|li|td|div)>", re.IGNORECASE)
_PLAIN_RUN = re.compile(r"(?<!%)(?<!%.)[\w.-]{3,}", re.ASCII)
_FEW = 100  # links; for more, one pass over all tags beats a search for each
_LONGEST_TEXT = 200


class Place(NamedTuple):
    line: int | None
    text: str
    written: str


class _Sighting(NamedTuple):
    link: Link
    line: int
    text: str


def locate(source: str, document: Document, targets: Collection[str]) -> dict[str, list[Place]]:
    """Every place where the document links each target: a URL, a URL with a fragment, or a malformed link."""
    if "\r" in source:
        source = source.replace("\r\n", "\n").replace("\r", "\n")
    if document.kind == "html":
        places = _in_page(source, document, targets)
    elif document.kind == "rendered":
        as_sent, _, as_rendered = source.partition(SCRIPTS_RAN)
        places = _in_page(as_sent, document, targets)
        if scripted := set(targets) - places.keys():
            for target, found in _in_page(as_rendered, document, scripted).items():
                places[target] = list(dict.fromkeys(place._replace(line=None) for place in found))  # in no file
    else:
        links = css_links(source) if document.kind == "css" else sitemap_entries(source)[1]
        places = _match((_Sighting(Link(written, True), line, "") for written, line in links), document, targets)
    return {target: places.get(target) or [Place(None, "", target)] for target in targets}


def _in_page(source: str, document: Document, targets: Collection[str]) -> dict[str, list[Place]]:
    places = _match(_in_tags(source, _tags_naming(source, targets)), document, targets)
    return places if len(places) == len(targets) else _match(_in_tags(source, _all_tags(source)), document, targets)


def _match(sightings: Iterable[_Sighting], document: Document, targets: Collection[str]) -> dict[str, list[Place]]:
    places = defaultdict(list)
    for (written, _), line, text in sightings:
        for name in chain.from_iterable(resolve_all([written], document.base, document.encoding)):
            if name in targets:
                places[name].append(Place(line, text, without_userinfo(written)))
    return {name: list(dict.fromkeys(found)) for name, found in places.items()}


def _all_tags(source: str) -> list[int]:
    """Where the start tags are, outside comments and scripts."""
    return [match.start() for match in re.finditer(_MARKUP, source) if source[match.start() + 1] != "!"]


def _tags_naming(source: str, targets: Collection[str]) -> list[int]:
    """A quick guess at the tags that link a few targets, from the end of each URL."""
    starts = set()
    for needle in set(map(_needle, targets)) if len(targets) <= _FEW else ():
        position = source.find(needle)
        while position >= 0:
            start = source.rfind("<", 0, position)
            tag = _START_TAG.match(source, max(start, 0))
            if tag and (tag.end() > position or tag[1].lower() == "style"):
                starts.add(start)
            following = source.find("<", max(position, tag.end() if tag else 0))
            position = source.find(needle, following) if following >= 0 else -1
    if len(starts) <= len(targets):  # each target is linked at least once, so none of these is a decoy
        return sorted(starts)
    edges = [edge for match in re.finditer(_INERT, source) for edge in (match.start() + 1, match.end())]
    return [start for start in sorted(starts) if bisect(edges, start) % 2 == 0]


@lru_cache(maxsize=4096)
def _needle(target: str) -> str:
    """Text that a link to the target all but surely has, however it is written."""
    runs: list[str] = _PLAIN_RUN.findall(re.split(r"[/#]", target.rstrip("/"))[-1])
    return max(runs, key=len, default="=")


def _in_tags(source: str, starts: list[int]) -> Iterator[_Sighting]:
    line, counted = 1, 0
    for start in starts:
        tag = _START_TAG.match(source, start)
        name = tag[1].lower() if tag else ""
        if not tag or not tag[0].endswith(">") or not (name == "style" or _MAY_LINK.search(tag[2])):
            continue
        line += source.count("\n", counted, start)
        counted = start
        if name == "style" and (element := re.compile(_MARKUP).match(source, start)):
            for written, css_line in css_links(source[tag.end() : element.end()]):
                yield _Sighting(Link(written, True), line + tag[0].count("\n") + css_line - 1, "")
        content = ""
        if name == "a":
            content = _END_OF_LINK.split(source[tag.end() : tag.end() + 10 * _LONGEST_TEXT], maxsplit=1)[0]
        links, text = _read_tag(name, tag[2], content)
        for link in links:
            yield _Sighting(link, line + _lines_before(link.written, tag[0]), text)


def _lines_before(written: str, tag: str) -> int:
    """A tag may span lines, and the one with the link is the one to edit."""
    if "\n" not in tag:
        return 0
    decoded = html.unescape(tag)
    return decoded.count("\n", 0, max(decoded.find(written), 0))


@lru_cache(maxsize=4096)  # the same faulty tag tends to be on every page
def _read_tag(name: str, attribute_source: str, content: str) -> tuple[list[Link], str]:
    # As an <a>, the tag is parsed whatever element it belongs inside.
    element = parse_html(f"<a {attribute_source}>{content}").css_first("a")
    if element is None:  # a quote is left open
        return [], ""
    attributes = element.attributes
    links = list(element_links(name, attributes))
    if name == "iframe" and (srcdoc := attributes.get("srcdoc")):
        links += links_in(parse_html(srcdoc))
    image = element.css_first("img[alt]") if "<" in content else None
    labels = [element.text().strip(), image.attrs.get("alt") if image else None]
    labels += map(attributes.get, ("alt", "aria-label", "title"))
    return links, " ".join(next(filter(None, labels), "").split())[:_LONGEST_TEXT]
