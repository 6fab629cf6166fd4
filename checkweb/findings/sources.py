"""Who links each fault, and where. Pages are looked into only when a report asks for their lines."""

import os
from collections.abc import Iterator
from functools import lru_cache

from checkweb.backends.folder import file_of
from checkweb.ledger import Ledger
from checkweb.markup.locate import Place, locate
from checkweb.report import Finding, Source
from checkweb.rules.repairs import rewritten
from checkweb.visit import Document

_PAGES_REMEMBERED = 20_000


def attach_sources(ledger: Ledger) -> None:
    if not ledger.findings:
        return
    finder = _Finder(ledger)
    pages: dict[str, list[str]] = {url: [] for url in ledger.findings}
    for page, document in ledger.documents():
        for url in finder.faults_in(document):
            pages[url].append(page)
    for url, finding in ledger.findings.items():
        pages[url].sort()
        finding.pages, finding.sources = pages[url], _Sources(finder, finding)


class _Finder:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        findings = ledger.findings.values()
        self._insecure = {each.url for each in findings if each.reason == "mixed-content"}
        self._fragments = {each.url for each in findings if each.reason == "missing-fragment"}
        self._pages_lacking_anchors = {url.partition("#")[0] for url in self._fragments}
        self._others = ledger.findings.keys() - self._insecure - self._fragments
        self.places_on = lru_cache(maxsize=_PAGES_REMEMBERED)(self._places_on)

    def faults_in(self, document: Document) -> set[str]:
        links = document.links.split()
        faults = self._others.intersection(links) | self._others.intersection(document.malformed)
        if not self._pages_lacking_anchors.isdisjoint(links):
            faults |= self._fragments.intersection(document.fragments.split())
        return faults | self._insecure.intersection(document.insecure.split())

    def file_of(self, page: str) -> str | None:
        site = self._ledger.scope.site_of(page)
        if site is None or site.directory is None:
            return None
        path = (site.directory / file_of(site.folder, page)).as_posix()
        return os.fsencode(path).decode(errors="replace")

    def _places_on(self, page: str) -> tuple[str, dict[str, list[Place]]]:
        """The page's base, and the places of all its faults."""
        document = self._ledger.store.document(page, with_source=True)
        assert document is not None
        return document.base, locate(document, self.faults_in(document))


class _Sources:
    def __init__(self, finder: _Finder, finding: Finding) -> None:
        self._finder, self._finding = finder, finding

    def __iter__(self) -> Iterator[Source]:
        suggestion = self._finding.suggestion
        for page in self._finding.pages:
            file, (base, places) = self._finder.file_of(page), self._finder.places_on(page)
            for place in places[self._finding.url]:
                yield Source(page, file, *place, suggestion and rewritten(place.written, base, suggestion))
