"""Where a word stands on a page, where somebody wrote it, and whether it is safe to change there."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from checkweb.analysis.sources import Sources
from checkweb.analysis.spelling.intent import is_meant_in_its_place, is_meant_on_its_page
from checkweb.crawl.results import Results
from checkweb.documents import HTML
from checkweb.documents.marks import Use, uses_of
from checkweb.documents.spans import column_of, line_numbers
from checkweb.model.urls import without_passwords
from checkweb.model.words import with_capitals_of
from checkweb.report import Finding, Origin, Source

if TYPE_CHECKING:
    from checkweb.analysis.origins.source_files import SourceFile
    from checkweb.analysis.origins.tracer import Tracer

_OF_PROSE = (".md", ".markdown", ".mdx", ".qmd", ".html", ".htm", ".hbs", ".ipynb", ".rst", ".adoc")
_LABEL = re.compile(r"\[([^\[\]]+)\][:\]]")  # of a link's definition, or of a wiki's link
_LONGEST_CONTEXT, _LONGEST_LABEL = 200, 1000


class Placed(NamedTuple):
    use: Use
    line: int | None
    column: int
    is_a_label: bool  # a link finds its target by this text
    is_whole: bool  # no markup splits it
    may_be_meant: bool  # where it stands


class Places:
    def __init__(self, results: Results, sources: Sources, pages: Mapping[str, Iterable[str]]) -> None:
        """`pages` has those of each word."""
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
        site, document = self._results.scope.site_of(page), self._results.document(page)
        assert document is not None
        here, tracer = self._on_page(page).get(finding.subject, []), site and self._sources.tracer(site)
        file, known = self._sources.file_of(page), page in finding.known_pages
        if tracer:
            written = self._traced(finding.subject, [each.use for each in here], tracer, page)
        else:
            written = [(file, each) if file and self._sources.is_hand_written(site) else None for each in here]
        # Unless the page is its own source, an anchor that has the word is made from its heading.
        names_an_anchor = finding.subject in document.joined_anchors.lower() and (
            tracer or document.kind not in HTML.kinds
        )
        correction = finding.suggestion or ""
        links = [link for link in (*document.links, *document.fragments) if link.partition("#")[0] != page]
        is_meant = cache(lambda spelt: is_meant_on_its_page(spelt, correction, self.uses(finding.subject, page), links))
        for (use, line, *_), place in zip(here, written, strict=True):
            if use in slipped:
                fix = finding.suggestion and with_capitals_of(use.written, finding.suggestion)
                may_fix = place and correction and not (place[1].may_be_meant or is_meant(use.written))
                origin = place and _origin(*place, correction if may_fix else None, bool(names_an_anchor))
                context = without_passwords(use.context)[:_LONGEST_CONTEXT]
                yield Source(page, file, line, context, use.written, fix, known, origin)

    def _read_page(self, page: str) -> dict[str, list[Placed]]:
        document = self._results.document(page, with_source=True)
        assert document is not None
        source = self._sources.text_of(page, document)
        return _placed(uses_of(self._words_on[page], source, self._sources.syntax_of(page)), source)

    def _read_file(self, file: "SourceFile") -> dict[str, list[Placed]]:
        text = file.text()
        if not any(map(text.lower().__contains__, self._words)):
            return {}
        return _placed(uses_of(self._words, text, file.syntax), text)

    def _traced(self, word: str, uses: list[Use], tracer: "Tracer", page: str) -> list[tuple[str, Placed] | None]:
        """Each use comes from the page's own source, or else from the one template that has it beside the same word."""

        def written_in(files: Sequence["SourceFile"]) -> list[tuple[str, Placed]]:
            places = ((file.path.as_posix(), each) for file in files for each in self._in_file(file).get(word, ()))
            return [(file, each) for file, each in places if not each.use.is_code]

        own = written_in([file] if (file := tracer.source_of(page)) else [])
        found: list[tuple[str, Placed] | None] = []
        for use in uses:
            alike = [each for each in uses if each.neighbours == use.neighbours]
            same = [each for each in own if each[1].use.neighbours == use.neighbours]
            if len(same) == len(alike):
                found.append(same[alike.index(use)])
                continue
            for candidates in same, own, written_in(tracer.templates):
                if near := [each for each in candidates if candidates is same or _shares_a_neighbour(each[1].use, use)]:
                    break
            found.append(near[0] if len(near) == 1 else None)
        return found


def _shares_a_neighbour(one: Use, other: Use) -> bool:
    return any(mine and mine == theirs for mine, theirs in zip(one.neighbours, other.neighbours, strict=True))


def _placed(uses: list[Use], source: str) -> dict[str, list[Placed]]:
    labels = {" ".join(label.casefold().split()) for label in _LABEL.findall(source)}
    placed, lines = defaultdict(list), line_numbers(source, [use.offset for use in uses if use.offset is not None])
    for use in uses:
        line, column = (None, 0) if use.offset is None else (lines[use.offset], column_of(use.offset, source))
        at = use.offset or 0
        label = source[max(0, at - _LONGEST_LABEL) : at].rpartition("[")[2]
        label += source[at : at + _LONGEST_LABEL].partition("]")[0]
        is_a_label = " ".join(label.casefold().split()) in labels
        is_whole = use.offset is not None and source.startswith(use.written, use.offset)
        may_be_meant = is_whole and is_meant_in_its_place(source, at, use.written)
        placed[use.written.lower()].append(Placed(use, line, column, is_a_label, is_whole, may_be_meant))
    return placed


def _origin(file: str, placed: Placed, correction: str | None, names_an_anchor: bool) -> Origin | None:
    use, line, column, is_a_label, is_whole, _ = placed
    breaks_a_link = is_a_label or (use.in_heading and names_an_anchor)
    may_end_a_string = "'" in (correction or "") and not file.endswith(_OF_PROSE)
    fix = with_capitals_of(use.written, correction) if correction and not (breaks_a_link or may_end_a_string) else None
    return Origin(file, line, column, use.written, fix) if line and is_whole else None
