"""Read an edited text again before it is written. Each new link must lead where it should, and all else must stay."""

from collections.abc import Iterable, Iterator, Mapping
from html import unescape
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from checkweb.analysis.sources import Sources
from checkweb.crawl.results import Results
from checkweb.documents import locate, names_of
from checkweb.documents.body import Unreadable
from checkweb.documents.markup import Link, Markup
from checkweb.model.urls import WEB_SCHEMES
from checkweb.project.edits import Replacement, replaced
from checkweb.publishers.repository import OUTSIDE, Repository
from checkweb.report import Origin

if TYPE_CHECKING:
    from checkweb.analysis.origins.source_files import Written


class Repair(NamedTuple):
    origin: Origin  # with its fix
    page: str  # that shows it
    target: str | None  # where the link should lead, or None for a word


Repairs = Mapping[Replacement, Repair]  # those of one file, in order


class Trial:
    def __init__(self, results: Results, sources: Sources) -> None:
        self._results, self._sources = results, sources

    def is_possible(self, repair: Repair) -> bool:
        """Whether it is known which links work in the repair's file."""
        site = self._results.scope.site_of(repair.page)
        return not isinstance(site, Repository) or site.is_understood(site.name_of(repair.page))

    def sound_among(self, repairs: Repairs, text: str) -> Repairs:
        """Return those of one file's repairs that can be made together."""
        text = text.encode(errors="replace").decode()  # no parser takes the escapes that stand for invalid bytes
        while repairs and (failing := self._failing(repairs, text)):
            repairs = {replacement: repair for replacement, repair in repairs.items() if replacement not in failing}
        return repairs

    def _failing(self, repairs: Repairs, text: str) -> set[Replacement]:
        page = next(iter(repairs.values())).page
        site = self._results.scope.site_of(page)
        if isinstance(site, Repository):
            return _InRepository(site, site.name_of(page), text).failing(repairs)
        edited = replaced(text, repairs)
        links = [(each, offset) for each, offset in _with_new_offsets(repairs) if repairs[each].target]
        if site and (tracer := self._sources.tracer(site)):
            written = tracer.links_in(Path(next(iter(repairs.values())).origin.file), edited)
            return {
                each
                for each, offset in links
                if offset not in written or not self._is_built_right(repairs[each], written[offset])
            }
        return self._failing_in_a_page(page, edited, [(each, offset, repairs[each]) for each, offset in links])

    def _is_built_right(self, repair: Repair, written: "Written") -> bool:
        assert repair.target is not None
        site, document = self._results.scope.site_of(repair.page), self._results.document(repair.page)
        tracer = site and self._sources.tracer(site)
        if not (tracer and document):
            return False
        return _is_same(written.link, repair.target) or tracer.leads_to(written, document.base, repair.target)

    def _failing_in_a_page(
        self, page: str, edited: str, links: list[tuple[Replacement, int, Repair]]
    ) -> set[Replacement]:
        """The repairs that fail in a page or a style sheet that is served as it is written."""
        document = self._results.document(page)
        assert document is not None
        names = {name for each, _, _ in links for name in names_of(unescape(each.new), document)}
        found = {(place.span[0], unquote(name)) for name, place in locate(edited, document, names) if place.span}
        failing = set()
        for replacement, offset, repair in links:
            target = repair.target or ""
            if target.startswith(WEB_SCHEMES):
                works = (offset, unquote(target)) in found
            else:
                works = _is_same(unescape(replacement.new), target)
            if not works:
                failing.add(replacement)
        return failing


class _InRepository:
    def __init__(self, site: Repository, file: str, text: str) -> None:
        self._site, self._file, self._text = site, file, text
        self._before = self._scan(text)

    def failing(self, repairs: Repairs) -> set[Replacement]:
        after = self._scan(replaced(self._text, repairs))
        if self._has_changed_more(after, repairs):
            return self._to_blame(repairs)
        by_offset = {replacement.offset: replacement for replacement in repairs if repairs[replacement].target}
        failing = set(by_offset.values()) - {by_offset.get(link.span[0]) for link in self._before.links}
        for old, new in zip(self._before.links, after.links, strict=True):
            replacement = by_offset.get(old.span[0])
            if replacement and not self._leads_to(new, repairs[replacement].target or ""):
                failing.add(replacement)
        return failing

    def _has_changed_more(self, after: Markup, repairs: Repairs) -> bool:
        """Whether the file has gained or lost a link or an anchor, or a link has changed that was not to."""
        if len(after.links) != len(self._before.links) or self._anchors(after) != self._anchors(self._before):
            return True
        repaired = {replacement.offset for replacement, repair in repairs.items() if repair.target}
        pairs = zip(self._before.links, after.links, strict=True)
        return any(old.written != new.written for old, new in pairs if old.span[0] not in repaired)

    def _to_blame(self, repairs: Repairs) -> set[Replacement]:
        """Narrow a harm down by halves. If neither half does it alone, all are to blame."""
        items = list(repairs.items())
        halves = dict(items[: len(items) // 2]), dict(items[len(items) // 2 :])
        blamed = self.failing(halves[0]) | self.failing(halves[1]) if len(items) > 1 else set()
        return blamed or set(repairs)

    def _leads_to(self, link: Link, target: str) -> bool:
        judged = self._site.judge(link, self._file)
        if not self._site.contains(target):
            is_there = judged.reason in (None, OUTSIDE) and _is_same(judged.url, target.partition("#")[0])
            return is_there or _is_same(link.written.partition("#")[0], target.partition("#")[0])
        name = self._site.name_of(target.partition("#")[0]).rstrip("/")
        reached = judged.page, self._site.name_of(judged.url).rstrip("/")
        return judged.reason is None and bool(judged.url) and name in reached

    def _anchors(self, markup: Markup) -> tuple[list[str], set[str]]:
        publisher = self._site.publisher_of(self._file)
        return publisher.heading_anchors(markup, self._file), set(markup.ids)

    def _scan(self, text: str) -> Markup:
        syntax = self._site.syntax_of(self._file)
        try:
            return syntax.scan(text) if syntax else Markup()
        except Unreadable:
            return Markup()


def _with_new_offsets(replacements: Iterable[Replacement]) -> Iterator[tuple[Replacement, int]]:
    """Where each replacement starts in the edited text."""
    growth = 0
    for replacement in replacements:
        yield replacement, replacement.offset + growth
        growth += len(replacement.new) - len(replacement.old)


def _is_same(one: str, other: str) -> bool:
    """Whether two URLs differ only in which characters are escaped."""
    return unquote(one) == unquote(other)
