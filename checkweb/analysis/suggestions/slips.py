"""Slips in typing a name, whether it is an anchor's or a file's."""

import re
from collections.abc import Iterable
from string import ascii_lowercase

from checkweb.patterns import regex

_PUNCTUATION, _BETWEEN_DIGITS = regex(r"[\W_]+"), regex(r"[\W_](?<=\d.)[\W_]*+(?=\d)", re.DOTALL)
_SHORTEST, _LONGEST = 4, 80  # letters of a name in which a slip is looked for
_LONG_WORD = 9  # letters


class Spellings:
    """Finds, among some names, those that a name which is not one of them may be a slip for."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_letters: dict[str, list[str]] = {}
        for name in filter(None, names):
            self._by_letters.setdefault(letters_of(name), []).append(name)

    def respelt(self, name: str) -> list[str]:
        """The names that differ only in letter case or punctuation."""
        return self._by_letters.get(letters_of(name), [])

    def mistyped(self, name: str) -> list[str]:
        """The names with a letter more, less or changed, or with two letters swapped."""
        word = letters_of(name)
        if not _SHORTEST <= len(word) <= _LONGEST or "(" in name:
            return []
        cuts = [(word[:index], word[index:]) for index in range(len(word) + 1)]
        variants = {head + tail[1:] for head, tail in cuts if tail[:1].isalpha()}
        variants |= {head + tail[1] + tail[0] + tail[2:] for head, tail in cuts if tail[1:] and tail[:2].isalpha()}
        variants |= {head + letter + tail for head, tail in cuts for letter in ascii_lowercase}
        variants |= {
            head + letter + tail[1:] for head, tail in cuts if tail[:1].isalpha() for letter in ascii_lowercase
        }
        near = (other for variant in variants & self._by_letters.keys() for other in self._by_letters[variant])
        return [other for other in near if other != name and not _may_be_another_word(name, other)]

    def has_stem_of(self, name: str) -> bool:
        """Whether one of the names is a shorter form of this, as varint is of varint-format."""
        word = letters_of(name)[:_LONGEST]
        return any(word[:end] in self._by_letters for end in range(max(5, len(word) // 2), len(word)))


def letters_of(name: str) -> str:
    """A name in lower case, without its punctuation. That between digits stays, since 1.12 is not 11.2."""
    return ".".join([_PUNCTUATION.sub("", part) for part in _BETWEEN_DIGITS.split(name.casefold())]) or name


def words_of(name: str) -> list[str]:
    return [word for word in _PUNCTUATION.split(name.casefold()) if word]


def _may_be_another_word(one: str, other: str) -> bool:
    """Whether the letter by which two names differ is likely to be meant.

    It is if it stands alone (plan, plan-b), starts a word (sync, async), or lies in a word that is very short
    (java.io, java.nio), that is an abbreviation (http, https), or that has a digit (win32, win32s). A letter in
    the place of another is meant unless it lies well inside a long word (gettime, settime).
    """
    different = sorted(set(words_of(one)) ^ set(words_of(other)), key=len)
    if len(different) != 2:
        return len(letters_of(one)) == len(letters_of(other)) or any(len(word) == 1 for word in different)
    short, long = different
    if len(short) == len(long) and sorted(short) != sorted(long):
        return len(long) < _LONG_WORD or short[:3] != long[:3] or short[-1] != long[-1]
    is_a_prefix = long[1:] == short and long[0] != long[1]
    is_a_plain_word = len(long) >= _SHORTEST and long.isalpha() and re.search("[aeiouy]", long)
    return is_a_prefix or not is_a_plain_word or len(letters_of(min(one, other, key=len))) < _SHORTEST
