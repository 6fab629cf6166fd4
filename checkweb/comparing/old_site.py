"""The addresses that an old site had, and where on the new site they now point."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from checkweb.comparing.lists import NO_HOST, urls_in
from checkweb.comparing.snapshot import Landing, Snapshot, is_a_download
from checkweb.errors import CheckError
from checkweb.model.redirects import follow
from checkweb.model.sites import Site, bare_host, looks_like_a_page
from checkweb.model.urls import origin_of, path_of, target_of
from checkweb.options import Options
from checkweb.patterns import regex
from checkweb.report import Gap, Report
from checkweb.storage.saved_crawl import SavedCrawl
from checkweb.storage.state import is_a_state

_MAY_PASS = ("server-error", "unavailable", "reset", "timeout", "cut-short")
_ERROR_PAGE = regex(r"([a-z]{2}(-[a-zA-Z]+)?/)?(404|500)(\.html|/)?")  # of the site, or of one of its languages


class Address(NamedTuple):
    old_url: str
    page: str | None = None  # the old page whose content it showed, if that is known
    fragments: Sequence[str] = ()  # those that a list names


@dataclass
class OldSite:
    addresses: list[Address]
    folder: str | None  # the URL that all its addresses start with; a list does not tell
    snapshot: Snapshot | None = None
    gaps: list[Gap] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    is_cut_short: bool = False  # its survey was not complete

    @property
    def has_text(self) -> bool:
        pages = (address.page for address in self.addresses if address.page)
        return self.snapshot is not None and any(map(self.snapshot.source, pages))

    def addresses_on(self, new: Site) -> dict[str, Address]:
        """By their URLs on the new site.

        An address keeps its path. But where the new site stands in another folder, as a preview or a build without an
        address does, that folder stands for the old one.
        """
        base = path_of(new.folder)
        if self.folder is None:
            keeps_paths = any(path_of(address.old_url).startswith(base) for address in self.addresses)
        else:
            keeps_paths = path_of(self.folder).startswith(base) and not new.is_unpublished
        old_base = base if keeps_paths else path_of(self.folder or NO_HOST)
        moved = {}
        for address in self.addresses:
            target = target_of(address.old_url)
            url = new.folder + target.removeprefix(old_base) if target.startswith(old_base) else new.origin + target
            moved[url] = address
        return moved


def from_file(path: Path, options: Options, stack: AsyncExitStack) -> OldSite:
    """From a state file, a sitemap or a list, or from a list on stdin if the path is "-". Raises CheckError."""
    if path == Path("-"):
        return _from_list(urls_in(Path("stdin"), sys.stdin.buffer.read(), options), None)
    try:
        with path.open("rb") as file:
            start = file.read(100)
            data = None if is_a_state(start) else start + file.read()
    except OSError as error:
        raise CheckError(f"Cannot read {path}: {error.strerror}.") from None
    if data is not None:
        return _from_list(urls_in(path, data, options), None)
    crawl = SavedCrawl(path)
    stack.callback(crawl.close)
    return _from_state(path, crawl)


def from_survey(snapshot: Snapshot, report: Report) -> OldSite:
    """Raises CheckError if the survey has found nothing to compare."""
    old = _from_snapshot(snapshot)
    if not (report.interrupted or snapshot.pages or (snapshot.site.is_sitemap and old.addresses)):
        causes = (gap.message for gap in report.gaps)
        raise CheckError(" ".join([f"The old site {snapshot.site.root} has no page to compare.", *causes]))
    old.gaps += [gap._replace(message=f"On the old site: {gap.message}") for gap in report.gaps]
    old.skipped.update(report.skipped)
    old.notes += report.notes
    old.is_cut_short = not report.complete
    return old


def _from_state(path: Path, crawl: SavedCrawl) -> OldSite:
    sites = list(map(Site, crawl.roots))
    if len({bare_host(site.root) for site in sites}) > 1:
        raise CheckError(f"The state file {path} holds several sites. Give one that holds only the old site.")
    for site in sites:
        for hop in follow(site.root, crawl.outcomes).urls:
            site.follow_move(hop)
    if len(sites) > 1:
        sites = [Site(sites[0].origin)]
    snapshot = Snapshot(sites[0], crawl.outcomes, crawl, crawl.soft_404s) if sites else None
    if snapshot is None or not snapshot.pages:
        raise CheckError(f"The state file {path} holds no web page. Make it by a check of the old site, with --state.")
    old = _from_snapshot(snapshot)
    if not crawl.is_finished:
        message = f"The crawl in {path} did not finish, so the old site may have had more pages. Add --resume to it."
        old.gaps.append(Gap("state-unfinished", message))
    return old


def _from_snapshot(snapshot: Snapshot) -> OldSite:
    if not snapshot.site.is_sitemap:
        return OldSite(list(_published(snapshot)), snapshot.site.folder, snapshot, list(_failures(snapshot)))
    # Its entries count even if they fail by now, since a sitemap may have outlived its site.
    sitemaps = filter(None, map(snapshot.document, snapshot.outcomes))
    entries = [url for document in sitemaps if document.kind == "sitemap" for url in document.links]
    return _from_list(entries, snapshot)


def _from_list(urls: list[str], snapshot: Snapshot | None) -> OldSite:
    hosts = Counter(bare_host(url) for url in urls if not url.startswith(NO_HOST))
    own_hosts = {bare_host(NO_HOST), *(host for host, _ in hosts.most_common(1))}
    fragments: dict[str, list[str]] = {}
    for url in urls:
        if bare_host(url) in own_hosts:
            link, _, fragment = url.partition("#")
            fragments.setdefault(link, []).extend([fragment] if fragment else [])
    addresses = [
        Address(url, snapshot.page_at(snapshot.landing(url).url) if snapshot else None, wanted)
        for url, wanted in fragments.items()
    ]
    elsewhere = sum(number for host, number in hosts.items() if host not in own_hosts)
    return OldSite(addresses, None, snapshot, skipped=Counter(external=elsewhere))


def _published(snapshot: Snapshot) -> Iterator[Address]:
    """The addresses that worked, and that other people may have linked."""
    site, home = snapshot.site, snapshot.document(snapshot.home)
    for url in snapshot.outcomes:
        landing = snapshot.landing(url)
        if not site.contains(url) or url in snapshot.soft_404s or snapshot.is_sent_home(url, landing):
            continue
        if not landing.works:
            if landing.redirects and origin_of(landing.url) != site.origin:  # which was not requested
                yield Address(url)
            continue
        page, document = snapshot.page_at(landing.url), snapshot.document(landing.url)
        is_the_sites_feed = document and document.kind == "feed" and home and url in home.links
        is_a_page = snapshot.outcomes[landing.url].is_page and not _ERROR_PAGE.fullmatch(url, len(site.folder))
        if (is_a_page and not _is_a_view(url, landing, page)) or is_the_sites_feed or is_a_download(url):
            yield Address(url, page)


def _failures(snapshot: Snapshot) -> Iterator[Gap]:
    """A page that the server failed to deliver may well have worked on other days, and have linked others."""
    failed = [url for url, outcome in snapshot.outcomes.items() if outcome.reason in _MAY_PASS]
    if pages := sorted(url for url in failed if snapshot.site.contains(url) and looks_like_a_page(url)):
        message = "The old site failed to deliver these pages, so they were not compared. Try again, or --exclude them."
        yield Gap("old-pages-failed", message, pages)


def _is_a_view(url: str, landing: Landing, page: str | None) -> bool:
    """Whether a query only shows a page in another way, or does nothing at all."""
    return "?" in url and page is not None and page != url and not landing.redirects
