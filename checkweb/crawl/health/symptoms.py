"""Which answers of the site's own server may tell of a bad moment and not of a bad link, and what to compare with."""

from collections import deque
from typing import Literal, NamedTuple

from checkweb.model.gates import is_login_url
from checkweb.model.urls import origin_of, path_of
from checkweb.model.visit import Visit

# A gate is a login or a challenge. A copy is a page, or a redirect, that other URLs gave too, as they do during
# maintenance, or behind a gate that has none of the known marks.
Symptom = Literal["failure", "denied", "gate", "missing", "copy"]
Mark = int | str  # what copies have in common

_BY_REASON: dict[str, Symptom] = {
    **dict.fromkeys(("server-error", "unavailable", "refused", "reset", "timeout", "cut-short"), "failure"),
    **dict.fromkeys(("unreachable", "no-network", "dns-failure", "no-such-host", "proxy-failed"), "failure"),
    **dict.fromkeys(("malformed-reply", "redirect-to-nowhere", "tls-failed"), "failure"),
    **dict.fromkeys(("forbidden", "client-error"), "denied"),
    **dict.fromkeys(("login-required", "bot-challenge"), "gate"),
    **dict.fromkeys(("not-found", "gone"), "missing"),
}
_TEMPORARY = (302, 303, 307)
_ALIKE_BY_CHANCE = 4  # pages; a manual's versions, for one, share their titles
_MARKS_REMEMBERED, _SECTIONS_REMEMBERED = 500, 2000


class Control(NamedTuple):
    """A page that is known to work."""

    url: str
    title: str
    has_links: bool

    @classmethod
    def of(cls, url: str, visit: Visit) -> "Control":
        page = visit.document
        return cls(url, page.title if page else "", bool(page and page.links))


def mark_of(url: str, visit: Visit) -> Mark | None:
    if visit.document:
        return visit.document.fingerprint or None
    if visit.location is None or visit.status not in _TEMPORARY:
        return None
    return (
        visit.location.partition("?")[0] if origin_of(visit.location) == origin_of(url) else origin_of(visit.location)
    )


def likeness_of(url: str, visit: Visit) -> Mark | None:
    """What stays the same in a page that shows other links each time, as one with random suggestions does."""
    page = visit.document
    return page.title if page and page.title and page.links else mark_of(url, visit)


class Symptoms:
    def __init__(self, logged_in: bool) -> None:
        self.ordinary: set[Mark] = set()  # proved to be what the site always sends
        self._logged_in = logged_in
        self._originals: dict[Mark, list[str]] = {}  # the URLs that gave a mark before it counted as a copy's
        self._false: set[Mark] = set()  # seen where another page belonged

    def of(self, url: str, visit: Visit, reason: str | None) -> Symptom | None:
        if reason:
            return _BY_REASON.get(reason)
        if (mark := mark_of(url, visit)) is None:
            return None
        if self._is_a_gate(url, visit):
            return "gate"
        return (
            "copy" if mark in self._false or (mark not in self.ordinary and self._is_a_copy(url, visit, mark)) else None
        )

    def originals_of(self, mark: Mark | None) -> list[str]:
        return self._originals.get(mark, []) if mark else []

    def expose(self, mark: Mark | None) -> list[str]:
        """Learn that a bad moment gives this mark. Returns the URLs that were believed with it."""
        if mark is None:
            return []
        self._false.add(mark)
        return self._originals.pop(mark, [])

    def acquit(self, mark: Mark | None) -> None:
        if mark is not None:
            self.ordinary.add(mark)
            self._false.discard(mark)

    def _is_a_gate(self, url: str, visit: Visit) -> bool:
        if visit.location:
            leaves_the_site = self._logged_in and origin_of(visit.location) != origin_of(url)  # as for single sign-on
            return leaves_the_site or (is_login_url(visit.location) and not is_login_url(url))
        return visit.document is not None and visit.document.is_gate and not is_login_url(url)

    def _is_a_copy(self, url: str, visit: Visit, mark: Mark) -> bool:
        originals = self._originals[mark] = self._originals.pop(mark, [])  # the least recently seen goes first
        if len(self._originals) > _MARKS_REMEMBERED:
            del self._originals[next(iter(self._originals))]
        if url in originals:
            return False
        is_bare = visit.document is not None and len(visit.document.links) <= 1
        if originals and not is_bare and path_of(url) == path_of(originals[0]):  # as the pages of one list are
            return False
        if len(originals) >= (1 if self._logged_in or is_bare else _ALIKE_BY_CHANCE):
            return True
        originals.append(url)
        return False


class Controls:
    """The first pages that worked in each section of a site, since one section can be down or locked by itself."""

    def __init__(self) -> None:
        self.spread: list[Control] = []  # the first, second, fourth, eighth and so on of all
        self._by_section: dict[str, deque[Control]] = {}
        self._pages = 0

    def add(self, url: str, visit: Visit) -> None:
        self._pages += 1
        if self._pages.bit_count() == 1:
            self.spread.append(Control.of(url, visit))
        for section in _sections_of(url):
            if section not in self._by_section and len(self._by_section) >= _SECTIONS_REMEMBERED:
                continue
            if len(self._by_section.get(section, ())) == 2:  # and so it is in the sections around it
                break
            self._by_section.setdefault(section, deque()).append(Control.of(url, visit))

    def section_for(self, url: str) -> str:
        return next(section for section in _sections_of(url) if section in self._by_section)

    def of(self, section: str) -> deque[Control]:
        return self._by_section.get(section) or self._by_section[""]

    def discard(self, url: str) -> None:
        """Stop using a page as a control, unless it is the very first, which is the root."""
        if url != self.spread[0].url:
            self.spread = [each for each in self.spread if each.url != url]
            for section in filter(self._by_section.__contains__, _sections_of(url)):
                self._by_section[section] = deque(each for each in self._by_section[section] if each.url != url)
                if not self._by_section[section]:
                    del self._by_section[section]


def _sections_of(url: str) -> list[str]:
    """The sections that a URL lies in: its first two folders, its first folder, and the whole origin."""
    folders = url.partition("?")[0].split("/", 5)[3:-1]
    return ["/".join(folders), *folders[:1], ""][-len(folders) - 1 :]
