"""Make one request over HTTP, and say what its response was. Its body is left to `parse.py`."""

import asyncio
import time
from contextlib import aclosing, suppress

from aiohttp import ClientError
from aiohttp.http_exceptions import HttpProcessingError

from checkweb.documents import SNIFF_SIZE, UNTYPED, media_type, reader_for, sniff
from checkweb.documents.body import Unreadable
from checkweb.http import responses
from checkweb.http.client import Client, Response
from checkweb.http.codings import CodingError, codings_in, decoded
from checkweb.http.connections import Connections, Route
from checkweb.http.dns import NoRoute
from checkweb.model.missing_pages import is_an_empty_list, may_be_an_empty_list
from checkweb.model.redirects import GUESSED
from checkweb.model.urls import origin_of
from checkweb.model.visit import HEAVY_IMAGE, REDIRECTS, ROBOTS_HEADER, Headers, Raw, Request, Visit, variant_of
from checkweb.options import Options

_WORTH_DRAINING = 64 * 1024  # bytes; reading this much is cheaper than a new connection
_DRAIN_SECONDS = 0.1
_LARGE_BODY = 4_000_000
_PRIVATE = Visit(fault="private-address")


class Fetcher:
    def __init__(self, options: Options) -> None:
        self._timeout, self._size_limit = options.timeout, options.size_limit
        self._options = options
        self._intermediates: dict[str, asyncio.Future[str]] = {}
        self._connections = Connections(options)
        self._large_body = asyncio.Semaphore(4)  # or endless bodies would each fill the size limit at once

    async def fetch(self, request: Request) -> Visit:
        origin = origin_of(request.url)
        try:
            route = await self._connections.acquire(origin)
        except NoRoute as failure:
            return Visit(None, *failure.args)
        except ValueError:
            return Visit(fault="malformed-url")
        visit, tls = _PRIVATE, route.tls
        try:
            if not (request.public_only and route.exposure != "public"):
                may_be_stale = route.has_answered
                is_a_post = request.body is not None  # it is never repeated, so its one try is new and lenient
                if not is_a_post:
                    visit = await self._exchange(request, route, route.client)
                if is_a_post or (visit.status is None and await self._may_pass(request, route, visit, may_be_stale)):
                    lenient = is_a_post or visit.fault == "malformed-reply"
                    async with aclosing(route.new_client(lenient=lenient)) as fresh:
                        visit = await self._exchange(request, route, fresh)
            return visit
        finally:
            await self._connections.release(origin, route, failed=visit.status is None or route.tls is not tls)

    async def close(self) -> None:
        await self._connections.close()

    async def _may_pass(self, request: Request, route: Route, failure: Visit, may_be_stale: bool) -> bool:
        """Whether a request that got no response deserves a new connection at once."""
        if failure.fault == "certificate-unknown-issuer" and not (route.proxy or self._options.no_external):
            origin = origin_of(request.url)
            if origin not in self._intermediates:
                self._intermediates[origin] = asyncio.ensure_future(self._find_intermediates(route))
            if pem := await asyncio.shield(self._intermediates[origin]):
                route.tls = self._connections.add_intermediates(origin, pem)
            return bool(pem)
        # The server may have closed an idle connection, left a HEAD's body on it, or sent a head that needs tidying.
        return failure.fault == "malformed-reply" or (may_be_stale and failure.fault == "reset")

    async def _find_intermediates(self, route: Route) -> str:
        from checkweb.http.intermediates import missing_intermediates

        async def download(url: str) -> Visit:
            return await self.fetch(Request(url, "GET", "bytes", public_only=route.exposure == "public"))

        assert route.tls and route.url.raw_host and route.url.port
        with suppress(
            TimeoutError, NotImplementedError
        ):  # the systems that keep their roots to themselves need no help
            async with asyncio.timeout(self._timeout):
                return await missing_intermediates(
                    route.url.raw_host, route.addresses[0], route.url.port, route.tls, download
                )
        return ""

    async def _exchange(self, request: Request, route: Route, client: Client) -> Visit:
        started = time.monotonic()
        status = None
        try:
            async with asyncio.timeout(self._timeout) as deadline:
                response = await client.send(request)
                route.has_answered, status = True, response.status
                try:
                    content_type, body = await self._download(request, response, deadline)
                finally:
                    response.connection.release()
            if status == 404 and body is not None and request.reading == "links":
                response, body = (response._replace(status=200), body) if is_an_empty_list(body) else (response, None)
            return self._describe(request, route, response, content_type, body, time.monotonic() - started)
        except (Unreadable, CodingError) as failure:
            visit = Visit(status, *failure.args)
        except Exception as error:
            visit = Visit(status, *responses.name_error(error))
        return visit._replace(seconds=time.monotonic() - started)

    async def _download(
        self, request: Request, response: Response, deadline: asyncio.Timeout
    ) -> tuple[str, bytes | None]:
        """The response's type, and its body if that is wanted."""
        content_type = responses.content_type(response.headers.getall("Content-Type", ()))
        may_be_a_page = response.status == 404 and request.reading == "links" and may_be_an_empty_list(request.url)
        if request.reading == "bytes" or may_be_a_page:
            return content_type, await self._read(response, deadline)
        if 200 <= response.status < 300 and request.reading != "nothing":
            start = b""
            if media_type(content_type) in UNTYPED and "Content-Encoding" in response.headers:
                body = await self._read(response, deadline)
                return sniff(body[:SNIFF_SIZE]), body
            if media_type(content_type) in UNTYPED:
                while len(start) < SNIFF_SIZE and (chunk := await response.content.read(SNIFF_SIZE)):
                    start += chunk
                content_type = sniff(start)
            if reader_for(request.reading, media_type(content_type), request.url, self._options.pdf):
                return content_type, start + await self._read(response, deadline)
            if self._options.audit and content_type.startswith("image/") and response.content_length is None:
                await _read_up_to(response, HEAVY_IMAGE, [])  # only that tells its size
        if not response.content.is_eof() and (response.content_length or _WORTH_DRAINING) < _WORTH_DRAINING:
            deadline.reschedule(None)
            await _drain(response)
        return content_type, None

    async def _read(self, response: Response, deadline: asyncio.Timeout) -> bytes:
        limit = self._size_limit
        chunks: list[bytes] = []
        size = await _read_up_to(response, min(limit, _LARGE_BODY), chunks)
        if _LARGE_BODY < size <= limit:
            deadline.reschedule(None)  # waiting for our own memory is not the server's time
            async with self._large_body:
                deadline.reschedule(asyncio.get_running_loop().time() + self._timeout)
                size += await _read_up_to(response, limit - size, chunks)
        if size > limit:
            raise Unreadable("too-large")
        if "Content-Encoding" not in response.headers:
            return b"".join(chunks)
        return decoded(b"".join(chunks), codings_in(response.headers.getall("Content-Encoding")), limit)

    def _describe(
        self, request: Request, route: Route, response: Response, content_type: str, body: bytes | None, seconds: float
    ) -> Visit:
        status, headers = response.status, response.headers
        fault = location = None
        if responses.is_challenge(status, headers):
            fault = "bot-challenge"
        elif status in REDIRECTS and "Location" in headers:
            try:
                location = responses.redirect_target(request.url, headers["Location"])
                fault = None if location else "other-scheme"
            except ValueError:
                fault = "redirect-to-nowhere"
        vary = ",".join(headers.getall("Vary", ())).lower()
        can_revalidate = self._options.state and request.reading == "links" and status in (200, 203) and "*" not in vary
        kept: Headers = ()
        if self._options.keeps_bodies:
            kept = tuple((str(name), value) for name, value in headers.items())
        elif ROBOTS_HEADER in headers:
            kept = tuple((ROBOTS_HEADER, rule) for rule in headers.getall(ROBOTS_HEADER))
        weighed = response.content.total_bytes if self._options.audit else 0
        return Visit(
            status,
            fault,
            GUESSED if location and responses.may_be_a_guess(request.url, location, headers) else "",
            location=location,
            content_type=media_type(content_type),
            size=response.content_length or weighed if body is None else len(body),
            seconds=seconds,
            validator=responses.validator(headers) if can_revalidate else (),
            variant=variant_of(request.headers) if "cookie" in vary else "",
            retry_after=responses.retry_after(headers) if status in (429, 503) else None,
            cookies=tuple(headers.getall("Set-Cookie", ())),
            certificate_expires=response.certificate_expires,
            exposure=route.exposure,
            raw=None if body is None else Raw(content_type, body, kept, headers.get("Refresh", "")),
        )


async def _read_up_to(response: Response, limit: int, chunks: list[bytes]) -> int:
    """Read until the body ends or passes the limit."""
    size = 0
    while size <= limit and not response.content.at_eof():
        chunks.append(await response.content.readany())
        size += len(chunks[-1])
    return size


async def _drain(response: Response) -> None:
    """Leaving a body unread closes its connection. Whatever goes wrong here costs only that."""
    with suppress(ClientError, HttpProcessingError, OSError):
        async with asyncio.timeout(_DRAIN_SECONDS):
            await _read_up_to(response, _WORTH_DRAINING, [])
