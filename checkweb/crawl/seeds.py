"""What is loaded before a site's crawl can start: its root, its robots.txt and its sitemaps."""

import asyncio
import time
from collections.abc import Callable, Iterable

from checkweb.crawl.dispatch import Dispatcher
from checkweb.crawl.errands import Errands, Step, Trail, failure_of
from checkweb.crawl.results import Results
from checkweb.crawl.retry import LONGEST_WAIT
from checkweb.crawl.robots import forbid_all, read_robots
from checkweb.http.dns import NoRoute, Resolver
from checkweb.model.addresses import exposure_of
from checkweb.model.sites import Site
from checkweb.model.urls import host_of, resolve_all
from checkweb.model.verdict import REASONS, describe, describe_root, verdict_for
from checkweb.model.visit import HTML_TYPES
from checkweb.options import Options
from checkweb.report import Gap

_PROBE = "checkweb-asks-for-no-such-page"
_MOST_SITEMAPS = 50_000  # as many as one index may list; it ends a chain of indexes


Start = Callable[[Trail], None]  # hands a loaded URL over to the crawl


def loaded(roots: dict[Site, Trail]) -> dict[Site, Trail]:
    """The roots that neither failed nor led away."""
    return {site: root for site, root in roots.items() if root and not site.problem}


class Opening:
    def __init__(self, results: Results, dispatcher: Dispatcher, options: Options) -> None:
        self._results, self._scope, self._dispatcher, self._options = results, results.scope, dispatcher, options
        self._errands = Errands(results.scope, dispatcher)
        self._sitemaps: dict[str, list[str]] = {}  # origin -> what its robots.txt names
        self._read_sitemaps: set[str] = set()

    async def prepare(self, sites: list[Site]) -> dict[Site, Trail]:
        """Make the sites of one host ready to crawl, and return the root of each that is on the web."""
        online = [site for site in sites if site.directory is None]
        roots = dict(zip(online, await asyncio.gather(*map(self._load_root, online)), strict=True))
        for origin in {site.origin for site in loaded(roots)}:
            await self._obey_robots([site for site in loaded(roots) if site.origin == origin])
        await asyncio.gather(*map(self._run_root, loaded(roots).values()))
        await asyncio.gather(*(self._locate_folder(site) for site in sites if site.directory))
        return roots

    async def _load_root(self, site: Site) -> Trail:
        """Load the root, whatever robots.txt and the options say. A failure sets `site.problem`."""
        self._scope.count_root()
        trail = await self._errands.load(site.root, "sitemap" if site.is_sitemap else "links", site, site.is_sitemap)
        url, visit = trail[-1]
        reason = failure_of(trail)
        inside = site.contains(url)
        if reason in REASONS and (inside or verdict_for(reason, False) == "broken"):
            site.problem = describe_root(url, reason, visit.status, visit.detail)
        elif site.is_sitemap and visit.document:
            pass
        elif visit.location or not inside:
            elsewhere = visit.location or url
            self._gap("root-redirects", f"{site.root} redirects out of its hierarchy. Run: checkweb {elsewhere}")
            return []
        elif visit.content_type not in HTML_TYPES:
            kind = visit.content_type or "of no known type"
            self._gap("root-is-no-page", f"{url} is not a web page (it is {kind}). Start from an HTML page.")
        return trail

    async def _run_root(self, root: Trail) -> None:
        """Let the root's scripts run. That has to wait until the site's address and its robots.txt are known."""
        url, visit = root[-1]
        visit = await self._dispatcher.render(url, visit)
        root[-1] = Step(url, visit)
        if visit.document and visit.document.shell and not self._options.render:
            self._gap("empty-shell", f"{url} is empty until its scripts have run. Add --render to run them.")

    async def _locate_folder(self, site: Site) -> None:
        """Find out whether a folder will be published at a public address."""
        if self._options.base_url and not self._options.no_external:
            try:
                site.exposure = exposure_of(await Resolver(self._options.timeout).addresses(host_of(site.root)))
            except NoRoute:
                site.exposure = "public"
            self._scope.reindex()

    async def _obey_robots(self, sites: list[Site]) -> None:
        """Load the robots.txt of these sites' common origin, and put it into force."""
        origin, ignored = sites[0].origin, self._options.ignore_robots
        if ignored and not self._options.sitemap:
            return
        url = f"{origin}/robots.txt"
        visit = (await self._errands.load(url, "bytes"))[-1].visit
        robots = read_robots(visit)
        self._sitemaps[origin] = list(resolve_all(robots.sitemaps, url)[0])
        if ignored:
            return
        allow, problem = robots.allow, ""
        if robots.failure:
            problem = f"cannot be read, which forbids everything. {describe(robots.failure, visit.status)}"
        elif robots.delay > LONGEST_WAIT:
            allow, problem = forbid_all, f"asks for {robots.delay:g} seconds between requests, too long to wait."
        else:
            self._dispatcher.frontier.host_of(url).pace.slow_to(robots.delay, time.monotonic())
        self._scope.robots[origin] = allow
        for site in sites:
            if allow and not allow(site.root):
                cause = problem or f"forbids {site.root}."
                self._gap("robots", f"{url} {cause} If the site is yours, add --ignore-robots.")

    async def load_sitemaps(self, site: Site, root: Trail, start: Start) -> None:
        if site.is_sitemap and root:
            self._read_sitemaps.add(site.root)
            await self._enter_sitemap(root, start)
        if not self._options.sitemap:
            return
        if named := self._sitemaps.get(site.origin):
            await self._load_each(named, start)
            return
        for guess in dict.fromkeys([f"{site.folder}sitemap.xml", f"{site.origin}/sitemap.xml"]):
            if guess in self._read_sitemaps:
                return
            if not self._scope.withholds(guess):
                trail = await self._errands.load(guess, "sitemap")
                visit = trail[-1].visit
                if visit.document or visit.fault == "too-large":
                    self._read_sitemaps.add(guess)
                    await self._enter_sitemap(trail, start)
                    return
        self._results.notes.append(f"{site.root} has no readable sitemap, in robots.txt or at sitemap.xml.")

    async def probe(self, site: Site) -> Step | None:
        """See what the site says of an address that cannot exist."""
        url = site.folder + _PROBE
        if self._scope.withholds(url):
            return None
        return Step(url, await self._dispatcher.render(url, await self._dispatcher.fetch(url, "GET", "links")))

    async def _load_each(self, sitemaps: Iterable[str], start: Start) -> None:
        async def load(url: str) -> None:
            if withheld := self._scope.withholds(url):
                self._results.notes.append(f"The sitemap {url} was not read ({withheld}).")
            else:
                await self._enter_sitemap(await self._errands.load(url, "sitemap"), start)

        unread = [url for url in dict.fromkeys(sitemaps) if url not in self._read_sitemaps]
        self._read_sitemaps.update(unread)
        await asyncio.gather(*map(load, unread))

    async def _enter_sitemap(self, trail: Trail, start: Start) -> None:
        url, visit = trail[-1]
        if visit.document is None:
            self._gap("sitemap-unread", f"The sitemap {url} could not be read, so its pages may be missing.")
        elif visit.document.kind == "sitemap-index" and len(self._read_sitemaps) <= _MOST_SITEMAPS:
            await self._load_each(visit.document.links.split(), start)  # first, or they would be taken for pages
        start(trail)

    def _gap(self, reason: str, message: str) -> None:
        self._results.gaps.append(Gap(reason, message))
