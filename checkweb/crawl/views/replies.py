"""Whether the reply to a link that has a kind is a view, or a page with content of its own.

A page is a view only if something marks it as secondary: it is noindex while the site is not, names another canonical
address, or repeats a title. Even then, text that the crawl has not met makes it a page of its own, as with later
comments. A history has such text too, so text does not count where the site itself disowns the page.
"""

from collections.abc import Callable, Collection, Container
from typing import NamedTuple

from checkweb.crawl.views.kinds import Address, Kind, keys_of, names_a_commit
from checkweb.model.document import Document, PageText
from checkweb.model.gates import is_login_url
from checkweb.model.urls import origin_of
from checkweb.model.visit import HTML_TYPES, Visit
from checkweb.patterns import regex

_VARIES = regex(r"\d+(?:[:.,-]\d+)+|\b(?=[a-f]{0,7}\d)[0-9a-f-]{8,}")  # times, prices, hashes and request ids
_WORD = regex(r"\w+")
_PIXEL_SIZES = range(35, 50)  # bytes, of a GIF of one pixel
_ENOUGH_INDEXED = 8  # pages, to show that a site whose root is noindex is not so throughout
_STACKED = 3  # keys of a query; so many are filters, even where each choice of them has a title of its own

TextOf = Callable[[str], PageText]  # of a page that the crawl has read


class Referrer(NamedTuple):
    """The page on which a link was first found."""

    address: Address
    title: str
    is_noindex: bool
    depth: int  # of its links
    degree: int  # 0 for a page, 1 for a view or a secondary page, 2 for a view of a view


class Replies:
    def __init__(self, text_of: TextOf, met: Container[str]) -> None:
        """`met` has the links that the crawl has taken up."""
        self._text_of, self._met = text_of, met
        self._indexed: dict[str, int] = {}  # by origin, its pages without noindex; a root without it counts for enough
        self._first_with_title: dict[int, str] = {}  # titles, runs and words are held as their hashes
        self._runs: set[int] = {hash(())}
        self._words: set[int] = set()

    def is_secondary(self, url: str, page: Document) -> bool:
        """Whether a page tells search engines to prefer another. The first page of each origin must be its root."""
        origin = origin_of(url)
        if not page.is_noindex:
            self._indexed[origin] = self._indexed.get(origin, _ENOUGH_INDEXED) + 1
        elif self._indexed.setdefault(origin, 0) >= _ENOUGH_INDEXED:
            return True
        if page.is_noindex and self._repeats_a_title(url, page) and len(keys_of(url)) > 1:  # all that such a site shows
            return True
        return "?" in url and page.canonical not in (None, url) and str(page.canonical).startswith(origin + "/")

    def is_view(self, url: str, visit: Visit, kind: Kind, referrer: Referrer, is_listed: bool) -> bool:
        """For a reply that works. If it is a redirect, that leads to a URL that the crawl knows already.

        `is_listed` says that its link is one of many on an index, which may well hide real pages from search engines.
        """
        page = visit.document
        is_an_old_version = names_a_commit(url) and not visit.content_type.startswith("image/")
        if kind.is_alternate or is_an_old_version:
            return True
        if visit.location:
            target = visit.location.partition("#")[0]
            return kind.is_on_a_view or target == referrer.address.url or is_login_url(target)
        if visit.content_type not in HTML_TYPES:
            is_a_pixel = visit.content_type == "image/gif" and visit.size in _PIXEL_SIZES
            is_part_of_a_view = kind.is_on_a_view and referrer.address.has_the_name_of(url)
            is_a_version = referrer.address.is_extended_by(url) or ("?" in url and url.partition("?")[0] in self._met)
            return is_a_pixel or is_part_of_a_view or is_a_version or page is not None
        if page is None:  # it is not below the root, so there is no content to miss
            return not kind.is_a_plain_path
        return self._is_view_of_a_page(url, page, kind, referrer, is_listed)

    def _is_view_of_a_page(self, url: str, page: Document, kind: Kind, referrer: Referrer, is_listed: bool) -> bool:
        repeats_a_title = self._repeats_a_title(url, page) or page.title == referrer.title != ""
        names_another = page.canonical == referrer.address.url
        is_marked = repeats_a_title or names_another or self.is_secondary(url, page)
        filters = len(keys_of(url)) if referrer.address.is_extended_by(url) else 0
        is_stacked = filters >= _STACKED
        if not (is_marked or is_stacked or page.is_noindex):
            return False
        # A lone key, as in ?id=7, names a page and does not select a view of one.
        is_view_of_a_view = kind.is_on_a_view and len(keys_of(url)) != 1
        is_hidden_alone = page.is_noindex and not (referrer.is_noindex or kind.is_on_a_view or is_listed)
        if (is_marked and is_view_of_a_view) or is_hidden_alone:
            return True
        around = self._text_of(referrer.address.url)
        if url in around.nofollow:
            return True
        # Above a list with several filters, a heading may be new though it only combines their names.
        return (is_marked or is_stacked) and not self._has_new_text(url, around, referrer.title, by_words=filters > 1)

    def _repeats_a_title(self, url: str, page: Document) -> bool:
        return bool(page.title) and self._first_with_title.setdefault(hash(_VARIES.sub("", page.title)), url) != url

    def _has_new_text(self, url: str, around: PageText, title: str, by_words: bool) -> bool:
        """`around` is the text of the page that links it, and `title` that page's title, which a view may quote."""
        self._learn(around.runs, title)
        self._learn(around.labels, title)
        has_new_runs, has_new_words = self._learn(self._text_of(url).runs, title)
        return has_new_words if by_words else has_new_runs

    def _learn(self, runs: Collection[str], title: str) -> tuple[bool, bool]:
        """Whether any of these runs of text is new, and whether any of their words is."""
        quoted, before = set(_WORD.findall(title)), (len(self._runs), len(self._words))
        for run in runs:
            words = tuple(word for word in _WORD.findall(_VARIES.sub("", run)) if word not in quoted)
            self._runs.add(hash(words))
            self._words.update(map(hash, words))
        return len(self._runs) > before[0], len(self._words) > before[1]
