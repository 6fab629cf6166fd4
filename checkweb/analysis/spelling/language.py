"""Whether a text is English. A page's own mark is believed only if it says no: many generators write "en" on all."""

from collections import Counter
from collections.abc import Container, Mapping
from itertools import accumulate

from checkweb.analysis.spelling.english import English
from checkweb.model.document import Proof

_ONLY_ENGLISH = dict.fromkeys("the and of with that this be from are it which you we".split())  # noqa: SIM905
_SPACED = tuple(f" {word} " for word in _ONLY_ENGLISH)
_SIGNS_OF_ENGLISH, _ONE_SIGN_IN = 3, 120  # a text needs so many uses of those words, and one in so many characters
# Frequent in the languages near English. The dictionaries have some of them as abbreviations.
_NEVER_ENGLISH = frozenset(
    "als auf das dem den der des die ein eine für ist mit nicht sich sind und von zu "  # noqa: SIM905
    "au avec ce cette dans de du en est et la le les pour qui sont sur un une vous "
    "con del el es las los para por que se una com da em não os um uma che di il è een het niet och att är ikke".split()
)
_UNKNOWN_WORDS = 3
_UNKNOWN_SHARE, _UNKNOWN_SHARE_DESPITE_SIGNS = 0.4, 0.7
_PUNCTUATION = ".,;:!?()\"'“”«»。、，"


def is_english(page: Proof, english: English) -> bool:
    if page.is_marked_foreign:
        return False
    return _is_clearly_english(page.prose) or not looks_foreign(Counter(page.prose.split()), english.words)


def _is_clearly_english(text: str) -> bool:
    """It takes no dictionary to tell that of most pages. An English menu around another language is too little."""
    needed = max(_SIGNS_OF_ENGLISH, len(text) // _ONE_SIGN_IN)
    return any(signs >= needed for signs in accumulate(map(text.count, _SPACED)))


def looks_foreign(tokens: Mapping[str, int], dictionary: Container[str]) -> bool:
    """Whether too many of these tokens, each with its number of uses, are no English words. Names do not count."""
    known = unknown = foreign_signs = english_signs = 0
    for token, uses in tokens.items():
        word = token.strip(_PUNCTUATION)
        if word.lower() in _ONLY_ENGLISH:
            english_signs += uses
        if word.lower() in _NEVER_ENGLISH and not word.isupper():
            unknown, foreign_signs = unknown + uses, foreign_signs + uses
        elif word in dictionary:
            known += uses
        elif word == word.lower() and (word.isalpha() or (word[:1].isalpha() and not word[:1].isascii())):
            unknown += uses
    share = _UNKNOWN_SHARE_DESPITE_SIGNS if english_signs > max(foreign_signs, unknown / 5) else _UNKNOWN_SHARE
    return unknown + bool(foreign_signs) >= _UNKNOWN_WORDS and unknown > share * (known + unknown)
