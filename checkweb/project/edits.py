"""Change links or words in a file, and not one byte more."""

import codecs
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from w3lib.encoding import html_to_unicode, read_bom

from checkweb.errors import CheckError
from checkweb.files import check_writable, explained, replacing


class Replacement(NamedTuple):
    offset: int  # in characters
    old: str
    new: str


class Edit(NamedTuple):
    path: Path
    before: bytes
    after: bytes

    def write(self) -> None:
        """Raises CheckError, and then the file is as it was."""
        check_writable(self.path)
        with explained(self.path):
            status = self.path.stat()
        if not status.st_mode & 0o222:  # the system would not stop root
            raise CheckError(f"Cannot write {self.path}: it is read-only.")
        if status.st_nlink > 1:  # a new file would part it from its other names, and under those its links may work
            raise CheckError(f"Left {self.path} alone: it is a hard link, so the same file has another name too.")
        with replacing(self.path) as file:
            file.write(self.after)
            file.flush()
            os.fsync(file.fileno())
            if self.path.read_bytes() != self.before:
                raise has_changed(self.path)


class Original:
    """A file as it was read. Its `text` has no byte order mark, and keeps the bytes that are not valid as escapes."""

    def __init__(self, path: Path) -> None:
        """Raises CheckError."""
        self.path = path
        with explained(path):
            self._content = path.read_bytes()
        is_html = path.suffix.lower() in (".html", ".htm", ".xhtml")
        self._encoding = html_to_unicode(None if is_html else "charset=utf-8", self._content)[0]
        self._mark = read_bom(self._content)[1] or b""
        is_wide = codecs.lookup(self._encoding).name.startswith(("utf-16", "utf-32"))
        self._errors = "strict" if is_wide else "surrogateescape"
        try:
            self.text = self._content[len(self._mark) :].decode(self._encoding, self._errors)
        except UnicodeError:
            raise self._cannot_encode() from None
        if self.edit_to(self.text).after != self._content:
            raise self._cannot_encode()

    def edit_to(self, text: str) -> Edit:
        """Raises CheckError."""
        try:
            return Edit(self.path, self._content, self._mark + text.encode(self._encoding, self._errors))
        except UnicodeError:
            raise self._cannot_encode() from None

    def _cannot_encode(self) -> CheckError:
        return CheckError(f"Left {self.path} alone: it cannot be written as {self._encoding} without other changes.")


def replaced(text: str, replacements: Iterable[Replacement]) -> str:
    """The replacements must be in order, and must not overlap."""
    pieces, done = [], 0
    for offset, old, new in replacements:
        pieces += [text[done:offset], new]
        done = offset + len(old)
    return "".join([*pieces, text[done:]])


def has_changed(path: Path) -> CheckError:
    return CheckError(f"Left {path} alone: it has changed since it was read.")
