"""The pages of one site, with an index that finds those whose text may be like a given one."""

import sys
from array import array
from collections import Counter
from collections.abc import Callable, Collection
from itertools import chain
from typing import NamedTuple

from checkweb.analysis.matching.shingles import Shingles
from checkweb.runtime.forks import in_parallel
from checkweb.storage.spool import Span, Spool

_MOST_PAGES_FOR_A_KEY = 30  # or text that a whole section shares would make a search take quadratic time
_MOST_CANDIDATES = 12
_RANGE = 2**sys.hash_info.width
_LOWEST = -_RANGE // 2
_LEAST_SHARE = 1 / 4  # of the keys that the best candidate has


class Page(NamedTuple):
    url: str
    heading: bytes  # its words
    shingles: Shingles


class _Entry(NamedTuple):
    heading: bytes
    shingles: Span


class Corpus:
    """A page's *keys* are its lowest shingles. Pages with much the same text have much the same keys.

    Only the keys stay in memory. The shingles themselves go to the spool.
    """

    def __init__(
        self, urls: Collection[str], read: Callable[[str], Page], keys_per_page: int, spool: Spool, may_fork: bool
    ) -> None:
        self._keys_per_page, self._spool = keys_per_page, spool
        self._entries: dict[str, _Entry] = {}
        self._urls_by_key: dict[int, tuple[str, ...]] = {}

        def digest(url: str) -> tuple[bytes, bytes, list[int]]:
            page = read(url)
            return page.heading, array("q", list(page.shingles)).tobytes(), self._keys_of(page)

        for url, (heading, shingles, keys) in in_parallel(digest, sorted(urls), may_fork):
            self._entries[url] = _Entry(heading, spool.add(shingles))
            self._index(url, keys)

    def __contains__(self, url: str) -> bool:
        return url in self._entries

    def page(self, url: str) -> Page:
        heading, span = self._entries[url]
        return Page(url, heading, set(array("q", self._spool.read(span))))

    def candidates(self, page: Page) -> list[str]:
        """The pages that have the most keys in common with this page of another site."""
        counts = Counter(chain.from_iterable(filter(None, map(self._urls_by_key.get, self._keys_of(page)))))
        best = counts.most_common(_MOST_CANDIDATES)
        return [url for url, count in best if count >= _LEAST_SHARE * best[0][1]]

    def _index(self, url: str, keys: list[int]) -> None:
        index = self._urls_by_key
        shared = {key: (*index[key], url)[:_MOST_PAGES_FOR_A_KEY] for key in filter(index.__contains__, keys)}
        index.update(dict.fromkeys(keys, (url,)) | shared)

    def _keys_of(self, page: Page) -> list[int]:
        """Shingles are spread evenly over their range, so a limit picks about the right number without a sort."""
        limit = _LOWEST + _RANGE * self._keys_per_page // max(len(page.shingles), 1)
        return [shingle for shingle in page.shingles if shingle < limit]
