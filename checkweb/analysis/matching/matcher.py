"""Match the pages of an old site with those of a new one, by their own text and one to one."""

from collections.abc import Callable, Collection, Set
from os.path import commonprefix
from typing import NamedTuple

from checkweb.analysis.matching.corpus import Corpus, Page
from checkweb.analysis.matching.rivals import are_alike, beats, differ_in_subject, kinship
from checkweb.analysis.matching.shingles import boilerplate_of, likeness, shingles_of, words_of
from checkweb.documents.html.content import content_of
from checkweb.storage.spool import Spool

_SAMPLE = 150  # pages of each site, from which its boilerplate is learnt
_KEYS_IN_ALL = 100_000
_FEWEST_KEYS, _MOST_KEYS = 24, 400  # for one page
_MOST_DOUBTS = 3
_NEARLY_THE_SAME = 0.95  # a likeness


class Pages(NamedTuple):
    """Of one site. They include some that have not moved: see `context_for`."""

    urls: Collection[str]
    source_of: Callable[[str], str]  # a page's HTML
    may_fork: bool = False  # `source_of` works in a fork too


class Match(NamedTuple):
    url: str | None = None
    candidates: tuple[str, ...] = ()  # where the text cannot tell a few pages apart


class Matcher:
    def __init__(self, old: Pages, new: Pages, spool: Spool) -> None:
        self._old_source, self._new_source = old.source_of, new.source_of
        old_sample, new_sample = _sample_of(old), _sample_of(new)
        self._boilerplate: set[int] = set()
        self._site_names: set[bytes] = set()  # many themes make the site's name the heading of each page
        for sample in old_sample.values(), new_sample.values():
            self._boilerplate |= boilerplate_of([page.shingles for page in sample])
            self._site_names |= boilerplate_of([{page.heading} for page in sample])
        # More keys find a match after heavier editing, and a small site can afford them.
        keys_per_page = _KEYS_IN_ALL // max(len(old.urls), len(new.urls), 1)
        keys_per_page = min(max(keys_per_page, _FEWEST_KEYS), _MOST_KEYS)
        self._old = self._corpus_of(old, old_sample, keys_per_page, spool)
        self._new = self._corpus_of(new, new_sample, keys_per_page, spool)

    def match(self, old_url: str) -> Match:
        """The new page that has this old page's content."""
        old = self._old.page(old_url)
        candidates = list(map(self._new.page, self._new.candidates(old)))
        alike = [page for page in candidates if are_alike(old, page)]
        for page in alike:
            if all(beats(page, rival, old) for rival in candidates if rival is not page):
                return Match(page.url) if self._holds(old, page) else Match()
        copies = [page.url for page in alike if self._holds(old, page)]
        return Match(None, tuple(sorted(copies)) if len(copies) <= _MOST_DOUBTS else ())

    def likeness(self, old_url: str, new_url: str) -> float:
        """How alike two pages are, from 0 to 1. It is 0 if the matcher was not given both."""
        if old_url not in self._old or new_url not in self._new:
            return 0.0
        return likeness(self._old.page(old_url).shingles, self._new.page(new_url).shingles)

    def is_as_good(self, old_url: str, new_url: str, match: str | None) -> bool:
        """Whether a new page serves as well as the old page's match, as another version or a part of it does."""
        if old_url not in self._old or new_url not in self._new:
            return False
        old, new = self._old.page(old_url), self._new.page(new_url)
        if match is None:
            return are_alike(old, new)
        is_as_close = any(kinship(old, new)) and kinship(old, new) >= kinship(old, self._new.page(match))
        return is_as_close and are_alike(old, new)

    def _holds(self, old: Page, new: Page) -> bool:
        """Whether the best of an old page's candidates is really that page."""
        return self._has_the_best_claim(old, new) and self._has_the_same_subject(old, new)

    def _has_the_same_subject(self, old: Page, new: Page) -> bool:
        if old.heading == new.heading or likeness(old.shingles, new.shingles) >= _NEARLY_THE_SAME:
            return True
        old_text, new_text = content_of(self._old_source(old.url)).text, content_of(self._new_source(new.url)).text
        return not differ_in_subject(old, new, old_text, new_text)

    def _has_the_best_claim(self, old: Page, new: Page) -> bool:
        """One old page may have had several addresses, and those are no rivals of each other."""
        rivals = (self._old.page(url) for url in self._old.candidates(new) if url != old.url)
        return all(_is_a_copy(old, rival) or beats(old, rival, new) for rival in rivals)

    def _corpus_of(self, pages: Pages, sample: dict[str, Page], keys_per_page: int, spool: Spool) -> Corpus:
        def without_boilerplate(url: str) -> Page:
            page = sample.pop(url, None) or _read(url, pages)
            heading = b"" if page.heading in self._site_names else page.heading
            return Page(url, heading, page.shingles - self._boilerplate)

        return Corpus(pages.urls, without_boilerplate, keys_per_page, spool, pages.may_fork)


def context_for(wanted: Set[str], urls: Collection[str]) -> set[str]:
    """Of a site's pages, those that the matcher needs beside the wanted ones. Reading all would take far longer.

    A sample shows what the whole site shares, and each page's nearest neighbour shows what its section does.
    """
    context, in_order = set(sample_from(urls)), sorted(urls)
    for index, url in enumerate(in_order):
        if url in wanted and len(in_order) > 1:
            context.add(_nearest(url, in_order[max(index - 1, 0) : index] + in_order[index + 1 : index + 2]))
    return context


def _nearest(url: str, others: list[str]) -> str:
    return max(others, key=lambda other: len(commonprefix([url, other])))  # noqa: RUF071


def _is_a_copy(old: Page, other: Page) -> bool:
    return old.shingles == other.shingles and old.heading == other.heading


def _sample_of(pages: Pages) -> dict[str, Page]:
    return {url: _read(url, pages) for url in sample_from(pages.urls)}


def sample_from(urls: Collection[str]) -> list[str]:
    """A few pages from all parts of a site."""
    return sorted(urls)[:: len(urls) // _SAMPLE + 1]


def _read(url: str, pages: Pages) -> Page:
    heading, text = content_of(pages.source_of(url))
    return Page(url, b" ".join(words_of(heading)), shingles_of(text))
