"""One origin's requests, on aiohttp's connections and its parser.

Its ClientSession is left out. What that adds, from cookies and redirects to retries, is all decided by the crawl, and
even switched off it costs a twelfth of a crawl's time. This uses parts of aiohttp that have no documentation, so its
minor version is pinned, and a test holds these requests to the bytes that a session sends.
"""

from typing import NamedTuple

from aiohttp import ClientRequest, ClientTimeout, StreamReader, TCPConnector
from aiohttp.connector import Connection
from aiohttp.http import StreamWriter
from multidict import CIMultiDictProxy
from yarl import URL

from checkweb.http.proxies import login_for
from checkweb.http.tls import expiry_if_near
from checkweb.model.urls import target_of
from checkweb.model.visit import Request

_HEADER_LIMIT = 256 * 1024  # bytes, as in Chromium
_MOST_HEADERS = 4096
_NO_TIMEOUT = ClientTimeout()  # the visitor keeps the time


class Response(NamedTuple):
    status: int
    headers: CIMultiDictProxy[str]
    content: StreamReader
    certificate_expires: float | None
    connection: Connection  # release it when done; unless the body was read to its end, that closes it

    @property
    def content_length(self) -> int | None:
        length = self.headers.get("Content-Length")
        return int(length) if length else None


class Client:
    def __init__(self, connector: TCPConnector, origin: URL, proxy: URL | None, headers: dict[str, str]) -> None:
        self._connector = connector
        self._is_secure = origin.scheme == "https"
        self._is_forwarded = proxy is not None and not self._is_secure
        # A proxy reads its login from each request that it forwards, or else from the request for a tunnel.
        login = login_for(proxy) if proxy else {}
        # The pattern tells the connector where to go, and has the headers that every request shares.
        self._pattern = ClientRequest(
            "GET",
            origin,
            headers=headers | login if self._is_forwarded else headers,
            proxy=proxy and proxy.with_user(None),
            proxy_headers=None if self._is_forwarded else login,
        )

    async def send(self, request: Request) -> Response:
        """Returns once the response's head has come."""
        connection = await self._connector.connect(self._pattern, [], _NO_TIMEOUT)
        try:
            protocol, transport = connection.protocol, connection.transport
            assert protocol is not None
            certificate = transport.get_extra_info("peercert") if self._is_secure and transport else None
            protocol.set_response_params(
                skip_payload=request.method == "HEAD",
                read_until_eof=True,
                auto_decompress=False,  # see codings.py
                max_line_size=_HEADER_LIMIT,
                max_field_size=_HEADER_LIMIT,
                max_headers=_MOST_HEADERS,
            )
            headers = self._pattern.headers.copy()
            headers.update(request.headers)
            if request.body is not None:
                headers["Content-Length"] = str(len(request.body))
            # The target is sent exactly as a browser would send it, even with a trailing "?".
            target = request.url if self._is_forwarded else target_of(request.url)
            writer = StreamWriter(protocol, self._pattern.loop)
            await writer.write_headers(f"{request.method} {target} HTTP/1.1", headers)
            await writer.write_eof(request.body) if request.body else writer.set_eof()
            head, content = await protocol.read()
            while 100 <= head.code < 200 and head.code != 101:  # such as Early Hints
                head, content = await protocol.read()
        except BaseException:
            connection.close()
            raise
        expires = expiry_if_near(certificate["notBefore"], certificate["notAfter"]) if certificate else None
        return Response(head.code, head.headers, content, expires, connection)

    async def aclose(self) -> None:
        await self._connector.close()
