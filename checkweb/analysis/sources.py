"""Who links each finding, and where. A page is looked into only if a report will ask for its lines."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from checkweb.analysis.repairs import rewritten
from checkweb.backends.disk import file_of, source_of
from checkweb.crawl.results import Results
from checkweb.documents import locate
from checkweb.documents.spans import line_numbers
from checkweb.model.document import Document
from checkweb.model.urls import without_passwords, without_userinfo
from checkweb.model.visit import Visit
from checkweb.report import Finding, Source

_PAGES_AHEAD = 20_000


class Place(NamedTuple):
    line: int | None
    text: str
    written: str


Places = dict[str, tuple[Place, ...]]  # by target


class Sources:
    def __init__(self, results: Results) -> None:
        self._results = results
        self._places: dict[str, tuple[str, Places]] = {}  # page -> its base, and its places
        self._shared: dict[object, Places] = {}  # many pages have the same, as from one footer
        self._targets: set[str] = set()
        self._lacking_anchors: set[str] = set()

    def look_ahead(self, page: str, visit: Visit) -> None:
        """Place the findings that are already known, such as one in every footer, while other cores still crawl."""
        faulty, document = self._results.faulty_links, visit.document
        if faulty and document and not visit.unchanged and len(self._places) < _PAGES_AHEAD:
            self._places.pop(page, None)
            if targets := faulty.intersection(document.links).union(document.malformed):
                self._locate(page, document, targets)

    def attach(self) -> None:
        """Give each finding its pages, unless its check has, and the means to list its sources."""
        findings = self._results.findings.values()
        self._targets = {finding.url for finding in findings}
        self._lacking_anchors = {url.partition("#")[0] for url in self._targets if "#" in url}
        pages = defaultdict(list)
        for page, document in self._results.documents() if findings else ():
            for url in self._targets_in(document):
                pages[url].append(page)
        for finding in findings:
            finding.pages = finding.pages or sorted(pages[finding.url])
            finding.sources = finding.sources or _Lazy(partial(self._sources_of, finding))

    def _sources_of(self, finding: Finding) -> Iterator[Source]:
        for page in finding.pages:
            base, places = self._places.get(page, ("", {}))
            if finding.url not in places:
                document = self._results.document(page, with_source=True)
                assert document is not None
                base, places = self._locate(page, document, self._targets_in(document))
            path = self._path_of(page)
            file = os.fsencode(path.as_posix()).decode(errors="replace") if path else None
            for line, text, written in places[finding.url]:
                fix = finding.suggestion and rewritten(written, base, finding.suggestion)
                yield Source(page, file, line, text, written, fix=fix, known=page in finding.known_pages)

    def _targets_in(self, document: Document) -> set[str]:
        links = document.links
        targets = self._targets.intersection(links) | self._targets.intersection(document.malformed)
        if not self._lacking_anchors.isdisjoint(links):
            targets |= self._targets.intersection(document.fragments)
        return targets

    def _locate(self, page: str, document: Document, targets: Collection[str]) -> tuple[str, Places]:
        source = document.source
        if not source and (path := self._path_of(page)):
            with suppress(OSError):
                source = source_of(path)
        found: dict[str, dict[Place, None]] = {target: {} for target in sorted(targets)}
        occurrences = list(locate(source, document, targets))
        lines = line_numbers(source, [each.span[0] for _, each in occurrences if each.span])
        for target, (written, span, text) in occurrences:
            found[target][Place(span and lines[span[0]], without_passwords(text), without_userinfo(written))] = None
        places = {target: tuple(each) or (Place(None, "", target),) for target, each in found.items()}
        if len(places) > 1 or len(self._places) < _PAGES_AHEAD:  # otherwise nobody will ask again
            self._places[page] = document.base, self._shared.setdefault(tuple(places.items()), places)
        return document.base, places

    def _path_of(self, page: str) -> Path | None:
        site = self._results.scope.site_of(page)
        return site.directory / file_of(site.folder, page) if site and site.directory else None


class _Lazy:
    def __init__(self, sources: Callable[[], Iterator[Source]]) -> None:
        self._sources = sources

    def __iter__(self) -> Iterator[Source]:
        return self._sources()
