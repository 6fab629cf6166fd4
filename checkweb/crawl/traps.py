"""Endless families of pages, such as a calendar's.

URLs that differ only in their numbers have one *shape*. When a crawl meets many of a shape, it asks for one whose
number is far beyond the rest. A real archive has no such page. If the page exists and leads on from there, the family
is endless. Its pages are then read only for as long as they bring links to something else.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from checkweb.model.urls import origin_of

_NUMBER = re.compile(r"%[0-9A-Fa-f]{2}|(\d{1,18})")
_LOOK_EVERY = 3000  # URLs
_LEAST_MEMBERS, _MOST_SHAPES, _MOST_NUMBERS = 50, 5, 4
_BARREN = 4000  # pages in a row
_DATE = re.compile(r"(1[5-9]|2[0-4])\d\d(\d\d|\d{4})?|1\d{9}")  # or a Unix time


class FarPage(NamedTuple):
    url: str
    number: int
    shape: str


class Traps:
    def __init__(self) -> None:
        self.patterns: dict[str, str] = {}  # an endless shape -> the regular expression that excludes its family
        self._barren: dict[str, int] = {}  # such a family's pages since one last brought something else
        self._latest: list[str] = []
        self._tried: set[str] = set()

    def note(self, url: str) -> list[FarPage]:
        """Count a URL that has been read. Now and then, this returns pages to ask for."""
        self._latest.append(url)
        if len(self._latest) < _LOOK_EVERY:
            return []
        members = defaultdict(list)
        for each in self._latest:
            members[shape_of(each)].append(each)
        self._latest = []
        common = sorted(members.keys() - self._tried, key=lambda shape: -len(members[shape]))[:_MOST_SHAPES]
        common = [shape for shape in common if len(members[shape]) >= _LEAST_MEMBERS]
        self._tried.update(common)
        return [page for shape in common for page in _far_pages(shape, members[shape])]

    def learn(self, page: FarPage, links: Iterable[str]) -> None:
        """`links` are those of a far page that turned out to exist."""
        near = [url for url in links if any(abs(n - page.number) <= page.number / 50 for n in _numbers(url))]
        own = _numbers(page.url)
        if any(_numbers(url)[: len(own)] > own[: len(_numbers(url))] for url in near):
            shapes = sorted({page.shape, *map(shape_of, near)})
            pattern = "|".join(_pattern(shape) for shape in shapes if not _extends_another(shape, shapes))
            self.patterns = dict.fromkeys(shapes, pattern) | self.patterns

    def stops(self, url: str) -> bool:
        if not self.patterns or (family := self.patterns.get(shape_of(url))) is None:
            return False
        self._barren[family] = self._barren.get(family, 0) + 1
        return self._barren[family] > _BARREN

    def harvest(self, url: str, new_links: Iterable[str]) -> None:
        """Learn what a page has brought."""
        family = self.patterns.get(shape_of(url))
        if (
            family
            and self._barren.get(family, 0) <= _BARREN
            and any(shape_of(n) not in self.patterns for n in new_links)
        ):
            self._barren[family] = 0


def shape_of(url: str) -> str:
    start = url.index("/", 8)
    return url[:start] + _NUMBER.sub(lambda match: "#" if match[1] else match[0], url[start:])


def _numbers(url: str) -> list[int]:
    return [int(digits) for digits in _NUMBER.findall(url, url.index("/", 8)) if digits]


def _far_pages(shape: str, members: list[str]) -> Iterator[FarPage]:
    last = max(members, key=_numbers)
    spans = [match.span() for match in _NUMBER.finditer(last, last.index("/", 8)) if match[1]]
    columns = zip(*map(_numbers, members), strict=True)
    for (start, end), column in list(zip(spans, columns, strict=True))[:_MOST_NUMBERS]:
        is_date = _DATE.fullmatch(str(min(column))) and _DATE.fullmatch(str(max(column)))
        far = int(f"9{last[start + 1 : end]}") if is_date else 1000 * max(column) + 10**7
        if len(set(column)) > 1:
            yield FarPage(f"{last[:start]}{far}{last[end:]}", far, shape)


def _extends_another(shape: str, shapes: list[str]) -> bool:
    return any(shape != other and shape.startswith(other) for other in shapes)


def _pattern(shape: str) -> str:
    return re.escape(shape.removeprefix(origin_of(shape))).replace(r"\#", "[0-9]+")
