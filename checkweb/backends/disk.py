"""Visit a built site on disk, as a static host would serve it."""

import asyncio
import mimetypes
import os
import time
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote, unquote

from checkweb.model.sites import Site
from checkweb.model.visit import HTML_TYPES, Raw, Request, Visit
from checkweb.options import Options
from checkweb.parse import Parser, Unreadable, decode, is_searched

_TYPES = {".html": "text/html", ".htm": "text/html", ".xhtml": "application/xhtml+xml", ".css": "text/css"}
_INDEXES = ("index.html", "index.htm")


def files_in(directory: Path) -> Iterator[str]:
    """Each file's path below the directory, with "/" between its parts."""
    for folder, subfolders, names in os.walk(directory):
        subfolders[:] = sorted(set(subfolders) - {".git"})
        prefix = Path(folder).relative_to(directory).as_posix()
        yield from (name if prefix == "." else f"{prefix}/{name}" for name in sorted(names))


def pages_in(directory: Path, folder_url: str) -> list[str]:
    return [url_of(folder_url, file) for file in files_in(directory) if _type_of(file) in HTML_TYPES]


def has_pages(directory: Path) -> bool:
    return any(_type_of(file) in HTML_TYPES for file in files_in(directory))


def url_of(folder_url: str, file: str) -> str:
    """The one address at which a file is read. Its other names lead here."""
    folder, slash, name = file.rpartition("/")
    return folder_url + quote(os.fsencode(folder + slash if name == "index.html" else file), "/!$&'()*+,;=:@[]")


def file_of(folder_url: str, url: str) -> str:
    """The reverse of `url_of`."""
    file = unquote(url.removeprefix(folder_url), errors="surrogateescape")
    return file + "index.html" if url.endswith("/") else file


def source_of(path: Path) -> str:
    return decode(_type_of(path.name), path.read_bytes())[1]


def _type_of(file: str) -> str:
    return _TYPES.get(file[file.rfind(".") :].lower(), "")


class DiskVisitor:
    def __init__(self, site: Site, options: Options, inventory: bool) -> None:
        assert site.directory is not None
        self._site, self._keep_bodies = site, options.keeps_bodies
        self._parser = Parser(options, inventory, keeps_source=options.render)  # a file is its own source
        self._directory = os.path.realpath(site.directory)
        self._entries = lru_cache(maxsize=4096)(self._list)
        self._real_folder = lru_cache(maxsize=4096)(os.path.realpath)

    async def visit(self, request: Request) -> Visit:
        await asyncio.sleep(0)  # files never make us wait, so give the rest of the program its turn
        try:
            file = self._find(request.url)
            if file is None:
                return Visit(404)
            address = url_of(self._site.folder, file)
            if address != request.url and request.reading != "bytes":
                return Visit(200, location=address)
            return await self._read(request, file)
        except Unreadable as failure:
            return Visit(200, *failure.args)
        except OSError as error:
            return Visit(fault="unreadable", detail=error.strerror or "")

    def _find(self, url: str) -> str | None:
        """`x` finds x, x.html or x/index.html. Names come from listings, so letter case matters on every system."""
        segments = url.partition("?")[0][len(self._site.folder) :].split("/")
        *parents, name = (unquote(segment, errors="surrogateescape") for segment in segments)
        folder = ""
        for parent in filter(None, parents):
            if self._entries(folder).get(parent) != "folder":
                return None
            folder += f"{parent}/"
        entries = self._entries(folder)
        if name:
            for candidate in name, f"{name}.html":
                if entries.get(candidate) == "file":
                    return folder + candidate
            if entries.get(name) != "folder":
                return None
            folder += f"{name}/"
        return next((folder + index for index in _INDEXES if self._entries(folder).get(index) == "file"), None)

    def _list(self, folder: str) -> dict[str, str]:
        with os.scandir(os.path.join(self._directory, folder)) as entries:
            return {entry.name: "folder" if entry.is_dir() else "file" if entry.is_file() else "" for entry in entries}

    async def _read(self, request: Request, file: str) -> Visit:
        started = time.monotonic()
        path = os.path.join(self._directory, file)
        kind = _type_of(file) or mimetypes.guess_type(file)[0] or "application/octet-stream"
        if request.reading != "bytes" and not is_searched(request.reading, kind):
            return Visit(200, content_type=kind, size=os.path.getsize(path))
        if not self._is_inside(path):
            # Such a file exists for a visitor, but it is not ours to read.
            fault = "unreadable" if kind in HTML_TYPES else None
            return Visit(200, fault, "it is a link out of the folder" if fault else "", content_type=kind)
        with open(path, "rb", buffering=0) as stream:
            size = os.fstat(stream.fileno()).st_size
            if size > self._parser.size_limit:
                raise Unreadable("too-large", "")
            body = stream.readall()
        document = None if request.reading == "bytes" else await self._parser.parse(request.url, kind, body)
        raw = Raw((("Content-Type", kind),), body) if self._keep_bodies else None
        return Visit(200, content_type=kind, size=size, seconds=time.monotonic() - started, document=document, raw=raw)

    def _is_inside(self, path: str) -> bool:
        real = os.path.realpath(path) if os.path.islink(path) else self._real_folder(os.path.dirname(path))
        return os.path.join(real, "").startswith(os.path.join(self._directory, ""))
