"""The kind of a link: what it has in common with the links that the same template makes on other pages.

    the link                                          example                              its kind
    is named as an alternate of its page              /?p=7 on /bread/                     /?p=#
    has a query, and its page's name or address       /w?id=bread&do=log on /w?id=bread    /w?id=*&do=log
    adds to its page's filters                        /l?a=1&b=2&sort=up on /l?a=1&b=2     /l?*&sort=up
    adds to its page's path                           /bread/print/ on /bread/             /*/print/
    has a query, and stands on a view                 /w?id=cake&rev=3 on a history        /w?id&rev

Any other link has no kind, and is always requested. That covers what authors write, since a page's text links other
pages and not its own views, and it covers the next page of a list.
"""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote_plus

from checkweb.model.urls import origin_of, path_of, target_of
from checkweb.patterns import regex

_NUMBER = regex(r"\b(?=[a-f]*\d)[0-9a-f]{7,}\b|\d+")  # also in hexadecimal, as a shortened hash is
_COMMIT = regex(r"[/=-]([0-9a-f]{40}(?:[0-9a-f]{24})?)(?![^/.?&])")  # it selects a version, as a query would
_LENGTH_OF_A_HASH = 40
_PLAIN_FILES = (".html", ".txt", ".css", ".js", ".svg", ".png", ".jpg")
_PAGE_NUMBER = regex(
    r"[?&;](?:p|pg|[\w.-]*paged?(?:_?n(?:o|um|umber))?|(?:limit)?start|offset|skip)=\d+|/(?:comment-)?page[-/]\d+",
    re.IGNORECASE,
)
_VALUE_WITH_A_NAME = regex(r"=[^&=*]*+\*[^&]*")
_BLANKS = regex(r"\*(?:/\*)+")
_SCRIPT = regex(r".*\.(?:php|cgi|aspx?|jsp)")
_ENDING = regex(r"(?:/index)?\.\w{2,5}$")
_LANGUAGE_OR_VERSION = regex(r"[a-z]{2}(?:[-_][a-zA-Z]{2,4})?|v?\d[\w.]*|latest|stable|next|dev")


class Kind(NamedTuple):
    pattern: str  # with * for what a link shares with its page, # for a number, and … from a commit's hash on
    is_alternate: bool = False
    is_on_a_view: bool = False

    @property
    def has_a_commit(self) -> bool:
        return "…" in self.pattern

    @property
    def is_a_plain_path(self) -> bool:
        """Static sites have such links too, and their files do not fail together."""
        return not (self.is_alternate or self.is_on_a_view or "?" in self.pattern or self.has_a_commit)


