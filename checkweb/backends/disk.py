"""Visit a built site on disk, as a static host would serve it."""

import asyncio
import mimetypes
import os
import time
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote, unquote

from checkweb.documents import reader_for, type_of_file
from checkweb.documents.body import decode
from checkweb.model.sites import Site
from checkweb.model.visit import HTML_TYPES, Raw, Request, Visit
from checkweb.options import Options

_INDEXES = ("index.html", "index.htm")


def files_in(directory: Path) -> Iterator[str]:
    """Each file's path below the directory, with "/" between its parts."""
    for parent, children, names in os.walk(directory):
        children[:] = sorted(set(children) - {".git"})
        prefix = Path(parent).relative_to(directory).as_posix()
        yield from (name if prefix == "." else f"{prefix}/{name}" for name in sorted(names))


def pages_in(directory: Path, folder: str) -> list[str]:
    return [url_of(folder, file) for file in files_in(directory) if type_of_file(file) in HTML_TYPES]


def has_pages(directory: Path) -> bool:
    return any(type_of_file(file) in HTML_TYPES for file in files_in(directory))


def url_of(folder: str, file: str) -> str:
    """The one address at which a file is read. Its other names lead here."""
    parent, slash, name = file.rpartition("/")
    return folder + quote(os.fsencode(parent + slash if name == "index.html" else file), "/!$&'()*+,;=:@[]")


def file_of(folder: str, url: str) -> str:
    """The reverse of `url_of`."""
    file = unquote(url.removeprefix(folder), errors="surrogateescape")
    return file + "index.html" if url.endswith("/") else file


def source_of(path: Path) -> str:
    return decode(type_of_file(path.name), path.read_bytes())[1]


class Disk:
    def __init__(self, site: Site, options: Options) -> None:
        assert site.directory is not None
        self._site, self._size_limit = site, options.size_limit
        self._directory = os.path.realpath(site.directory)
        self._entries = lru_cache(maxsize=4096)(self._list)
        self._real_directory = lru_cache(maxsize=4096)(os.path.realpath)

    async def fetch(self, request: Request) -> Visit:
        await asyncio.sleep(0)  # files never make us wait, so give the rest of the program its turn
        try:
            file = self._find(request.url)
            if file is None:
                return Visit(404)
            address = url_of(self._site.folder, file)
            if address != request.url and request.reading != "bytes":
                return Visit(200, location=address)
            return self._read(request, file)
        except OSError as error:
            return Visit(fault="unreadable", detail=error.strerror or "")

    def _find(self, url: str) -> str | None:
        """`x` finds x, x.html or x/index.html. Names come from listings, so letter case matters on every system."""
        segments = url.partition("?")[0][len(self._site.folder) :].split("/")
        *steps, name = (unquote(segment, errors="surrogateescape") for segment in segments)
        parent = ""
        for step in filter(None, steps):
            if self._entries(parent).get(step) != "directory":
                return None
            parent += f"{step}/"
        entries = self._entries(parent)
        if name:
            for candidate in name, f"{name}.html":
                if entries.get(candidate) == "file":
                    return parent + candidate
            if entries.get(name) != "directory":
                return None
            parent += f"{name}/"
        return next((parent + index for index in _INDEXES if self._entries(parent).get(index) == "file"), None)

    def _list(self, parent: str) -> dict[str, str]:
        with os.scandir(os.path.join(self._directory, parent)) as entries:
            return {
                entry.name: "directory" if entry.is_dir() else "file" if entry.is_file() else "" for entry in entries
            }

    def _read(self, request: Request, file: str) -> Visit:
        started = time.monotonic()
        path = os.path.join(self._directory, file)
        kind = type_of_file(file) or mimetypes.guess_type(file)[0] or "application/octet-stream"
        if request.reading != "bytes" and not reader_for(request.reading, kind, request.url):
            return Visit(200, content_type=kind, size=os.path.getsize(path))
        if not self._is_inside(path):
            # Such a file exists for a visitor, but it is not ours to read.
            fault = "unreadable" if kind in HTML_TYPES else None
            return Visit(200, fault, "it is a link out of the folder" if fault else "", content_type=kind)
        with open(path, "rb", buffering=0) as stream:
            size = os.fstat(stream.fileno()).st_size
            if size > self._size_limit:
                return Visit(200, "too-large")
            body = stream.readall()
        raw = Raw(kind, body, (("Content-Type", kind),))
        return Visit(200, content_type=kind, size=size, seconds=time.monotonic() - started, raw=raw)

    def _is_inside(self, path: str) -> bool:
        real = os.path.realpath(path) if os.path.islink(path) else self._real_directory(os.path.dirname(path))
        return os.path.join(real, "").startswith(os.path.join(self._directory, ""))
