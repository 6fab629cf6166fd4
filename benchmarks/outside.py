"""A site whose time goes to its outside links: 2,000 over 300 hosts, each at a loopback address of its own."""

import asyncio
import random
import socket
import threading
import time
from collections import Counter
from contextlib import contextmanager
from typing import NamedTuple

from aiohttp import web

from tests.real_servers import free_port
from tests.server import anchors

LINKS, HOSTS, PAGES = 2000, 300, 100
TIMEOUT, TRIES, CONCURRENCY, HOST_CONCURRENCY = 5, 3, 464, 4
RATE = 10  # requests a second, at a host that limits them


class Host(NamedTuple):
    kind: str  # well, slow, limited, headless, down or hanging
    latency: float


class World:
    def __init__(self, hanging):
        chance, self.port = random.Random(1), free_port()
        kinds = ["slow"] * 10 + ["limited"] * 10 + ["headless"] * 10 + ["down"] * 10 + ["hanging"] * hanging
        kinds += ["well"] * (HOSTS - 3 - len(kinds))
        kinds = ["well", "well", "limited", *chance.sample(kinds, len(kinds))]  # the most linked come first
        self.hosts = {
            f"127.1.{number // 200}.{number % 200 + 1}": Host(kind, 2 if kind == "slow" else chance.uniform(0.05, 0.3))
            for number, kind in enumerate(kinds)
        }
        linked = [*self.hosts, *chance.choices([*self.hosts], [1 / (n + 3) for n in range(HOSTS)], k=LINKS - HOSTS)]
        chance.shuffle(linked)
        paths = (f"/{'gone' if chance.random() < 0.05 else 'page'}{number}" for number in range(LINKS))
        self.links = {f"http://{name}:{self.port}{path}": name for name, path in zip(linked, paths, strict=True)}
        self.url = f"http://127.0.0.1:{self.port}/"
        self._recent = {name: [] for name in self.hosts}

    def wrong(self, failed):
        """How many working links a checker did not pass, and how many dead ones it did. One that hangs is neither."""
        known = {link for link, name in self.links.items() if self.hosts[name].kind != "hanging"}
        dead = {link for link in known if "/gone" in link or self.hosts[self.links[link]].kind == "down"}
        return len((known - dead) & failed), len(dead - failed)

    @property
    def least_seconds(self):
        """The longest of: all the work, shared by all requests in flight; any one host's; and one link's tries."""
        work, least = Counter(), 0
        for link, name in self.links.items():
            kind, latency = self.hosts[name]
            if kind == "hanging":
                least = TRIES * TIMEOUT
            elif kind != "down":  # a failed HEAD is confirmed by a GET
                work[name] += latency * (1 + ("/gone" in link or kind == "headless"))
        counts = Counter(name for name in self.links.values() if self.hosts[name].kind == "limited")
        return max(
            least, work.total() / CONCURRENCY, max(work.values()) / HOST_CONCURRENCY, max(counts.values()) / RATE
        )

    async def answer(self, request):
        name = request.host.partition(":")[0]
        if name not in self.hosts:
            return self._page(request.path)
        (kind, latency), recent, now = self.hosts[name], self._recent[name], time.monotonic()
        if kind == "limited":
            recent[:] = [each for each in recent if each > now - 1]
            if len(recent) >= RATE:
                return web.Response(status=429, headers={"Retry-After": "1"})
            recent.append(now)
        await asyncio.sleep(600 if kind == "hanging" else latency)
        status = 405 if kind == "headless" and request.method == "HEAD" else 404 if "/gone" in request.path else 200
        return web.Response(status=status, text="<p>A page", content_type="text/html")

    def _page(self, path):
        if path != "/" and not path[1:].isdecimal():
            return web.Response(status=404)
        links = [f"/{number}" for number in range(PAGES)] if path == "/" else [*self.links][int(path[1:]) :: PAGES]
        return web.Response(text=anchors(*links), content_type="text/html")


@contextmanager
def serving(world):
    loop = asyncio.new_event_loop()

    async def listen():
        server = web.Server(world.answer, handler_cancellation=True, access_log=None)
        names = ["127.0.0.1", *(name for name, host in world.hosts.items() if host.kind != "down")]
        return await loop.create_server(server, names, world.port, family=socket.AF_INET, backlog=1024)

    listener = loop.run_until_complete(listen())
    threading.Thread(target=loop.run_forever, daemon=True).start()
    try:
        yield world
    finally:
        loop.call_soon_threadsafe(listener.close)
