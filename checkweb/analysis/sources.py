"""Who links each finding, and where. A page is looked into only if a report will ask for its lines."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from checkweb.analysis.restyle import escaped_like, rewritten
from checkweb.backends.disk import source_of
from checkweb.crawl.results import Results
from checkweb.documents import is_page, locate
from checkweb.documents.markup import Link, Syntax
from checkweb.documents.spans import Occurrence, Place, places_of
from checkweb.model.document import Document
from checkweb.model.sites import Build, Site
from checkweb.model.urls import without_passwords, without_userinfo
from checkweb.model.visit import Visit
from checkweb.publishers import is_repository
from checkweb.report import Finding, Lazy, Origin, Source

if TYPE_CHECKING:
    from checkweb.analysis.origins.tracer import Tracer
    from checkweb.publishers.publisher import Publisher

_PAGES_AHEAD = 20_000


class _Shown(NamedTuple):
    """What a report shows of one occurrence of a link. It has no password."""

    place: Place | None  # only its line, unless it is in a file that may be edited there
    text: str
    written: str
    element: str = ""
    pdf_page: int | None = None


_ByTarget = dict[str, tuple[_Shown, ...]]
TargetFor = Callable[[Finding, str], str | None]  # where one of a finding's links, as it is written, should lead


class Sources:
    def __init__(self, results: Results) -> None:
        self._results = results
        self._located: dict[str, tuple[str, _ByTarget]] = {}  # page -> its base, and its faulty links
        self._shared: dict[object, _ByTarget] = {}  # many pages have the same, as from one footer
        self._links: dict[tuple[str, str], Link] = {}  # of a repository, by their page and as they were written
        self._targets: set[str] = set()
        self._lacking_anchors: set[str] = set()
        self._addresses: set[str] = set()  # of the targets, without their fragments
        self._publishers, self.file_of = cache(self._find_publishers), lru_cache(_PAGES_AHEAD)(self._find_file)
        self.tracer, self._is_output = cache(self._find_tracer), cache(_is_a_generators_output)
        self.is_hand_written = lru_cache(_PAGES_AHEAD)(self._was_written_by_hand)

    def look_ahead(self, page: str, visit: Visit) -> None:
        """Place the findings that are already known, such as one in every footer, while other cores still crawl."""
        faulty, document = self._results.faulty_links, visit.document
        if faulty and document and not visit.unchanged and len(self._located) < _PAGES_AHEAD:
            self._located.pop(page, None)
            if targets := faulty.intersection(document.links).union(document.malformed):
                self._locate(page, document, targets)

    def attach(self, target_for: TargetFor) -> None:
        """Give each finding its pages, unless its check has, and the means to list its sources."""
        findings = [each for each in self._results.findings.values() if not each.sources]
        self._targets = {finding.url for finding in findings}
        self._lacking_anchors = {url.partition("#")[0] for url in self._targets if "#" in url}
        self._addresses = {url.partition("#")[0] for url in self._targets}
        pages = defaultdict(list)
        if findings:
            for page, document in self._results.documents():
                for url in self._targets_in(document):
                    pages[url].append(page)
        for finding in findings:
            rules = self._results.rules_to.get(finding.url, {})
            finding.pages = finding.pages or sorted([*pages[finding.url], *rules])
            finding.sources = Lazy(partial(self._sources_of, finding, target_for))

    def without_fixes(self, finding: Finding) -> Iterator[Source]:
        """A finding's sources for those who work out its advice, which the fixes depend on."""
        return self._sources_of(finding, lambda finding, written: None)

    def _sources_of(self, finding: Finding, target_for: TargetFor) -> Iterator[Source]:
        rules = self._results.rules_to.get(finding.url, {})
        for page in finding.pages:
            known = page in finding.known_pages
            for rule in rules.get(page, ()):
                written = without_userinfo(rule.target)
                is_exact = rule.line and rule.column and written == rule.target
                origin = Origin(rule.file, rule.line or 0, rule.column or 0, written) if is_exact else None
                yield Source(page, rule.file, rule.line, "", written, known=known, origin=origin)
            if page not in rules:
                yield from self._on_page(finding, page, known, target_for)

    def _on_page(self, finding: Finding, page: str, known: bool, target_for: TargetFor) -> Iterator[Source]:
        base, links = self._located.get(page, ("", {}))
        if finding.url not in links:
            document = self._results.document(page, with_source=True)
            assert document is not None
            base, links = self._locate(page, document, self._targets_in(document))
        site, here = self._results.scope.site_of(page), links[finding.url]
        file, tracer = self.file_of(page), self.tracer(site) if site else None
        traced = (
            tracer.trace(page, base, finding.url, [(each.written, each.text) for each in here])
            if tracer
            else [None] * len(here)
        )
        for (place, text, written, element, pdf_page), authored in zip(here, traced, strict=True):
            target = target_for(finding, written)
            fix = target and self._link_to(target, page, written, base)
            origin: Origin | None
            if tracer and authored and not _has_a_login(authored.link):
                origin = tracer.origin(authored, written, fix, finding.url, target)
            elif origin := self.own_origin(page, place):
                origin = origin._replace(fix=fix and escaped_like(fix, origin, element))
            yield Source(page, file, place and place.line, text, written, fix, known, origin, element, pdf_page)

    def _link_to(self, target: str, page: str, written: str, base: str) -> str | None:
        """A link from a page to a target, in the style of one that is written there."""
        site, link = self._results.scope.site_of(page), self._links.get((page, written))
        if link and is_repository(site) and site.contains(target):
            return site.respell(link, site.name_of(page), target)
        return rewritten(written, base, target)

    def _find_file(self, page: str) -> str | None:
        site = self._results.scope.site_on_disk(page)
        return _shown(site.path_of(page)) if site else None

    def own_origin(self, page: str, place: Place | None) -> Origin | None:
        """A place in the page's own file, if that is where it was written."""
        if not (place and place.written):
            return None
        site, file = self._results.scope.site_of(page), self.file_of(page)
        is_its_source = file and not self.tracer(site) and self.is_hand_written(page)
        return Origin(file, *place) if file and is_its_source else None

    def text_of(self, page: str, document: Document) -> str:
        site = self._results.scope.site_on_disk(page)
        if is_repository(site) and document.kind != "pdf":
            return site.files.text(site.name_of(page))
        if not (source := document.source) and site:
            with suppress(OSError):
                return source_of(site, page)
        return source

    def syntax_of(self, page: str) -> Syntax | None:
        """None unless the page is a source file of a repository."""
        site = self._results.scope.site_of(page)
        return site.syntax_of(site.name_of(page)) if is_repository(site) else None

    def _find_tracer(self, site: Site) -> "Tracer | None":
        if is_repository(site):
            return None
        named, publishers = self._results.options.sources, self._publishers(site.directory)
        if not publishers:
            return None
        from checkweb.analysis.origins.tracer import Tracer

        pages = [url for url, document in self._results.documents() if is_page(document) and site.contains(url)]
        tracer = Tracer(publishers, site.folder, pages)
        return tracer if named or tracer.fits else None

    def _find_publishers(self, build: Path | None) -> "list[Publisher]":
        from checkweb.analysis.origins.projects import named_publishers, publishers_near

        named = self._results.options.sources
        return named_publishers(named, build) if named else publishers_near(build)

    def _was_written_by_hand(self, page: str) -> bool:
        """A generator may sign only its home page, or have made only one folder of a site."""
        site = self._results.scope.site_on_disk(page)
        if not isinstance(site, Build):
            return is_repository(site)
        return not (self._is_output(site) or _names_a_generator(site, page))

    def _targets_in(self, document: Document) -> set[str]:
        linked = self._addresses.intersection(document.links)
        targets = self._targets.intersection([*linked, *document.malformed])
        if any(f"{url}#" in document.joined_fragments for url in linked & self._lacking_anchors):
            targets |= self._targets.intersection(document.fragments)
        return targets

    def occurrences(self, page: str, targets: Collection[str]) -> Iterator[tuple[str, Occurrence]]:
        """Each place at which a page links one of the targets, with that target."""
        if document := self._results.document(page, with_source=True):
            yield from self._occurrences(page, document, self.text_of(page, document), targets)

    def _occurrences(
        self, page: str, document: Document, source: str, targets: Collection[str]
    ) -> Iterator[tuple[str, Occurrence]]:
        site = self._results.scope.site_of(page)
        if not is_repository(site) or document.kind == "pdf":
            yield from locate(source, document, targets)
            return
        file = site.name_of(page)
        links = [(link, site.judge(link, file)) for link in site.links_to(targets, file)]
        # One link to a file may work while another does not, as when only one of them has the page's real address.
        unpublished = {judged.url for _, judged in links if judged.reason == "not-published"}
        for link, judged in links:
            for name in judged.names:
                if name in targets and (name not in unpublished or judged.reason == "not-published"):
                    self._links[page, link.written] = link
                    yield name, Occurrence(link.written, link.span, link.text)

    def _locate(self, page: str, document: Document, targets: Collection[str]) -> tuple[str, _ByTarget]:
        source, is_a_file = self.text_of(page, document), self._results.scope.site_on_disk(page) is not None
        found: dict[str, dict[_Shown, None]] = {target: {} for target in sorted(targets)}
        occurrences = list(self._occurrences(page, document, source, targets)) if source else []
        places = places_of((each.span for _, each in occurrences if each.span), source)
        for target, (written, span, text, element, pdf_page) in occurrences:
            place = places[span] if span else None
            if place and (not is_a_file or _has_a_login(written)):
                place = Place(place.line, 0, "")
            found[target][_Shown(place, without_passwords(text), without_userinfo(written), element, pdf_page)] = None
        links = {target: tuple(each) or (_Shown(None, "", target),) for target, each in found.items()}
        if len(links) > 1 or len(self._located) < _PAGES_AHEAD:  # otherwise nobody will ask again
            self._located[page] = document.base, self._shared.setdefault(tuple(links.items()), links)
        return document.base, links


def _has_a_login(link: str) -> bool:
    """A link with a login gets no origin, which would show the password."""
    return without_userinfo(link) != link


def _is_a_generators_output(site: Build) -> bool:
    from checkweb.project.git import Ignored

    return any(_names_a_generator(site, page) for page in (site.folder, site.starts[0])) or site.directory in Ignored()


def _names_a_generator(site: Build, page: str) -> bool:
    from checkweb.documents.html.head import head_of

    try:
        return bool(head_of(source_of(site, page)).generator)
    except OSError:
        return False


def _shown(path: Path) -> str:
    return os.fsencode(path.as_posix()).decode(errors="replace")
