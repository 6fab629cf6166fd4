"""Which tags a site's pages have in common: menus and footers. They are often a third."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, compress, repeat

from checkweb.model.urls import origin_of

_SAMPLE, _ROUND = 4, 32  # pages; what the first few of each round share is taken for the boilerplate
_LARGEST = 200_000  # characters


class Boilerplate:
    """A wrong guess costs only time, since no page is given a piece that it lacks."""

    def __init__(self) -> None:
        self._shared: list[str] = []
        self._in_common: list[str] = []
        self._pages = 0

    def learn_from(self, page: Sequence[str]) -> None:
        turn = self._pages % _ROUND
        self._pages += 1
        if turn == 0:
            sizes = accumulate(map(len, page))
            self._in_common = [piece for piece, size in zip(page, sizes, strict=True) if size <= _LARGEST]
        elif turn < _SAMPLE:
            self._in_common = list(filter(set(page).__contains__, self._in_common))
        if turn == _SAMPLE - 1:
            self._shared = self._in_common

    def take_from(self, page: dict[str, bool]) -> tuple[str, ...]:
        """Remove it from a page's pieces, and return as much of it as was there."""
        shared = self._shared  # a large page's thread may replace them meanwhile
        return tuple(compress(shared, map(page.pop, shared, repeat(False))))


def boilerplate_near(url: str) -> Boilerplate:
    """Pages at one depth write their relative links alike."""
    return _boilerplate_at(origin_of(url), url.count("/"))


@lru_cache(maxsize=64)
def _boilerplate_at(origin: str, depth: int) -> Boilerplate:
    return Boilerplate()
