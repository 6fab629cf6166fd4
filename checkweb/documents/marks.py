"""Where in its source a page has a word or a fault.

No parser here keeps positions. So each likely place is marked with its offset, the page is read as before, and the
marks that come out in prose, or on a faulty element, are the real ones. This is only for pages with findings.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from checkweb.documents.html.faults import faults_in
from checkweb.documents.html.proof import subject_of
from checkweb.documents.html.prose import GLUE, text_of, tree_for_prose
from checkweb.documents.html.tree import parse_html
from checkweb.documents.spans import Lines
from checkweb.model.document import SCRIPTS_RAN, Document
from checkweb.model.words import words_in

_OPEN, _CLOSE, _BREAK = "\ufdd1", "\ufdd2", "\ufdd3"  # noncharacters, which no text has
_MARK = re.compile(rf"{_OPEN}(\d{{1,12}}){_CLOSE}")
_STARTS_A_WORD = re.compile(r"(?<![a-z\d&\\])|(?<=\\[nt])")  # a notebook's line ends are escapes
_HEADINGS = "h1,h2,h3,h4,h5,h6"
_BLOCKS = f"{_HEADINGS},title,p,div,li,dt,dd,td,th,caption,figcaption,blockquote,summary,option,button,label,nav,pre"
_WORDS_AROUND = 5
_START_TAG = re.compile(r"<[a-zA-Z][\w:-]*+(?=\s)")
_EMPTY_IN_MARKDOWN = re.compile(r"(?:(?<!!)\[(?:\s*|!\[\]\([^()]*\))|!\[[^\[\]]*(?=\]\(\)))\]\((?P<link>[^()\s]*)")
_HTML = ("html", "rendered")
_ATTRIBUTE = "data-checkweb-at"


class Use(NamedTuple):
    """One place where a word stands in prose."""

    written: str
    offset: int | None  # None if markup splits the word, or a script wrote it
    before: list[str]  # a few tokens of the same paragraph
    token: str
    after: list[str]
    in_heading: bool = False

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
    place: tuple[int, int, str] | None  # its line, its column, and how it starts
    written: str
    element: str


def uses_of(words: Collection[str], source: str, kind: str) -> list[Use]:
    """`words` are in lower case."""
    as_sent, _, as_rendered = source.partition(SCRIPTS_RAN)
    uses = list(_uses_of(words, as_sent, kind))
    if as_rendered and (scripted := set(words).difference(use.written.lower() for use in uses)):
        uses += (use._replace(offset=None) for use in _uses_of(scripted, as_rendered, kind))
    return uses


def _uses_of(words: Collection[str], source: str, kind: str) -> Iterator[Use]:
    tree = tree_for_prose(_as_html(_with_words_marked(words, source), kind))
    in_headings = {int(offset) for each in tree.css(_HEADINGS) for offset in _MARK.findall(each.text())}
    for element in tree.css(f":is({_BLOCKS})"):
        element.insert_before(_BREAK)
        element.insert_after(_BREAK)
    for use in _uses_in(words, text_of(tree, keeps_short_code=True).prose):
        # A word that markup splits may have the mark of a shorter one.
        is_exact = use.offset is not None and source.startswith(use.written, use.offset)
        yield use._replace(offset=use.offset if is_exact else None, in_heading=use.offset in in_headings)


def uses_in_plain_text(words: Collection[str], text: str) -> Iterator[Use]:
    return _uses_in(words, re.sub(r"\n\s*\n", _BREAK, _with_words_marked(words, text)))


def _uses_in(words: Collection[str], text: str) -> Iterator[Use]:
    def around(tokens: Iterable[str]) -> list[str]:
        return [_MARK.sub("", each).replace(GLUE, " ").strip() for each in takewhile(_BREAK.__ne__, tokens)]

    tokens = text.replace(_BREAK, f" {_BREAK} ").split()
    plain = {token: _MARK.sub("", token) if _OPEN in token else token for token in set(tokens)}
    wanted = {token for token in plain if any(word.lower() in words for word in words_in(plain[token]))}
    for index, token in enumerate(tokens):
        if token in wanted:
            before = around(reversed(tokens[max(0, index - _WORDS_AROUND) : index]))[::-1]
            after = around(tokens[index + 1 : index + 1 + _WORDS_AROUND])
            for part in re.findall(rf"[a-zA-Z](?:[a-zA-Z]|{_OPEN}\d+{_CLOSE})*", token):
                if (written := _MARK.sub("", part)).lower() in words:
                    mark = _MARK.match(part, 1)
                    yield Use(written, int(mark[1]) if mark else None, before, plain[token], after)


def spots_in(source: str, document: Document) -> list[Spot]:
    as_sent, _, as_rendered = source.partition(SCRIPTS_RAN)
    spots = list(_spots_in(as_sent, document))
    if as_rendered:
        seen = {spot[:2] for spot in spots}
        spots += (spot._replace(place=None) for spot in _spots_in(as_rendered, document) if spot[:2] not in seen)
    return spots


def _spots_in(source: str, document: Document) -> Iterator[Spot]:
    marked = _marked(source, {tag.end(): f" {_ATTRIBUTE}={tag.start()}" for tag in _START_TAG.finditer(source)})
    lines, in_markdown = Lines(source), [] if document.kind in _HTML else list(_EMPTY_IN_MARKDOWN.finditer(source))
    for fault in faults_in(parse_html(_as_html(marked, document.kind))):
        mark, subject = fault.element.attrs.sget(_ATTRIBUTE), subject_of(fault, document.base, document.encoding)
        if mark.isdecimal() and len(mark) < 12:
            start = _START_TAG.match(source, int(mark))
        else:
            start = next((each for each in in_markdown if each["link"] == fault.about), None)
            in_markdown = [each for each in in_markdown if each is not start]
        place = start and (*lines.position(start.start()), start[0][:1] if "link" in start.groupdict() else start[0])
        yield Spot(fault.reason, subject, place, fault.about, f"<{fault.element.tag}>")


def _with_words_marked(words: Iterable[str], source: str) -> str:
    """After the first letter, a mark changes nothing for the markup around the word."""
    lower, marks = source.encode(errors="replace").lower().decode(), {}  # str.lower() may change the length
    for word in words:
        start = -1
        while (start := lower.find(word, start + 1)) >= 0:
            if _STARTS_A_WORD.match(lower, start) and not lower[start + len(word) : start + len(word) + 1].isalpha():
                marks[start + 1] = f"{_OPEN}{start}{_CLOSE}"
    return _marked(source, marks)


def _marked(source: str, marks: dict[int, str]) -> str:
    cuts = [0, *sorted(marks), len(source)]
    return "".join(source[start:end] + marks.get(end, "") for start, end in pairwise(cuts))


def _as_html(source: str, kind: str) -> str:
    if kind in _HTML:
        return source
    from checkweb.documents.markdown.proof import as_html

    return as_html(source, kind)
