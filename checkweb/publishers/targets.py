"""What a publisher may say of a link."""

from typing import NamedTuple
from urllib.parse import unquote

from checkweb.patterns import regex

_IS_ABSOLUTE = regex(r"\s*(?:[a-zA-Z][a-zA-Z0-9+.-]*:|//)")


class File(NamedTuple):
    """It leads to this file or folder. If that is missing, or lacks the anchor, the link is broken."""

    name: str
    fragment: str = ""


class Dead(NamedTuple):
    """The publisher leaves it dead. `name` is the file that it asks for, whether or not that exists."""

    name: str
    fragment: str = ""


class Flawed(NamedTuple):
    """It is wrong for a reason from the verdict table, and names no file. It is reported as it was written."""

    reason: str


class Outside(NamedTuple):
    """It is an absolute URL, of any scheme."""

    url: str


class Unchecked(NamedTuple):
    """There is nothing to check, or no way to. With a reason, it is counted as skipped."""

    reason: str = ""


Target = File | Dead | Flawed | Outside | Unchecked

WORKS = Unchecked()
NEEDS_BUILD = Unchecked("needs-build")  # a plug-in, a template or a script may make its target


def is_absolute(written: str) -> bool:
    return bool(_IS_ABSOLUTE.match(written))


def is_templated(written: str) -> bool:
    return "{{" in written or "{%" in written


def split(written: str) -> tuple[str, str]:
    """Return a link's path, without its escapes and its query, and its fragment as it was written."""
    address, _, fragment = written.strip().partition("#")
    path = address.partition("?")[0]
    return unquote(path, errors="surrogateescape") if "%" in path else path, fragment
