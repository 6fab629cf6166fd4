"""How a static host serves a build: its rules for redirects and rewrites, and the addresses that it gives to files."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote

from checkweb.model.urls import origin_of, path_of
from checkweb.patterns import regex

_INDEX_OR_ENDING = regex(r"(^/|/)index(\.html)?/?$|\.html/?$")
_HAS_AN_ENDING = regex(r"[^/]\.\w+/?$")


class Condition(NamedTuple):
    """A parameter that a URL's query must have."""

    key: str
    pattern: str  # a regular expression for its whole value
    placeholder: str = ""  # what stands for its value in the target


class Rule(NamedTuple):
    pattern: str  # a regular expression for a whole path
    target: str  # as written
    status: int
    forced: bool  # it applies even where there is a file
    segments: Sequence[str] = ()  # those that every path has which it matches
    placeholders: Sequence[tuple[str, int]] = ()  # what stands in the target for each of the pattern's groups
    query: Sequence[Condition] = ()
    origin: str = ""  # set if it applies only there
    source: str = ""  # set if it is meant for one path
    file: str = ""
    line: int | None = None
    column: int | None = None

    @property
    def is_fixed(self) -> bool:
        """Whether it always leads to the same place."""
        names = [name for name, _ in self.placeholders] + [condition.placeholder for condition in self.query]
        return not any(name and name in self.target for name in names)


class Rules:
    """Rules in the order in which they apply, indexed so that a URL is tried only against those that may match it."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules
        self._compiled = cache(re.compile)  # the module's own cache holds only a few hundred
        keys = [_keys_of(rule) for rule in rules]
        uses = Counter(key for each in keys for key in each)
        self._by_key: defaultdict[str | None, list[int]] = defaultdict(list)
        for number, each in enumerate(keys):
            self._by_key[min(each, key=uses.__getitem__, default=None)].append(number)

    def matching(self, url: str) -> Iterator[tuple[Rule, str]]:
        """Each rule that matches, with the target that it gives this URL."""
        path, query = path_of(url), dict(parse_qsl(url.partition("?")[2], keep_blank_values=True))
        spellings = dict.fromkeys([path, unquote(path), unquote(path, "latin-1")])  # as people write them, and as bytes
        keys = {None, *(segment for each in spellings for segment in each.split("/")), *map("=".join, query.items())}
        for number in sorted(number for key in keys for number in self._by_key.get(key, ())):
            rule = self._rules[number]
            match = next(filter(None, map(self._compiled(rule.pattern).fullmatch, spellings)), None)
            if match and rule.origin in ("", origin_of(url)) and self._meets(rule.query, query):
                values = {condition.placeholder: query[condition.key] for condition in rule.query}
                values |= {name: match[group] or "" for name, group in reversed(rule.placeholders)}
                yield rule, _filled_in(rule.target, values)

    def _meets(self, conditions: Sequence[Condition], query: dict[str, str]) -> bool:
        return all(key in query and self._compiled(pattern).fullmatch(query[key]) for key, pattern, _ in conditions)


class Host(NamedTuple):
    """The defaults are what most hosts do."""

    rules: Sequence[Rule] = ()
    serves_bare_names: bool = True  # /about is about.html
    serves_slashed_names: bool = False  # /about/ is too
    clean_urls: bool = False  # it redirects /about.html to /about
    trailing_slash: bool | None = None  # it redirects /about to /about/, or the other way round
    functions: tuple[str, ...] = ()  # the starts of the paths at which it runs programs, which no build shows

    def normal_path(self, path: str) -> str:
        """Where the host's own redirects take a path, before any rule sees it."""
        if self.clean_urls:
            path = _INDEX_OR_ENDING.sub("", path) or "/"
        if self.trailing_slash is None or (self.trailing_slash and path.startswith("/.well-known")):
            return path
        if not self.trailing_slash or _HAS_AN_ENDING.search(path):
            return path.removesuffix("/") or "/"
        return path if path.endswith("/") or "." in path.rpartition("/")[2] else f"{path}/"


def literal_segments(source: str, special: str) -> list[str]:
    """The segments of a rule's source that have none of the characters which are special in its syntax."""
    return [segment for segment in source.split("/") if segment and set(segment).isdisjoint(special)]


def _keys_of(rule: Rule) -> list[str]:
    return [*rule.segments, *(f"{key}={pattern}" for key, pattern, _ in rule.query if pattern.isalnum())]


def _filled_in(target: str, values: dict[str, str]) -> str:
    names = sorted(filter(None, values), key=len, reverse=True)
    return re.sub("|".join(map(re.escape, names)), lambda name: values[name[0]], target) if names else target
