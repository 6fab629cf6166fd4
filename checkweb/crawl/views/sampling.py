"""Which links of each kind are requested.

Links that have a kind wait until the site's pages have been read. Then they are requested in rounds:

    the kind                                                  next round
    has not been tried                                        a sample
    has lately brought a page or a link that was new          more, up to as many as so far
    has brought nothing new for a whole sample                none: the rest are left out
    has proved to lead to pages with content of their own     all, and no later link of the kind waits
    works for some pages and fails for others                 all, likewise

A sample is chosen by a hash of each address, so that the same site gives the same findings in every run.
A link that waits is still requested at once if another page links it in the ordinary way.
"""

from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from zlib import crc32

from checkweb.crawl.views.kinds import Address, Kind, form_of, keys_of, selects_a_version
from checkweb.crawl.views.replies import Referrer, Replies, TextOf
from checkweb.model.document import Document
from checkweb.model.urls import path_of
from checkweb.model.verdict import reason_for
from checkweb.model.visit import Visit

_SAMPLE, _SAMPLE_ON_VIEWS = 8, 2  # links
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
        self._replies, self._may_sample = Replies(text_of), may_sample
        self._met, self._always, self._exhaustive = met, always, exhaustive
        self._asked: dict[str, _Asked] = {}  # by the URL whose reply is awaited
        self._due: set[Kind] = set()  # those with links that may belong in the next round
        self._deferred: set[str] = set()
        self._forms_of_pages: set[str] = set()
        self._forms_of_views: set[str] = set()
        self._plain_paths: Counter[Kind] = Counter()

    @property
    def is_round_due(self) -> bool:
        return bool(self._due) and not self._asked

    def learn(self, url: str, visit: Visit, links: Sequence[str], depth: int) -> Sequence[str]:
        """Take in a reply, and return those of its new `links` that are to be requested now, at this depth."""
        asked, page = self._asked.pop(url, None), visit.document
        if asked is None:
            return self._sort_out(url, page, links, depth, 0)[0] if page and links else links
        if visit.location and self._follows_redirect(asked, visit.location.partition("#")[0]):
            return links
        tally, is_failure = self.tallies[asked.kind], reason_for(visit) is not None
        is_view = is_failure or self._replies.is_view(url, visit, asked.kind, asked.referrer)
        has_news = False
        if page:
            is_next_page = asked.referrer.degree and asked.referrer.address.is_continued_by(url)
            degree = asked.referrer.degree + (not is_next_page) if is_view else 0
            links, has_news = self._sort_out(url, page, links, depth, degree, is_judged=True)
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
        batch = []
        self._asked.clear()  # any that are left were answered before they were asked for, as hops of other links
        for kind in sorted(self._due):
            tally = self.tallies[kind]
            links = sorted(
                (link for link in tally.waiting if link not in self._met), key=lambda link: crc32(link.encode())
            )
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

    def _sort_out(
        self, url: str, page: Document, links: Sequence[str], depth: int, degree: int, is_judged: bool = False
    ) -> tuple[Sequence[str], bool]:
        """The links to request now, and whether any of them is more than another view."""
        if not degree and page.kind not in ("html", "rendered"):
            return links, True
        is_secondary = not (degree or is_judged) and self._replies.is_secondary(url, page)
        if "?" in url and not (degree or is_secondary):
            self._forms_of_pages.add(form_of(url))
        elif degree and len(keys_of(url)) > 1:
            self._forms_of_views.add(form_of(url))
        referrer = Referrer(Address(url), page.title, page.is_noindex, depth, degree)
        forms = Counter(form_of(link) for link in page.links if "?" in link) if is_secondary else Counter()
        now, has_news = [], False
        for link in links:
            if degree and link in self._deferred:
                continue
            kind = self._kind_of(link, page, referrer, forms)
            if kind is None or not self._may_sample(link):
                now.append(link)
                has_news = has_news or (degree > 0 and self._is_news(link, url))
            elif self._takes_at_once(link, kind, referrer):
                now.append(link)
        return now, has_news

    def _is_news(self, link: str, view: str) -> bool:
        """A link that edits a view, shares it or names it on another host is new, but leads to nothing new."""
        return self._may_sample(link) or ("?" not in link and path_of(link) != path_of(view))

    def _kind_of(self, link: str, page: Document, referrer: Referrer, forms: Counter[str]) -> Kind | None:
        """`forms` counts the links of a page that the site marks as secondary, such as a list of recent changes."""
        address = referrer.address
        if (referrer.degree or forms) and selects_a_version(link):
            form, has_many_keys = form_of(link), len(keys_of(link)) > 1
            leads_to_pages = form in self._forms_of_pages and form not in self._forms_of_views
            if leads_to_pages or (not referrer.degree and address.is_continued_by(link)):
                return None
            is_refinement = has_many_keys and path_of(link) == path_of(address.url)
            if referrer.degree > 1 and is_refinement and not address.is_continued_by(link):
                return VIEWS_OF_VIEWS
            if referrer.degree or (has_many_keys and (is_refinement or forms[form] > _FEW)):
                return Kind(form, is_on_a_view=True)
        return address.kind_of(link, is_alternate=link in page.alternates)

    def _takes_at_once(self, link: str, kind: Kind, referrer: Referrer) -> bool:
        if kind not in self.tallies and kind.is_a_plain_path and self._is_still_rare(kind):
            return True
        tally = self.tallies.get(kind) or self.tallies.setdefault(kind, Tally())
        # Most plain paths lead to ordinary pages, which are not to be held up.
        is_first_sample = kind.is_a_plain_path and tally.requested < _SAMPLE
        if self._exhaustive or is_first_sample or _is_open(kind, tally) or link in self._always:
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


def _is_open(kind: Kind, tally: Tally) -> bool:
    if kind.is_a_plain_path:
        tally.is_open |= bool(tally.pages or tally.failed)
    else:
        fails_in_part = bool(tally.failed and tally.worked) and not kind.is_on_a_view
        tally.is_open |= tally.pages >= _SAMPLE or fails_in_part
    return tally.is_open


def _size_of_round(kind: Kind, tally: Tally) -> int:
    if kind == VIEWS_OF_VIEWS:
        return 0
    if _is_open(kind, tally):
        return len(tally.waiting)
    sample = _SAMPLE_ON_VIEWS if kind.is_on_a_view else _SAMPLE
    return max(0, sample - tally.barren) if tally.barren else max(sample, tally.requested)
