"""A second reading of a response whose head browsers accept and aiohttp refuses: one that repeats its length."""

import asyncio
import re
from typing import Any

from aiohttp import TCPConnector
from aiohttp.connector import Connection

_END_OF_HEAD = re.compile(rb"\r?\n\r?\n")
_LONGEST_HEAD = 1 << 20


class LenientConnector(TCPConnector):
    async def connect(self, *arguments: Any, **keywords: Any) -> Connection:
        connection = await super().connect(*arguments, **keywords)
        if connection.transport and connection.protocol is not None:
            _Tidying(connection.transport, connection.protocol)
        return connection


class _Tidying(asyncio.Protocol):
    """Stands between a connection and aiohttp until the head has passed."""

    def __init__(self, transport: asyncio.BaseTransport, protocol: asyncio.Protocol) -> None:
        self._transport, self._protocol, self._received = transport, protocol, b""
        transport.set_protocol(self)

    def data_received(self, data: bytes) -> None:
        self._received += data
        end = _END_OF_HEAD.search(self._received)
        if end or len(self._received) > _LONGEST_HEAD:
            cut = end.start() if end else 0
            self._transport.set_protocol(self._protocol)
            self._protocol.data_received(_with_one_length(self._received[:cut]) + self._received[cut:])

    def connection_lost(self, exc: Exception | None) -> None:
        self._protocol.connection_lost(exc)


def _with_one_length(head: bytes) -> bytes:
    """Lengths that differ stay, and so does the error."""
    header = re.compile(rb"\r?\ncontent-length:([^\r\n]*)", re.IGNORECASE)
    lengths = {length.strip() for values in header.findall(head) for length in values.split(b",")}
    return header.sub(b"", head) + b"\r\nContent-Length: " + lengths.pop() if len(lengths) == 1 else head
