"""The words that writers coin and no dictionary has: from a word and an affix, or from two words."""

import re
from collections.abc import Iterator, Sequence

from checkweb.analysis.spelling.english import English
from checkweb.analysis.spelling.vocabulary import Vocabulary

_PREFIXES = (
    "anti", "auto", "bi", "co", "de", "dis", "hyper", "inter", "intra", "meta", "micro", "mis", "multi", "non", "over",
    "post", "pre", "pseudo", "re", "semi", "sub", "super", "tri", "un", "under",
)  # fmt: skip
_INFLECTIONS = ("s", "es", "ed", "ing", "ings", "able")
_SUFFIXES = (
    *_INFLECTIONS, "ability", "ables", "ably", "al", "ally", "ee", "ees", "er", "ers", "ful", "ified", "ify", "ish",
    "ity", "ization", "ize", "ized", "izes", "izing", "less", "like", "ly", "ness", "or", "ors", "wise", "y",
)  # fmt: skip
_BORROWED = frozenset({"forma", "posteriori", "priori", "raison", "significand"})  # the dictionaries lack these
_BRITISH = {"(?<=...)is(?=e|at|ab|ing)": "iz", "our(?=s?$|ed|ing|a|i|ful|hood|less)": "or", "ll(?=ing|ed|er)": "l"}
_FAMILIAR, _IN_USE = 5_000_000, 1_000_000  # uses in books


class Formation:
    def __init__(self, site: Vocabulary, english: English) -> None:
        self._site, self._english = site, english

    def explains(self, word: str) -> bool:
        tests = self._is_derived, self._is_compound, self._is_a_singular, self._is_british
        return word in _BORROWED or any(test(word) for test in tests)

    def excuses(self, word: str, corrections: Sequence[str]) -> bool:
        """Whether a listed slip is only a matter of taste, as `parseable` and `formattings` are."""
        if word.endswith(("able", "ability")) and self._english.common.keys().isdisjoint(corrections):
            return self._is_derived(word)
        is_a_plural = word.endswith(("ings", "ations")) and word[:-1] in corrections
        return is_a_plural or word in _BORROWED or word in _PREFIXES

    def _is_derived(self, word: str) -> bool:
        rests = [word.removeprefix(prefix) for prefix in _PREFIXES if word.startswith(prefix)]
        if any(map(self._is_familiar, rests)) or (word.endswith("bly") and self._is_familiar(word[:-1] + "e")):
            return True
        if any(self._is_familiar(stem) for rest in rests for stem, _ in _stems_of(rest)):
            return True
        return any(self._takes(stem, suffix) for stem, suffix in _stems_of(word))

    def _takes(self, stem: str, suffix: str) -> bool:
        """Even a rare word or a name from the code is inflected. Other suffixes need a word in common use."""
        in_books = self._english.common.get(stem, 0) if len(stem) > 3 else 0
        if suffix == "s" and stem.endswith(("ed", "ly")) and in_books:
            return False
        if suffix in _INFLECTIONS and (in_books or (len(stem) > 2 and stem in self._site.in_code)):
            return True
        return in_books > _IN_USE or self._is_familiar(stem)

    def _is_compound(self, word: str) -> bool:
        return any(self._is_familiar(word[:cut]) and self._is_familiar(word[cut:]) for cut in range(3, len(word) - 2))

    def _is_a_singular(self, word: str) -> bool:
        plural = word + "s"
        return plural not in self._english.words and (plural in self._site.in_code or self._site.uses[plural] > 1)

    def _is_british(self, word: str) -> bool:
        forms = {re.sub(british, american, word) for british, american in _BRITISH.items()} - {word}
        return any(form in self._english.words or self._site.uses[form] > 1 or self._is_derived(form) for form in forms)

    def _is_familiar(self, word: str) -> bool:
        is_known = self._site.uses[word] > 2 or (len(word) > 3 and self._english.common.get(word, 0) > _FAMILIAR)
        return is_known and len(word) > 2


def _stems_of(word: str) -> Iterator[tuple[str, str]]:
    """Each stem and suffix that English would join into this word."""
    for suffix in filter(word.endswith, _SUFFIXES):
        for stem in _stems_before(suffix, word.removesuffix(suffix)):
            yield stem, suffix


def _stems_before(suffix: str, start: str) -> list[str]:
    """The stems that are spelt as `start` once they have this suffix."""
    if suffix == "s":
        return [] if start.endswith("s") else [start]
    if suffix == "es":
        if start.endswith(("s", "x", "z", "ch", "sh")):
            return [start]
        return [start[:-1] + "y"] if start.endswith("i") else []
    if suffix[0] not in "aeiouy":
        return [start]
    if start.endswith("e"):  # it stays before few suffixes, as in likeable
        return [start] if suffix.startswith(("ab", "y")) else []
    if start[-1:] == start[-2:-1]:  # the suffix may have doubled the last letter
        return [start, start + "e", start[:-1]]
    return [start, start + "e"]
