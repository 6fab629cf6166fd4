"""What git and a state file know of the pages and the sections that have gone."""

import os
import posixpath
import re
from collections.abc import Callable, Collection, Iterator
from functools import cache, cached_property
from pathlib import Path
from urllib.parse import unquote

from checkweb.analysis.authored import SourceFile, key_of
from checkweb.analysis.sections import Sections, descendant, is_alike, sections_of
from checkweb.analysis.sources import Sources
from checkweb.backends.disk import path_for, url_of
from checkweb.crawl.results import Results
from checkweb.documents import is_page, type_of_source
from checkweb.files import as_text
from checkweb.model.sites import Site
from checkweb.project import git
from checkweb.project.history import History
from checkweb.report import Finding

_COMMITS, _COMMITS_WHEN_FIXING = 1000, 100_000
_VERSIONS = 50  # of one file
_SOURCES = 50  # of one finding
_IS_RELATIVE = re.compile(r"(?![a-zA-Z][a-zA-Z0-9+.-]*:|[/#?])")


class GitEvidence:
    """For one site. Its pages are files of the repository, or are built from such files."""

    def __init__(self, site: Site, results: Results, sources: Sources) -> None:
        self._site, self._results, self._tracer = site, results, sources.tracer(site)
        self._top = git.top_of(site.directory if site.directory and not self._tracer else Path())
        self.is_available = self._top is not None and bool(site.directory or self._tracer)
        self._versions: dict[str, list[bytes]] = {}
        self._sections: Callable[[bytes, str], Sections] = cache(lambda data, kind: sections_of(as_text(data), kind))

    @cached_property
    def _history(self) -> History:
        assert self._top is not None
        return History(self._top, _COMMITS_WHEN_FIXING if self._results.options.fixing else _COMMITS)

    def moved_page(self, finding: Finding) -> set[str]:
        """Where its target has gone, or what the link meant before its own page moved."""
        meant = {self._from_old_place(finding), *map(self._history.moves.get, self._old_paths(finding.url))}
        return set(filter(None, (self._url_for(path) for path in meant if path)))

    def prepare(self, pages: Collection[str]) -> None:
        """Read the history of all these pages at once."""
        if paths := set(filter(None, map(self._path_of, pages))) - self._versions.keys():
            self._versions |= self._history.versions(paths, _VERSIONS)

    def renamed_anchor(self, page: str, anchor: str) -> str | None:
        return descendant(anchor, self._sections_of(page)) or descendant(anchor.lower(), self._sections_of(page))

    def saw_section_move(self, anchor: str, page: str, other: str) -> bool:
        old = next((sections[anchor] for sections in self._sections_of(page) if anchor in sections), None)
        new = next(self._sections_of(other), {}).get(anchor)
        return old is not None and new is not None and is_alike(old, new)

    def _sections_of(self, page: str) -> Iterator[Sections]:
        """In each version of its file, starting with today's."""
        if path := self._path_of(page):
            self.prepare([page])
            kind = "html" if not type_of_source(path) else self._variant_of(page, path)
            for version in (self._history.top / path).read_bytes(), *self._versions[path]:
                yield self._sections(version, kind)

    def _from_old_place(self, finding: Finding) -> str | None:
        """Only if all of its sources agree."""
        if not self._history.earlier_paths or len(finding.pages) > _SOURCES:
            return None
        meant = set()
        for source in finding.sources:
            link = source.origin and unquote(
                re.split("[#?]", source.origin.written if self._tracer else source.written)[0]
            )
            if not (source.origin and link and _IS_RELATIVE.match(link)):
                return None
            places = self._history.earlier_paths.get(self._below_top(Path(source.origin.file)), ())
            paths = (posixpath.normpath(posixpath.join(posixpath.dirname(place), link)) for place in places)
            found = (path if (self._history.top / path).exists() else self._history.moves.get(path) for path in paths)
            meant.add(next(filter(None, found), None))
        return meant.pop() if len(meant) == 1 else None

    def _old_paths(self, url: str) -> Iterator[str]:
        if not self._tracer:
            yield from [self._below_top(path_for(self._site, url.partition("?")[0]))] * self._site.contains(url)
            return
        key = self._tracer.key_for(url)
        for start in range(len(key)):
            if paths := self._moved_by_key.get(key[start:]):
                yield from paths
                return

    @cached_property
    def _moved_by_key(self) -> dict[tuple[str, ...], list[str]]:
        paths: dict[tuple[str, ...], list[str]] = {}
        for top in {f"{self._below_top(file.top)}/".removeprefix("./") for _, file in self._pages_by_file.values()}:
            for old in self._history.moves:
                if old.startswith(top):
                    paths.setdefault(key_of(old.removeprefix(top)), []).append(old)
        return paths

    @cached_property
    def _pages_by_file(self) -> dict[str, tuple[str, SourceFile]]:
        assert self._tracer is not None
        pages = (url for url, document in self._results.documents() if is_page(document) and not document.refresh)
        found = ((url, self._tracer.source_of(url)) for url in sorted(pages, key=len, reverse=True))
        return {self._below_top(file.path): (url, file) for url, file in found if file}

    def _path_of(self, page: str) -> str | None:
        if self._tracer:
            file = self._tracer.source_of(page)
            path = file and file.path
        else:
            path = path_for(self._site, page)
        is_readable = path and path.is_file() and path.suffix in (".md", ".mdx", ".markdown", ".html", ".htm")
        return self._below_top(path) if path and is_readable else None

    def _url_for(self, path: str) -> str | None:
        if self._tracer:
            return self._pages_by_file[path][0] if path in self._pages_by_file else None
        assert self._site.directory is not None
        name = Path(os.path.relpath(self._history.top / path, self._site.directory.resolve())).as_posix()
        return None if name.startswith("..") else url_of(self._site.folder, name, is_served=not self._site.repository)

    def _variant_of(self, page: str, path: str) -> str:
        if self._tracer and (file := self._tracer.source_of(page)):
            return file.variant
        return ((self._site.repository and self._site.repository.variant_of(path)) or ("", "github"))[1]

    def _below_top(self, path: Path) -> str:
        return Path(os.path.relpath(os.path.abspath(path), self._top)).as_posix()


class StateEvidence:
    def __init__(self, results: Results) -> None:
        self._results, self._earlier = results, results.store.earlier

    def moved_page(self, url: str) -> set[str]:
        """The pages that now have its title, its number of links and its anchors."""
        earlier = self._earlier.get(url)
        return self._by_content.get((earlier.fingerprint, frozenset(earlier.anchors)), set()) if earlier else set()

    def renamed_anchor(self, page: str, anchor: str) -> str | None:
        earlier, now = self._earlier.get(page), self._results.document(page, with_source=True)
        if not (earlier and now and now.kind == earlier.kind == "html"):
            return None
        return descendant(anchor, (sections_of(each.source, "html") for each in (now, earlier)))

    @cached_property
    def _by_content(self) -> dict[tuple[int, frozenset[str]], set[str]]:
        wanted, pages = (
            {each.fingerprint for each in self._earlier.values()} - {0},
            dict[tuple[int, frozenset[str]], set[str]](),
        )
        for url, document in self._results.documents():
            if document.fingerprint in wanted:
                pages.setdefault((document.fingerprint, frozenset(document.anchors)), set()).add(url)
        return pages
