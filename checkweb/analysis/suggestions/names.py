"""Which working page has an address like that of a missing one. These rules see only URLs."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import cache, cached_property
from urllib.parse import unquote

from checkweb.analysis.suggestions.slips import Spellings
from checkweb.model.urls import folder_of, origin_of, prefix_change
from checkweb.patterns import regex

_PAGE_ENDINGS = ("/index.html", "/index.htm", ".html", ".htm", ".md", ".mdx", ".markdown", "/")
_SEPARATOR = regex(r"%20|_|(?<=/)/")
_TREE = regex(
    r"https?://[^/]+/(?:[^/?]+/){0,3}?(?:(?:(?:v|version-)?\d+\.[\dx.]+|(?:v|version-)\d+|latest|stable|dev|next|main"
    r"|master|(?:ar|bn|cs|da|de|el|en|es|fa|fi|fr|he|hi|hu|id|it|ja|jp|ko|kr|nl|pl|pt|ro|ru|sv|th|tr|uk|vi|zh|cn)"
    r"(?:[-_][a-zA-Z]{2,4})?)/)+"
)
_LONGEST_TAIL = 4  # segments
_MOST_NAMESAKES = 20
_SHARED_BY_MANY = 3  # missing pages
_WHOLE_FOLDER = 5  # missing pages


def tree_of(url: str) -> str:
    """The folder of a URL's version or language, such as …/2.0/ or …/de/. Empty if it has none."""
    match = _TREE.match(url)
    return match[0] if match else ""


class Names:
    def __init__(self, missing: Collection[str], working: Collection[str]) -> None:
        self._missing, self._working = missing, working
        self._spellings_in = cache(lambda folder: Spellings(self._by_folder.get(folder, ())))

    def respelt(self, url: str) -> list[str]:
        """The pages whose address differs only in letter case, in word separators or in a page's ending."""
        return self._by_spelling.get(_spelling(url), [])

    def mistyped(self, url: str) -> list[str]:
        """The pages whose address has a slip's difference in one name, which is the page's own or a folder's."""
        if "?" in url:
            return []
        folder, stem, ending = _parts(url)
        spellings = self._spellings_in((folder, ending))
        names = spellings.respelt(stem) or spellings.mistyped(stem)
        beside_it = [self._by_folder[folder, ending][name] for name in names]
        return beside_it or [other for other in self._namesakes(url)[:_MOST_NAMESAKES] if _is_one_slip_from(url, other)]

    def namesakes(self, url: str) -> list[str]:
        """The pages in other folders that have its name, if that tells anything."""
        return self._namesakes(url) if _is_telling(_name(url)) else []

    def has_a_namesake(self, url: str) -> bool:
        return _name(url) in self._by_name

    def likeliest_namesake(self, url: str) -> str | None:
        """The only namesake, or the one to which the same change of folders leads as for many other missing pages."""
        others = self._nearest_namesakes.get(url, [])
        if not 0 < len(others) <= _MOST_NAMESAKES:
            return None
        votes = sorted(((self._votes[prefix_change(url, other)], other) for other in others), reverse=True)
        (most, best), second_most = votes[0], votes[1][0] if len(votes) > 1 else 0
        is_alone = len(votes) == 1 and _is_telling(_name(url))
        # Where a whole folder is missing, one namesake elsewhere is a coincidence.
        neighbours = self._missing_in[folder_of(url)]
        explains_its_folder = neighbours < _WHOLE_FOLDER or 2 * most >= neighbours
        stands_out = is_alone or most >= max(_SHARED_BY_MANY, 2 * second_most)
        return best if stands_out and explains_its_folder else None

    def leaves_its_tree(self, url: str, other: str) -> bool:
        """Whether a page is of another version or language than a missing one, whose own is still there."""
        tree = tree_of(url)
        return bool(tree) and tree_of(other) != tree and tree in self._living_trees

    def _namesakes(self, url: str) -> list[str]:
        return self._by_tree_and_name.get((self._tree_to_stay_in(url), _name(url)), [])

    def _tree_to_stay_in(self, url: str) -> str:
        """A missing page's version or language, or its whole origin if it has none or all of that is gone."""
        tree = tree_of(url)
        return tree if tree and tree in self._living_trees else origin_of(url)

    @cached_property
    def _nearest_namesakes(self) -> dict[str, list[str]]:
        """For each missing page, the namesakes whose paths end most like its own."""
        by_tail = defaultdict(list)
        for (tree, _), others in self._by_tree_and_name.items():
            for other in others:
                for tail in _tails(other):
                    by_tail[tree, tail].append(other)
        nearest = {}
        for url in self._missing:
            if self.has_a_namesake(url) and not self.respelt(url):
                found = (by_tail.get((self._tree_to_stay_in(url), tail)) for tail in _tails(url))
                nearest[url] = next(filter(None, found), [])[: _MOST_NAMESAKES + 1]
        return nearest

    @cached_property
    def _votes(self) -> Counter[tuple[str, str]]:
        """How many missing pages each change of folders would explain."""
        return Counter(prefix_change(url, other) for url, others in self._nearest_namesakes.items() for other in others)

    @cached_property
    def _missing_in(self) -> Counter[str]:
        return Counter(map(folder_of, self._missing))

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        """The working pages that have the name of a missing one."""
        wanted, pages = set(map(_name, self._missing)), defaultdict(list)
        for url in self._working:
            if (name := _name(url)) in wanted:
                pages[name].append(url)
        return dict(pages)

    @cached_property
    def _by_tree_and_name(self) -> dict[tuple[str, str], list[str]]:
        pages = defaultdict(list)
        for name, urls in self._by_name.items():
            for url in urls:
                for tree in {tree_of(url), origin_of(url)} - {""}:
                    pages[tree, name].append(url)
        return pages

    @cached_property
    def _by_spelling(self) -> dict[str, list[str]]:
        pages = defaultdict(list)
        for urls in self._by_name.values():
            for url in urls:
                pages[_spelling(url)].append(url)
        return pages

    @cached_property
    def _by_folder(self) -> dict[tuple[str, str], dict[str, str]]:
        """By a folder that lacks a page and by an ending, the working URL that has each name there."""
        pages: defaultdict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        wanted = {folder_of(url.removesuffix("/")) for url in self._missing}
        for url in self._working:
            if url[: url.rfind("/", 0, -1) + 1] in wanted and "?" not in url:
                folder, stem, ending = _parts(url)
                pages[folder, ending][stem] = url
        return pages

    @cached_property
    def _living_trees(self) -> set[str]:
        return _trees_of(self._working)


