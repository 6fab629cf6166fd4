"""Spare the CSS tokenizer the rules that cannot have a link. They are nearly all of a sheet, and it is slow."""

import re

from checkweb.patterns import regex

_STRING = r""""(?>[^"\\\n\r\f]++|\\.)*+"|'(?>[^'\\\n\r\f]++|\\.)*+'"""
_OTHER_PARENTHESIS = r"\((?<!(?i:url|set|src)\()(?=[^(){}]*+[()])"
_PLAIN_TEXT = rf"""(?>[^{{}}"'\\@/(]++|{_STRING}|/(?!\*)|{_OTHER_PARENTHESIS})*+"""
_PLAIN_RULES = rf"(?:\A|(?<=[{{}}]))(?P<rules>(?>{_PLAIN_TEXT}\{{{_PLAIN_TEXT}\}})++)"
# In these, a brace starts and ends nothing: a comment, a bare URL, an escape, a string, and one that is left open.
_OPAQUE = (
    r"/\*.*?(?:\*/|\Z)",
    r"""\((?<=(?i:url)\()\s*+(?!["'])(?>[^)\\]++|\\.)*+\)?""",
    r"\\.",
    _STRING,
    r"""["'](?>[^\\\n\r\f]++|\\.)*+.?""",
)
_PIECE = regex("|".join([_PLAIN_RULES, *_OPAQUE]), re.DOTALL)
_ESCAPE_IN_A_FUNCTIONS_NAME = regex(r"\\[\w\s]{1,12}\(")
_EMPTY = "{/**/}"


def without_plain_rules(css: str) -> str:
    """Each run of such rules becomes an empty block of its length, so that every link stays at its offset."""
    return css if _ESCAPE_IN_A_FUNCTIONS_NAME.search(css) else _PIECE.sub(_emptied, css)


def _emptied(piece: re.Match[str]) -> str:
    padding = len(piece[0]) - len(_EMPTY)
    return "{/*" + " " * padding + "*/}" if piece["rules"] and padding >= 0 else piece[0]
