"""Where in its source a page has a word or a fault.

No parser here keeps positions. So each likely place is marked with its offset, the page is read as before, and the
marks that come out in prose, or on a faulty element, are the real ones. This is only for pages with findings.
"""

import re
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from checkweb.documents import HTML, default_syntax
from checkweb.documents.html.faults import faults_in, subject_of
from checkweb.documents.html.prose import BREAK, JOINT, block_of, kind_of, text_of, with_ancestors
from checkweb.documents.html.tree import parse_html
from checkweb.documents.markup import Span, Syntax
from checkweb.documents.spans import Place, places_of
from checkweb.model.document import SCRIPTS_RAN, Document
from checkweb.model.words import words_in
from checkweb.patterns import regex

_OPEN, _CLOSE = "\ufdd1", "\ufdd2"  # noncharacters, which no text has
_MARK = regex(rf"{_OPEN}(\d{{1,12}}){_CLOSE}")
_MARKED_WORD = regex(rf"[a-zA-Z](?:[a-zA-Z]|{_OPEN}\d+{_CLOSE})*")
_STARTS_A_WORD = regex(r"(?<![a-z\d&\\])|(?<=\\[nt])")  # a notebook's line ends are escapes
_BETWEEN_LETTERS = r"(?><[^<>]{0,200}+>|&shy;|&#173;|\xad|\*){0,4}+"
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_REST_OF_A_BLOCK = 2000  # characters
_WORDS_AROUND = 5
_START_TAG = regex(r"<[a-zA-Z][\w:-]*+(?=\s)")
_EMPTY_IN_MARKDOWN = regex(r"(?:(?<!!)\[(?:\s*|!\[\]\([^()]*\))|!\[[^\[\]]*(?=\]\(\)))\]\((?P<link>[^()\s]*)\)?")
_ATTRIBUTE = "data-checkweb-at"


class Use(NamedTuple):
    """One place where a word stands."""

    written: str
    offset: int | None  # None if a script wrote it
    before: tuple[str, ...] = ()  # a few tokens of the same paragraph
    token: str = ""
    after: tuple[str, ...] = ()
    in_heading: bool = False
    is_code: bool = False

    @property
    def neighbours(self) -> tuple[str, ...]:
        """The letters of the token on each side."""
        return tuple(re.sub(r"[\W_]", "", "".join(side)).lower() for side in (self.before[-1:], self.after[:1]))

    @property
    def context(self) -> str:
        return re.sub(r" (?=[.,;:)](?:\s|$))|(?<=\() ", "", " ".join([*self.before, self.token, *self.after]))


class Spot(NamedTuple):
    """One element with a fault."""

    reason: str
    subject: str
    place: Place | None  # of its start tag
    written: str
    element: str


def uses_of(words: Collection[str], source: str, syntax: Syntax | None = None) -> list[Use]:
    """`words` are in lower case. Without a syntax, the source is HTML."""
    as_sent, _, as_rendered = source.partition(SCRIPTS_RAN)
    uses = sorted(_uses_of(words, as_sent, syntax), key=lambda use: use.offset or 0)
    if as_rendered and (scripted := set(words).difference(use.written.lower() for use in uses)):
        uses += (use._replace(offset=None) for use in _uses_of(scripted, as_rendered, syntax))
    return uses


def _uses_of(words: Collection[str], source: str, syntax: Syntax | None) -> Iterator[Use]:
    html = _as_html(_with_words_marked(words, source), syntax)
    blocks = {}
    for element in parse_html(html[: html.rfind(_OPEN) + _REST_OF_A_BLOCK]).css(f':lexbor-contains("{_OPEN}")'):
        if (text_kind := kind_of(element)) == "prose":
            block = block_of(element)
            blocks[block.mem_id] = block
        elif text_kind == "code":
            yield from (Use(word, None, is_code=True) for word, _ in _marked_words(element.text(), words))
    for block in blocks.values():
        in_heading = any(each.tag in _HEADINGS for each in with_ancestors(block))
        yield from (use._replace(in_heading=in_heading) for use in _uses_in(words, text_of(block)))


