"""What a section has become from one version of its page to the next."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property
from itertools import count, islice
from typing import NamedTuple

from checkweb.analysis.suggestions.slips import letters_of, words_of
from checkweb.model.likeness import Phrases, likeness, phrases_of
from checkweb.patterns import regex

Sections = Mapping[str, str]  # each anchor in order, with the text below its heading

_HEADING = regex(r"""<(?:h[1-6]|section)\b[^<>]*?\sid=["']?([^"'\s>]+)[^<>]*>(?:.{0,300}?</h[1-6]>)?""", re.I | re.S)
_LETTERS = regex(r"[^\W\d_]+")
_LINKS_A_SECTION = regex(r"[^#<{]*\]\([^()]*#[^<{]*$")
_MANY_LINES = 500  # to search so many for each of many anchors would take longer than to parse the page once
# How much of its text a section must keep: to be known by that alone, in its old place, and there under a like name.
_ALIKE, _ALIKE_IN_ITS_PLACE, _ALIKE_WITH_ITS_NAME = 0.6, 0.35, 0.15
_COMMON = 3  # sections; a phrase that so many have is their template's


def sections_in_html(source: str) -> Sections:
    parts = _HEADING.split(source)
    return {anchor: re.sub(r"<[^<>]*>", " ", body) for anchor, body in zip(parts[1::2], parts[2::2], strict=True)}


class Fate(NamedTuple):
    """What became of a section that a page once had."""

    anchor: str | None  # today's, or None if it has left the page
    text: str  # its last text, if it has left
    version: int  # the last one that had it, counted back from today's, which is 0


class Lineage:
    """The versions of one page. They are read only as far back as a question needs, and few of them are parsed."""

    def __init__(self, texts: Iterator[str], sections_in: Callable[[str], Sections]) -> None:
        """`texts` start with today's, and go back."""
        self._unread, self._texts = texts, list(islice(texts, 1))
        self._sections = cache(lambda index: sections_in(self._texts[index]))
        self._step = cache(lambda index: _Step(self._sections(index), self._sections(index - 1)))
        self._lines = cache(lambda index: Counter(self._texts[index].splitlines()))
        self._lost_lines = cache(self._find_lost_lines)

    def fate_of(self, anchor: str) -> Fate | None:
        """Follow an anchor from the latest version that had it. None if no version did."""
        start = next((index for index in self._earlier_versions() if self._loses(index, anchor)), None)
        if start is None:
            return None
        for index in range(start, 0, -1):
            if self._loses(index, anchor):
                successor = self._step(index).successor(anchor)
                if successor is None:
                    return Fate(None, self._sections(index)[anchor], index)
                anchor = successor
        return Fate(anchor, "", start)

    def _earlier_versions(self) -> Iterator[int]:
        for index in count(1):
            if index == len(self._texts):
                self._texts += islice(self._unread, 1)
            if index >= len(self._texts):
                return
            yield index

    def _loses(self, index: int, anchor: str) -> bool:
        """Whether a version has an anchor that the next one lacks.

        It can only if a line that the next one lacks has the anchor's words, which is far quicker to learn.
        """
        words = _LETTERS.findall(_folded(anchor))
        lost = self._lost_lines(index)
        if lost is not None and not any(all(word in line for word in words) for line in lost):
            return False
        return anchor in self._sections(index) and anchor not in self._sections(index - 1)

    def _find_lost_lines(self, index: int) -> list[str] | None:
        """The letters of each line that the next version lacks, unless it only links a section. None for many."""
        before, after = self._lines(index), self._lines(index - 1)
        lost = [line for line, times in before.items() if times > after[line] and not _LINKS_A_SECTION.match(line)]
        return ["".join(_LETTERS.findall(_folded(line))) for line in lost] if len(lost) < _MANY_LINES else None


def _folded(text: str) -> str:
    """In lower case, and with each accent apart from its letter, since some generators drop accents from anchors."""
    return unicodedata.normalize("NFKD", text).casefold()


class _Step:
    """Two versions of a page, of which the second replaced the first."""

    def __init__(self, before: Sections, after: Sections) -> None:
        self._before, self._after = before, after

    def successor(self, anchor: str) -> str | None:
        """Only a section that is new can be one that has gone, under another name."""
        if anchor in self._after:
            return anchor
        if len(respelt := self._new_by_letters.get(letters_of(anchor), [])) == 1:
            return respelt[0]
        if len(renumbered := self._renumbered(anchor)) == 1:
            return renumbered[0]
        phrases, near = self._own_phrases(self._before[anchor]), self._sharing_text_with(anchor)
        if len(alike := [name for name in near if likeness(phrases, near[name]) >= _ALIKE]) == 1:
            return alike[0]
        # A section may grow or shrink a lot as it is renamed, if its new name is like the old.
        overlapping = [name for name in near if 2 * len(phrases & near[name]) > min(len(phrases), len(near[name]))]
        if len(namesakes := [name for name in overlapping if _have_like_names(anchor, name)]) == 1:
            return namesakes[0]
        replacement = self._replacements.get(anchor)
        return replacement if replacement and self._is_renamed_in_place(anchor, replacement) else None

    def _renumbered(self, anchor: str) -> list[str]:
        """The new sections whose heading differs only in the number at its start, and whose text is not another."""
        before = self._own_phrases(self._before[anchor])
        names = self._new_by_title.get(_title_of(anchor), []) if _title_of(anchor) else []
        texts = {name: self._own_phrases(self._after[name]) for name in names[:_COMMON]}
        return [
            name for name in texts if before == texts[name] or likeness(before, texts[name]) >= _ALIKE_WITH_ITS_NAME
        ]

    def _is_renamed_in_place(self, old: str, new: str) -> bool:
        before, after = self._own_phrases(self._before[old]), self._own_phrases(self._after[new])
        if not (before or after):  # a heading with no text of its own is known by the section that follows it
            following = self._next_before.get(old)
            if following is None or self._before[old].split() != self._after[new].split():
                return False
            return following == self._next_after.get(new) and following in self._after
        return likeness(before, after) >= (_ALIKE_WITH_ITS_NAME if _have_like_names(old, new) else _ALIKE_IN_ITS_PLACE)

    def _sharing_text_with(self, anchor: str) -> dict[str, Phrases]:
        """The new sections that have any of the phrases of one that has gone, each with its own phrases."""
        phrases = self._own_phrases(self._before[anchor])
        near = {name for phrase in phrases for name in self._new_by_phrase.get(phrase, ())}
        return {name: self._own_phrases(self._after[name]) for name in near}

    def _own_phrases(self, text: str) -> Phrases:
        return phrases_of(text) - self._template

    @cached_property
    def _template(self) -> Phrases:
        """The phrases that say nothing of which section a text is."""
        common: set[tuple[str, str]] = set()
        for sections in self._before, self._after:
            uses = Counter(phrase for text in sections.values() for phrase in phrases_of(text))
            common.update(phrase for phrase, times in uses.items() if times >= _COMMON)
        return frozenset(common)

    @cached_property
    def _new(self) -> list[str]:
        return [anchor for anchor in self._after if anchor not in self._before]

    @cached_property
    def _new_by_letters(self) -> dict[str, list[str]]:
        anchors = defaultdict(list)
        for anchor in self._new:
            anchors[letters_of(anchor)].append(anchor)
        return anchors

    @cached_property
    def _new_by_title(self) -> dict[str, list[str]]:
        anchors = defaultdict(list)
        for anchor in self._new:
            anchors[_title_of(anchor)].append(anchor)
        return anchors

    @cached_property
    def _new_by_phrase(self) -> dict[tuple[str, str], list[str]]:
        anchors = defaultdict(list)
        for anchor in self._new:
            for phrase in self._own_phrases(self._after[anchor]):
                anchors[phrase].append(anchor)
        return anchors

    @cached_property
    def _replacements(self) -> dict[str, str]:
        """Where a run of sections has gone and as many new ones stand in its place, the new one for each."""
        gone, new = _runs(self._before, self._after), _runs(self._after, self._before)
        pairs: dict[str, str] = {}
        for place, run in gone.items():
            if len(run) == len(new.get(place, ())):
                pairs.update(zip(run, new[place], strict=True))
        return pairs

    @cached_property
    def _next_before(self) -> dict[str, str]:
        return dict(zip(self._before, list(self._before)[1:], strict=False))

    @cached_property
    def _next_after(self) -> dict[str, str]:
        return dict(zip(self._after, list(self._after)[1:], strict=False))


def _title_of(anchor: str) -> str:
    """An anchor's letters, without the number that its heading may start with."""
    return letters_of(anchor).lstrip("0123456789.")


def _have_like_names(one: str, other: str) -> bool:
    first, second = set(words_of(one)), set(words_of(other))
    return 2 * len(first & second) >= max(len(first), len(second))


def _runs(sections: Sections, others: Sections) -> dict[str | None, list[str]]:
    """The anchors that only the first version has, by the last anchor before them that both have."""
    runs: defaultdict[str | None, list[str]] = defaultdict(list)
    place = None
    for anchor in sections:
        if anchor in others:
            place = anchor
        else:
            runs[place].append(anchor)
    return runs


def is_alike(one: str, other: str) -> bool:
    """Whether two sections' texts have enough in common, given that they have one anchor."""
    return likeness(phrases_of(one), phrases_of(other)) >= _ALIKE_IN_ITS_PLACE
