"""The words of a whole site. Each distinct token is looked at once, however many pages have it."""

from collections import Counter
from collections.abc import Container
from itertools import repeat
from operator import add
from typing import NamedTuple

from checkweb.model.document import Proof
from checkweb.model.words import names_in, words_in


class Vocabulary(NamedTuple):
    uses: Counter[str]  # in prose, by the word in lower case
    in_lower_case: set[str]  # those that are written so somewhere
    in_code: set[str]
    tokens: dict[str, list[str]]  # of the words that are not common English


class Tally:
    def __init__(self) -> None:
        self.tokens: dict[str, int] = {}
        self.code: set[str] = set()

    def add(self, page: Proof) -> None:
        self.code.update(page.code.split())
        words = page.words.split()
        sums = map(add, map(self.tokens.get, words, repeat(0)), map(ord, page.counts))  # a loop takes twice as long
        self.tokens.update(zip(words, sums, strict=True))


def vocabulary_of(tally: Tally, common: Container[str]) -> Vocabulary:
    code = list(tally.code)
    site = Vocabulary(Counter(), set(), set(), {})
    for token, uses in tally.tokens.items():
        if not (words := words_in(token)):
            code.append(token)
        for word in words:
            lower = word.lower()
            site.uses[lower] += uses
            if word == lower:
                site.in_lower_case.add(lower)
            if lower not in common:
                site.tokens.setdefault(lower, []).append(token)
    site.in_code.update(names_in(" ".join(code)))
    return site
