"""Visit a URL over HTTP: one request, and what its reply says."""

import asyncio
import time
from contextlib import suppress

from aiohttp import ClientError, ClientSession
from aiohttp.http_exceptions import HttpProcessingError

from checkweb.http import responses
from checkweb.http.connections import Connections, Response, Route
from checkweb.http.dns import NoRoute
from checkweb.model.urls import origin_of
from checkweb.model.visit import REDIRECTS, Raw, Request, Visit
from checkweb.options import Options
from checkweb.parse import SNIFF_SIZE, UNTYPED, Parser, Unreadable, is_searched, media_type, sniff

_WORTH_DRAINING = 64 * 1024  # bytes; reading this much is cheaper than a new connection
_DRAIN_SECONDS = 0.1
_LARGE_BODY = 4_000_000
# What a connection does that the server closed while it was idle, or left a HEAD's body on.
_STALE = ("reset", "malformed-reply")


class HttpVisitor:
    def __init__(self, options: Options, parser: Parser) -> None:
        self._timeout = options.timeout
        self._keep_bodies = options.keeps_bodies
        self._connections = Connections(options)
        self._parser = parser
        self._large_body = asyncio.Semaphore(4)  # or endless bodies would each fill the size limit at once

    async def visit(self, request: Request) -> Visit:
        origin = origin_of(request.url)
        try:
            route = await self._connections.acquire(origin)
        except NoRoute as failure:
            return Visit(None, *failure.args)
        except ValueError:
            return Visit(fault="malformed-url")
        visit = Visit(fault="private-address")
        try:
            if not (request.public_only and route.exposure != "public"):
                may_be_stale = route.has_answered
                visit = await self._exchange(request, route, route.session)
                if may_be_stale and visit.status is None and visit.fault in _STALE:
                    async with route.open_session() as fresh:
                        visit = await self._exchange(request, route, fresh)
            return visit
        finally:
            await self._connections.release(origin, route, failed=visit.status is None)

    async def close(self) -> None:
        await self._connections.close()

    async def _exchange(self, request: Request, route: Route, session: ClientSession) -> Visit:
        # As one encoded path, the target is sent exactly as a browser would send it, even with a trailing "?".
        url = route.url.with_path(request.url[request.url.index("/", 8) :], encoded=True)
        started = time.monotonic()
        status = None
        try:
            async with (
                asyncio.timeout(self._timeout) as deadline,
                session.request(
                    request.method, url, headers=request.headers, proxy=route.proxy, allow_redirects=False
                ) as reply,
            ):
                assert isinstance(reply, Response)
                route.has_answered, status = True, reply.status
                content_type, body = await self._download(request, reply, deadline)
            return await self._describe(request, route, reply, content_type, body, time.monotonic() - started)
        except Unreadable as failure:
            fault, detail = failure.args
        except Exception as error:
            fault, detail = responses.name_error(error)
        return Visit(status, fault, detail, seconds=time.monotonic() - started)

    async def _download(self, request: Request, reply: Response, deadline: asyncio.Timeout) -> tuple[str, bytes | None]:
        """The reply's type, and its body if that is wanted."""
        content_type = reply.headers.get("Content-Type", "")
        if request.reading == "bytes":
            return content_type, await self._read(reply, deadline)
        if 200 <= reply.status < 300 and request.reading != "nothing":
            start = b""
            if media_type(content_type) in UNTYPED:
                while len(start) < SNIFF_SIZE and (chunk := await reply.content.read(SNIFF_SIZE)):
                    start += chunk
                content_type = sniff(start)
            if is_searched(request.reading, media_type(content_type)):
                return content_type, start + await self._read(reply, deadline)
        if not reply.content.is_eof() and (reply.content_length or _WORTH_DRAINING) < _WORTH_DRAINING:
            deadline.reschedule(None)
            await _drain(reply)
        return content_type, None

    async def _read(self, reply: Response, deadline: asyncio.Timeout) -> bytes:
        limit = self._parser.size_limit
        chunks: list[bytes] = []
        size = await _read_up_to(reply, min(limit, _LARGE_BODY), chunks)
        if _LARGE_BODY < size <= limit:
            deadline.reschedule(None)  # waiting for our own memory is not the server's time
            async with self._large_body:
                deadline.reschedule(asyncio.get_running_loop().time() + self._timeout)
                size += await _read_up_to(reply, limit - size, chunks)
        if size > limit:
            raise Unreadable("too-large", "")
        return b"".join(chunks)

    async def _describe(
        self, request: Request, route: Route, reply: Response, content_type: str, body: bytes | None, seconds: float
    ) -> Visit:
        status, headers = reply.status, reply.headers
        fault = location = document = raw = None
        if responses.is_challenge(status, headers):
            fault = "bot-challenge"
        elif status in REDIRECTS and "Location" in headers:
            try:
                location = responses.redirect_target(request.url, headers["Location"])
                fault = None if location else "other-scheme"
            except ValueError:
                fault = "redirect-to-nowhere"
        if body is not None:
            if request.reading != "bytes":
                document = await self._parser.parse(request.url, content_type, body, request.reading)
            if request.reading == "bytes" or (self._keep_bodies and request.reading == "links"):
                raw = Raw(tuple((str(name), value) for name, value in headers.items()), body)
        return Visit(
            status,
            fault,
            location=location,
            content_type=media_type(content_type),
            size=reply.content_length or 0 if body is None else len(body),
            seconds=seconds,
            validator=responses.validator(headers) if request.reading == "links" and status in (200, 203) else (),
            document=document,
            retry_after=responses.retry_after(headers) if status in (429, 503) else None,
            cookies=tuple(headers.getall("Set-Cookie", ())),
            certificate_expires=reply.certificate_expires,
            exposure=route.exposure,
            raw=raw,
        )


async def _read_up_to(reply: Response, limit: int, chunks: list[bytes]) -> int:
    """Read until the body ends or passes the limit. In pieces, so that a compressed giant is never unpacked whole."""
    size = 0
    while size <= limit and not reply.content.at_eof():
        chunks.append(await reply.content.readany())
        size += len(chunks[-1])
    return size


async def _drain(reply: Response) -> None:
    """Leaving a body unread closes its connection. Whatever goes wrong here costs only that."""
    with suppress(ClientError, HttpProcessingError, OSError):
        async with asyncio.timeout(_DRAIN_SECONDS):
            await _read_up_to(reply, _WORTH_DRAINING, [])
