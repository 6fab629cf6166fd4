"""Where a crawl starts: its roots, their robots.txt and their sitemaps. They enter the tracker like any link."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Coroutine, Iterable
from contextlib import suppress
from typing import Any

from checkweb.crawl.dispatch import Dispatcher
from checkweb.crawl.rendering import Rendering
from checkweb.crawl.results import Probe, Results
from checkweb.crawl.retry import LONGEST_WAIT
from checkweb.crawl.robots import forbid_all, read_robots
from checkweb.crawl.views.endless import FarPage
from checkweb.http.dns import NoRoute, Resolver
from checkweb.model.actions import administration_area_of
from checkweb.model.addresses import exposure_of, literal_addresses
from checkweb.model.redirects import Chain
from checkweb.model.sites import Build, Site, bare_host
from checkweb.model.urls import host_of, origin_of, resolve_all
from checkweb.model.verdict import REASONS, describe, describe_root, reason_for, verdict_for
from checkweb.model.visit import REDIRECTS, Reading, Visit
from checkweb.report import Gap

_PROBE = "checkweb-asks-for-no-such-page"

Start = Callable[[Coroutine[Any, Any, None]], None]  # runs work that the crawl must wait for


class Seeds:
    def __init__(self, results: Results, dispatcher: Dispatcher, rendering: Rendering, start: Start) -> None:
        self._results, self._dispatcher, self._rendering, self._start = results, dispatcher, rendering, start
        self._scope, self._options, self._tracker = results.scope, results.options, results.tracker
        self._loading = {site.root: site for site in self._scope.sites_on_the_web}
        self._hops = defaultdict(list, {root: [site] for root, site in self._loading.items()})  # of the roots' chains
        self._unready = Counter(bare_host(site.root) for site in self._scope.sites)
        self._robots: dict[str, asyncio.Future[list[str]]] = {}  # origin -> the sitemaps that it names
        self._guesses: dict[str, asyncio.Future[bool]] = {}
        self._probes: dict[str, asyncio.Future[Visit]] = {}

    async def plant(self) -> None:
        await self._dispatcher.log_in()
        self._scope.readings |= {root: "sitemap" for root, site in self._loading.items() if site.is_sitemap}
        self._add(self._loading)
        for site in self._scope.sites_on_disk:
            await self._look_up_base_url(site)
            if isinstance(site, Build):  # a repository's files have been judged already
                await self._add_sitemaps(site)
                self._add(site.starts)
                self._add_rule_targets(site)
            self._ready(site)

    def is_root(self, url: str) -> bool:
        """Whether a URL is a root, or a hop of a root's redirects."""
        return url in self._hops

    def unready_host(self, url: str) -> str | None:
        """A host's URLs wait until we know where its sites live and what they allow."""
        return host if self._unready and (host := bare_host(url)) in self._unready else None

    async def prepare_site(self, url: str, visit: Visit) -> None:
        """Learn from a root's visit."""
        for site in list(self._hops.get(url, ())):
            self._scope.follow_root(site, visit)
            if visit.location:
                hop = visit.location.partition("#")[0]
                if site not in self._hops[hop]:
                    self._hops[hop].append(site)
                self._tracker.release(bare_host(hop))  # another site may have linked it
            elif reason_for(visit) is None and (site.contains(url) or site.is_sitemap):
                await self._obey_robots(site)
                await self._add_sitemaps(site)

    def concluded(self, chain: Chain) -> None:
        site, end = self._loading.pop(chain.urls[0], None), chain.end
        if site is None or end is None:
            return
        url = chain.urls[-1]
        if end.reason in REASONS and (site.contains(url) or verdict_for(end.reason, False, end.status) == "broken"):
            site.problem = describe_root(url, end.reason, end.status, end.detail)
        elif site.contains(url) or (site.is_sitemap and end.was_read):
            self._start(self._probe(site))
        self._ready(site)

    def watch_for_endless_families(self, url: str) -> None:
        if self._scope.is_on_disk(url):
            return
        for page in self._scope.endless.numbered.note(url):
            if self._scope.site_of(page.url) and not self._scope.withholds(page.url):
                self._start(self._look_far(page))

    async def _look_far(self, page: FarPage) -> None:
        visit = await self._look_at(page.url)
        if visit.document:
            self._scope.endless.numbered.learn_from_far_page(page, filter(self._scope.site_of, visit.document.links))

    def _add(self, links: Iterable[str]) -> None:
        links = list(links)
        self._results.starts += links
        self._tracker.add(links, 0)

    def _add_rule_targets(self, site: Build) -> None:
        """A rule that leads nowhere is a finding, whether or not a page uses it."""
        for rule in site.host.rules:
            is_checked = rule.is_fixed and rule.status in REDIRECTS and not site.reads_only_starts
            if is_checked:
                for url in resolve_all([rule.target], site.folder).urls:
                    page = site.folder + rule.file.rpartition("/")[2]
                    self._results.rules_to.setdefault(url, {}).setdefault(page, []).append(rule)
                    self._add([url])

    def _ready(self, site: Site) -> None:
        host = bare_host(site.root)
        self._unready[host] -= 1
        if not self._unready[host]:
            del self._unready[host]
            self._tracker.release(host)

    async def _look_up_base_url(self, site: Site) -> None:
        """Find out whether a site on disk will be published at a public address."""
        options, host = self._options, host_of(site.root)
        addresses = literal_addresses(host) if options.base_url and not options.distrusted else []
        if options.base_url and not (addresses or options.distrusted or options.no_external):
            with suppress(NoRoute):
                addresses = await Resolver(options.timeout).addresses(host)
        self._scope.expose(site, exposure_of(addresses))

    async def _obey_robots(self, site: Site) -> None:
        if site.origin not in self._robots:
            self._robots[site.origin] = asyncio.ensure_future(self._load_robots(site.origin))
        await self._robots[site.origin]
        if (allow := self._scope.robots.get(site.origin)) and allow is not forbid_all and not allow(site.root):
            self._robots_gap(site.origin, f"forbids {site.root}.", administration_area_of(site.root) is not None)

    async def _load_robots(self, origin: str) -> list[str]:
        if self._options.ignore_robots and not self._options.sitemap:
            return []
        url = f"{origin}/robots.txt"
        visit = (await self._dispatcher.load(url, "bytes")).visit
        robots = read_robots(visit)
        if not self._options.ignore_robots:
            self._scope.robots[origin] = robots.allow
            if robots.failure:
                cause = describe(robots.failure, visit.status)
                self._robots_gap(origin, f"cannot be read, which forbids everything. {cause}")
            elif robots.delay > LONGEST_WAIT:
                self._scope.robots[origin] = forbid_all
                self._robots_gap(origin, f"asks for {robots.delay:g} seconds between requests, too long to wait.")
            else:
                self._dispatcher.frontier.host_of(url).pace.slow_to(robots.delay, time.monotonic())
        return list(resolve_all(robots.sitemaps, url).urls)

    def _robots_gap(self, origin: str, problem: str, is_administration: bool = False) -> None:
        way_out = "If the site is yours, add --ignore-robots."
        if is_administration:
            way_out = f"That is where the site is administered. To check what visitors see, run: checkweb {origin}/"
        self._results.gaps.append(Gap("robots", f"{origin}/robots.txt {problem} {way_out}", site=f"{origin}/"))

    async def _add_sitemaps(self, site: Site) -> None:
        # Its home page shows which pages are linked, even if the sitemap omits it.
        if site.is_sitemap and await self._exists(site.folder, "nothing"):
            self._add([site.folder])
        if not self._options.sitemap:
            return
        is_a_build = isinstance(site, Build)
        sitemaps = [] if is_a_build else await self._robots[origin_of(site.root)]
        for guess in f"{site.folder}sitemap.xml", f"{site.folder if is_a_build else site.origin + '/'}sitemap.xml":
            if not sitemaps and await self._exists(guess, "sitemap"):
                sitemaps = [guess]
        if not sitemaps:
            self._results.notes.append(f"{site.root} has no readable sitemap, in robots.txt or at sitemap.xml.")
        self._scope.readings |= dict.fromkeys(sitemaps, "sitemap")
        self._add(sitemaps)

    async def _exists(self, guess: str, reading: Reading) -> bool:
        """A guess that is wrong must not become a finding."""

        async def look() -> bool:
            if self._scope.withholds(guess):
                return False
            return (await self._dispatcher.load(guess, reading, is_counted=True)).reason in (None, "too-large")

        if guess not in self._guesses:
            self._guesses[guess] = asyncio.ensure_future(look())
        return await self._guesses[guess]

    async def _probe(self, site: Site) -> None:
        """See what the site says of an address that cannot exist."""
        url = site.folder + _PROBE
        if not self._scope.withholds(url):
            if url not in self._probes:  # many roots may lie in one folder
                self._probes[url] = asyncio.ensure_future(self._look_at(url))
            self._results.probes[site] = Probe(url, await self._probes[url])

    async def _look_at(self, url: str) -> Visit:
        return await self._rendering.render(url, await self._dispatcher.fetch(url, "GET", "links"))
