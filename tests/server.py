"""A web server on loopback that answers as a test tells it to, and remembers what it was asked."""

import asyncio
import inspect
import logging
import threading
import time
from typing import NamedTuple

from aiohttp import web

_loop = asyncio.new_event_loop()
threading.Thread(target=_loop.run_forever, daemon=True).start()
logging.getLogger("aiohttp.server").disabled = True  # clients hang up on purpose here


class Asked(NamedTuple):
    method: str
    target: str
    headers: dict
    at: float
    peer: tuple


def anchors(*hrefs):
    return "".join(f'<a href="{href}">link</a>\n' for href in hrefs)


def reply(status=200, body="", type="text/html", **headers):
    """A route that always answers alike. Header names are written with underscores."""
    fields = {name.replace("_", "-"): value for name, value in {"Content_Type": type, **headers}.items()}
    return lambda request: web.Response(
        status=status, body=body.encode() if isinstance(body, str) else body, headers=fields
    )


def redirect(location, status=302, **headers):
    return reply(status, Location=location, **headers)


def raw(data):
    """A route that sends these bytes, and hangs up."""

    def answer(request):
        request.transport.write(data)
        request.transport.close()
        return web.Response()

    return answer


def in_turn(*routes):
    """A route that answers with each of these once, and then keeps to the last."""
    left = list(routes)
    return lambda request: _as_route(left.pop(0) if left[1:] else left[0])(request)


async def silence(request):
    await asyncio.sleep(600)


def _as_route(route):
    return reply(body=route) if isinstance(route, str) else route


class Server:
    """`routes` maps a request target to a page's HTML, or to a function of the request."""

    def __init__(self, tls=None):
        self.routes, self.otherwise, self.delay = {}, reply(404), 0
        self.log, self.busy, self.most_busy = [], 0, 0
        self.port = _wait(self._start(tls))
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"

    def __setitem__(self, target, route):
        self.routes[target] = route

    def pages(self, number):
        """Serve so many empty pages, and return their paths."""
        paths = [f"/page{index}" for index in range(number)]
        self.routes.update({path: f"<p>Page {index}" for index, path in enumerate(paths)})
        return paths

    def methods(self, target):
        return [asked.method for asked in self.log if asked.target == target]

    def stop(self):
        _wait(self._stop())

    async def _start(self, tls):
        self._server = web.Server(self._answer, handler_cancellation=True, access_log=None)
        self._listener = await _loop.create_server(self._server, "127.0.0.1", 0, ssl=tls, backlog=1024)
        return self._listener.sockets[0].getsockname()[1]

    async def _stop(self):
        self._listener.close()
        for connection in self._server.connections:
            connection.force_close()

    async def _answer(self, request):
        peer = request.transport.get_extra_info("peername")
        self.log.append(Asked(request.method, request.raw_path, dict(request.headers), time.monotonic(), peer))
        self.busy += 1
        self.most_busy = max(self.most_busy, self.busy)
        try:
            if self.delay:
                await asyncio.sleep(self.delay)
            answer = _as_route(self.routes.get(request.raw_path, self.otherwise))(request)
            return await answer if inspect.isawaitable(answer) else answer
        finally:
            self.busy -= 1


def _wait(work):
    return asyncio.run_coroutine_threadsafe(work, _loop).result()
