"""Which links of each kind are requested.

Links that have a kind wait until the site's pages have been read. Then they are requested in rounds:

    the kind                                                  next round
    has not been tried                                        a sample
    has lately brought a page or a link that was new          more, up to as many as so far
    has brought nothing new for a whole sample                none: the rest are left out
    has proved to lead to pages with content of their own     all, and no later link of the kind waits
    works for some pages and fails for others                 all, likewise

A sample is chosen by a hash of each address, so that the same site gives the same findings in every run.
A link that waits is still requested at once if another page links it in the ordinary way. A view does not count as
such a page, and neither does one that the site marks as secondary, such as a wiki's list of its most linked pages.
"""

from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import filterfalse
from typing import NamedTuple
from zlib import crc32

from checkweb.crawl.views.kinds import (
    Address,
    Kind,
    form_of,
    keys_of,
    may_link_views,
    names_a_commit,
    selects_a_version,
)
from checkweb.crawl.views.replies import Referrer, Replies, TextOf
from checkweb.documents import HTML
from checkweb.model.document import Document
from checkweb.model.urls import folder_of, path_of, target_of
from checkweb.model.verdict import reason_for
from checkweb.model.visit import Visit

_SAMPLE, _SAMPLE_OF_OPTIONS = 8, 1  # links
_FEW = 3  # links of one form, as an author may write them; a template makes more
_PATHS_REMEMBERED = 50_000
VIEWS_OF_VIEWS = Kind("views of views", is_on_a_view=True)  # none of these is requested


@dataclass(slots=True)
class Tally:
    """What is known of one kind."""

    waiting: dict[str, Referrer] = field(default_factory=dict)
    requested: int = 0
    worked: int = 0
    pages: int = 0  # replies with content of their own
    barren: int = 0  # replies in a row that brought nothing new
    failed: list[str] = field(default_factory=list)
    is_listed: bool = False  # a few pages have many of its links each, as an index has
    is_open: bool = False  # all of its links are requested


class _Asked(NamedTuple):
    link: str
    kind: Kind
    referrer: Referrer


