"""What a reader sees of a link's label."""

from checkweb.patterns import regex

_MARKUP = regex(r"[*`]|!\[|\]\([^()]*\)|</?\w[^<>]*>")
_LONGEST = 200  # characters


def text_of_label(label: str) -> str:
    return " ".join(_MARKUP.sub("", label).split())[:_LONGEST]
