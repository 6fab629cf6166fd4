"""The files below one directory, which is the only way in which a publisher sees the disk.

A file's *name* is its path below that directory, with "/" between its parts. A *folder* ends in "/", and the top is "".
Names come from listings, so letter case matters on every system. Nothing outside the directory is ever read.
"""

import os
import posixpath
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Literal

from checkweb.documents.body import PLAIN_TEXT, Unreadable, decode
from checkweb.patterns import regex

Kind = Literal["file", "folder", ""]
_LARGEST = 64_000_000  # bytes
_ENDING_OF_AN_ASSET = regex(r"(?!\.(?:mdx?|html)$)\.[a-z][a-z0-9]{1,4}")


class Files:
    def __init__(
        self,
        top: Path,
        is_left_out: Callable[[str], bool] = lambda name: False,
        size_limit: int = _LARGEST,
    ) -> None:
        """`is_left_out` names the files and folders that a walk passes over."""
        self.top, self.is_left_out, self.size_limit = top, is_left_out, size_limit
        self._directory = os.path.join(os.path.realpath(top), "")
        self._listings: dict[str, dict[str, Kind]] = {}
        self._links: set[str] = set()  # the symbolic ones, among the names that were listed

    def is_file(self, name: str) -> bool:
        return self.kind_of(name) == "file"

    def is_folder(self, name: str) -> bool:
        return self.kind_of(name) == "folder"

    def kind_of(self, name: str) -> Kind:
        """Empty if there is no such thing. A folder may be named without its slash."""
        if not name:
            return "folder"
        if name.endswith("/"):
            return "folder" if self.kind_of(name[:-1]) == "folder" else ""
        cut = name.rfind("/") + 1
        return self.listing(name[:cut]).get(name[cut:], "")

    def listing(self, folder: str) -> Mapping[str, Kind]:
        """What a folder holds directly. Empty if there is no such folder."""
        if (listing := self._listings.get(folder)) is None:
            listing = self._listings[folder] = self._list(folder) if self.is_folder(folder) else {}
        return listing

    def below(self, folder: str = "") -> Iterator[str]:
        """Each file in a folder or further down, in order, except those that are left out."""
        folders = [folder]
        while folders:
            parent, children = folders.pop(), []
            for entry, kind in self.listing(parent).items():
                name = parent + entry
                if kind == "file" and not self.is_left_out(name):
                    yield name
                elif kind == "folder" and name not in self._links and not self.is_left_out(f"{name}/"):
                    children.append(f"{name}/")
            folders += reversed(children)

    def is_ignored(self, name: str) -> bool:
        """Whether it, or a folder above it, is left out."""
        return self.is_left_out(name) or any(map(self.is_left_out, folders_above(f"{name}/")))

    def real_name(self, name: str) -> str | None:
        """Follow symbolic links. Return None if they lead out of the directory."""
        self.kind_of(name)
        if not self._links or self._links.isdisjoint([name, *(each[:-1] for each in folders_above(name))]):
            return name
        real = os.path.realpath(self._directory + name)
        return real.removeprefix(self._directory).replace(os.sep, "/") if real.startswith(self._directory) else None

    def read(self, name: str) -> str:
        """Raises Unreadable."""
        if not self.is_file(name):
            raise Unreadable("unreadable", "there is no such file")
        if self.real_name(name) is None:
            raise Unreadable("unreadable", "it is a link out of the folder")
        try:
            text = decode(PLAIN_TEXT, self._bytes_of(name))[1]
        except OSError as error:
            raise Unreadable("unreadable", error.strerror or "") from None
        if "\0" in text:
            raise Unreadable("unreadable", "it is not text")
        return text

    def text(self, name: str) -> str:
        """Like `read`, but empty if the file is missing or cannot be read."""
        try:
            return self.read(name)
        except Unreadable:
            return ""

    def _bytes_of(self, name: str) -> bytes:
        """This makes half the system calls that `open` and `read` would, for each of thousands of files."""
        descriptor = os.open(self._directory + name, os.O_RDONLY | getattr(os, "O_BINARY", 0))
        try:
            size = os.fstat(descriptor).st_size
            if size > self.size_limit:
                raise Unreadable("too-large")
            data = os.read(descriptor, size)
            while len(data) < size and (more := os.read(descriptor, size - len(data))):
                data += more
            return data
        finally:
            os.close(descriptor)

    def _list(self, folder: str) -> dict[str, Kind]:
        listing: dict[str, Kind] = {}
        try:
            with os.scandir(self._directory + folder) as entries:
                for entry in sorted(entries, key=lambda entry: entry.name):
                    if entry.is_symlink():
                        self._links.add(folder + entry.name)
                        listing[entry.name] = _kind_behind(entry.path)
                    elif entry.name != ".git":
                        listing[entry.name] = "file" if entry.is_file() else "folder" if entry.is_dir() else ""
        except OSError:
            return {}
        return listing


def _kind_behind(link: str) -> Kind:
    return "file" if os.path.isfile(link) else "folder" if os.path.isdir(link) else ""


def folder_of(name: str) -> str:
    return name[: name.rfind("/") + 1]


def folders_above(name: str) -> list[str]:
    """The folders that hold a name, from its own upwards, without the top."""
    folders = []
    while (cut := name.rfind("/")) >= 0:
        folders.append(name[: cut + 1])
        name = name[:cut]
    return folders


def ending_of(name: str) -> str:
    """A name's ending in lower case, such as ".md". Empty if it has none."""
    dot = name.rfind(".")
    return name[dot:].lower() if dot > name.rfind("/") + 1 else ""


def looks_like_an_asset(path: str) -> bool:
    """Whether it names a file that is no page. A page's name may have a dot too, as "v1.2" has."""
    return bool(_ENDING_OF_AN_ASSET.fullmatch(ending_of(path)))


def without_ending(name: str) -> str:
    return name[: len(name) - len(ending_of(name))]


def join(folder: str, path: str) -> str:
    """Return the name that a path means from a folder. It starts with "../" if it climbs above the top.

    A path that starts with "/" starts at the folder too. One that ends in "/" keeps it.
    """
    name = posixpath.normpath(f"./{folder}{path}")
    if name == ".":
        return ""
    return f"{name}/" if path.endswith("/") or name.endswith("/..") or name == ".." else name


def join_folder(folder: str, path: str) -> str:
    """Like `join`, for a setting that names a folder."""
    return join(folder, f"{path}/")
