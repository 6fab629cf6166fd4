"""The engine's side of --render. The browser has no network: whatever a page asks for is decided and fetched here.

So a script's requests get the same pacing, exclusions, robots.txt, address guard and credentials as a link's.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NamedTuple, Protocol

from checkweb.crawl.scope import Scope
from checkweb.model.compression import decompress
from checkweb.model.redirects import MAX_HOPS
from checkweb.model.visit import HTML_TYPES, Headers, Method, Reading, Visit
from checkweb.options import Options
from checkweb.parse import Parser, Unreadable

_HAS_SCRIPT = re.compile(r"<script|\son[a-z]+\s*=", re.IGNORECASE)
_CACHE_SIZE = 200_000_000  # bytes
_EXAMPLES = 5


class Subrequest(NamedTuple):
    """A request that a page makes as it runs."""

    url: str
    method: str
    headers: Headers = ()


Serve = Callable[[Subrequest], Awaitable[Visit]]  # a visit without `raw` means that the request fails
Fetch = Callable[[str, Method, Reading, Headers], Awaitable[Visit]]


class Renderer(Protocol):
    @property
    def tabs(self) -> int: ...

    async def render(self, url: str, visit: Visit, serve: Serve) -> Visit:
        """Run a page that has been fetched. A failure comes back as its first visit, with a fault."""


class Rendering:
    def __init__(self, renderer: Renderer, scope: Scope, options: Options) -> None:
        self._renderer, self._scope, self._parser = renderer, scope, Parser(options)
        self._cache: dict[Subrequest, asyncio.Future[Visit]] = {}  # the least recently used first
        self._cached_bytes = 0
        self._withheld: dict[str, str] = {}  # page -> the first request that it did not get

    @property
    def backlog(self) -> int:
        """How many fetched pages it takes to keep every tab busy."""
        return 2 * self._renderer.tabs

    def loaded(self, url: str) -> Visit | None:
        """The visit of a script or style that a page has loaded, so that checking its link takes no request."""
        entry = self._cache.get(Subrequest(url, "GET"))
        visit = entry.result() if entry and entry.done() else None
        return visit if visit and (visit.location or visit.content_type not in HTML_TYPES) else None

    async def render(self, url: str, visit: Visit, fetch: Fetch) -> Visit:
        page = visit.document
        if not (visit.raw and page and page.kind == "html" and _HAS_SCRIPT.search(decompress(page.source))):
            return visit
        rendered = await self._renderer.render(url, visit, lambda subrequest: self._serve(url, subrequest, fetch))
        return rendered._replace(raw=visit.raw, validator=())  # an unchanged page may still run differently

    def notes(self) -> list[str]:
        examples = sorted(self._withheld.items())
        notes = [f"{page} may be incomplete: it asked for {request}." for page, request in examples[:_EXAMPLES]]
        if len(examples) > _EXAMPLES:
            notes.append(f"Requests were also withheld from {len(examples) - _EXAMPLES:,} more rendered pages.")
        return notes

    async def _serve(self, page: str, subrequest: Subrequest, fetch: Fetch) -> Visit:
        for _ in range(MAX_HOPS + 1):
            withheld = (
                self._scope.withholds(subrequest.url) if subrequest.method in ("GET", "HEAD") else subrequest.method
            )
            visit = Visit() if withheld else await asyncio.shield(self._shared(subrequest, fetch))
            if withheld or visit.fault == "private-address":
                self._withheld.setdefault(page, f"{subrequest.url}, which was withheld ({withheld or visit.fault})")
            if not visit.location:
                return visit
            subrequest = subrequest._replace(url=visit.location.partition("#")[0])
        return Visit()

    def _shared(self, subrequest: Subrequest, fetch: Fetch) -> asyncio.Future[Visit]:
        entry = (
            self._cache.pop(subrequest)
            if subrequest in self._cache
            else asyncio.ensure_future(self._load(subrequest, fetch))
        )
        self._cache[subrequest] = entry
        while self._cached_bytes > _CACHE_SIZE and self._cache[oldest := next(iter(self._cache))].done():
            self._cached_bytes -= _weight(self._cache.pop(oldest).result())
        return entry

    async def _load(self, subrequest: Subrequest, fetch: Fetch) -> Visit:
        visit = await fetch(
            subrequest.url, "HEAD" if subrequest.method == "HEAD" else "GET", "bytes", subrequest.headers
        )
        if (
            visit.raw
            and visit.status == 200
            and visit.content_type == "text/css"
            and self._scope.site_of(subrequest.url)
        ):
            with suppress(Unreadable):
                visit = visit._replace(document=await self._parser.parse(subrequest.url, "text/css", visit.raw.body))
        self._cached_bytes += _weight(visit)
        return visit


def _weight(visit: Visit) -> int:
    return 1000 + (len(visit.raw.body) if visit.raw else 0)
