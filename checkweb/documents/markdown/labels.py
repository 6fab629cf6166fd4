"""What a reader sees of a link's label."""

import re

_MARKUP = re.compile(r"[*`]|!\[|\]\([^()]*\)|</?\w[^<>]*>")
_LONGEST = 200  # characters


def text_of_label(label: str) -> str:
    return " ".join(_MARKUP.sub("", label).split())[:_LONGEST]
