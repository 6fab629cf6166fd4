"""Links to other schemes than http and https. Most are another program's business, but some can lead nowhere."""

import re
from urllib.parse import unquote

from checkweb.patterns import regex

_SCHEME = regex(r"[\x00-\x20]*([a-zA-Z][a-zA-Z0-9+.-]*):(.*)", re.DOTALL)
_REAL = frozenset({"http", "https", "shttp", "httpu"})
_ADDRESS = regex(r'(?:[^<>@]*<)?(?:[^\s@<>"]+|"[^"]*")@(?:[\w-]+(?:\.[\w-]+)*|\[[^\]]+\])>?')


def flaw_of(written: str) -> str | None:
    """A reason from the verdict table, if no program could follow this link."""
    if not (match := _SCHEME.match(written)):
        return None
    scheme, rest = match[1].lower(), match[2]
    if scheme == "file" or (len(scheme) == 1 and rest.startswith(("\\", "/", "%5C"))):
        return "local-file"
    if scheme == "mailto":
        recipients = filter(None, map(str.strip, re.split(r'[,;](?=[^"]*$)', unquote(rest.partition("?")[0]))))
        return None if all(map(_ADDRESS.fullmatch, recipients)) else "malformed-address"
    return "mistyped-scheme" if _meant_by(scheme) else None


def respelt(written: str) -> str | None:
    """The link with the scheme that was meant."""
    match = _SCHEME.match(written)
    scheme = match and _meant_by(match[1].lower())
    return f"{scheme}:{match[2].strip()}" if match and scheme and match[2].startswith("//") else None


def _meant_by(scheme: str) -> str | None:
    if scheme in _REAL or not 3 <= len(scheme) <= 6:
        return None
    return next((web for web in ("https", "http")[:: 1 if "s" in scheme else -1] if _one_slip(scheme, web)), None)


def _one_slip(one: str, other: str) -> bool:
    """A letter more, less or other, or two swapped."""
    while one and other and one[0] == other[0]:
        one, other = one[1:], other[1:]
    return one[1:] in (other[1:], other) or one == other[1:] or one == other[1::-1] + other[2:]
