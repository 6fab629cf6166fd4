"""Which answers of the site's own server may tell of a bad moment and not of a bad link, and what to compare with."""

from collections import deque
from typing import Literal, NamedTuple

from checkweb.model.gates import is_login_url
from checkweb.model.urls import origin_of
from checkweb.model.visit import Visit

# A copy is a page, or a redirect, that another URL gave too. A detour is a temporary redirect to another origin.
Symptom = Literal["failure", "denied", "gate", "missing", "detour", "copy"]
EVERYDAY: frozenset[Symptom] = frozenset({"missing", "detour", "copy"})  # a server that is well gives these too
Mark = int | str  # what copies have in common

_BY_REASON: dict[str, Symptom] = {
    **dict.fromkeys(("server-error", "unavailable", "refused", "reset", "timeout", "cut-short"), "failure"),
    **dict.fromkeys(("unreachable", "no-network", "dns-failure", "no-such-host", "proxy-failed"), "failure"),
    **dict.fromkeys(("forbidden", "client-error"), "denied"),
    **dict.fromkeys(("login-required", "bot-challenge"), "gate"),
    "not-found": "missing",
}
_TEMPORARY = (302, 303, 307)
_MARKS_REMEMBERED, _SECTIONS_REMEMBERED = 500, 2000


class Control(NamedTuple):
    """A page that is known to work."""

    url: str
    mark: Mark | None


def mark_of(visit: Visit) -> Mark | None:
    if visit.document:
        return visit.document.fingerprint or None
    return visit.location.partition("?")[0] if visit.location and visit.status in _TEMPORARY else None


class Symptoms:
    def __init__(self, logged_in: bool) -> None:
        self.ordinary: set[Mark] = set()  # proved to be what the site always sends
        self._logged_in = logged_in
        self._first_with: dict[Mark, str] = {}

    def of(self, url: str, visit: Visit, reason: str | None) -> Symptom | None:
        if reason:
            return _BY_REASON.get(reason)
        if (mark := mark_of(visit)) is None:
            return None
        if visit.document and visit.document.is_gate and not is_login_url(url):
            return "gate"
        if visit.location and is_login_url(visit.location) and not is_login_url(url):
            return "gate"
        if visit.location and origin_of(visit.location) != origin_of(url):
            return "gate" if self._logged_in else "detour"
        first = self._first_with.pop(mark, url)
        self._first_with[mark] = first  # the least recently seen is forgotten first
        if len(self._first_with) > _MARKS_REMEMBERED:
            del self._first_with[next(iter(self._first_with))]
        return "copy" if first != url and mark not in self.ordinary else None

    def original_of(self, mark: Mark | None) -> str | None:
        """The URL that first gave this, when nobody could tell that it was a copy."""
        return self._first_with.get(mark) if mark else None

    def forget(self, mark: Mark | None) -> str | None:
        """The same, but only once. From now on, every URL that gives it has a copy."""
        original = self.original_of(mark)
        if mark and original:
            self._first_with[mark] = ""
        return original


class Controls:
    """The first pages that worked in each section of a site, since one section can be down or locked by itself."""

    def __init__(self) -> None:
        self.spread: list[Control] = []  # the first, second, fourth, eighth and so on of all
        self._by_section: dict[str, deque[Control]] = {}
        self._pages = 0

    def add(self, url: str, visit: Visit) -> None:
        self._pages += 1
        if self._pages.bit_count() == 1:
            self.spread.append(Control(url, mark_of(visit)))
        for section in _sections_of(url):
            if section not in self._by_section and len(self._by_section) >= _SECTIONS_REMEMBERED:
                continue
            if len(self._by_section.get(section, ())) == 2:  # and so it is in the sections around it
                break
            self._by_section.setdefault(section, deque()).append(Control(url, mark_of(visit)))

    def section_for(self, url: str) -> str:
        return next(section for section in _sections_of(url) if section in self._by_section)

    def of(self, section: str) -> deque[Control]:
        return self._by_section.get(section) or self._by_section[""]

    def discard(self, url: str) -> None:
        """Any but the very first, which is the root."""
        if url != self.spread[0].url:
            self.spread = [each for each in self.spread if each.url != url]
            for section in filter(self._by_section.__contains__, _sections_of(url)):
                self._by_section[section] = deque(each for each in self._by_section[section] if each.url != url)
                if not self._by_section[section]:
                    del self._by_section[section]


def _sections_of(url: str) -> list[str]:
    """Its first two folders, its first, and the whole origin."""
    folders = url.partition("?")[0].split("/", 5)[3:-1]
    return ["/".join(folders), *folders[:1], ""][-len(folders) - 1 :]