def _uses_in(words: Collection[str], text: str) -> Iterator[Use]:
    def shown(tokens: Iterable[str]) -> tuple[str, ...]:
        return tuple(_MARK.sub("", token).replace(JOINT, " ") for token in tokens)

    for tokens in (paragraph.split() for paragraph in text.split(BREAK) if _OPEN in paragraph):
        for index, token in enumerate(tokens):
            if _OPEN in token and words_in(plain := _MARK.sub("", token)):
                before, after = (
                    tokens[max(0, index - _WORDS_AROUND) : index],
                    tokens[index + 1 : index + 1 + _WORDS_AROUND],
                )
                for written, offset in _marked_words(token, words):
                    yield Use(written, offset, shown(before), plain, shown(after))


def _marked_words(text: str, words: Collection[str]) -> Iterator[tuple[str, int]]:
    for part in _MARKED_WORD.findall(text):
        if (mark := _MARK.match(part, 1)) and (written := _MARK.sub("", part)).lower() in words:
            yield written, int(mark[1])


def spots_in(source: str, document: Document) -> list[Spot]:
    syntax = None if document.kind in HTML.kinds else default_syntax(document.base)
    as_sent, _, as_rendered = source.partition(SCRIPTS_RAN)
    spots = list(_spots_in(as_sent, document, syntax))
    if as_rendered:
        seen = {spot[:2] for spot in spots}
        spots += (spot._replace(place=None) for spot in _spots_in(as_rendered, document, None) if spot[:2] not in seen)
    return spots


def _spots_in(source: str, document: Document, syntax: Syntax | None) -> Iterator[Spot]:
    marked = _marked(source, {tag.end(): f" {_ATTRIBUTE}={tag.start()}" for tag in _START_TAG.finditer(source)})
    in_markdown: defaultdict[str, deque[Span]] = defaultdict(deque)  # Markdown's own links take no mark
    if syntax:
        for link in _EMPTY_IN_MARKDOWN.finditer(source):
            in_markdown[link["link"]].append(link.span())

    def span_behind(mark: str, about: str) -> Span | None:
        if mark.isdecimal() and len(mark) < 12 and (tag := _START_TAG.match(source, int(mark))):
            return tag.span()
        return in_markdown[about].popleft() if in_markdown[about] else None

    faults = list(faults_in(parse_html(_as_html(marked, syntax))))
    spans = [span_behind(fault.element.attrs.sget(_ATTRIBUTE), fault.about) for fault in faults]
    places = places_of(filter(None, spans), source)
    for fault, span in zip(faults, spans, strict=True):
        subject = subject_of(fault, document.base, document.encoding)
        yield Spot(fault.reason, subject, places[span] if span else None, fault.about, f"<{fault.element.tag}>")


def _with_words_marked(words: Iterable[str], source: str) -> str:
    """After the first letter, a mark changes nothing for the markup around the word."""
    lower = source.encode(errors="replace").lower().decode()  # str.lower() may change the length
    starts = (start for word in words for start in _starts_of(word, lower) or _starts_of(word, lower, _BETWEEN_LETTERS))
    return _marked(source, {start + 1: f"{_OPEN}{start}{_CLOSE}" for start in starts})


def _starts_of(word: str, source: str, between_letters: str = "") -> list[int]:
    matches = re.finditer(f"{between_letters.join(word)}(?![a-z])", source)
    return [match.start() for match in matches if _STARTS_A_WORD.match(source, match.start())]


def _marked(source: str, marks: dict[int, str]) -> str:
    cuts = [0, *sorted(marks), len(source)]
    return "".join(source[start:end] + marks.get(end, "") for start, end in pairwise(cuts))


def _as_html(source: str, syntax: Syntax | None) -> str:
    return syntax.as_html(source) if syntax else source
