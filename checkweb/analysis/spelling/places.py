"""Where a word stands on a page, where somebody wrote it, and whether it is safe to change there."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from checkweb.analysis.sources import Sources
from checkweb.analysis.spelling.intent import is_meant_in_its_place, is_meant_on_its_page
from checkweb.crawl.results import Results
from checkweb.documents import HTML
from checkweb.documents.marks import Use, uses_of
from checkweb.documents.spans import Place, places_of
from checkweb.model.urls import without_passwords
from checkweb.model.words import with_capitals_of
from checkweb.patterns import regex
from checkweb.report import Finding, Origin, Source

if TYPE_CHECKING:
    from checkweb.analysis.origins.source_files import SourceFile
    from checkweb.analysis.origins.tracer import Tracer

_OF_PROSE = (".md", ".markdown", ".mdx", ".qmd", ".html", ".htm", ".hbs", ".ipynb", ".rst", ".adoc")
_LABEL = regex(r"\[([^\[\]]+)\][:\]]")  # of a link's definition, or of a wiki's link
_LONGEST_CONTEXT, _LONGEST_LABEL = 200, 1000


class PlacedUse(NamedTuple):
    """A use of a word, with its place in a text."""

    use: Use
    place: Place | None  # None if a script wrote it; where markup splits the word, the text there is not the word
    is_for_a_person: bool  # to change: it labels a link, stands in a quotation or a tag, or is marked to be left
    file: str = ""  # that somebody wrote it in, once that is known


class Places:
    def __init__(self, results: Results, sources: Sources, pages: Mapping[str, Iterable[str]]) -> None:
        """`pages` names, for each misspelt word, the pages that have it."""
        self._results, self._sources, self._words = results, sources, set(pages)
        self._words_on = defaultdict(set)
        for word in pages:
            for page in pages[word]:
                self._words_on[page].add(word)
        self._on_page, self._in_file = cache(self._read_page), cache(self._read_file)

    def uses(self, word: str, page: str) -> list[Use]:
        return [each.use for each in self._on_page(page).get(word, ())]

    def sources(self, finding: Finding, page: str, slipped: Container[Use]) -> Iterator[Source]:
        """A source for each of a page's uses of a word that is a slip."""
        here, file = self._on_page(page).get(finding.subject, []), self._sources.file_of(page)
        may_be_changed = cache(lambda written: self._may_be_changed(written, finding, page))
        for (use, place, *_), written in zip(here, self._where_written(finding.subject, page), strict=True):
            if use not in slipped:
                continue
            fix = finding.suggestion and with_capitals_of(use.written, finding.suggestion)
            origin = None
            if written:
                makes_an_anchor = written.use.in_heading and self._is_in_an_anchor(finding.subject, page)
                is_safe = may_be_changed(use.written) and not makes_an_anchor
                origin = _origin(written, finding.suggestion if is_safe else None)
            context = without_passwords(use.context)[:_LONGEST_CONTEXT]
            known = page in finding.known_pages
            yield Source(page, file, place and place.line, context, use.written, fix, known, origin)

    def _may_be_changed(self, written: str, finding: Finding, page: str) -> bool:
        document = self._results.document(page)
        if document is None or finding.suggestion is None:
            return False
        links = [link for link in (*document.links, *document.fragments) if link.partition("#")[0] != page]
        return not is_meant_on_its_page(written, finding.suggestion, self.uses(finding.subject, page), links)

    def _is_in_an_anchor(self, word: str, page: str) -> bool:
        """Whether the page has an anchor that is made from a heading with this word. In plain HTML, none is made."""
        site, document = self._results.scope.site_of(page), self._results.document(page)
        assert document is not None
        is_plain_html = document.kind in HTML.kinds and not (site and self._sources.tracer(site))
        return not is_plain_html and word in document.joined_anchors.lower()

    def _where_written(self, word: str, page: str) -> list[PlacedUse | None]:
        """For each of a page's uses of a word, in order, the place to edit if that is certain."""
        here, site = self._on_page(page).get(word, []), self._results.scope.site_of(page)
        if tracer := site and self._sources.tracer(site):
            return self._traced(word, [each.use for each in here], tracer, page)
        file = self._sources.file_of(page)
        if file and self._sources.is_hand_written(page):
            return [each._replace(file=file) for each in here]
        return [None] * len(here)

    def _read_page(self, page: str) -> dict[str, list[PlacedUse]]:
        document = self._results.document(page, with_source=True)
        assert document is not None
        source = self._sources.text_of(page, document)
        return _placed(uses_of(self._words_on[page], source, self._sources.syntax_of(page)), source)

    def _read_file(self, file: "SourceFile") -> dict[str, list[PlacedUse]]:
        text = file.text()
        if not any(map(text.lower().__contains__, self._words)):
            return {}
        return _placed(uses_of(self._words, text, file.syntax), text, file.path.as_posix())

    def _traced(self, word: str, uses: list[Use], tracer: "Tracer", page: str) -> list[PlacedUse | None]:
        """Each use comes from the page's own source, or else from the one template that has it beside the same word."""
        source = tracer.source_of(page)
        own = self._written_in([source] if source else [], word)
        found: list[PlacedUse | None] = []
        for use in uses:
            alike = [each for each in uses if each.neighbours == use.neighbours]
            same = [each for each in own if each.use.neighbours == use.neighbours]
            if len(same) == len(alike):
                found.append(same[alike.index(use)])
                continue
            near = same or _beside_a_same_word(own, use)
            near = near or _beside_a_same_word(self._written_in(tracer.templates, word), use)
            found.append(near[0] if len(near) == 1 else None)
        return found

    def _written_in(self, files: Sequence["SourceFile"], word: str) -> list[PlacedUse]:
        return [each for file in files for each in self._in_file(file).get(word, ()) if not each.use.is_code]


def _beside_a_same_word(places: list[PlacedUse], use: Use) -> list[PlacedUse]:
    return [each for each in places if _shares_a_neighbour(each.use, use)]


def _shares_a_neighbour(one: Use, other: Use) -> bool:
    return any(mine and mine == theirs for mine, theirs in zip(one.neighbours, other.neighbours, strict=True))


def _placed(uses: list[Use], source: str, file: str = "") -> dict[str, list[PlacedUse]]:
    labels = {" ".join(label.casefold().split()) for label in _LABEL.findall(source)}
    spans = [None if use.offset is None else (use.offset, use.offset + len(use.written)) for use in uses]
    placed, places = defaultdict(list), places_of(filter(None, spans), source)
    for use, span in zip(uses, spans, strict=True):
        at = use.offset or 0
        label = source[max(0, at - _LONGEST_LABEL) : at].rpartition("[")[2]
        label += source[at : at + _LONGEST_LABEL].partition("]")[0]
        is_a_label = " ".join(label.casefold().split()) in labels
        is_for_a_person = is_a_label or is_meant_in_its_place(source, at, use.written)
        placed[use.written.lower()].append(PlacedUse(use, places[span] if span else None, is_for_a_person, file))
    return placed


def _origin(written: PlacedUse, correction: str | None) -> Origin | None:
    """The place to edit. It has no fix where the correction might do harm."""
    use, place, is_for_a_person, file = written
    if place is None or place.written != use.written:
        return None
    origin = Origin(file, *place)
    if correction is None or is_for_a_person:
        return origin
    if "'" in correction and not file.endswith(_OF_PROSE):  # it may end a string in a template
        return origin
    return origin._replace(fix=with_capitals_of(use.written, correction))
