"""A text as the set of its shingles: each run of five words, as a number. Texts are alike if they share many."""

import math
import string
from collections import Counter
from collections.abc import Sequence, Set
from itertools import chain
from typing import TypeVar
from zlib import crc32

from checkweb.patterns import regex

Shingles = Set[int]
Part = TypeVar("Part")

# Thai, kana and the Han characters are written without spaces, so each of their letters counts as a word.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = regex(rf"[^\W_{_UNSPACED}]+|[{_UNSPACED}]")
_PUNCTUATION_TO_SPACES = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))
_MANY_PAGES = 12


def words_of(text: str) -> list[bytes]:
    """In lower case and without punctuation, since generators differ in their quotes and dashes."""
    text = text.lower()
    if not text.isascii():
        text = " ".join(_WORD.findall(text))
    return text.encode().translate(_PUNCTUATION_TO_SPACES).split()


def shingles_of(text: str) -> set[int]:
    """The numbers are the same in every run, which Python's hash of the words themselves would not be."""
    words = list(map(crc32, words_of(text)))
    return set(map(hash, zip(words, words[1:], words[2:], words[3:], words[4:], strict=False)))


def likeness(one: Shingles, other: Shingles) -> float:
    """From 0 for texts that share nothing, to 1 for the same text. It is their cosine."""
    if not one or not other:
        return 0.0
    return len(one & other) / math.sqrt(len(one) * len(other))


def boilerplate_of(pages: Sequence[Set[Part]]) -> set[Part]:
    """The parts, such as shingles, that so many of a site's pages share that they must be its theme's."""
    majority = len(pages) // 2 + 1
    least = max(2, min(majority, _MANY_PAGES), len(pages) // 10)
    return {part for part, count in Counter(chain.from_iterable(pages)).items() if count >= least}
