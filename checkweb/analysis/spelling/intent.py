"""Signs that a page means a word as it is spelt. Such a word is reported, but left for a person to change."""

import re
from collections.abc import Iterable, Sequence

from checkweb.documents.marks import Use
from checkweb.patterns import regex

_LOOK_BACK = 2000  # characters
_QUOTES = ('""', "''", "“”", "‘’", "«»")
_OF_SPELLING = regex(r"(?i)\b(sic|typos?|mis-?spel\w*|spel(t|led|ling))\b")
_BLOCK_QUOTE = regex(r" *>(?! *(\[!|[*_]*(?i:note|tip|warning|caution|important)\b))")
_IGNORE = "checkweb-ignore"
_PARAGRAPH_END = regex(r"\n\s*\n|</(?:p|li|td|h\d|div)>")
_TAG = regex(r"<[^<>]*>")
_OPEN_TAG = regex(r"<[A-Za-z][\w.:-]*\s(?:[^<>]|=>)*\Z")


def is_meant_on_its_page(written: str, correction: str, uses: Sequence[Use], links: Iterable[str]) -> bool:
    """Whether the page has the word in its code or in a link's address, or anywhere quotes or corrects it."""
    if any(use.is_code and use.written == written for use in uses):
        return True
    if any(_is_quoted(use) or _is_corrected(use, correction) for use in uses if not use.is_code):
        return True
    return is_in_an_address(written.lower(), links)


def is_in_an_address(word: str, links: Iterable[str]) -> bool:
    """A word that stands in a link's address is likely to be the name of a project or a person."""
    return bool(re.search(rf"{word}(?<![a-z]{word})(?![a-z])", " ".join(links).lower()))


def is_meant_in_its_place(source: str, offset: int, written: str) -> bool:
    """Whether a word of a file is marked to be left, stands in a quotation, or is a name in a component's tag."""
    before = source[max(0, offset - _LOOK_BACK) : offset]
    after = source[offset + len(written) : offset + _LOOK_BACK]
    line_above, line = f"\n{before}".split("\n")[-2:]
    if _IGNORE in line_above + line + after.partition("\n")[0]:
        return True
    return _is_in_a_quotation(before, line) or _is_in_a_tag(before, after)


def _is_quoted(use: Use) -> bool:
    return any(re.search(rf"{pair[0]}{use.written}\W?{pair[1]}", use.token) for pair in _QUOTES)


def _is_corrected(use: Use, correction: str) -> bool:
    """Whether the text corrects the word, as in "recieve -> receive", or is about spelling."""
    around = " ".join([*use.before, use.token, *use.after])
    return bool(_OF_SPELLING.search(around) or re.search(rf"(?i)\b{re.escape(correction)}\b", around))


def _is_in_a_quotation(before: str, line: str) -> bool:
    if before.rfind("<blockquote") > before.rfind("</blockquote") or before.rfind("<q>") > before.rfind("</q>"):
        return True
    paragraph = _PARAGRAPH_END.split(before)[-1].lstrip("\r\n")
    if _BLOCK_QUOTE.match(line) and _BLOCK_QUOTE.match(paragraph):
        return True
    prose = _TAG.sub("", line if line.lstrip().startswith('"') else paragraph)
    is_a_string = bool(re.match(r'\s*[\[{"]|.*[:=(] ?"', line))  # of a notebook or a template, and no quotation
    return prose.rfind("“") > prose.rfind("”") or (prose.count('"') % 2 == 1 and not is_a_string)


def _is_in_a_tag(before: str, after: str) -> bool:
    """Markdown takes a tag that has expressions for prose, though MDX takes it for a component with its props."""
    paragraph = _PARAGRAPH_END.split(before)[-1]
    return after.startswith("=") or bool(_OPEN_TAG.search(paragraph)) or paragraph.count("{{") > paragraph.count("}}")
