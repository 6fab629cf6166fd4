"""What its places tell about a suspect word: it may be a name, a quoted term, or a word of another language."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from math import prod

from checkweb.analysis.spelling.english import English
from checkweb.analysis.spelling.language import looks_foreign
from checkweb.analysis.spelling.slips import Slip
from checkweb.documents.marks import Use

_LONGEST_LIKE_A_NAME = 6  # letters; the list has Wil and Hass, but nobody is called Seperate
_FAR_BEHIND = 20  # times; no context makes up for that
_WORDS_IN_BOOKS, _RAREST_PAIR = 1.5e10, 6_400_000  # on the scale of the table of pairs
_TRUST = 0.7  # books are not this site


def misspelt_among(uses: Sequence[Use], slip: Slip, dictionary: Container[str]) -> list[Use]:
    """Return those of one word's uses that are slips."""
    uses = [use for use in uses if not _has_dropped_its_g(use)]
    in_english = [use for use in uses if not (use.is_code or _stands_among_foreign_words(use, dictionary))]
    if slip.is_listed:
        return [use for use in in_english if not _is_a_name(use) or _is_only_in_title_case(use, slip)]
    # A footer's slip is on every page, but in one sentence.
    is_a_term = not slip.is_rare and len({use.neighbours for use in uses}) > 1
    may_be_a_name = not slip.has_usual_correction and not any(use.written.islower() for use in uses)
    if is_a_term or may_be_a_name or any(use.is_code or _is_a_literal(use) for use in uses):
        return []
    return [] if any(_is_a_name(use) and not _is_only_in_title_case(use, slip) for use in uses) else in_english


def reweighed(corrections: Mapping[str, float], use: Use, english: English) -> dict[str, float]:
    """Weigh the corrections again, by how well each goes with the words on either side."""
    before, after = use.neighbours

    def fit(word: str) -> float:
        pairs = [(before, word), (word, after)]
        chance = [english.common.get(one, 0) * english.common.get(other, 0) / _WORDS_IN_BOOKS for one, other in pairs]
        seen = [english.uses_of_pair(*pair) for pair in pairs]
        return prod((times + _RAREST_PAIR) / (due + _RAREST_PAIR) for times, due in zip(seen, chance, strict=True))

    rivals = [word for word, weight in corrections.items() if weight * _FAR_BEHIND > max(corrections.values())]
    return {word: corrections[word] * (fit(word) ** _TRUST if rivals[1:] else 1) for word in rivals}


def _stands_among_foreign_words(use: Use, dictionary: Container[str]) -> bool:
    others = (token for token in (*use.before, *use.after) if use.written.lower() not in token.lower())
    return looks_foreign(Counter(others), dictionary)


def _is_only_in_title_case(use: Use, slip: Slip) -> bool:
    if len(use.written) <= _LONGEST_LIKE_A_NAME:
        return False
    if slip.is_listed:
        return use.in_heading or not use.before or slip.has_usual_correction
    return use.in_heading and slip.has_usual_correction


def _has_dropped_its_g(use: Use) -> bool:
    """Whether a word has lost its last g on purpose, as gettin’ has."""
    return use.written.endswith("in") and any(use.written + apostrophe in use.token for apostrophe in "'’")


def _is_a_name(use: Use) -> bool:
    if use.written.islower():
        return False
    starts_sentence = use.token.lstrip("(\"'“‘").startswith(use.written) and (
        not use.before or use.before[-1].endswith((".", "!", "?", ":"))
    )
    return not (starts_sentence and use.after and use.after[0].islower())


def _is_a_literal(use: Use) -> bool:
    """Whether a word stands alone, or in quotation marks of its own."""
    is_quoted = any(f"{opening}{use.written}{closing}" in use.token for opening, closing in ('""', "''", "“”", "‘’"))
    return is_quoted or not (use.before or use.after)
