"""Which of a site's words are slips, and for what. These rules see only words; `context.py` then looks at their places.

A dictionary alone would flag every term of the trade. So a word that it lacks is a slip only if

- a list of known slips has it, or
- it is in none of the site's code, cannot be made from other words, and is one edit from a word that is so much
  more frequent on the site that a slip is the better explanation.
"""

import re
from bisect import bisect
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import takewhile, zip_longest
from math import inf
from typing import NamedTuple

from checkweb.analysis.spelling.english import English
from checkweb.analysis.spelling.formation import Formation
from checkweb.analysis.spelling.vocabulary import Vocabulary

_STANDS_OUT = 4  # times as likely as the next correction
_CANDIDATES = 3
_RARE, _TIMES_AS_FREQUENT = 3, 5  # uses of a slip at most, and of its correction beside those
# A correction's weight is its uses times the ease of the slip. By chance, many short terms are one edit from a word.
_LEAST_WEIGHT = {1: inf, 2: inf, 3: inf, 4: 400, 5: 30, 6: 10, 7: 4}
_LEAST_WEIGHT_IF_LONGER = 1
_IN_BOOKS_FOR_ONE_USE = 30_000_000  # a common word is a likely correction even if a small site has not used it
_USES_OF_A_TERM = 10  # such a word is the site's own, and can be a correction too
_LIKE_AN_ABBREVIATION = 5  # letters
_UNLIKE_A_TERM = 9  # letters
_EASY = 5  # the ease of dropping, swapping or doubling a letter, even the first
_LETTERS_CLIPPED, _MOST_COMPARED = 4, 20
_PLAIN = 10_000_000  # uses in books


class Slip(NamedTuple):
    corrections: Mapping[str, float]  # with their weights
    is_listed: bool
    is_rare: bool  # beside its correction
    has_usual_correction: bool  # the site often writes it, and not only as a name
    may_be_a_term: bool  # as musl, vhost or mixin may, so it is left for a person to change


class Judge:
    def __init__(self, site: Vocabulary, english: English, listed: Mapping[str, Sequence[str]]) -> None:
        self._site, self._english, self._listed = site, english, listed
        self._formation = Formation(site, english)

    def slips(self, accepted: Container[str]) -> Iterator[tuple[str, Slip]]:
        for word in self._site.tokens:
            judge = self._as_listed if word in self._listed else self._as_inferred
            if word not in accepted and (slip := judge(word)):
                yield word, slip

    def _as_listed(self, word: str) -> Slip | None:
        """Code has slips too, so it excuses only what looks like an abbreviation, or is too frequent for a slip."""
        listed = self._listed[word]
        if len(word) < 3 or self._formation.excuses(word, listed):
            return None
        weights = self._corrections(word)
        weights |= {each: _STANDS_OUT * (weights.get(each, 0) + 1) for each in listed}
        slip = self._slip(word, weights, is_listed=True)
        is_short = len(word) <= _LIKE_AN_ABBREVIATION and sorted(word) != sorted(leaders(weights)[0])
        return None if word in self._site.in_code and (is_short or not slip.is_rare) else slip

    def _as_inferred(self, word: str) -> Slip | None:
        least = _LEAST_WEIGHT.get(len(word), _LEAST_WEIGHT_IF_LONGER)
        if least == inf or word in self._english.words or word in self._site.in_code or self._formation.explains(word):
            return None
        weights = self._corrections(word)
        if max(weights.values(), default=0) < least:
            return None
        return None if self._is_like_a_program(word, leaders(weights)[0]) else self._slip(word, weights, False)

    def _is_like_a_program(self, word: str, correction: str) -> bool:
        """An initial and a noun, as in qmail, rsyslog or vhost."""
        has_an_initial = word[1:] == correction and correction in self._site.in_code
        is_plain_english = self._site.uses[word] == 1 and len(word) > _LIKE_AN_ABBREVIATION
        return has_an_initial and not (is_plain_english and self._english.common.get(correction, 0) > _PLAIN)

    def _corrections(self, word: str) -> dict[str, float]:
        """The words that are one edit away, with their weights."""
        uses, english, near = self._site.uses, self._english, self._english.one_edit_from(word)
        return {
            each: (uses[each] + english.common.get(each, 0) / _IN_BOOKS_FOR_ONE_USE) * _ease(word, each)
            for each in (uses.keys() & near) | (english.common.keys() & near)
            if each in english.words or (uses[each] >= _USES_OF_A_TERM and len(each) > _LIKE_AN_ABBREVIATION)
        }

    def _slip(self, word: str, weights: Mapping[str, float], is_listed: bool) -> Slip:
        site = self._site
        uses, best = site.uses[word], leaders(weights)[0]
        is_dwarfed = site.uses[best] >= _TIMES_AS_FREQUENT * uses
        is_rare = uses < _USES_OF_A_TERM or is_dwarfed if is_listed else uses == 1 or (uses <= _RARE and is_dwarfed)
        is_usual = site.uses[best] >= _RARE and best in site.in_lower_case
        may_be_a_term = not is_listed and (not is_rare or _is_like_a_term(word, best) or self._is_clipped(word))
        return Slip(weights, is_listed, is_rare, is_usual, may_be_a_term)

    def _is_clipped(self, word: str) -> bool:
        """Whether a word may be short for a much longer one of the site, as compat is for compatibility."""
        start = bisect(self._in_order, word)
        following = takewhile(lambda other: other.startswith(word), self._in_order[start : start + _MOST_COMPARED])
        return any(len(other) >= len(word) + _LETTERS_CLIPPED for other in following)

    @cached_property
    def _in_order(self) -> list[str]:
        return sorted(self._site.uses)


def _is_like_a_term(word: str, correction: str) -> bool:
    """Short terms are often a letter from a word, as semver and systemd are, but seldom by a slip that is easy."""
    if len(word) < _LIKE_AN_ABBREVIATION or word[1:] == correction:
        return True
    return len(word) < _UNLIKE_A_TERM and _ease(word, correction) < _EASY


def _ease(slip: str, word: str) -> float:
    """There is one way to drop, swap or double a letter, but there are 25 wrong letters to type."""
    start = next(index for index, (typed, meant) in enumerate(zip_longest(slip, word)) if typed != meant)
    if len(slip) < len(word) or sorted(slip) == sorted(word):
        ease = 10
    elif len(slip) > len(word):
        ease = 10 if slip[start] == slip[start - 1 : start] else 1
    else:
        ease = 2 if re.fullmatch("[aeiouy]+", slip[start] + word[start]) else 1
    return ease if start else ease / 2


def leaders(weights: Mapping[str, float]) -> list[str]:
    """The likeliest first. There is only one if it stands out."""
    ranked = sorted(weights, key=lambda word: (-weights[word], word))
    return [word for word in ranked if weights[word] * _STANDS_OUT > weights[ranked[0]]][:_CANDIDATES]
