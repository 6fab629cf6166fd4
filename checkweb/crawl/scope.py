"""Which URLs are requested, and how.

Below a root, a URL is loaded with GET and searched for links. Any other gets a HEAD. Before either, a URL may
be left out by the user's options, withheld for the site's sake, or caught by a guard against endless sites.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Literal

from checkweb.crawl.views.endless import EndlessFamilies
from checkweb.model.actions import acts, administration_area_of, has_token, names_a_change, signs_out
from checkweb.model.addresses import exposure_of, is_loopback, literal_addresses
from checkweb.model.sites import Build, Site, SiteOnDisk
from checkweb.model.urls import folders_down_to, host_of, origin_of, resolve
from checkweb.model.visit import Exposure, Reading, Visit
from checkweb.options import Options
from checkweb.values import HostSettings

DEFAULT_MAX_DEPTH = 10_000
_NO_SETTINGS = HostSettings()
_MOST_SITEMAPS = 50_000  # as many as one index may list; it ends a chain of indexes

# Why a URL was not requested, where that is no finding: it is left out on purpose, or a guard has caught it.
LEFT_OUT = ("excluded", "banned", "external", "other-scheme", "acts", "host-function")
LIMITS = ("max-urls", "max-depth", "max-queries", "max-repeats", "endless")

# What makes a request: a person's click on a link, a script that runs by itself, or the browser as it loads a page.
Initiator = Literal["click", "script", "browser"]


class Scope:
    def __init__(self, sites: Sequence[Site], options: Options) -> None:
        self.sites = sites
        self.sites_on_disk = [site for site in sites if isinstance(site, SiteOnDisk)]
        self.sites_on_the_web = [site for site in sites if not isinstance(site, SiteOnDisk)]
        self.max_depth = DEFAULT_MAX_DEPTH if options.max_depth is None else options.max_depth
        self.robots: dict[str, Callable[[str], bool] | None] = {}  # origin -> whether it allows a URL
        self.readings: dict[str, Reading] = {}  # the URLs that are read otherwise than their place says
        self.loaded: set[str] = set()  # the URLs that a browser loads without a click
        self.endless = EndlessFamilies(compares_text=not options.exhaustive)
        self.may_get_nearer = True  # a shorter way to a URL may yet be found
        self._options = options
        self._roots = {site.root for site in self.sites_on_the_web}
        self._login_origin = Site(options.login).origin if options.login else None
        self._exposed: set[Site] = set()
        self._exclusions = [re.compile(pattern) for pattern in options.exclude]
        self._unfollowed = [re.compile(pattern) for pattern in options.no_follow]
        self._followed = [re.compile(pattern) for pattern in options.follow]
        self._rewrites = [rule.split(" ", 1) for rule in options.rewrite]
        if options.base_url and not self.sites_on_disk:  # the root is a preview, and stands in for that address
            live, preview = Site(options.base_url).folder, sites[0].folder
            self._rewrites.append([f"^(?!{re.escape(preview)}){re.escape(live[:-1])}(/|$)", preview])
        self._starts = {url for site in self.sites_on_disk if site.reads_only_starts for url in site.starts}
        self._rewritten: set[str] = set()
        self._banned = tuple(f".{domain}" for domain in options.ban_domain)
        self.has_credentials = options.has_credentials or any(site.login for site in sites)
        self._queries: Counter[str] = Counter()
        self._counted: set[str] = set()  # against --max-urls
        self.past_max_urls: set[str] = set()
        self._by_origin: defaultdict[str, list[Site]] = defaultdict(list)
        self._by_folder: dict[str, Site] = {}
        self._any_public = False
        for site in sites:
            self._index(site)

    def follow_root(self, site: Site, visit: Visit) -> None:
        """Learn from a hop of a root where its site is."""
        if visit.status and site not in self._exposed:
            self.expose(site, visit.exposure)
        origin, folder = site.origin, site.folder
        if visit.location and site.follow_move(visit.location):
            self._by_origin[origin].remove(site)
            if not self._by_origin[origin]:
                del self._by_origin[origin]
            self._by_folder.pop(folder, None)
            self._index(site)

    def expose(self, site: Site, exposure: Exposure) -> None:
        site.exposure = exposure
        self._exposed.add(site)
        self._any_public |= exposure != "private"

    def _index(self, site: Site) -> None:
        self._by_origin[site.origin].append(site)
        self._by_folder.setdefault(site.folder, site)

    def site_of(self, url: str) -> Site | None:
        """The narrowest site whose root the URL is below."""
        sites = self._by_origin.get(origin_of(url), ())
        if len(sites) > 1:
            folders = reversed(folders_down_to(url.partition("?")[0] + "/"))
            return next(filter(None, map(self._by_folder.get, folders)), None)
        return sites[0] if sites and sites[0].contains(url) else None

    def site_on_disk(self, url: str) -> SiteOnDisk | None:
        """The site that the URL is below, if that is a build or a repository."""
        site = self.site_of(url)
        return site if isinstance(site, SiteOnDisk) else None

    def reading_for(self, url: str) -> Reading:
        return self.readings.get(url) or (
            "nothing" if not self.site_of(url) else "links" if self.follows(url) else "anchors"
        )

    def follows(self, url: str) -> bool:
        if self._starts and url not in self._starts and (site := self.site_on_disk(url)) and site.reads_only_starts:
            return url.endswith(".css") and isinstance(site, Build)
        return not self._unfollowed or url in self._roots or not any(each.search(url) for each in self._unfollowed)

    def rewritten(self, url: str) -> str | None:
        """What to request in place of this URL."""
        if not self._rewrites or url in self._rewritten or self.excludes(url):
            return None
        target = url
        for pattern, replacement in self._rewrites:
            target = re.sub(pattern, replacement, target)
        with suppress(ValueError):
            if (resolved := resolve(target, url)) and resolved != url:
                self._rewritten.add(resolved.partition("#")[0])
                return resolved
        return None

    def settings_for(self, url: str) -> HostSettings:
        hosts = self._options.host
        found: HostSettings = hosts.get(origin_of(url).partition("//")[2]) or hosts.get(host_of(url), _NO_SETTINGS)
        return found

    def pass_on_reading(self, url: str, visit: Visit) -> None:
        """Where a sitemap redirects to is a sitemap too, and so is what an index lists."""
        if self.readings.get(url) == "sitemap" and len(self.readings) <= _MOST_SITEMAPS:
            if visit.location:
                self.readings[visit.location.partition("#")[0]] = "sitemap"
            elif visit.document and visit.document.kind == "sitemap-index":
                self.readings |= dict.fromkeys(visit.document.links, "sitemap")

    def site_near(self, url: str) -> Site | None:
        """The site that the URL is below, or else one on the same origin."""
        sites = self._by_origin.get(origin_of(url))
        return (self.site_of(url) or sites[0]) if sites else None

    def is_on_disk(self, url: str) -> bool:
        return bool(self.sites_on_disk) and (site := self.site_near(url)) is not None and site.is_on_disk(url)

    def is_own(self, origin: str) -> bool:
        return origin in self._by_origin

    def must_be_public(self, origin: str) -> bool:
        """A public site must not be able to steer requests into the user's network."""
        sites = self._by_origin.get(origin)
        if self._options.allow_private:
            return False
        if self._options.distrusted and (sites or origin == self._login_origin):  # it may name a local preview
            return not is_loopback(host_of(origin + "/")) or any(isinstance(each, SiteOnDisk) for each in sites or ())
        if origin == self._login_origin:  # the user has named it
            return False
        return sites[0].exposure == "public" if sites else self._any_public

    def excludes(self, link: str) -> bool:
        return any(pattern.search(link) for pattern in self._exclusions)

    def is_told_to_follow(self, url: str) -> bool:
        return any(pattern.search(url) for pattern in self._followed)

    def initiator_of(self, url: str) -> Initiator:
        return "browser" if url in self.loaded else "click"

    def withholds(self, url: str, initiator: Initiator = "click") -> str | None:
        """Why this URL must never be requested, if there is a reason."""
        origin = origin_of(url)
        sites = self._by_origin.get(origin)
        if self._exclusions and self.excludes(url):
            return "excluded"
        if self._banned and f".{host_of(url).rstrip('.')}".endswith(self._banned):
            return "banned"
        if not sites and self._options.no_external:
            is_private = self.must_be_public(origin) and exposure_of(literal_addresses(host_of(url))) != "public"
            return "private-address" if is_private else "external"
        if (harm := self._harm_of(url, initiator)) and not (self.is_told_to_follow(url) or self.is_on_disk(url)):
            return harm
        if (allow := self.robots.get(origin)) and not allow(url):
            # Nobody should be advised to let a crawler into the place where a site is administered.
            return "acts" if initiator == "click" and administration_area_of(url) else "robots"
        return None

    def _harm_of(self, url: str, initiator: Initiator) -> str | None:
        """What a request might do: end the login, or change something else."""
        root = self._root_with_credentials(url) if self.has_credentials else None
        if root and signs_out(url) and not has_token(url):
            return "sign-out"
        if initiator == "script":
            return "acts" if names_a_change(url, with_credentials=root is not None) else None
        return "acts" if initiator == "click" and acts(url, root) else None

    def _root_with_credentials(self, url: str) -> str | None:
        """The root of the site that a request goes to, if the request may carry credentials."""
        if site := self.site_near(url):
            return site.root
        return origin_of(url) + "/" if self._options.cookies or self.settings_for(url).header else None

    def has_room_for(self, url: str) -> bool:
        """Count a URL against --max-urls, unless that is used up. Asking for it again costs nothing."""
        most = self._options.max_urls
        if most is None or url in self._counted:
            return True
        if len(self._counted) < most or url in self._roots:
            self._counted.add(url)
            return True
        self.past_max_urls.add(url)
        return False

    def admit(self, url: str, depth: int, reading: Reading, is_root: bool, initiator: Initiator) -> str | None:
        """Count a new URL against the limits, or give the reason that keeps it out.

        A root is loaded whatever the options say. Its redirects lead no deeper, and into no endless site.
        """
        if url not in self._roots and (reason := self.withholds(url, initiator)):
            return reason
        if depth > self.max_depth and not is_root:
            return "max-depth"
        if reading == "links" and not is_root:
            address, has_query, _ = url.partition("?")
            if _recurs(address.split("/")[3:], self._options.max_repeats):
                return "max-repeats"
            if has_query:
                self._queries[address] += 1
                if self._queries[address] > self._options.max_queries:
                    return "max-queries"
            if self.endless.stops(url):
                return "endless"
        return None if self.has_room_for(url) else "max-urls"


def _recurs(segments: list[str], most: int) -> bool:
    return len(segments) - len(set(segments)) >= most and max(Counter(segments).values()) > most
