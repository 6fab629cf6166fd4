"""Why one link stands on many pages: it is in the site's menu or footer, or lists of posts quote the post that has it.

Either way there is one place to edit. A page's tree is built only when a report asks for its sources, and a link that
stands alike on page after page is looked at on only a few of them.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from checkweb.analysis.sources import Sources
from checkweb.crawl.results import Results
from checkweb.documents import HTML, names_of
from checkweb.report import Finding, Source

_PAGES_OF_A_TEMPLATE = 3  # two pages may share a link in a menu by chance, as their "next" and "previous"
_PAGES_LOOKED_AT = 3  # if a link stands alike on so many in a row, it is taken to stand so on the rest
_LARGEST_PAGE = 1_000_000  # bytes; the tree of an index of everything would take longer than the rest of the report


class Repeat(NamedTuple):
    region: str | None = None
    quoted_from: str | None = None


class Repeats:
    def __init__(self, results: Results, sources: Sources) -> None:
        self._results, self._sources = results, sources
        self._repeated = [finding for finding in results.findings.values() if len(finding.pages) > 1]
        self._repeats_on = cache(self._read)  # each page is read once, for all of its findings

    def explain(self, finding: Finding, sources: Iterator[Source]) -> Iterator[Source]:
        """The same sources, each with its `region` or its `quoted_from` if it has one."""
        if len(finding.pages) <= 1:
            yield from sources
            return
        own_pages = set(finding.pages)
        # For each way in which a page words its links: what was last found for it, and how many times in a row.
        latest: dict[tuple[str, ...], tuple[list[Repeat], int]] = {}
        for page, group in groupby(sources, attrgetter("page")):
            here = list(group)
            texts = tuple(source.text for source in here)
            repeats, times = latest.get(texts, ([], 0))
            if times < _PAGES_LOOKED_AT:
                found = _one_for_each(len(here), self._repeats_on(page).get(finding.subject, []))
                found = [_that_applies(repeat, own_pages) for repeat in found]
                is_alike = found == repeats and not any(repeat.quoted_from for repeat in found)
                repeats = found
                latest[texts] = repeats, times + 1 if is_alike else 1
            for source, (region, quoted_from) in zip(here, repeats, strict=True):
                yield source._replace(region=region, quoted_from=quoted_from) if region or quoted_from else source

    @cached_property
    def _subjects(self) -> set[str]:
        return {finding.subject for finding in self._repeated}

    @cached_property
    def _words_on(self) -> dict[str, list[str]]:
        words = defaultdict(list)
        for finding in self._repeated:
            if finding.check == "spelling" and finding.subject.isalpha():
                for page in finding.pages:
                    words[page].append(finding.subject)
        return words

    def _read(self, page: str) -> dict[str, list[Repeat]]:
        """For each finding's subject on a page, how each element that has it repeats."""
        visit = self._results.store.visit(page)
        document = self._results.document(page, with_source=True) if visit and visit.size < _LARGEST_PAGE else None
        if document is None or document.kind not in HTML.kinds:
            return {}
        from checkweb.documents.html.regions import setting_of
        from checkweb.documents.html.search import selector_for
        from checkweb.documents.html.tree import parse_html

        tree = parse_html(document.final_source or self._sources.text_of(page, document))
        elements = defaultdict(list)
        if links := self._subjects.intersection([*document.links, *document.fragments, *document.malformed]):
            for element in tree.css(selector_for(links, document.base)):
                written = element.attrs.get("href") or element.attrs.sget("src")
                for subject in links.intersection(names_of(written, document)):
                    elements[subject].append(element)
        for word in self._words_on.get(page, ()):
            elements[word] = tree.css(f'body :lexbor-contains("{word}" i)')

        def repeat_of(region: str | None, entry_link: str | None) -> Repeat:
            # A page that names another as its canonical address, such as one with a reply form, repeats that one.
            original = next(names_of(entry_link, document), None) if entry_link else document.canonical
            return Repeat(region, None if region or original == page else original)

        return {subject: [repeat_of(*setting_of(each)) for each in some] for subject, some in elements.items()}


def _one_for_each(sources: int, elements: list[Repeat]) -> list[Repeat]:
    """Both are in the page's order, but like links on one line are one source, and a script may add more."""
    if len(elements) == sources:
        return elements
    is_clear = elements and (len(set(elements)) == 1 or all(each.region for each in elements))
    return [elements[0] if is_clear else Repeat()] * sources


def _that_applies(repeat: Repeat, pages: set[str]) -> Repeat:
    return Repeat(
        repeat.region if len(pages) >= _PAGES_OF_A_TEMPLATE else None,
        repeat.quoted_from if repeat.quoted_from in pages else None,
    )
