"""Where in its source a page has a link.

The HTML parser keeps no positions. So this finds the start tags that may hold the link, has the parser read each,
and keeps those that count in the page as a whole.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cache, lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from checkweb.documents import names_of
from checkweb.documents.css import css_occurrences
from checkweb.documents.html.elements import Link, element_links
from checkweb.documents.html.search import START_TAG, all_tags, end_of_raw_text, tags_naming
from checkweb.documents.html.tree import links_in, parse_html, remove_ignored, shadow_trees
from checkweb.documents.spans import Occurrence, span_of
from checkweb.model.document import SCRIPTS_RAN, Document
from checkweb.patterns import regex

_ATTRIBUTE = regex(r"""([^\s/>][^\s/>=]*+)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s>]*+)))?""", re.ASCII)
_MAY_LINK = regex(r"href|(?:src|srcset|srcdoc|data|poster|background|content)\s*=|\(", re.IGNORECASE)
_PLAIN_TAG = regex(
    r'<(?:a (?:class="[^"]*+" )?href="(?P<href>[!#-%\'-~]++)"|(?!style)[a-z1-6]++)(?: (?:class|id|title)="[^"]*+")*+>'
)
_PLAIN_TEXT = regex(r"\s*+[^<&\0]++")
_END_OF_LINK = regex(r"</?a[\s>]|</(?:p|li|td|div)>", re.IGNORECASE)
_TEMPLATE = regex(r"<(?i:template)")
_ALWAYS_COUNT = frozenset({"a", "img", "link", "script", "meta", "style"})  # outside a template
_MARK = "data-checkweb-tag"
_TELL_THE_KIND = ("rel", "http-equiv", "property", "name")
_LONGEST_TEXT, _LONGEST_KIND = 200, 40


def locate(source: str, document: Document, targets: Collection[str]) -> Iterator[Occurrence]:
    as_sent, _, as_rendered = source.partition(SCRIPTS_RAN) if document.kind == "rendered" else (source, "", "")
    found = _in_page(as_sent, document, targets)
    yield from found
    if as_rendered:
        scripted = set(targets).difference(*(names_of(each.written, document) for each in found))
        for each in _in_page(as_rendered, document, scripted):
            yield each._replace(span=None)


def _in_page(source: str, document: Document, targets: Collection[str]) -> list[Occurrence]:
    starts = tags_naming(source, targets, document.base, document.is_undisguised and document.kind == "html")
    tags: dict[re.Match[str], list[Occurrence]] = {}
    times: Counter[str] = Counter()
    candidates = _tags_that_may_name(source, document, targets) if starts is None else starts
    for start in candidates:
        if tag := START_TAG.match(source, start):
            for written, span, text in tag_occurrences(source, tag):
                if names := [name for name in names_of(written, document) if name in targets]:
                    tags.setdefault(tag, []).append(Occurrence(written, span, text, element_of(tag)))
                    times.update(names)
    # The page has each target, so a lone occurrence is the real one.
    if max(times.values(), default=0) > 1 and (
        document.ignored or _TEMPLATE.search(source) or not _ALWAYS_COUNT.issuperset(tag[1].lower() for tag in tags)
    ):
        tags = {tag: tags[tag] for tag in _those_that_count(source, list(tags), document.ignored)}
    return [occurrence for found in tags.values() for occurrence in found]


def _tags_that_may_name(source: str, document: Document, targets: Collection[str]) -> Iterator[int]:
    """Most tags are so plain that it takes no parser to rule them out."""
    is_wanted = cache(lambda written: any(name in targets for name in names_of(written, document)))
    for start in all_tags(source):
        plain = _PLAIN_TAG.match(source, start)
        if not plain or (plain["href"] is not None and is_wanted(plain["href"])):
            yield start


def _those_that_count(source: str, tags: list[re.Match[str]], ignored: str) -> list[re.Match[str]]:
    """Mark the tags, and see which of the marks are in the page's tree."""
    cuts = [0, *(tag.end(1) for tag in tags), len(source)]
    marked = "".join(f"{source[cuts[n] : cuts[n + 1]]} {_MARK}={n} " for n in range(len(tags))) + source[cuts[-2] :]
    tree = parse_html(marked)
    if ignored:
        remove_ignored(tree, ignored)
    return [tags[number] for number in sorted(set(_marks_in(tree)))]


