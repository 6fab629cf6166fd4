"""Reading the files that users write, and writing the ones that they keep."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from checkweb.errors import CheckError
from checkweb.options import FilePath


def as_text(data: bytes) -> str:
    from w3lib.encoding import html_to_unicode

    return html_to_unicode(None, data)[1]  # knows the byte order marks that Windows editors write


def read_text(path: FilePath, what: str) -> str:
    try:
        return as_text(Path(path).read_bytes())
    except OSError as error:
        raise CheckError(f"Cannot read the {what} {path}: {error.strerror}.") from None


def check_writable(path: FilePath) -> None:
    """Fail now, and not after an hour's crawl."""
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise CheckError(f"Cannot write {path}: it is a folder.")
    if target.exists() and not os.access(target, os.W_OK):
        raise CheckError(f"Cannot write {path}: it is read-only.")
    with explained(path):
        if not _is_stream(path):
            _draft_of(target).touch()
            _draft_of(target).unlink()


@contextmanager
def replacing(path: FilePath, private: bool = False) -> Iterator[BinaryIO]:
    """Write a file so that readers find either the old one or the whole new one."""
    target = Path(os.path.realpath(path))
    with explained(path):
        if _is_stream(path):
            descriptor = _descriptor_of(path)  # opened anew, a file that the shell appends to would be emptied
            with open(path if descriptor is None else os.dup(descriptor), "wb") as stream:
                yield stream
            return
        draft = _draft_of(target)
        try:
            draft.touch(0o600 if private else 0o666)
            with draft.open("wb") as file:
                if target.exists() and not private:
                    shutil.copymode(target, draft)
                yield file
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _is_stream(path: FilePath) -> bool:
    return _descriptor_of(path) is not None or (os.path.exists(path) and not os.path.isfile(path))


def _descriptor_of(path: FilePath) -> int | None:
    name = os.path.abspath(path)
    numbered = re.fullmatch(r"/(?:dev|proc/self)/fd/(\d+)", name)
    return int(numbered[1]) if numbered else {"/dev/stdout": 1, "/dev/stderr": 2}.get(name)


def _draft_of(target: Path) -> Path:
    return target.with_name(f".{target.name}.{os.getpid()}.tmp")


@contextmanager
def explained(path: FilePath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CheckError(f"Cannot write {path}: {error.strerror}.") from None
