"""Fetch from a site on disk: a build as its static host would serve it.

A repository's files come here only if they are PDFs to be read, or the targets of --rewrite.
"""

import os
import time
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from checkweb.documents import reader_for, type_of_file
from checkweb.documents.body import PLAIN_TEXT, decode
from checkweb.model.hosting import Host, Rules
from checkweb.model.sites import Build, SiteOnDisk
from checkweb.model.urls import origin_of, path_of, resolve
from checkweb.model.visit import REDIRECTS, Raw, Request, Visit, has_anchors
from checkweb.options import Options

_INDEXES = ("index.html", "index.htm")


def files_in(directory: Path, below: str = "", is_left_out: Callable[[str], bool] = lambda _: False) -> Iterator[str]:
    """Each file's path below the directory, with "/" between its parts."""
    start = os.path.join(directory, below)
    for parent, children, names in os.walk(start):
        prefix = below + f"{parent[len(start) :]}/".lstrip(os.sep + "/").replace(os.sep, "/")
        children[:] = sorted(name for name in children if name != ".git" and not is_left_out(f"{prefix}{name}/"))
        yield from (prefix + name for name in sorted(names) if not is_left_out(prefix + name))


def source_of(site: SiteOnDisk, url: str) -> str:
    """The text of the file at a URL. Raises OSError."""
    name = site.name_of(url)
    with open(os.path.join(site.directory, name), "rb", buffering=0) as file:
        return decode(type_of_file(name) or PLAIN_TEXT, file.readall())[1]


class Disk:
    def __init__(self, site: SiteOnDisk, options: Options) -> None:
        self._site, self._size_limit, self._with_pdf = site, options.size_limit, options.pdf
        self._is_a_build = isinstance(site, Build)
        self._host = site.host if isinstance(site, Build) else Host(serves_bare_names=False)
        self._rules = Rules(self._host.rules)
        self._directory = os.path.realpath(site.directory)
        self._entries = lru_cache(maxsize=4096)(self._list)
        self._real_directory = lru_cache(maxsize=4096)(os.path.realpath)

    def fetch(self, request: Request) -> Visit:
        try:
            return self._answer(request)
        except OSError as error:
            return Visit(fault="unreadable", detail=error.strerror or "")

    def served_at(self, url: str) -> str:
        """Where the host's own redirects take a URL. A page's relative links start from there."""
        if not self._host.clean_urls and self._host.trailing_slash is None:
            return url
        _, mark, query = url.partition("?")
        served = origin_of(url) + self._host.normal_path(path_of(url)) + mark + query
        return served if self._site.contains(served) else url

    def _answer(self, request: Request) -> Visit:
        site, url = self._site, self.served_at(request.url)
        file = self._file_at(url)
        if self._host.rules:
            for rule, target in self._rules.matching(url):
                if file is not None and not rule.forced:
                    continue
                try:
                    location = resolve(target, url)
                except ValueError:
                    return Visit(rule.status, "redirect-to-nowhere")
                if rule.status not in (200, *REDIRECTS):
                    return Visit(rule.status)
                if rule.status == 200 and location and (shown := self._file_at(location)) is not None:
                    file = shown  # no other rule applies to a rewrite's target
                    break
                if location != url or file is None:
                    return Visit(rule.status, None if location else "other-scheme", location=location)
        if file is None:
            return self._without_a_file(url)
        if file.endswith("/") or not file:
            return Visit(200, content_type="inode/directory")
        address = site.url_of(file)
        if address != request.url and request.reading != "bytes":
            return Visit(200, location=address)
        return self._read(request, file)

    def _without_a_file(self, url: str) -> Visit:
        if path_of(url).startswith(self._host.functions):
            return Visit(fault="host-function")
        if self._site.contains(url):
            return Visit(404)
        has_target = self._find(self._site.folder + url.removeprefix(origin_of(url) + "/")) is not None
        return Visit(fault="lost-base-path" if has_target else "outside-base-path")

    def _file_at(self, url: str) -> str | None:
        if not self._site.contains(url):
            return None
        file, address = self._find(url), url.partition("#")[0].partition("?")[0]
        if file is None and self._host.serves_slashed_names and address.endswith("/") and address != self._site.folder:
            return self._find(address[:-1])
        return file

    def _find(self, url: str) -> str | None:
        """Names come from listings, so letter case matters on every system."""
        segments = url.partition("?")[0][len(self._site.folder) :].split("/")
        *steps, name = (unquote(segment, errors="surrogateescape") for segment in segments)
        parent = ""
        for step in filter(None, steps):
            if self._entries(parent).get(step) != "directory":
                return None
            parent += f"{step}/"
        entries = self._entries(parent)
        if name:
            candidates = (name, f"{name}.html") if self._host.serves_bare_names else (name,)
            for candidate in candidates:
                if entries.get(candidate) == "file":
                    return parent + candidate
            if entries.get(name) != "directory":
                return None
            parent += f"{name}/"
        entries = self._entries(parent)
        if not self._is_a_build:  # a forge lists a folder
            return parent
        return next((parent + index for index in _INDEXES if entries.get(index) == "file"), None)

    def _list(self, parent: str) -> dict[str, str]:
        with os.scandir(os.path.join(self._directory, parent)) as entries:
            return {each.name: "directory" if each.is_dir() else "file" if each.is_file() else "" for each in entries}

    def _read(self, request: Request, file: str) -> Visit:
        import mimetypes

        started = time.monotonic()
        path = os.path.join(self._directory, file)
        content_type = type_of_file(file) or mimetypes.guess_type(file)[0] or "application/octet-stream"
        if not self._is_a_build and content_type != "application/pdf":  # a forge shows any other file as its source
            content_type = "application/octet-stream"
        kind = content_type.partition(";")[0]
        if request.reading != "bytes" and not reader_for(request.reading, kind, request.url, self._with_pdf):
            return Visit(200, content_type=kind, size=os.path.getsize(path))
        is_a_link = os.path.islink(path)
        if not self._is_inside(path, is_a_link):
            # Such a file exists for a visitor, but it is not ours to read.
            fault = "unreadable" if has_anchors(kind) else None
            return Visit(200, fault, "it is a link out of the folder" if fault else "", content_type=kind)
        with open(path, "rb", buffering=0) as stream:
            size = os.fstat(stream.fileno()).st_size
            if size > self._size_limit:
                return Visit(200, "too-large")
            body = stream.readall()
        raw = Raw(content_type, body, (("Content-Type", kind),))
        return Visit(200, content_type=kind, size=size, seconds=time.monotonic() - started, raw=raw)

    def _is_inside(self, path: str, is_a_link: bool) -> bool:
        real = os.path.realpath(path) if is_a_link else self._real_directory(os.path.dirname(path))
        return (real + os.sep).startswith(self._directory.rstrip(os.sep) + os.sep)