def _marks_in(tree: LexborHTMLParser | LexborNode) -> Iterator[int]:
    yield from (int(mark) for element in tree.css(f"[{_MARK}]") if (mark := element.attrs.sget(_MARK)).isdecimal())
    for template in tree.css("template"):
        for shadow in shadow_trees(template):
            yield from _marks_in(shadow)


def element_of(tag: re.Match[str]) -> str:
    """A short name, such as <img> or <link rel=canonical>. An <a> needs none."""
    name = tag[1].lower()
    if name in ("link", "meta"):
        for attribute in _ATTRIBUTE.finditer(tag[2]):
            if attribute[1].lower() in _TELL_THE_KIND and (value := "".join(attribute.groups("")[1:]).lower().split()):
                return f"<{name} {attribute[1].lower()}={' '.join(value)[:_LONGEST_KIND]}>"
    return "" if name == "a" else f"<{name[:_LONGEST_KIND]}>"


def tag_occurrences(source: str, tag: re.Match[str]) -> Iterator[tuple[str, tuple[int, int] | None, str]]:
    """The links of one start tag, or of the style sheet that it opens: each as written, its span and its text."""
    name = tag[1].lower()
    if name == "style":
        yield from (each[:3] for each in css_occurrences(source, tag.end(), end_of_raw_text(source, tag)))
    if not tag[0].endswith(">") or not _MAY_LINK.search(tag[2]):
        return
    content = ""
    if name == "a":
        content = _END_OF_LINK.split(source[tag.end() : tag.end() + 10 * _LONGEST_TEXT], maxsplit=1)[0]
        if (plain := _PLAIN_TAG.match(source, tag.start())) and plain["href"] and _PLAIN_TEXT.fullmatch(content):
            yield plain["href"], plain.span("href"), " ".join(content.split())[:_LONGEST_TEXT]
            return
    offset = tag.start(2)
    for written, (start, end), text in _read_tag(name, tag[2], content):
        yield written, (offset + start, offset + end), text


@lru_cache(maxsize=4096)  # the same tag tends to be on every page
def _read_tag(name: str, attribute_source: str, content: str) -> list[tuple[str, tuple[int, int], str]]:
    # As an <a>, the tag is parsed whatever element it belongs inside.
    element = parse_html(f"<a {attribute_source}>{content}").css_first("a")
    if element is None:  # a quote is left open
        return []
    attributes = element.attributes
    links = list(element_links(name, attributes))
    if name == "iframe" and (srcdoc := attributes.get("srcdoc")):
        links += (link._replace(attribute="srcdoc") for link in links_in(parse_html(srcdoc)))
    image = element.css_first("img[alt]") if "<" in content else None
    labels = [element.text().strip(), image.attrs.get("alt") if image else None]
    labels += map(attributes.get, ("alt", "aria-label", "title"))
    text = " ".join(next(filter(None, labels), "").split())[:_LONGEST_TEXT]
    spans = _spans(links, attribute_source, attributes)
    return [(link.written, span, text) for link, span in zip(links, spans, strict=True)]


def _spans(links: list[Link], source: str, attributes: dict[str, str | None]) -> Iterator[tuple[int, int]]:
    values: dict[str, tuple[int, int]] = {}  # what is left to search of each attribute
    for match in _ATTRIBUTE.finditer(source):
        has_value = match.lastindex and match.lastindex > 1
        values.setdefault(match[1].lower(), match.span(match.lastindex or 0) if has_value else (match.end(),) * 2)
    for link in links:
        start, end = span = values.get(link.attribute, (0, 0))
        if link.written != (attributes.get(link.attribute) or ""):  # one of several, as in a srcset
            span = span_of(link.written, source, start, end)
            values[link.attribute] = span[1], end
        yield span
