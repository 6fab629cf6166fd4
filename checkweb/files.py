"""Read the files that users write, and write the ones that they keep."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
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


def find_program(name: str) -> str | None:
    """A program on PATH, but never one from the working folder, which Windows would try first.

    That folder holds what is being checked.
    """
    for directory in filter(os.path.isabs, os.get_exec_path()):
        if program := shutil.which(os.path.join(directory, f"{name}.exe" if os.name == "nt" else name)):
            return program
    return None


def check_writable(path: FilePath) -> None:
    """Fail now, and not after an hour's crawl."""
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise CheckError(f"Cannot write {path}: it is a folder.")
    if target.exists() and not os.access(target, os.W_OK):
        raise CheckError(f"Cannot write {path}: it is read-only.")
    with explained(path):
        if not _is_stream(path):
            draft = _draft_of(target)
            draft.touch(exist_ok=False)
            draft.unlink()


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
            draft.touch(0o600 if private else 0o666, exist_ok=False)
            with draft.open("wb") as file:
                if target.exists() and not private:
                    _copy_owner_and_access(target, draft)
                yield file
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _copy_owner_and_access(original: Path, draft: Path) -> None:
    if hasattr(os, "chown"):
        facts = original.stat()
        for owner in -1, facts.st_uid:  # anybody may give a file to a group of theirs, but only root to another user
            with suppress(OSError):
                os.chown(draft, owner, facts.st_gid)
    shutil.copystat(original, draft)  # this has access lists too
    os.utime(draft)


def _is_stream(path: FilePath) -> bool:
    return _descriptor_of(path) is not None or (os.path.exists(path) and not os.path.isfile(path))


def _descriptor_of(path: FilePath) -> int | None:
    name = os.path.abspath(path)
    numbered = re.fullmatch(r"/(?:dev|proc/self)/fd/(\d+)", name)
    return int(numbered[1]) if numbered else {"/dev/stdout": 1, "/dev/stderr": 2}.get(name)


def _draft_of(target: Path) -> Path:
    """A name that nobody can foresee, and so have made a link to some other file."""
    return target.with_name(f".checkweb-{os.urandom(8).hex()}.tmp")


@contextmanager
def explained(path: FilePath) -> Iterator[None]:
    """Turn a failure to write a file into a CheckError that names it."""
    try:
        yield
    except OSError as error:
        raise CheckError(f"Cannot write {path}: {error.strerror}.") from None
