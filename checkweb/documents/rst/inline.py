"""The inline markup of reStructuredText, which does not nest."""

import re
import unicodedata
from collections.abc import Iterator
from html import escape

from checkweb.patterns import regex

_NAME = r"[^\W_]++(?:[-._+:][^\W_]++){0,15}+"  # The limits here keep a long line of signs from taking quadratic time.
# Markup starts after a space or an opening sign, and ends before a space or a closing sign.
_START = r"""(?<![^\s\-:/'"<(\[{\u0080-\U0010ffff])(?<!\w)"""
_END = r"""(?![^\s\-.,:;!?\\/'")\]}>\u0080-\U0010ffff])(?!\w)"""
_MARKUP = regex(
    rf"""(?=[`:*_|]){_START}(?:
        ``(?P<literal>\S.{{0,2000}}?)(?<!\s)``
        | (?::(?P<role>{_NAME}):|(?P<defines>_))?
          `(?![\s`])(?!["'][`"'])(?P<quoted>(?:[^`\\]|\\.)++)(?<!\s)`(?:(?P<refers>__?)|:(?P<late_role>{_NAME}):)?
        | (?P<stars>\*\*?+)(?![\s"')\]])(?P<emphasis>.{{1,500}}?)(?<![\s\\])(?P=stars)
        | \|(?P<substitution>[^\s|][^|]{{0,200}}+)(?<!\s)\|(?P<linked>__?)?
    ){_END}""",
    re.VERBOSE | re.DOTALL,
)
_LAST_UNDERSCORE = regex(rf"_{_END}")
_WORD_REFERENCE = regex(rf"{_START}({_NAME})_{_END}")
_TITLE_AND_TARGET = regex(r"(.*?)\s*(?<!\\)<([^<>]+)>", re.DOTALL)
_ESCAPE = regex(r"\\(?:\s|(.))")
_LETTERS_WITHOUT_A_BASE = str.maketrans(
    {"ß": "sz", "æ": "ae", "œ": "oe", "ø": "o", "đ": "d", "ħ": "h", "ı": "i", "ł": "l", "ŧ": "t"}  # noqa: RUF001
)


def markup_in(text: str) -> Iterator[re.Match[str]]:
    """Each match has one of the groups `literal`, `quoted`, `emphasis` and `substitution`."""
    return _MARKUP.finditer(text)


def word_references(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """References such as word_, between two offsets that have no other markup between them."""
    if _LAST_UNDERSCORE.search(text, start, end):
        yield from _WORD_REFERENCE.finditer(text, start, end)


def title_and_target(text: str) -> tuple[str, int, int] | None:
    """For "title <target>", return the title, and where the target starts and ends."""
    match = _TITLE_AND_TARGET.fullmatch(text) if text.endswith(">") else None
    return match and (match[1], *match.span(2))


def unescaped(text: str) -> str:
    return _ESCAPE.sub(r"\1", text) if "\\" in text else text


def plain(text: str) -> str:
    """The text as a reader sees it, without its markup."""
    return " ".join(unescaped(_MARKUP.sub(_shown, _WORD_REFERENCE.sub(r"\1", text))).split())


def as_html(text: str) -> str:
    parts, position = list[str](), 0
    for markup in _MARKUP.finditer(text):
        is_code = markup["literal"] or markup["substitution"] or (markup["quoted"] and not _has_words(markup))
        parts += (
            escape(text[position : markup.start()]),
            ("<code>{}</code>" if is_code else "{}").format(escape(_shown(markup))),
        )
        position = markup.end()
    return "".join([*parts, escape(text[position:])])


def _has_words(markup: re.Match[str]) -> bool:
    """A link's own title is prose. Any other text in backquotes is a name, or may be code."""
    parts = title_and_target(markup["quoted"])
    return bool(parts[0]) if parts and (markup["refers"] or markup["role"]) else False


def _shown(markup: re.Match[str]) -> str:
    if markup["quoted"] and _has_words(markup):
        return markup["quoted"].rpartition("<")[0].rstrip()
    if markup["role"] and markup["quoted"].startswith("~"):  # Sphinx shows only the last part of such a name
        return markup["quoted"][1:].rpartition(".")[2]
    if markup["role"] in ("pep", "rfc"):
        return f"{markup['role'].upper()} {markup['quoted']}"
    return markup["literal"] or markup["quoted"] or markup["emphasis"] or markup["substitution"]


def normal_name(name: str) -> str:
    """Names are compared without regard to case and spacing."""
    return " ".join(name.lower().split())


def id_for(name: str) -> str:
    """The anchor that docutils makes of a title or a label. If this is empty or taken, it counts: id1, id2."""
    name = name.lower()
    if not name.isascii():
        name = unicodedata.normalize("NFKD", name.translate(_LETTERS_WITHOUT_A_BASE)).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z0-9]+", "-", name).lstrip("-0123456789").rstrip("-")
