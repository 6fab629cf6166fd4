"""All that a CommonMark text holds, and where, from the events of pulldown-cmark."""

import html
import re
from bisect import bisect
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from typing import Any

import pyromark

from checkweb.documents.markdown.bare_urls import bare_urls
from checkweb.documents.markdown.labels import text_of_label
from checkweb.documents.markdown.skimmer import HTML_COMMENT, UNDEFINED_REFERENCE
from checkweb.documents.markup import Heading, Link, Markup, Span
from checkweb.patterns import regex

_PARENTHESES = r"\((?:\\.|[^\s()\\]|\([^\s()]*\))*\)"
_DESTINATION = rf"[\s>]*+(?:<((?:\\.|[^<>\n])*)>|((?:\\.|[^\s()\\]|{_PARENTHESES})*))"
_INLINE = regex(rf"\]\({_DESTINATION}", re.ASCII)
_DEFINITION = regex(rf"\[((?>\\.|[^\[\]\\]++)++)\]:{_DESTINATION}", re.ASCII)
_ESCAPE = regex(r"\\([!-/:-@\[-`{-~])|&#?\w+;")
_IGNORED_LINE = regex(r"<!--\s*checkweb-ignore\s*-->[^\n]*\n\s*([^\n]*)")
_HTML_THAT_MATTERS = regex(r"=|<[hH][1-6]")
_BLOCK = 512  # bytes


