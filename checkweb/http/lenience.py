"""A second reading of a response that browsers accept and aiohttp refuses.

Such a response repeats its length, states a length though it comes in chunks, or goes on after its body's end.
"""

import asyncio
import re
from typing import Any

from aiohttp import TCPConnector
from aiohttp.connector import Connection

from checkweb.patterns import regex

_END_OF_HEAD = regex(rb"\r?\n\r?\n")
_LENGTH = regex(rb"\r?\ncontent-length:([^\r\n]*)", re.IGNORECASE)
_CHUNKED = regex(rb"\ntransfer-encoding:[^\r\n]*chunked", re.IGNORECASE)
_NUMBER = regex(rb"\d{1,18}")
_LONGEST_HEAD = 1 << 20


class LenientConnector(TCPConnector):
    async def connect(self, *arguments: Any, **keywords: Any) -> Connection:
        connection = await super().connect(*arguments, **keywords)
        if connection.transport and connection.protocol is not None:
            _Tidying(connection.transport, connection.protocol)
        return connection


class _Tidying(asyncio.Protocol):
    """Stands between a connection and aiohttp, for one response."""

    def __init__(self, transport: asyncio.BaseTransport, protocol: asyncio.Protocol) -> None:
        self._protocol, self._head = protocol, b""
        self._has_passed_head = False
        self._left: int | None = None  # bytes of the body, if its length is stated
        transport.set_protocol(self)

    def data_received(self, data: bytes) -> None:
        if not self._has_passed_head:
            data = self._after_head(data)
        if self._left is not None:
            data = data[: self._left]
            self._left -= len(data)
        if data:
            self._protocol.data_received(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self._protocol.connection_lost(exc)

    def _after_head(self, data: bytes) -> bytes:
        """Pass on the head once it is whole, and return what follows it."""
        received = self._head = self._head + data
        end = _END_OF_HEAD.search(received)
        if not end:
            self._has_passed_head = len(received) > _LONGEST_HEAD
            return received if self._has_passed_head else b""
        head, self._left = _with_one_length(received[: end.start()])
        self._has_passed_head = True
        self._protocol.data_received(head + end[0])
        return received[end.end() :]


def _with_one_length(head: bytes) -> tuple[bytes, int | None]:
    """Chunks tell their own length. Lengths that differ stay, and so does the error."""
    if _CHUNKED.search(head):
        return _LENGTH.sub(b"", head), None
    lengths = {length.strip() for values in _LENGTH.findall(head) for length in values.split(b",")}
    if len(lengths) != 1 or not _NUMBER.fullmatch(length := lengths.pop()):
        return head, None
    return _LENGTH.sub(b"", head) + b"\r\nContent-Length: " + length, int(length)