def _is_one_slip_from(url: str, other: str) -> bool:
    segments, others = url.split("/"), other.split("/")
    different = [pair for pair in zip(segments, others, strict=False) if pair[0] != pair[1]]
    if len(segments) != len(others) or len(different) != 1:
        return False
    typed, meant = different[0]
    spellings = Spellings([meant])
    return bool(spellings.respelt(typed) or spellings.mistyped(typed))


def _trees_of(urls: Iterable[str]) -> set[str]:
    return set(map(tree_of, {url[: url.rfind("/") + 1] for url in urls}))


def _parts(url: str) -> tuple[str, str, str]:
    """A URL's folder, its last name without escapes, and that name's ending, which may be a slash."""
    folder, _, name = url.removesuffix("/").rpartition("/")
    stem, dot, ending = name.rpartition(".")
    if url.endswith("/") or not stem:
        return f"{folder}/", unquote(name), "/" if url.endswith("/") else ""
    return f"{folder}/", unquote(stem), dot + ending


def _spelling(url: str) -> str:
    """What is left of an address without the differences that are slips of style."""
    origin = origin_of(url)
    path = _without_ending(url[len(origin) :].lower())
    return origin + _SEPARATOR.sub(lambda sign: "" if sign[0] == "/" else "-", path)


def _name(url: str) -> str:
    return _without_ending(url.lower()).rpartition("/")[2].replace("%20", "-").replace("_", "-")


def _without_ending(url: str) -> str:
    if not url.endswith(_PAGE_ENDINGS):
        return url
    return url.removesuffix(next(filter(url.endswith, _PAGE_ENDINGS)))


def _tails(url: str) -> list[str]:
    """The ends of a URL's path, the longest first."""
    segments = _spelling(url).split("/")[3:][-_LONGEST_TAIL:]
    return ["/".join(segments[start:]) for start in range(len(segments))]


def _is_telling(name: str) -> bool:
    """Whether a name is particular enough that a page elsewhere which has it may be the same page."""
    return len(re.findall("[a-z]", name.partition(".")[0])) >= 3 and not name.startswith(("index", "default", "readme"))
