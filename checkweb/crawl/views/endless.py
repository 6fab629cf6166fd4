"""Families of pages that never end. Each is read only for as long as it brings links to something else.

URLs that differ only in their numbers have one *shape*, as a calendar's do. When a crawl meets many of a shape, it
asks for one whose number is far beyond the rest. A real archive has no such page. If the page exists and leads on
from there, the family is endless. A calendar may also be endless only towards the past. One that goes by months would
take centuries to have many pages, so its years count too.

Other sites name the same page afresh each time, with no number to go by. They show by their *repeats*: pages that
say just what an earlier page said, and that link further repeats, generation after generation.
"""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from checkweb.crawl.views.kinds import form_of
from checkweb.documents import HTML
from checkweb.model.document import Document, PageText
from checkweb.model.sites import looks_like_a_page
from checkweb.model.urls import origin_of, target_of
from checkweb.patterns import regex

_NUMBER = regex(r"[0-9](?<!%.)(?<!%..)[0-9]{0,17}")  # but for the digits of an escape
_LOOK_EVERY = 3000  # URLs
_LEAST_MEMBERS, _MOST_SHAPES, _MOST_NUMBERS = 50, 5, 4
_BARREN = 4000  # pages in a row
_BARREN_YEARS = 10  # of a calendar, which is also looked into as soon as it spans so many
_LONG_AGO = 1200  # a year
_YEAR_OF_A_DATE = regex(r"(?:(?<=year=)|(?<!\d)(?=\d{4}[-/](?:0?[1-9]|1[0-2])(?!\d)))(?:19|20)\d\d")
_DATE = regex(r"(1[5-9]|2[0-4])\d\d(\d\d|\d{4})?|1\d{9}")  # or a Unix time

_COMPARE_EVERY = 100  # pages; comparing takes a parse, so the rest are spared it until a repeat turns up
_REPEATS, _GENERATIONS = 300, 3
_SERIAL_NUMBER = regex(r"(?<!\d)\d{1,7}(?!\d)")
_WORD = regex(r"\w+")


class FarPage(NamedTuple):
    url: str
    number: int
    shape: str
    is_past: bool = False  # it lies far before the rest


class EndlessFamilies:
    def __init__(self, compares_text: bool) -> None:
        self.numbered, self._repeats = NumberedFamilies(), Repeats() if compares_text else None

    def learn(self, url: str, page: Document, new_links: Iterable[str], text_of: Callable[[str], PageText]) -> None:
        """Take in a document, with those of its links below the root that the crawl is about to take up."""
        if self.numbered.patterns:
            new_links = list(new_links)
            self.numbered.harvest(url, new_links)
        # A page that leads nowhere new cannot keep a family going.
        if self._repeats and page.kind in HTML.kinds and self._repeats.is_due() and (new_links := list(new_links)):
            self._repeats.compare(url, page, text_of, new_links)

    def stops(self, url: str) -> bool:
        return self.numbered.stops(url) or (self._repeats is not None and url in self._repeats.dropped)

    def pattern_for(self, url: str) -> str:
        """For a URL that was stopped, the regular expression that excludes its family."""
        return (self._repeats and self._repeats.dropped.get(url)) or self.numbered.patterns[shape_of(url)]


class Repeats:
    def __init__(self) -> None:
        self.dropped: dict[str, str] = {}  # a link -> the regular expression that excludes its family
        self._pages = 0  # since the last comparison
        self._gists: set[int] = set()
        self._generations: dict[str, int] = {}  # how many repeats in a row led to each link
        self._run: dict[str, str] = {}  # the latest pages, as long as each was a repeat, by their shapes
        self._pattern = ""

    def is_due(self) -> bool:
        self._pages += 1
        return bool(self._run) or self._pages >= _COMPARE_EVERY

    def compare(self, url: str, page: Document, text_of: Callable[[str], PageText], new_links: Collection[str]) -> None:
        self._pages, shape = 0, _SERIAL_NUMBER.sub("#", url)
        counts = len(page.links), page.joined_anchors.count("\0")
        quoted = set(_WORD.findall(target_of(shape)))  # a page may show its own address

        def is_known(text: str) -> bool:
            gist = hash((counts, *(word for word in _WORD.findall(text) if word not in quoted)))
            was_known = gist in self._gists
            self._gists.add(gist)
            return was_known

        def whole_text() -> str:
            text = text_of(url)
            return " ".join([page.title, *text.runs, *text.labels])

        # Pages that differ in a serial number are left to the far page, since a real archive may look like this.
        may_repeat = shape not in self._run and all(map(looks_like_a_page, new_links)) and is_known(page.title)
        if may_repeat and is_known(whole_text()):
            self._extend_run(url, shape, new_links)
        else:
            self._run.clear()
            self._generations.clear()
            self._pattern = ""

    def _extend_run(self, url: str, shape: str, new_links: Collection[str]) -> None:
        self._run[shape] = url
        generation = self._generations.pop(url, 0) + 1
        if len(self._run) < _REPEATS or generation < _GENERATIONS:
            self._generations |= dict.fromkeys(new_links, generation)
            return
        if not self._pattern:
            shared = os.path.commonprefix([target_of(each) for each in self._run.values()])  # noqa: RUF071
            self._pattern = re.escape(origin_of(url) + shared) + ".+"
        self.dropped |= dict.fromkeys(new_links, self._pattern)


