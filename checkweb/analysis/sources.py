"""Who links each fault, and where. A page is looked into only if a report will ask for its lines."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from checkweb.analysis.repairs import rewritten
from checkweb.backends.disk import file_of, source_of
from checkweb.crawl.results import Results
from checkweb.documents.html.locate import Place, locate
from checkweb.model.compression import decompress
from checkweb.model.visit import Document, Visit
from checkweb.report import Finding, Source

_PAGES_REMEMBERED = 20_000


class Sources:
    def __init__(self, results: Results) -> None:
        self._results = results
        self._places: dict[str, tuple[str, dict[str, list[Place]]]] = {}  # page -> its base, and its faults' places
        self._links: set[str] = set()
        self._fragments: set[str] = set()
        self._lacking_anchors: set[str] = set()
        self._insecure: set[str] = set()

    def look_ahead(self, page: str, visit: Visit) -> None:
        """Place the faults that are already known, such as one in every footer, while other cores still crawl."""
        findings, document = self._results.findings, visit.document
        if findings and document and not visit.unchanged and len(self._places) < _PAGES_REMEMBERED:
            faults = findings.keys() & document.links.split()
            if faults:
                self._remember(page, document, faults)

    def attach(self) -> None:
        """Give each finding its pages, and the means to list its sources."""
        findings = self._results.findings
        kinds = {"mixed-content": self._insecure, "missing-fragment": self._fragments}
        for url, finding in findings.items():
            kinds.get(finding.reason, self._links).add(url)
        self._lacking_anchors = {url.partition("#")[0] for url in self._fragments}
        pages: dict[str, list[str]] = {url: [] for url in findings}
        for page, document in self._results.documents() if findings else ():
            for url in self._faults_in(document):
                pages[url].append(page)
        for url, finding in findings.items():
            pages[url].sort()
            finding.pages, finding.sources = pages[url], _Listing(self, finding)

    def of(self, finding: Finding) -> Iterator[Source]:
        for page in finding.pages:
            if page not in self._places or finding.url not in self._places[page][1]:
                document = self._results.store.document(page, with_source=True)
                assert document is not None
                self._remember(page, document, self._faults_in(document))
            base, places = self._places[page]
            path = self._path_of(page)
            file = os.fsencode(path.as_posix()).decode(errors="replace") if path else None
            for place in places[finding.url]:
                fix = finding.suggestion and rewritten(place.written, base, finding.suggestion)
                yield Source(page, file, *place, fix)

    def _faults_in(self, document: Document) -> set[str]:
        links = document.links.split()
        faults = self._links.intersection(links) | self._links.intersection(document.malformed)
        if not self._lacking_anchors.isdisjoint(links):
            faults |= self._fragments.intersection(document.fragments.split())
        return faults | self._insecure.intersection(document.insecure.split())

    def _remember(self, page: str, document: Document, faults: set[str]) -> None:
        source = decompress(document.source) if document.source else ""
        if not source and (path := self._path_of(page)):
            with suppress(OSError):
                source = source_of(path)
        if len(self._places) >= 2 * _PAGES_REMEMBERED:
            self._places.clear()
        self._places[page] = document.base, locate(source, document, faults)

    def _path_of(self, page: str) -> Path | None:
        site = self._results.scope.site_of(page)
        return site.directory / file_of(site.folder, page) if site and site.directory else None


class _Listing:
    def __init__(self, sources: Sources, finding: Finding) -> None:
        self._sources, self._finding = sources, finding

    def __iter__(self) -> Iterator[Source]:
        return self._sources.of(self._finding)
