"""Changing links or words in a file, and not one byte more."""

import codecs
import difflib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from w3lib.encoding import html_to_unicode, read_bom

from checkweb.errors import CheckError
from checkweb.files import check_writable, explained, replacing
from checkweb.report import Origin


class Edit(NamedTuple):
    path: Path
    before: bytes
    after: bytes

    def patch(self) -> Iterator[bytes]:
        """As `git apply` takes it."""
        name = os.fsencode(Path(os.path.relpath(self.path)).as_posix())
        name += b"\t" * (b" " in name)
        old, new = _lines(self.before), _lines(self.after)
        for line in difflib.diff_bytes(difflib.unified_diff, old, new, b"a/" + name, b"b/" + name):
            yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"

    def write(self) -> None:
        """Raises CheckError, and then the file is as it was."""
        check_writable(self.path)
        with explained(self.path):
            if not self.path.stat().st_mode & 0o222:  # which does not stop root
                raise CheckError(f"Cannot write {self.path}: it is read-only.")
        with replacing(self.path) as file:
            file.write(self.after)
            file.flush()
            os.fsync(file.fileno())
            if self.path.read_bytes() != self.before:
                raise _changed(self.path)


def edit_of(path: Path, origins: Iterable[Origin]) -> Edit:
    """Each origin has its fix. Raises CheckError."""
    with explained(path):
        before = path.read_bytes()
    is_html = path.suffix.lower() in (".html", ".htm", ".xhtml")
    encoding, mark = html_to_unicode(None if is_html else "charset=utf-8", before)[0], read_bom(before)[1] or b""
    try:
        errors = "surrogateescape" if codecs.lookup(encoding).name[:6] not in ("utf-16", "utf-32") else "strict"
        text = before[len(mark) :].decode(encoding, errors)
        lines = [
            line.decode("utf-8", "surrogatepass") for line in text.encode("utf-8", "surrogatepass").splitlines(True)
        ]
        if mark + text.encode(encoding, errors) != before:
            raise UnicodeError
        for _, line, column, written, fix in sorted(origins, reverse=True):
            if line > len(lines) or not lines[line - 1].startswith(written, column - 1):
                raise _changed(path)
            lines[line - 1] = lines[line - 1][: column - 1] + str(fix) + lines[line - 1][column - 1 + len(written) :]
        return Edit(path, before, mark + "".join(lines).encode(encoding, errors))
    except UnicodeError:
        raise CheckError(f"Left {path} alone: it cannot be written back as {encoding} without other changes.") from None


def _changed(path: Path) -> CheckError:
    return CheckError(f"Left {path} alone: it has changed since it was read.")


def _lines(content: bytes) -> list[bytes]:
    """To git, only a line feed ends a line."""
    *whole, rest = content.split(b"\n")
    return [line + b"\n" for line in whole] + [rest] * bool(rest)