class NumberedFamilies:
    def __init__(self) -> None:
        self.patterns: dict[str, str] = {}  # an endless shape -> the regular expression that excludes its family
        self._barren: dict[str, int] = {}  # such a family's pages since one last brought something else
        self._latest: list[str] = []
        self._by_year: defaultdict[str, dict[int, str]] = defaultdict(dict)  # for a shape with dates, one URL a year
        self._fruitful_years: dict[str, set[int]] = {}  # of an endless calendar
        self._tried: set[str] = set()

    def note(self, url: str) -> list[FarPage]:
        """Count a URL that has been read. Now and then, this returns pages to ask for."""
        self._latest.append(url)
        if len(self._latest) < _LOOK_EVERY:
            return self._note_date(url)
        members = defaultdict(list)
        for each in self._latest:
            members[shape_of(each)].append(each)
        self._latest = []
        common = sorted(members.keys() - self._tried, key=lambda shape: -len(members[shape]))[:_MOST_SHAPES]
        common = [shape for shape in common if len(members[shape]) >= _LEAST_MEMBERS]
        self._tried.update(common)
        return [page for shape in common for page in _far_pages(shape, members[shape])]

    def _note_date(self, url: str) -> list[FarPage]:
        if (year := _year_in(url)) is None or (shape := shape_of(url)) in self._tried:
            return []
        by_year = self._by_year[shape]
        by_year[year] = url
        if len(by_year) <= _BARREN_YEARS:
            return []
        self._tried.add(shape)
        return list(_far_pages(shape, list(by_year.values())))

    def learn_from_far_page(self, page: FarPage, links: Iterable[str]) -> None:
        """`links` are those of a far page that turned out to exist."""
        near = [url for url in links if any(abs(n - page.number) <= page.number / 50 for n in _numbers(url))]
        if any(_lies_beyond(page, url) for url in near):
            shapes = sorted({page.shape, *map(shape_of, near)})
            pattern = "|".join(_pattern(shape) for shape in shapes if not _extends_another(shape, shapes))
            self.patterns = dict.fromkeys(shapes, pattern) | self.patterns
            if years := self._by_year.get(page.shape):
                self._fruitful_years.setdefault(self.patterns[page.shape], set(years))

    def stops(self, url: str) -> bool:
        if not self.patterns or (family := self.patterns.get(shape_of(url))) is None:
            return False
        years, year = self._fruitful_years.get(family), _year_in(url)
        if years and year and not min(years) - _BARREN_YEARS <= year <= max(years) + _BARREN_YEARS:
            return True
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
            if family in self._fruitful_years and (year := _year_in(url)):
                self._fruitful_years[family].add(year)


def commonest_family(urls: Collection[str]) -> str | None:
    """The form of address that most of these URLs have, if there is one."""
    [(family, members)] = Counter(origin_of(url) + form_of(url) for url in urls).most_common(1)
    return family if 2 * members > len(urls) else None


def shape_of(url: str) -> str:
    start = url.index("/", 8)
    return url[:start] + _NUMBER.sub("#", url[start:])


def _year_in(url: str) -> int | None:
    """Only that of a whole date, since a lone number may well be an article's."""
    year = _YEAR_OF_A_DATE.search(url) if "19" in url or "20" in url else None
    return int(year[0]) if year else None


def _numbers(url: str) -> list[int]:
    return list(map(int, _NUMBER.findall(url, url.index("/", 8))))


def _far_pages(shape: str, members: list[str]) -> Iterator[FarPage]:
    last = max(members, key=_numbers)
    spans = [match.span() for match in _NUMBER.finditer(last, last.index("/", 8))]
    columns = zip(*map(_numbers, members), strict=True)
    for (start, end), column in list(zip(spans, columns, strict=True))[:_MOST_NUMBERS]:
        if len(set(column)) == 1:
            continue
        is_date = _DATE.fullmatch(str(min(column))) and _DATE.fullmatch(str(max(column)))
        far = int(f"9{last[start + 1 : end]}") if is_date else 1000 * max(column) + 10**7
        yield FarPage(f"{last[:start]}{far}{last[end:]}", far, shape)
        if _year_in(last) == int(last[start:end]):
            yield FarPage(f"{last[:start]}{_LONG_AGO}{last[end:]}", _LONG_AGO, shape, is_past=True)


def _lies_beyond(page: FarPage, url: str) -> bool:
    """Whether a far page's link leads still further. The far number counts first, as in ?month=12&year=9026."""
    own, other = _numbers(page.url), _numbers(url)
    if len(own) == len(other):
        first = own.index(page.number)
        own, other = [own[first], *own], [other[first], *other]
    own, other = own[: len(other)], other[: len(own)]
    return other < own if page.is_past else other > own


def _extends_another(shape: str, shapes: list[str]) -> bool:
    return any(shape != other and shape.startswith(other) for other in shapes)


def _pattern(shape: str) -> str:
    return re.escape(shape.removeprefix(origin_of(shape))).replace(r"\#", "[0-9]+")
