"""Which of a page's anchors have a name like that of a missing one."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property

from checkweb.analysis.suggestions.slips import Spellings

_NEGATIONS = frozenset({"no", "not", "non", "never", "without", "dont", "disable", "avoid", "except"})
_MOST_COMPARED = 100  # anchors that share a word or a last part; more than a few are no help anyway
_LONGEST = 30  # words

Words = tuple[str, ...]


class Anchors(Spellings):
    """One page's. Each question is answered from an index, since a page may lack thousands."""

    def __init__(self, names: Collection[str]) -> None:
        super().__init__(names)
        self.names = names

    def reworded(self, name: str) -> list[str]:
        """The anchors that have one word more or less than a name, and share two or more with it."""
        words = _words_of(name)
        shorter = [anchor for fewer in _with_a_word_less(words) for anchor in self._by_words.get(fewer, ())]
        return shorter + self._by_fewer_words.get(words, [])

    def containing(self, name: str) -> list[str]:
        """The anchors that have all the words of a name."""
        words = set(_words_of(name))
        having_the_rarest = min((self._by_word.get(word, []) for word in words), key=len)
        return [anchor for anchor in having_the_rarest[:_MOST_COMPARED] if words.issubset(_words_of(anchor))]

    def requalified(self, name: str) -> list[str]:
        """Those whose dotted name has one or two parts more or less, as lib.base.Origin has beside lib.Origin."""
        parts = name.split(".")
        relatives = self._by_last_part.get(parts[-1], []) if len(parts) > 1 else []
        return [anchor for anchor in relatives[:_MOST_COMPARED] if _are_few_parts_apart(parts, anchor.split("."))]

    @cached_property
    def _by_words(self) -> dict[Words, list[str]]:
        """Of the anchors that are headings, and not the names of a program's parts."""
        anchors = defaultdict(list)
        for anchor in self.names:
            if "-" in anchor and "(" not in anchor:
                anchors[_words_of(anchor)].append(anchor)
        return anchors

    @cached_property
    def _by_fewer_words(self) -> dict[Words, list[str]]:
        anchors: defaultdict[Words, list[str]] = defaultdict(list)
        for words, names in self._by_words.items():
            for fewer in _with_a_word_less(words):
                anchors[fewer] += names
        return anchors

    @cached_property
    def _by_word(self) -> dict[str, list[str]]:
        anchors: defaultdict[str, list[str]] = defaultdict(list)
        for words, names in self._by_words.items():
            for word in set(words):
                anchors[word] += names
        return anchors

    @cached_property
    def _by_last_part(self) -> dict[str, list[str]]:
        anchors = defaultdict(list)
        for anchor in self.names:
            if "." in anchor:
                anchors[anchor.rpartition(".")[2]].append(anchor)
        return anchors


def could_have_moved(name: str) -> bool:
    """Whether an anchor's name is particular enough to mean the same thing on another page."""
    return len(name) >= 5 and not re.fullmatch(r"[A-Za-z]*[\W_]*[\d\W_]+", name)


def _words_of(anchor: str) -> Words:
    return tuple(anchor.lower().split("-"))


def _with_a_word_less(words: Words) -> Iterator[Words]:
    """A number or a negation stays, since without it the name is another section's."""
    if 2 < len(words) <= _LONGEST:
        for index, word in enumerate(words):
            if word.isalpha() and word not in _NEGATIONS:
                yield words[:index] + words[index + 1 :]


def _are_few_parts_apart(one: list[str], other: list[str]) -> bool:
    short, long = sorted((one, other), key=len)
    extra = len(long) - len(short)
    return extra <= 2 and any(long[:index] + long[index + extra :] == short for index in range(len(short)))
