"""Loading a URL outside the crawl's queue, redirects and all: a root, a robots.txt, a sitemap, a single page."""

from typing import NamedTuple

from checkweb.crawl.dispatch import Dispatcher
from checkweb.crawl.scope import Scope
from checkweb.model.redirects import MAX_HOPS
from checkweb.model.sites import Site
from checkweb.model.verdict import reason_for
from checkweb.model.visit import Reading, Visit


class Step(NamedTuple):
    url: str
    visit: Visit


Trail = list[Step]  # a URL's visit, and that of each hop after it


class Errands:
    def __init__(self, scope: Scope, dispatcher: Dispatcher) -> None:
        self._scope, self._dispatcher = scope, dispatcher

    async def load(self, url: str, reading: Reading, root_of: Site | None = None, anywhere: bool = True) -> Trail:
        """The first URL is always requested, and a hop only if the rules allow it.

        A root may take its site along. Unless it may lead `anywhere`, a hop out of its hierarchy gets a HEAD.
        """
        trail: Trail = []
        while True:
            if anywhere or (root_of and root_of.contains(url)):
                visit = await self._dispatcher.fetch(url, "GET", reading)
            else:
                visit = await self._dispatcher.fetch(url, "HEAD", "nothing")
            trail.append(Step(url, visit))
            url = (visit.location or "").partition("#")[0]
            if root_of:
                if len(trail) == 1 and visit.status:
                    root_of.exposure = visit.exposure
                if url:
                    root_of.follow_move(url)
                self._scope.reindex()
            if not url or len(trail) > MAX_HOPS or self._scope.withholds(url):
                return trail


def failure_of(trail: Trail) -> str | None:
    last = trail[-1].visit
    return "redirect-loop" if len(trail) > MAX_HOPS and last.location else reason_for(last)
