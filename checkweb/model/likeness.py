"""How much two versions of a text have in common."""

from itertools import pairwise

from checkweb.patterns import regex

Phrases = frozenset[tuple[str, str]]

_WORD = regex(r"\w+")
_LINK_TARGET = regex(r"\]\([^()\s]*\)")


def phrases_of(text: str) -> Phrases:
    """Each pair of neighbouring words. The targets of Markdown's links are left out, since a move changes them."""
    words = _WORD.findall(_LINK_TARGET.sub(" ", text).lower())
    return frozenset(pairwise(["", *words]))


def likeness(one: Phrases, other: Phrases) -> float:
    """The share of the longer text that the shorter has too. Texts without words are not alike."""
    return len(one & other) / max(len(one), len(other), 1)
