"""Which anchor a missing fragment was meant to be, going by its name."""

import re
from collections.abc import Callable, Collection
from functools import cached_property
from string import ascii_lowercase

_PUNCTUATION, _BETWEEN_DIGITS = re.compile(r"[\W_]+"), re.compile(r"(?<=\d)[\W_]+(?=\d)")


class RenamedAnchors:
    """Finds, among one page's anchors, the one that a missing fragment meant."""

    def __init__(self, anchors: Collection[str]) -> None:
        self.names = anchors

    @cached_property
    def _by_letters(self) -> dict[str, list[str]]:
        return self._by(_letters)

    @cached_property
    def _by_last_part(self) -> dict[str, list[str]]:
        return self._by(lambda anchor: anchor.rpartition(".")[2])

    @cached_property
    def _words(self) -> list[tuple[str, list[str]]]:
        """Of the anchors that are headings, and not the names of a program's parts."""
        return [(anchor, anchor.lower().split("-")) for anchor in self.names if "-" in anchor and "(" not in anchor]

    def _by(self, key: Callable[[str], str]) -> dict[str, list[str]]:
        anchors: dict[str, list[str]] = {}
        for anchor in filter(None, self.names):
            anchors.setdefault(key(anchor), []).append(anchor)
        return anchors

    def reworded(self, name: str) -> list[str]:
        """Those with one word more or less, where two or more stay. A number or a "not" makes another section."""
        words = name.lower().split("-")
        return [anchor for anchor, other in self._words if _one_word_apart(words, other)] if words[1:] else []

    def containing(self, name: str) -> list[str]:
        return [anchor for anchor, words in self._words if set(name.lower().split("-")) <= set(words)]

    def respelt(self, name: str) -> list[str]:
        """Those that differ in case or punctuation, or whose dotted name has gained or lost parts."""
        if same := self._by_letters.get(_letters(name)):
            return same
        parts = name.split(".")
        relatives = self._by_last_part.get(parts[-1], []) if len(parts) > 1 else []
        return [anchor for anchor in relatives[:100] if "." in anchor and _few_parts_apart(parts, anchor.split("."))]

    def has_stem_of(self, name: str) -> bool:
        """Whether the section may still be here under a shorter name, such as #varint for #varint-format."""
        word = _letters(name)[:80]
        return any(word[:end] in self._by_letters for end in range(max(5, len(word) // 2), len(word)))

    def mistyped(self, name: str) -> list[str]:
        """Those with a letter more or less, or two swapped. A changed letter or digit usually means another thing."""
        word = _letters(name)
        if not 7 <= len(word) <= 80 or "(" in name:
            return []
        cuts = [(word[:index], word[index:]) for index in range(len(word) + 1)]
        variants = {head + tail[1:] for head, tail in cuts if tail[:1].isalpha()}
        variants |= {head + tail[1] + tail[0] + tail[2:] for head, tail in cuts if tail[1:] and tail[:2].isalpha()}
        variants |= {head + letter + tail for head, tail in cuts for letter in ascii_lowercase}
        near = (anchor for variant in variants & self._by_letters.keys() for anchor in self._by_letters[variant])
        return [anchor for anchor in near if not _differ_in_a_short_word(name, anchor)]


def could_have_moved(name: str) -> bool:
    """Whether an anchor's name is particular enough to mean the same thing on another page."""
    return len(name) >= 5 and not re.fullmatch(r"[A-Za-z]*[\W_]*[\d\W_]+", name)


def _letters(anchor: str) -> str:
    """Punctuation between digits stays, since 1.12 is not 11.2."""
    return ".".join([_PUNCTUATION.sub("", part) for part in _BETWEEN_DIGITS.split(anchor.casefold())]) or anchor


def _differ_in_a_short_word(one: str, other: str) -> bool:
    """As java.io and java.nio do. Such words are too much alike for a slip to be the likely cause."""
    different = set(_PUNCTUATION.split(one.casefold())) ^ set(_PUNCTUATION.split(other.casefold()))
    return len(different) == 2 and max(map(len, different)) < 4


def _one_word_apart(one: list[str], other: list[str]) -> bool:
    short, long = sorted((one, other), key=len)
    if len(long) != len(short) + 1 or len(short) < 2:
        return False
    extra = (word for index, word in enumerate(long) if long[:index] + long[index + 1 :] == short)
    return any(word.isalpha() and word not in ("no", "not", "non", "without") for word in extra)


def _few_parts_apart(one: list[str], other: list[str]) -> bool:
    short, long = sorted((one, other), key=len)
    extra = len(long) - len(short)
    return extra <= 2 and any(long[:index] + long[index + extra :] == short for index in range(len(short)))
