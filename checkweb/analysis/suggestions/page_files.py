"""Which file of a git repository each page of a site comes from. A *path* is a file's, below the repository's top."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from checkweb.analysis.suggestions.sections import Sections, sections_in_html
from checkweb.crawl.results import Results
from checkweb.documents import is_page
from checkweb.model.sites import Site, files_served_at
from checkweb.publishers.repository import Repository

if TYPE_CHECKING:
    from checkweb.analysis.origins.source_files import SourceFile
    from checkweb.analysis.origins.tracer import Tracer

_PAGE_ENDINGS = (".md", ".mdx", ".markdown", ".rst", ".html")
_INDEXES = ("index", "_index", "README")


class PageFiles:
    """For a site on disk whose pages are the very files that git keeps, as with HTML that is written by hand."""

    def __init__(self, site: Site, top: Path) -> None:
        self.top, self._site = top, site

    def path_of(self, page: str) -> str | None:
        """The file of a page that works."""
        return self._start + self._site.name_of(page) if self._site.contains(page) else None

    def former_paths(self, url: str, deleted: Iterable[str]) -> Sequence[str]:
        """The files that may have been a missing page, the likeliest first. `deleted` are all that have gone."""
        if not self._site.contains(url):
            return []
        return [self._start + name for name in files_served_at(self._site.name_of(url))]

    def url_of(self, path: str, with_slash: bool) -> str | None:
        """None if the site has nothing that comes from this file. A folder's URL ends in a slash if that is wished."""
        if not path.startswith(self._start):
            return None
        slash = "/" if with_slash and (self.top / path).is_dir() else ""
        return self._site.url_of(path.removeprefix(self._start) + slash)

    def sections_in(self, text: str, page: str) -> Sections:
        """The sections of any version of a page's file."""
        return sections_in_html(text)

    def below_top(self, file: Path) -> str:
        return Path(os.path.relpath(file.parent.resolve() / file.name, self.top)).as_posix()

    @cached_property
    def _start(self) -> str:
        assert self._site.directory is not None
        return f"{self.below_top(self._site.directory.resolve())}/".removeprefix("./")


class RepositoryFiles(PageFiles):
    def __init__(self, site: Repository, top: Path) -> None:
        super().__init__(site, top)
        self._repository = site

    def former_paths(self, url: str, deleted: Iterable[str]) -> Sequence[str]:
        """A generator's dead address is reported without the ending that its file had."""
        if not self._site.contains(url):
            return []
        path = self._start + self._site.name_of(url).rstrip("/")
        stem = path.removesuffix(".html")
        stems = [stem, *(posixpath.join(stem, index) for index in _INDEXES)]
        pages = [each + ending for each in stems for ending in _PAGE_ENDINGS]
        is_an_address = self._repository.publisher_of(f"{self._site.name_of(url)}.md") is not self._repository.forge
        return [*pages, path] if is_an_address else [path, *pages]

    def url_of(self, path: str, with_slash: bool) -> str | None:
        name, files = path.removeprefix(self._start), self._repository.files
        return super().url_of(path, with_slash) if files.kind_of(name) and not files.is_ignored(name) else None

    def sections_in(self, text: str, page: str) -> Sections:
        file = self._site.name_of(page)
        return self._repository.publisher_of(file).sections(text, file)


class SourceFiles(PageFiles):
    """The files of a site that a generator builds from the repository."""

    def __init__(self, site: Site, top: Path, tracer: "Tracer", results: Results) -> None:
        super().__init__(site, top)
        self._tracer, self._results = tracer, results
        self._deleted_by_key: dict[tuple[str, ...], list[str]] | None = None

    def path_of(self, page: str) -> str | None:
        file = self._tracer.source_of(page)
        return self.below_top(file.path) if file else None

    def former_paths(self, url: str, deleted: Iterable[str]) -> Sequence[str]:
        if self._deleted_by_key is None:
            self._deleted_by_key = self._by_key(list(deleted))
        key = self._tracer.key_for(url)
        # A generator may put its pages below a prefix, such as docs/.
        found = (self._deleted_by_key.get(key[start:]) for start in range(len(key)))
        return next(filter(None, found), [])

    def url_of(self, path: str, with_slash: bool) -> str | None:
        return self._pages[path][0] if path in self._pages else None

    def sections_in(self, text: str, page: str) -> Sections:
        file = self._tracer.source_of(page)
        if file is None:
            return {}
        return sections_in_html(text) if file.path.suffix == ".html" else file.sections(text)

    def _by_key(self, paths: list[str]) -> dict[tuple[str, ...], list[str]]:
        from checkweb.analysis.origins.keys import key_of

        by_key = defaultdict(list)
        for top in {file.top for _, file in self._pages.values()}:
            start = f"{self.below_top(top.resolve())}/".removeprefix("./")
            for path in paths:
                if path.startswith(start):
                    by_key[key_of(path.removeprefix(start))].append(path)
        return by_key

    @cached_property
    def _pages(self) -> dict[str, tuple[str, "SourceFile"]]:
        """By its source's path, each page's shortest URL and that source."""
        urls = (url for url, document in self._results.documents() if is_page(document) and not document.refresh)
        sources = ((url, self._tracer.source_of(url)) for url in sorted(urls, key=len, reverse=True))
        return {self.below_top(file.path): (url, file) for url, file in sources if file}