class Address:
    """A page's address, taken apart so that its links can be compared with it."""

    def __init__(self, url: str) -> None:
        self.url = url
        self._path, self._pairs = path_of(url), _pairs_of(url)
        self._segments = [segment for segment in _ENDING.sub("", self._path).split("/") if segment]

    @cached_property
    def _names(self) -> list[str]:
        """What a link about this page may call it, the longest first."""
        names = [pair.partition("=")[2] for pair in self._pairs] + _COMMIT.findall(self._path)
        return sorted({_plain(name) for name in [*names, *self._segments[-1:]] if name}, key=len, reverse=True)

    def kind_of(self, link: str, is_alternate: bool) -> Kind | None:
        """The kind of a link on this page, or None unless the link is about this very page."""
        if is_alternate:
            return Kind(self._pattern_of(link), is_alternate=True)
        if selects_a_version(link):
            walks_through_history = names_a_commit(self.url) and names_a_commit(link)
            is_about_the_page = self.is_named_in(link) or walks_through_history or self.is_extended_by(link)
            return Kind(self._pattern_of(link)) if is_about_the_page and not self.is_continued_by(link) else None
        return self._kind_of_plain_path(link)

    def is_named_in(self, link: str) -> bool:
        return self._blanked(link) != _plain(target_of(link))

    def has_the_name_of(self, link: str) -> bool:
        """Whether the link has this path, perhaps with another ending, as a list's export has."""
        return _ENDING.sub("", path_of(link)) == _ENDING.sub("", self._path)

    def is_extended_by(self, link: str) -> bool:
        """Whether the link is this address with more in its query."""
        return path_of(link) == self._path and set(self._pairs) < set(_pairs_of(link))

    def is_continued_by(self, link: str) -> bool:
        """Whether the link differs from this address only by a page number."""
        return _without_page_number(link) == _without_page_number(self.url)

    def _kind_of_plain_path(self, link: str) -> Kind | None:
        if not self._segments or self._segments[-1] not in link:
            return None
        path = path_of(link)
        segments = _ENDING.sub("", path).strip("/").split("/")
        added = [segment for segment in segments if segment not in self._segments]
        if len(added) != 1 or len(segments) != len(self._segments) + 1 or _LANGUAGE_OR_VERSION.fullmatch(added[0]):
            return None
        if _PAGE_NUMBER.search(path) and self.is_continued_by(link):
            return None
        return Kind(self._shared_blanked(path))

    def _pattern_of(self, link: str) -> str:
        path, _, query = self._blanked(link).partition("?")
        query = _VALUE_WITH_A_NAME.sub("=*", query)  # such as the page's whole path, to return to after a login
        if commit := _COMMIT.search(link):
            start, question_mark, keys = _plain(target_of(link[: commit.start(1)])).partition("?")
            start = self._shared_blanked(start)
            return f"{_shortened(start) if question_mark else start}{question_mark}{keys.rpartition('&')[2]}…"
        if len(self._pairs) > 1 and self.is_extended_by(link):  # a list is sorted alike, whatever filters it has
            query = "&".join(["*", *(pair for pair in query.split("&") if not pair.endswith("=*"))])
        if not (_SCRIPT.fullmatch(path) or (self._pairs and path == self._path)):
            path = self._shared_blanked(path)
        return _NUMBER.sub("#", f"{_shortened(path)}?{query}" if "?" in link else path)

    def _blanked(self, link: str) -> str:
        """The link's path and query, with * for this page's names."""
        path, text = "", _plain(target_of(link))
        if self._pairs and path_of(link) == self._path:  # then the path names a program, which shows many pages
            path, text = _plain(self._path), _plain(link[link.index("?") :]) if "?" in link else ""
        for name in filter(text.__contains__, self._names):
            text = re.sub(rf"(?<=[/=:-]){re.escape(name)}(?![^/&;.?])", "*", text)
        return path + text

    def _shared_blanked(self, path: str) -> str:
        shared = {*self._segments, *map(_plain, self._segments), "*"}
        *folders, name = path.split("/")
        name = "*" if _ENDING.sub("", name) in shared else name
        blanked = "/".join([*("*" if folder in shared else folder for folder in folders), name])
        return _BLANKS.sub("*", blanked)


def may_link_views(page: str, links: Iterable[str]) -> bool:
    """Views are made by a program. So there are none if a page and all that it links on its origin are plain files."""
    origin = origin_of(page)
    return any(url.startswith(origin) and ("?" in url or not url.endswith(_PLAIN_FILES)) for url in (page, *links))


def names_a_commit(url: str) -> bool:
    return len(url) > _LENGTH_OF_A_HASH and bool(_COMMIT.search(url))


def selects_a_version(url: str) -> bool:
    """Whether an address asks a program for one of many forms of something: by a query, or by a commit's hash."""
    return "?" in url or names_a_commit(url)


def keys_of(url: str) -> list[str]:
    return sorted({pair.partition("=")[0] for pair in _pairs_of(url)})


def form_of(url: str) -> str:
    """Its path without numbers, and the keys of its query. Addresses of one form are served by the same code."""
    path = path_of(url)
    if commit := _COMMIT.search(path):
        path = path[: commit.start(1)] + "…"
    return _NUMBER.sub("#", f"{_shortened(path)}?{'&'.join(keys_of(url))}" if "?" in url else path)


def _shortened(path: str) -> str:
    """Before a query, a path's first two segments name the program. The rest names what it is to show."""
    segments = path.split("/", 3)
    return "/".join([*segments[:3], "*"]) if segments[3:] and segments[3] else path


def _pairs_of(url: str) -> list[str]:
    query = url.partition("?")[2]
    return re.split("[&;]", query) if query else []


def _without_page_number(url: str) -> tuple[str, set[str]]:
    path, *pairs = re.split("[?&;]", _PAGE_NUMBER.sub("", url))
    return path.rstrip("/"), set(pairs)


def _plain(text: str) -> str:
    """One spelling for Topic_1, Topic+1 and Topic%201."""
    return unquote_plus(text).replace(" ", "_")
