"""Kept-alive connections, grouped by origin, within the limit on open files."""

import asyncio
import socket
import ssl
from functools import cached_property

from aiohttp import TCPConnector
from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from checkweb.http.client import Client
from checkweb.http.dns import NoRoute, Resolver
from checkweb.http.lenience import LenientConnector
from checkweb.http.proxies import Proxies
from checkweb.http.tls import client_context
from checkweb.model.addresses import exposure_of
from checkweb.model.urls import host_of
from checkweb.options import Options
from checkweb.runtime.sockets import socket_budget
from checkweb.version import __version__

_ENOUGH_SOCKETS = 1000


class _Pinned(AbstractResolver):
    """Connect to the very addresses that were judged, so that a second look-up cannot swap them."""

    def __init__(self, addresses: list[str]) -> None:
        self._addresses = addresses

    async def resolve(self, host: str, port: int = 0, family: int = socket.AF_INET) -> list[ResolveResult]:
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=0,
                flags=socket.AI_NUMERICHOST,
            )
            for address in self._addresses
        ]

    async def close(self) -> None:
        pass


class Route:
    """The way to one origin."""

    def __init__(
        self, url: URL, addresses: list[str], proxy: URL | None, tls: ssl.SSLContext | None, agent: str | None
    ) -> None:
        self.url, self.proxy = url, proxy
        self.exposure = exposure_of(addresses)
        self.has_answered = False
        self.in_use = 0
        self.sockets = 0  # the most that were ever in use at once, which is how many may be open
        self.addresses, self.tls, self._agent = addresses, tls, agent
        self.client = self.new_client()

    def new_client(self, lenient: bool = False) -> Client:
        connector = (LenientConnector if lenient else TCPConnector)(
            limit=0, ssl=self.tls or True, resolver=None if self.proxy else _Pinned(self.addresses)
        )
        headers = {
            "User-Agent": self._agent or f"checkweb/{__version__} (link checker)",
            "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
            "Accept-Language": "en, *;q=0.5",
        }
        return Client(connector, self.url, self.proxy, headers)


class Connections:
    def __init__(self, options: Options) -> None:
        self._resolver = Resolver(options.timeout)
        self._options = options
        self._proxies = Proxies(options.proxy)
        self._routes: dict[str, Route] = {}  # the least recently used first
        self._opening: dict[str, asyncio.Future[Route]] = {}
        self._mended: dict[str, ssl.SSLContext] = {}  # for the origins that send too few certificates
        self._sockets = 0
        self._budget = min(socket_budget(), max(_ENOUGH_SOCKETS, 2 * (options.concurrency or 0)))
        if options.cacert:
            _ = self._tls  # a bad file stops the run before it starts

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        return client_context(self._options)

    def add_intermediates(self, origin: str, pem: str) -> ssl.SSLContext:
        if origin not in self._mended:
            self._mended[origin] = client_context(self._options)
            self._mended[origin].load_verify_locations(cadata=pem)
        return self._mended[origin]

    async def acquire(self, origin: str) -> Route:
        """Raises NoRoute."""
        while (route := self._routes.pop(origin, None)) is None:
            if origin not in self._opening:
                self._opening[origin] = asyncio.ensure_future(self._open(origin))
            await asyncio.shield(self._opening[origin])
        self._routes[origin] = route
        route.in_use += 1
        if route.in_use > route.sockets:
            route.sockets += 1
            self._sockets += 1
        return route

    async def release(self, origin: str, route: Route, failed: bool) -> None:
        route.in_use -= 1
        if failed:  # the host may have moved, so look it up again next time
            await self._close_if_idle(origin)
        if self._sockets > self._budget:
            for oldest in list(self._routes):
                await self._close_if_idle(oldest)
                if self._sockets <= self._budget:
                    break

    async def close(self) -> None:
        for opening in self._opening.values():
            opening.cancel()
        await asyncio.gather(*(route.client.aclose() for route in self._routes.values()))

    async def _close_if_idle(self, origin: str) -> None:
        route = self._routes.get(origin)
        if route and not route.in_use:
            del self._routes[origin]
            self._sockets -= route.sockets
            await route.client.aclose()

    async def _open(self, origin: str) -> Route:
        try:
            url = URL(origin, encoded=True)
            proxy = self._proxies.for_origin(url)
            try:
                addresses = await self._resolver.addresses(host_of(origin + "/"))
            except NoRoute:
                if not proxy:
                    raise
                addresses = []  # the proxy may know names that this machine does not
            secure = "https" in (url.scheme, proxy and proxy.scheme)
            route = Route(
                url, addresses, proxy, self._mended.get(origin, self._tls) if secure else None, self._options.user_agent
            )
            self._routes[origin] = route
            return route
        finally:
            del self._opening[origin]
