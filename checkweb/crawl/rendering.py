"""The engine's side of --render. The browser has no network: whatever a page asks for is decided and fetched here.

So a script's requests get the same pacing, exclusions, robots.txt, address guard and credentials as a link's.
"""

import asyncio
import re

from checkweb.crawl.dispatch import Dispatcher
from checkweb.crawl.loading import load
from checkweb.crawl.scope import Scope
from checkweb.model.verdict import reason_for
from checkweb.model.visit import HTML_TYPES, Method, Renderer, Subrequest, Visit
from checkweb.options import Options
from checkweb.parse import Parser
from checkweb.patterns import regex

_HAS_SCRIPT = regex(r"<script|\son[a-z]+\s*=", re.IGNORECASE)
_CACHE_SIZE = 200_000_000  # bytes
_EXAMPLES = 5


class Rendering:
    def __init__(self, renderer: Renderer | None, dispatcher: Dispatcher, scope: Scope, options: Options) -> None:
        self.is_on = renderer is not None
        self._renderer, self._dispatcher, self._scope = renderer, dispatcher, scope
        self._parser = Parser(options, has_credentials=scope.has_credentials)
        self._cache: dict[Subrequest, asyncio.Future[Visit]] = {}  # the least recently used first
        self._cached_bytes = self._backlog = 0
        self._withheld: dict[str, str] = {}  # page -> the first request that it did not get

    def loaded(self, url: str) -> Visit | None:
        """The visit of a script or style that a page has loaded, so that checking its link takes no request."""
        entry = self._cache.get(Subrequest(url, "GET")) if self._cache else None
        visit = entry.result() if entry and entry.done() else None
        return visit if visit and (visit.location or visit.content_type not in HTML_TYPES) else None

    async def render(self, url: str, visit: Visit) -> Visit:
        """Run a fetched page's scripts, if the options ask for that."""
        page, renderer = visit.document, self._renderer
        if not (renderer and visit.raw and page and page.kind == "html" and _HAS_SCRIPT.search(page.source)):
            return visit
        self._count_backlog(1, renderer.tabs)
        rendered = await renderer.render(url, visit, lambda subrequest: self._serve(url, subrequest))
        self._count_backlog(-1, renderer.tabs)
        return rendered._replace(raw=visit.raw, validator=())  # an unchanged page may still run differently

    def notes(self) -> list[str]:
        examples = sorted(self._withheld.items())
        notes = [f"{page} may be incomplete: it asked for {request}." for page, request in examples[:_EXAMPLES]]
        if len(examples) > _EXAMPLES:
            notes.append(f"Requests were also withheld from {len(examples) - _EXAMPLES:,} more rendered pages.")
        return notes

    def _count_backlog(self, change: int, tabs: int) -> None:
        """Fetch no more pages than it takes to keep every tab busy."""
        self._backlog += change
        self._dispatcher.frontier.hold(self._backlog >= 2 * tabs)

    async def _serve(self, page: str, subrequest: Subrequest) -> Visit:
        async def fetch(url: str) -> Visit:
            withheld = self._withholds(url, subrequest.method)
            visit = Visit() if withheld else await asyncio.shield(self._shared(subrequest._replace(url=url)))
            if withheld or visit.fault == "private-address":
                self._withheld.setdefault(page, f"{url}, which was withheld ({withheld or visit.fault})")
            return visit

        url, visit, _ = await load(subrequest.url, fetch)
        return Visit() if visit.location else visit._replace(location=url if url != subrequest.url else None)

    def _withholds(self, url: str, method: str) -> str | None:
        if method not in ("GET", "HEAD"):
            return method
        return self._scope.withholds(url, "script") or (None if self._scope.has_room_for(url) else "max-urls")

    def _shared(self, subrequest: Subrequest) -> asyncio.Future[Visit]:
        entry = self._cache.pop(subrequest, None) or asyncio.ensure_future(self._fetch(subrequest))
        self._cache[subrequest] = entry
        while self._cached_bytes > _CACHE_SIZE and self._cache[oldest := next(iter(self._cache))].done():
            self._cached_bytes -= _weight(self._cache.pop(oldest).result())
        return entry

    async def _fetch(self, subrequest: Subrequest) -> Visit:
        url = subrequest.url
        method: Method = "HEAD" if subrequest.method == "HEAD" else "GET"
        visit = await self._dispatcher.fetch(url, method, "bytes", subrequest.headers)
        if not (reason_for(visit) or visit.location or visit.content_type in HTML_TYPES):
            parsed = await self._parser.parse(url, visit, self._scope.reading_for(url))
            visit = visit._replace(document=parsed.document)
        self._cached_bytes += _weight(visit)
        return visit


def _weight(visit: Visit) -> int:
    return 1000 + (len(visit.raw.body) if visit.raw else 0)
