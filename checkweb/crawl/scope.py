"""Which URLs are requested, and how.

Below a root, a URL is loaded with GET and searched for links. Any other gets a HEAD. Before either, a URL may
be left out by the user's options, withheld for the site's sake, or caught by a guard against endless sites.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from checkweb.model.sites import Site
from checkweb.model.urls import host_of, origin_of
from checkweb.options import Options

DEFAULT_MAX_DEPTH = 10_000

# Why a URL was not requested, where that is no finding: the user's wish, or a guard with the option that lifts it.
LEFT_OUT = ("excluded", "banned", "external", "other-scheme")
LIMITS = ("max-urls", "max-depth", "max-queries", "max-repeats")

_SIGN_OUT_WORD = r"(?:log|sign)[-_]?(?:out|off)"
_SIGN_OUT = re.compile(rf"[/:]{_SIGN_OUT_WORD}(?:\.\w+)?(?:[/?;]|$)|[?&=]{_SIGN_OUT_WORD}(?:[&=]|$)", re.IGNORECASE)


class Scope:
    def __init__(self, sites: Sequence[Site], options: Options) -> None:
        self.sites = sites
        self.max_depth = DEFAULT_MAX_DEPTH if options.max_depth is None else options.max_depth
        self.robots: dict[str, Callable[[str], bool] | None] = {}  # origin -> whether it allows a URL
        self._options = options
        self._has_folders = any(site.directory for site in sites)
        self._exclusions = [re.compile(pattern) for pattern in options.exclude]
        self._banned = tuple(f".{domain}" for domain in options.ban_domain)
        self._has_credentials = options.has_credentials or any(site.login for site in sites)
        self._queries: Counter[str] = Counter()
        self._admitted = 0
        self._by_origin: dict[str, list[Site]] = {}
        self.reindex()

    def reindex(self) -> None:
        """Take note of a site that has moved, or whose address has become known."""
        self._by_origin.clear()
        for site in sorted(self.sites, key=lambda site: -len(site.folder)):  # the narrowest site first
            self._by_origin.setdefault(site.origin, []).append(site)
        self._any_public = any(site.exposure != "private" for site in self.sites)

    def site_of(self, url: str) -> Site | None:
        """The site whose root the URL is below."""
        for site in self._by_origin.get(origin_of(url), ()):
            if site.contains(url):
                return site
        return None

    def site_near(self, url: str) -> Site | None:
        """The site that the URL is below, or else one on the same origin."""
        sites = self._by_origin.get(origin_of(url))
        return (self.site_of(url) or sites[0]) if sites else None

    def is_on_disk(self, url: str) -> bool:
        return self._has_folders and (site := self.site_of(url)) is not None and site.directory is not None

    def is_own(self, origin: str) -> bool:
        return origin in self._by_origin

    def must_be_public(self, origin: str) -> bool:
        """A public site must not be able to steer requests into the user's network."""
        sites = self._by_origin.get(origin)
        return sites[0].exposure == "public" if sites else self._any_public

    def excludes(self, link: str) -> bool:
        return any(pattern.search(link) for pattern in self._exclusions)

    def withholds(self, url: str) -> str | None:
        """Why this URL must never be requested, if there is a reason."""
        origin = origin_of(url)
        sites = self._by_origin.get(origin)
        if self._exclusions and self.excludes(url):
            return "excluded"
        if self._banned and f".{host_of(url).rstrip('.')}".endswith(self._banned):
            return "banned"
        if not sites and self._options.no_external:
            return "external"
        if self._has_credentials and (sites or self._options.cookies) and _SIGN_OUT.search(url, len(origin)):
            return "sign-out"
        if (allow := self.robots.get(origin)) and not allow(url):
            return "robots"
        return None

    def admit(self, url: str, depth: int, below_root: bool) -> str | None:
        """Count a new URL against the limits, or give the reason that keeps it out."""
        if reason := self.withholds(url):
            return reason
        if depth > self.max_depth:
            return "max-depth"
        if self._admitted == self._options.max_urls:
            return "max-urls"
        if below_root:
            address, has_query, _ = url.partition("?")
            if _recurs(address.split("/")[3:], self._options.max_repeats):
                return "max-repeats"
            if has_query:
                self._queries[address] += 1
                if self._queries[address] > self._options.max_queries:
                    return "max-queries"
        self._admitted += 1
        return None

    def count_root(self) -> None:
        """A root is loaded whatever the limits say, but it is one of the URLs."""
        if self._admitted != self._options.max_urls:
            self._admitted += 1


def _recurs(segments: list[str], most: int) -> bool:
    return len(segments) - len(set(segments)) >= most and max(Counter(segments).values()) > most
