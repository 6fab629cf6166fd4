"""In kramdown and Python-Markdown, a block of HTML ends with its closing tag. In CommonMark it ends at a blank line."""

import re

from checkweb.documents.markdown.rewrites import blank, replacing
from checkweb.patterns import regex

_NAME = "div|table|details|figure|section|article|aside|center|blockquote|p|[uod]l"
_MOST_LINES = 500
_BLOCK = rf"\n<({_NAME})\b(?![^\n]*</\1>)(?>[^\n]*+\n(?!</\1>)){{0,{_MOST_LINES}}}+[^\n]*+\n</\1>"
_CLOSING_TAG = rf"\n(</(?:{_NAME})>)(?=\n[^\s<])"
_BLANK_LINES = regex(r"(?<=>)(?:[ \t]*+\n){2,}+(?=    |\t)|(?:\n[ \t]*+(?=\n))++\n(?=(?:    |\t)\s*<)")


def with_html_up_to_closing_tags(text: str) -> str:
    """A rewrite that lets CommonMark see the same blocks."""
    if "\n</" not in text:
        return text
    return _ending_at_closing_tags(_going_on_past_blank_lines(f"\n{text}"))[1:]


def _without_blank_lines(block: re.Match[str]) -> str:
    """Only where indented HTML follows, which would pass for code."""
    return _BLANK_LINES.sub(lambda lines: "\n".rjust(len(lines[0])), block[0])


def _with_a_blank_line(end: re.Match[str]) -> str:
    """The tag moves to the end of the line before it, unless that line closes a fence."""
    follows_a_fence = end.string.endswith(("```", "~~~"), 0, end.start())
    return blank(end[0]) if follows_a_fence else f"{end[1]}\n"


_going_on_past_blank_lines = replacing(_BLOCK, _without_blank_lines)
_ending_at_closing_tags = replacing(_CLOSING_TAG, _with_a_blank_line)