class Views:
    def __init__(
        self,
        text_of: TextOf,
        may_sample: Callable[[str], bool],
        met: Container[str],
        always: Container[str] = (),
        exhaustive: bool = False,
    ) -> None:
        """`met` has the links that the crawl has taken up. Those in `always` are requested whatever their kind."""
        self.tallies: dict[Kind, Tally] = {}
        self.planned_redirects: set[str] = set()  # the links that a template means to redirect, such as short links
        self._replies, self._may_sample = Replies(text_of, met), may_sample
        self._met, self._always, self._exhaustive = met, always, exhaustive
        self._asked: dict[str, _Asked] = {}  # by the URL whose reply is awaited
        self._due: set[Kind] = set()  # those with links that may belong in the next round
        self._deferred: set[str] = set()  # every link that has had to wait for its kind's round
        self._on_secondary_pages: dict[str, int] = {}  # links with their depths, which may yet prove to have a kind
        self._forms_of_pages: set[str] = set()
        self._forms_of_views: set[str] = set()
        self._plain_paths: Counter[Kind] = Counter()

    @property
    def is_round_due(self) -> bool:
        return bool(self._due or self._on_secondary_pages) and not self._asked

    def learn(self, url: str, visit: Visit, links: Sequence[str], depth: int) -> Sequence[str]:
        """Take in a reply, and return those of its new `links` that are to be requested now, at this depth."""
        asked, page = self._asked.pop(url, None), visit.document
        if asked is None:
            if not (links and page):
                return links
            if page.kind not in HTML.kinds:
                return self._sort_out_parts(url, links, depth) if "?" in url else links
            if self._replies.is_secondary(url, page) and not self._exhaustive:
                return self._sort_out_secondary(url, page, links, depth)
            return self._sort_out(url, page, links, depth, 0) if may_link_views(url, links) else links
        if visit.location and self._follows_redirect(asked, visit.location.partition("#")[0]):
            return links
        tally, is_failure = self.tallies[asked.kind], reason_for(visit) is not None
        is_view = is_failure or self._replies.is_view(url, visit, asked.kind, asked.referrer, tally.is_listed)
        if page:
            is_next_page = asked.referrer.degree and asked.referrer.address.is_continued_by(url)
            degree = asked.referrer.degree + (not is_next_page) if is_view else 0
            links = self._sort_out(url, page, links, depth, degree)
        has_news = any(self._is_news(link, url, asked.kind) for link in links)
        if is_failure:
            tally.failed.append(asked.link)
        tally.worked += not is_failure
        tally.pages += not is_view
        tally.barren = tally.barren + 1 if is_view and not has_news else 0
        return links

    def turned_away(self, url: str) -> None:
        """Learn that a URL will not be requested after all, as when robots.txt forbids it."""
        if asked := self._asked.pop(url, None):
            self.tallies[asked.kind].barren += 1

    def next_round(self) -> list[tuple[str, int]]:
        """The links to request now, each with its depth."""
        batch = [
            (link, depth)
            for link, depth in self._on_secondary_pages.items()
            if link not in self._deferred and link not in self._met
        ]
        self._on_secondary_pages.clear()
        if self._deferred:  # the site has views, so a program has made those pages and their redirects
            self.planned_redirects.update(link for link, _ in batch)
        return batch or self._next_samples()

    def _next_samples(self) -> list[tuple[str, int]]:
        batch = []
        self._asked.clear()  # any that are left were answered before they were asked for, as hops of other links
        for kind in sorted(self._due):
            tally = self.tallies[kind]
            tally.is_listed |= len(tally.waiting) > _FEW * len({each.address.url for each in tally.waiting.values()})
            links = sorted(filterfalse(self._met.__contains__, tally.waiting), key=lambda link: crc32(link.encode()))
            for link in links[: _size_of_round(kind, tally)]:
                referrer = tally.waiting.pop(link)
                self._ask(link, kind, referrer)
                batch.append((link, referrer.depth))
        self._due = {kind for kind in self._due if self.tallies[kind].waiting} if batch else set()
        return batch

    def left_out(self) -> Iterator[tuple[Kind, Tally, int]]:
        """Each kind that was only sampled, with the number of its links that were not requested."""
        counted: set[str] = set()
        for kind, tally in sorted(self.tallies.items(), key=lambda item: (item[0].is_on_a_view, item[0])):
            if links := [link for link in tally.waiting if link not in self._met and link not in counted]:
                counted.update(links)
                yield kind, tally, len(links)

    def _follows_redirect(self, asked: _Asked, target: str) -> bool:
        """Whether the link is to be judged by the reply of its target, which the crawl has yet to request."""
        if not asked.kind.is_a_plain_path or target == asked.referrer.address.url:
            self.planned_redirects.add(asked.link)
        if target in self._met or target in self._asked or target == asked.link or not self._may_sample(target):
            return False
        self._asked[target] = asked
        return True

    def _sort_out(self, url: str, page: Document, links: Sequence[str], depth: int, degree: int) -> list[str]:
        """The links of a page with content of its own, or of a view of this degree, that are to be requested now."""
        if not degree and selects_a_version(url):
            self._forms_of_pages.add(form_of(url))
        elif degree and (len(keys_of(url)) > 1 or names_a_commit(url)):
            self._forms_of_views.add(form_of(url))
        referrer, now = Referrer(Address(url), page.title, page.is_noindex, depth, degree), []
        folders = Counter(map(folder_of, links if degree > 1 else ()))  # a list of further views, without queries
        to_sort = filterfalse(self._deferred.__contains__, links) if degree else links
        for link in to_sort:
            kind = self._kind_on_a_view(link, page, referrer) if degree else _kind_on_a_page(link, page, referrer)
            if kind is None and folders[folder_of(link)] > _SAMPLE and "?" not in link:
                kind = Kind(folder_of(target_of(link)) + "*", is_on_a_view=True)
            if kind is None or not self._may_sample(link) or self._takes_at_once(link, kind, referrer):
                now.append(link)
        return now

    def _sort_out_secondary(self, url: str, page: Document, links: Sequence[str], depth: int) -> list[str]:
        """A program may have made such a page, or an author may have hidden it. So it counts as a view only for the
        links that show a template's hand, and the others are requested once they cannot prove to have a kind."""
        referrer, now = Referrer(Address(url), page.title, page.is_noindex, depth, 1), []
        forms = Counter(form_of(link) for link in page.links if "?" in link)
        for link in links:
            is_one_of_many = len(keys_of(link)) > 1 and forms[form_of(link)] > _FEW
            is_made = is_one_of_many or _is_refinement(link, url) or _kind_on_a_page(link, page, referrer)
            is_next_page = referrer.address.is_continued_by(link)
            kind = self._kind_on_a_view(link, page, referrer) if is_made and not is_next_page else None
            if is_next_page or not self._may_sample(link) or (kind and self._takes_at_once(link, kind, referrer)):
                now.append(link)
            elif kind is None:
                self._on_secondary_pages.setdefault(link, depth)
        return now

    def _sort_out_parts(self, url: str, links: Sequence[str], depth: int) -> list[str]:
        """A program that makes a style sheet may make its hundreds of icons too."""
        referrer, now = Referrer(Address(url), "", False, depth, 1), []
        for link in links:
            is_made = _is_refinement(link, url) and self._may_sample(link)
            if not is_made or self._takes_at_once(link, Kind(form_of(link), is_on_a_view=True), referrer):
                now.append(link)
        return now

    def _kind_on_a_view(self, link: str, page: Document, referrer: Referrer) -> Kind | None:
        if not selects_a_version(link):
            return _kind_on_a_page(link, page, referrer)
        form, address = form_of(link), referrer.address
        # Each view has a link of its own to the login, to come back to it. That form is a page's too.
        if form in self._forms_of_pages and form not in self._forms_of_views and not address.is_named_in(link):
            return None
        if referrer.degree > 1 and _is_refinement(link, address.url) and not address.is_continued_by(link):
            return VIEWS_OF_VIEWS
        return Kind(form, is_alternate=link in page.alternates, is_on_a_view=True)

    def _is_news(self, link: str, view: str, kind: Kind) -> bool:
        """Whether a view's link leads to a new page of the site or, from a page's own view, to something elsewhere.

        A link that edits the view, shares it or names it on another host is new, but leads to nothing new.
        """
        if link in self._asked:
            return False
        if self._may_sample(link):
            return True
        return not kind.is_on_a_view and "?" not in link and path_of(link) != path_of(view)

    def _takes_at_once(self, link: str, kind: Kind, referrer: Referrer) -> bool:
        if kind not in self.tallies and kind.is_a_plain_path and self._is_still_rare(kind):
            return True
        tally = self.tallies.get(kind) or self.tallies.setdefault(kind, Tally())
        # Most plain paths lead to ordinary pages, which are not to be held up.
        is_first_sample = kind.is_a_plain_path and tally.requested < _SAMPLE
        if _is_open(kind, tally) or self._exhaustive or is_first_sample or link in self._always:
            self._ask(link, kind, referrer)
            return True
        tally.waiting.setdefault(link, referrer)
        self._deferred.add(link)
        self._due.add(kind)
        return False

    def _is_still_rare(self, kind: Kind) -> bool:
        """In a tree of folders, nearly every page's path adds to its parent's, and each in a way of its own."""
        if len(self._plain_paths) > _PATHS_REMEMBERED:
            self._plain_paths.clear()
        self._plain_paths[kind] += 1
        return self._plain_paths[kind] <= _FEW

    def _ask(self, link: str, kind: Kind, referrer: Referrer) -> None:
        tally = self.tallies[kind]
        tally.requested += 1
        if not tally.is_open:
            self._asked.setdefault(link, _Asked(link, kind, referrer))


