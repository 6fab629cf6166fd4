"""A site as one crawl saw it: where each address takes a visitor, and what the page there says."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from checkweb.backends.disk import source_of
from checkweb.documents import HTML
from checkweb.documents.html.faults import title_of
from checkweb.documents.html.tree import parse_html
from checkweb.model.document import Document, as_last_shown, decompress
from checkweb.model.redirects import MAX_HOPS, Outcome, follow, is_deep, visible_hops
from checkweb.model.sites import Site, SiteOnDisk
from checkweb.model.urls import path_of
from checkweb.patterns import regex
from checkweb.storage.store import Store

_DOWNLOAD = regex(r"\.(pdf|epub|rtf|docx?|xlsx?|pptx?|od[tsp]|csv|zip|t?gz|bz2|xz|7z|exe|dmg|mp[34])$", re.I)


class Landing(NamedTuple):
    """Where a visitor ends up."""

    url: str
    outcome: Outcome | None  # None if the crawl ended before it had an answer
    redirects: tuple[str, ...]  # the hops that a browser would see, also those by meta refresh
    has_fragment: bool  # a redirect has named a section, which takes the place of the link's own

    @property
    def works(self) -> bool:
        return self.outcome is not None and self.outcome.reason is None


class Snapshot:
    def __init__(self, site: Site, outcomes: Mapping[str, Outcome], store: Store, soft_404s: Collection[str]) -> None:
        self.site, self.outcomes, self.soft_404s = site, outcomes, soft_404s
        self._store, self.lets_forks_read_sources = store, store.is_temporary
        self._refreshes: dict[str, str] = {}
        self._canonicals: dict[str, str] = {}
        self._pages: set[str] = set()
        for url, document in store.documents():
            if document.kind not in HTML.kinds or url in soft_404s:
                continue
            if document.refresh and document.refresh != url:
                self._refreshes[url] = document.refresh
            elif not document.shell:
                self._pages.add(url)
                if document.canonical and document.canonical != url:
                    self._canonicals[url] = document.canonical

    def landing(self, url: str) -> Landing:
        redirects: tuple[str, ...] = ()
        has_fragment = False
        for _ in range(MAX_HOPS):
            chain = follow(url, self.outcomes)
            redirects += visible_hops(chain, self.outcomes)
            has_fragment |= chain.fragment is not None
            if chain.urls[-1] not in self._refreshes:
                return Landing(chain.urls[-1], chain.end, redirects, has_fragment)
            url = self._refreshes[chain.urls[-1]].partition("#")[0]
            redirects += (url,)
        return Landing(url, Outcome(200, "redirect-loop"), redirects, has_fragment)

    @cached_property
    def home(self) -> str:
        return self.landing(self.site.folder if self.site.is_sitemap else self.site.root).url

    def is_sent_home(self, url: str, landing: Landing) -> bool:
        """Whether an address that is no name for the home page leads there, as many sites do in place of a 404."""
        below_root = url.removeprefix(self.site.folder).partition("?")[0]
        if landing.url == url or url == self.site.root or not is_deep(below_root):
            return False
        return landing.url in (self.home, self.site.folder, self.site.origin + "/")

    @cached_property
    def pages(self) -> set[str]:
        """The pages that have content of their own."""
        return {url for url in self._pages if self.page_at(url) == url}

    def page_at(self, url: str) -> str | None:
        """The page whose content this URL shows. That is its canonical page, if the two have the same title."""
        if url not in self._pages:
            return None
        if url in self._canonicals:
            canonical = self.landing(self._canonicals[url]).url
            is_a_page = canonical != url and canonical in self._pages and canonical not in self._canonicals
            if is_a_page and self.title(canonical) == self.title(url):
                return canonical
        return url

    def document(self, url: str) -> Document | None:
        """A URL's document, without its source."""
        return self._store.document(url)

    def source(self, url: str) -> str:
        """Empty if it was not kept, and its file cannot be read again."""
        if compressed := self._store.compressed_source(url):
            return as_last_shown(decompress(compressed))
        if isinstance(self.site, SiteOnDisk) and self.site.contains(url):
            with suppress(OSError):
                return source_of(self.site, url)
        return ""

    def title(self, url: str) -> str:
        document = self.document(url)
        return (document and document.title) or title_of(parse_html(self.source(url)))  # an older state has no titles


def is_a_download(url: str) -> bool:
    """People link such files. They do not link a site's styles, scripts and images, which change with each theme."""
    return bool(_DOWNLOAD.search(path_of(url)))