class Scanner:
    def __init__(self, text: str, parser: pyromark.Markdown, wanted: Collection[Link] | None = None) -> None:
        """If only some links are `wanted`, no time is spent on placing the others."""
        self._wanted = None if wanted is None else {link.written for link in wanted}
        self._forms = None if wanted is None else {link.form for link in wanted}
        self._parser = parser
        self._text = text
        self._offsets = None if text.isascii() else _Offsets(text)
        self._links: list[tuple[int, Link]] = []  # each with the offset at which it is shown
        self._edges: set[int] = set()  # where links start and end
        self._references: list[tuple[Span, str, Link]] = []  # each with its label, until its definition is found
        self._headings: list[Heading] = []
        self._code: list[Span] = []  # code, formulas and comments, in order
        self._html: list[Span] = []
        self._walk(parser.events_with_range(text, merge_text=True))

    def markup(self, more_links: Iterable[Link] = ()) -> Markup:
        """The further links are those in a dialect's own notation. They count unless they stand in code."""
        links = [*self._links, *self._defined_references(), *self._undefined_references()]
        links += [(link.span[0], link) for link in more_links if self._is_prose(link.span[0])]
        headings, ids = self._headings, set[str]()
        if any(_HTML_THAT_MATTERS.search(self._text, *piece) for piece in self._html):
            from checkweb.documents.markdown.embedded_html import read_html

            embedded = read_html(self._text, self._html, with_links=self._wants_form("html"))
            links += [(link.span[0], link) for link in embedded.links]
            headings = [*headings, *embedded.headings]
            ids.update(embedded.ids)
        links.sort(key=lambda shown: shown[0])
        ignored = self._ignored_among([offset for offset, _ in links])
        return Markup(
            [link for offset, link in links if offset not in ignored and self._wants(link.written)], headings, ids
        )

    def _walk(self, events: Any) -> None:
        """Each event is a dict with one key, or else the name of a break or a rule."""
        heading: list[str] | None = None
        open_links = open_images = 0
        in_code = in_table = False
        for event, place in events:
            if "Text" in event:
                text = event["Text"]
                if heading is not None and not open_images:
                    heading.append(text)
                if not (open_links or in_code) and ("://" in text or "www." in text) and self._wants_form("bare"):
                    self._add_bare_urls(self._span(place), in_table)
            elif "Start" in event:
                tag = event["Start"]
                if type(tag) is str:
                    if tag == "HtmlBlock":
                        self._add_html(self._span(place))
                elif "Link" in tag or "Image" in tag:
                    if not open_images:  # an image's description is plain text
                        self._add_link(tag, place)
                    open_links += 1
                    open_images += "Image" in tag
                elif "Heading" in tag:
                    heading = []
                elif "CodeBlock" in tag:
                    in_code = True
                    self._code.append(self._span(place))
                elif "Table" in tag:
                    in_table = True
            elif "End" in event:
                tag = event["End"]
                if tag in ("Link", "Image"):
                    open_links -= 1
                    open_images -= tag == "Image"
                elif tag == "CodeBlock":
                    in_code = False
                elif tag == "Table":
                    in_table = False
                elif heading is not None and type(tag) is dict and "Heading" in tag:
                    self._headings.append(Heading("".join(heading), int(tag["Heading"][1]), self._span(place)))
                    heading = None
            elif "Code" in event or "InlineMath" in event or "DisplayMath" in event:
                self._code.append(self._span(place))
                if heading is not None:
                    heading.extend(event.values())
            elif "InlineHtml" in event:
                self._add_html(self._span(place))
            elif heading is not None and event in ("SoftBreak", "HardBreak"):
                heading.append("\n")

    def _wants(self, written: str) -> bool:
        return self._wanted is None or written in self._wanted

    def _wants_form(self, form: str) -> bool:
        return self._forms is None or form in self._forms

    def _span(self, place: Any) -> Span:
        if self._offsets is None:
            return place["start"], place["end"]
        return self._offsets.in_characters(place["start"]), self._offsets.in_characters(place["end"])

    def _is_prose(self, offset: int) -> bool:
        return not _is_within(offset, self._code)

    def _add_html(self, span: Span) -> None:
        self._html.append(span)
        self._code += (comment.span() for comment in HTML_COMMENT.finditer(self._text, *span))

    def _add_bare_urls(self, span: Span, in_table: bool) -> None:
        start, end = span
        if self._links and self._links[-1][1].form == "bare":  # the last one may reach into this text
            start = max(start, self._links[-1][1].span[1])
        self._links += ((link.span[0], link) for link in bare_urls(self._text, start, end, in_table))

    def _add_link(self, tag: dict[str, Any], place: Any) -> None:
        form, facts = ("image", tag["Image"]) if "Image" in tag else ("link", tag["Link"])
        written, kind = facts["dest_url"], facts["link_type"]
        if not (self._wants(written) or self._wants_form("undefined")):
            return
        start, end = span = self._span(place)
        self._edges.update((start + (form == "image"), end))  # an image's bracket stands behind its "!"
        if kind == "Email":
            return
        if kind == "Autolink":
            self._links.append((start, Link(written, form, (start + 1, end - 1), text_of_label(written))))
        elif facts["id"]:
            text = self._text[start:end].removeprefix("!")[1:-1].rsplit("][", 1)[0]
            self._references.append((span, facts["id"], Link(written, form, (start, start), text_of_label(text))))
        else:
            self._links.append((start, self._inline_link(written, form, span)))

    def _inline_link(self, written: str, form: str, span: Span) -> Link:
        start, end = span
        if self._text.endswith(f"]({written})", start, end):
            text = self._text[start + 1 + (form == "image") : end - len(written) - 3]
            return Link(written, form, (end - len(written) - 1, end - 1), text_of_label(text))
        # The last destination is the link's own, since its text may hold an image.
        for match in reversed(list(_INLINE.finditer(self._text, *span))):
            if _unescaped(match[1] or match[2] or "") == written:
                text = self._text[span[0] : match.start()].removeprefix("!")[1:]
                return Link(written, form, match.span(match.lastindex or 0), text_of_label(text))
        return Link(written, form, (span[0], span[0]))

    def _defined_references(self) -> Iterator[tuple[int, Link]]:
        for (start, _), label, link in self._references:
            yield start, link._replace(span=self._definitions.get(_normal(label), link.span))

    @cached_property
    def _definitions(self) -> dict[str, Span]:
        """Where each label's destination stands."""
        definitions = {}
        for label, definition in self._parser.reference_definitions(self._text).items():
            if match := _DEFINITION.search(self._text, *self._span(definition["span"])):
                definitions[_normal(label)] = match.span(match.lastindex or 0)
        return definitions

    def _undefined_references(self) -> Iterator[tuple[int, Link]]:
        if "][" not in self._text or not self._wants_form("undefined"):
            return
        for match in UNDEFINED_REFERENCE.finditer(self._text):
            ends = match.start(), match.end() - 1
            is_text = all(self._is_prose(end) and not _is_within(end, self._html) for end in ends)
            if is_text and self._edges.isdisjoint(match.span()):
                yield match.start(), Link(" ".join(match[0].split()), "undefined", match.span())

    def _ignored_among(self, offsets: list[int]) -> set[int]:
        """Those on the line after <!-- checkweb-ignore -->, and those in an element with data-checkweb-ignore."""
        if "checkweb-ignore" not in self._text:
            return set()
        lines = [match.span(1) for match in _IGNORED_LINE.finditer(self._text)]
        ignored = {offset for offset in offsets if _is_within(offset, lines)}
        if any("data-checkweb-ignore" in self._text[start:end] for start, end in self._html):
            from checkweb.documents.markdown.embedded_html import ignored_among

            ignored |= ignored_among(offsets, self._text, self._html)
        return ignored


class _Offsets:
    """The parser counts bytes of UTF-8, where Python counts characters."""

    _CONTINUATIONS = bytes(range(0x80, 0xC0))

    def __init__(self, text: str) -> None:
        self._data = text.encode()
        blocks = range(0, len(self._data), _BLOCK)
        self._before_block = [0, *accumulate(self._characters(start, start + _BLOCK) for start in blocks)]

    def in_characters(self, offset: int) -> int:
        block = offset // _BLOCK
        return self._before_block[block] + self._characters(block * _BLOCK, offset)

    def _characters(self, start: int, end: int) -> int:
        return len(self._data[start:end].translate(None, self._CONTINUATIONS))


def _is_within(offset: int, spans: list[Span]) -> bool:
    """The spans are in order, and do not overlap."""
    following = bisect(spans, offset, key=lambda span: span[0])
    return following > 0 and offset < spans[following - 1][1]


def _unescaped(destination: str) -> str:
    return _ESCAPE.sub(lambda escape: escape[1] or html.unescape(escape[0]), destination)


def _normal(label: str) -> str:
    return " ".join(label.casefold().split())