def _kind_on_a_page(link: str, page: Document, referrer: Referrer) -> Kind | None:
    return referrer.address.kind_of(link, is_alternate=link in page.alternates)


def _is_refinement(link: str, url: str) -> bool:
    """Whether a link asks the program that made a page for another choice of its options."""
    return len(keys_of(link)) > 1 and path_of(link) == path_of(url)


def _is_open(kind: Kind, tally: Tally) -> bool:
    if kind.is_a_plain_path:
        tally.is_open |= bool(tally.pages or tally.failed)
    else:
        fails_in_part = bool(tally.failed and tally.worked) and not (kind.is_on_a_view or kind.has_a_commit)
        are_mostly_pages = tally.pages >= max(_SAMPLE, tally.worked / 2)
        tally.is_open |= are_mostly_pages or fails_in_part
    return tally.is_open


def _size_of_round(kind: Kind, tally: Tally) -> int:
    if kind == VIEWS_OF_VIEWS:
        return 0
    if _is_open(kind, tally):
        return len(tally.waiting)
    # A view's options combine into many kinds, while a lone key may well name pages.
    sample = _SAMPLE_OF_OPTIONS if kind.is_on_a_view and "&" in kind.pattern else _SAMPLE
    return max(0, sample - tally.barren) if tally.barren else max(sample, tally.requested)
