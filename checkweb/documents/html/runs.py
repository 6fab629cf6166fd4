"""A page's runs of prose and of code, found by patterns. They err towards prose; `prose.py` has the exact rules."""

import re
from collections.abc import Iterable
from html import unescape
from string import ascii_lowercase

from checkweb.documents.html.prose import CODE, INLINE, UNREAD
from checkweb.documents.html.syntax import COMMENT, any_of
from checkweb.patterns import regex

_IS_IN_NO_VALUE = r"""(?![^<>]*+>[^<>&]*+(?<=["'])>)"""  # as the tag in content="The <pre> element"> is


def _up_to_the_end_of(*names: str) -> str:
    """A branch that starts with a plain letter is quick to rule out."""
    return "|".join(
        rf"{initial}(?i:{name[1:]})(?=[\s/>]){_IS_IN_NO_VALUE}[^<]*+(?><(?!/(?i:{name}))[^<]*+)*+"
        for name in names
        for initial in (name[0], name[0].upper())
    )


# These start after a "<". The first only rules out the commonest tags.
_OTHER_INITIALS = "".join(sorted(set(ascii_lowercase).difference(name[0] for name in (*CODE, *UNREAD))))
_UNCOMMON = f"(?=[^/{_OTHER_INITIALS}])(?!s[pe]|t[dhr]|p>)"
_NO_TAG = "(?![a-zA-Z])"
_UNREAD = rf"{COMMENT}|(?:svg|math)[^<>]*/>|{_up_to_the_end_of(*UNREAD)}|[!?][^>]*+>?|{_NO_TAG}"
_PLAIN_CODE = "code>[^<>]*+(?><(?!/[cC])[^<]*+)*+(?=</code)"  # a shorter way to most code
# Its group is an element of code. End tags stay behind, so that what follows them is text after a tag, as any other.
_NO_PROSE = regex(rf"<{_UNCOMMON}(?:({_PLAIN_CODE}|{_up_to_the_end_of(*CODE)})|{_UNREAD})", re.ASCII)

_INLINE_TAGS = rf"(?!</a><a\b|</span><span\b)(?></?{any_of(*INLINE)}[^<>]*+>)++"
_INSIDE_A_WORD = rf"(?<=[a-zA-Z])(?=(?><[^<>]*+>){{1,4}}+[a-z]){_INLINE_TAGS}(?=[a-z])"
_RUN_OF_PROSE = regex(rf">\s*+([^<]++(?>{_INSIDE_A_WORD}[^<]++)*+)", re.ASCII)
_RUN_OF_CODE = regex(r">([^<]++)")
_TAG = regex(r"<[^<>]*+>")
_ENDLESS_ESCAPE = regex(r"&#\d{100,}")  # Python refuses to convert so long a number


def runs_of(html: str) -> tuple[str, str]:
    """Return each run of prose once, and likewise the runs of code."""
    parts = _NO_PROSE.split(">" + html)
    prose = dict.fromkeys(_RUN_OF_PROSE.findall("".join(parts[::2])))
    code = set(_RUN_OF_CODE.findall("<".join(filter(None, set(parts[1::2])))))
    return _joined(prose), " ".join(code)


def unescaped(text: str) -> str:
    # Each escape costs a call, and this one is the commonest by far.
    return unescape(_ENDLESS_ESCAPE.sub(" ", text.replace("&nbsp;", " ")))


def _joined(prose: Iterable[str]) -> str:
    return unescaped(_TAG.sub("", " ".join([*prose, ""]))).replace("\xad", "")
