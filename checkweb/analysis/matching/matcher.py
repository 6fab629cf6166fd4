"""Match the pages of an old site with those of a new one, by their own text and one to one."""

from collections.abc import Callable, Collection, Iterator, Set
from itertools import pairwise
from typing import NamedTuple

from checkweb.analysis.matching.corpus import Corpus, Page
from checkweb.analysis.matching.rivals import are_alike, beats
from checkweb.analysis.matching.shingles import boilerplate_of, likeness, shingles_of, words_of
from checkweb.documents.html.content import content_of
from checkweb.storage.spool import Spool

_SAMPLE = 150  # pages of each site, from which its boilerplate is learnt
_KEYS_IN_ALL = 200_000
_FEWEST_KEYS, _MOST_KEYS = 16, 400  # for one page
_MOST_DOUBTS = 3


class Pages(NamedTuple):
    """Of one site. They include some that have not moved: see `context_for`."""

    urls: Collection[str]
    source_of: Callable[[str], str]  # a page's HTML


class Match(NamedTuple):
    url: str | None = None
    candidates: tuple[str, ...] = ()  # where the text cannot tell a few pages apart


class Matcher:
    def __init__(self, old: Pages, new: Pages, spool: Spool) -> None:
        old_sample, new_sample = _sample_of(old), _sample_of(new)
        self._boilerplate = boilerplate_of([page.shingles for page in old_sample.values()])
        self._boilerplate |= boilerplate_of([page.shingles for page in new_sample.values()])
        # More keys find a match after heavier editing, and a small site can afford them.
        keys_per_page = _KEYS_IN_ALL // max(len(old.urls), len(new.urls), 1)
        keys_per_page = min(max(keys_per_page, _FEWEST_KEYS), _MOST_KEYS)
        self._old = Corpus(self._without_boilerplate(old, old_sample), keys_per_page, spool)
        self._new = Corpus(self._without_boilerplate(new, new_sample), keys_per_page, spool)

    def match(self, old_url: str) -> Match:
        """The new page that has this old page's content."""
        old = self._old.page(old_url)
        candidates = list(map(self._new.page, self._new.candidates(self._old.keys_of(old_url))))
        alike = [page for page in candidates if are_alike(old, page)]
        for page in alike:
            if all(beats(page, rival, old) for rival in candidates if rival is not page):
                return Match(page.url) if self._has_the_best_claim(old, page) else Match()
        copies = [page.url for page in alike if self._has_the_best_claim(old, page)]
        return Match(None, tuple(sorted(copies)) if len(copies) <= _MOST_DOUBTS else ())

    def likeness(self, old_url: str, new_url: str) -> float:
        """From 0 to 1. It is 0 if the matcher was not given both pages."""
        if old_url not in self._old or new_url not in self._new:
            return 0.0
        return likeness(self._old.page(old_url).shingles, self._new.page(new_url).shingles)

    def _has_the_best_claim(self, old: Page, new: Page) -> bool:
        """One old page may have had several addresses, and those are no rivals of each other."""
        rivals = (self._old.page(url) for url in self._old.candidates(self._new.keys_of(new.url)) if url != old.url)
        return all(_is_a_copy(old, rival) or beats(old, rival, new) for rival in rivals)

    def _without_boilerplate(self, pages: Pages, sample: dict[str, Page]) -> Iterator[Page]:
        for url in sorted(pages.urls):
            page = sample.pop(url, None) or _read(url, pages)
            yield Page(url, page.heading, page.shingles - self._boilerplate)


def context_for(wanted: Set[str], urls: Collection[str]) -> set[str]:
    """Of a site's pages, those that the matcher needs beside the wanted ones. Reading all would take far longer.

    A sample shows what the whole site shares, and each page's neighbours show what its section does.
    """
    context = set(_spread(urls))
    for before, after in pairwise(sorted(urls)):
        if before in wanted or after in wanted:
            context.update((before, after))
    return context


def _is_a_copy(old: Page, other: Page) -> bool:
    return old.shingles == other.shingles and old.heading == other.heading


def _sample_of(pages: Pages) -> dict[str, Page]:
    return {url: _read(url, pages) for url in _spread(pages.urls)}


def _spread(urls: Collection[str]) -> list[str]:
    """A sample from all parts of a site."""
    return sorted(urls)[:: len(urls) // _SAMPLE + 1]


def _read(url: str, pages: Pages) -> Page:
    heading, text = content_of(pages.source_of(url))
    return Page(url, b" ".join(words_of(heading)), shingles_of(text))
