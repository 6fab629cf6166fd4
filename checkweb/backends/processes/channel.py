"""Values between the engine's process and a worker's, in batches."""

import asyncio
import pickle
import socket
from collections.abc import Callable
from typing import Any, Self, cast

_BUFFER = 1 << 20
_BATCH = 24  # enough to save system calls, and too few to keep the other side waiting
_HEAD = 4  # bytes, which give a batch's size

Receive = Callable[["Channel", list[Any]], None]


class Channel(asyncio.Protocol):
    def __init__(self, receive: Receive) -> None:
        self.closed = asyncio.Event()  # the other side is gone
        self._receive = receive
        self._unsent: list[Any] = []
        self._unread = bytearray()

    @classmethod
    async def over(cls, connection: socket.socket, receive: Receive) -> Self:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _BUFFER)
        return (await asyncio.get_running_loop().create_connection(lambda: cls(receive), sock=connection))[1]

    def greet(self) -> None:
        self._write([])

    def send(self, value: Any) -> None:
        self._unsent.append(value)
        if len(self._unsent) == 1:
            asyncio.get_running_loop().call_soon(self._flush)
        elif len(self._unsent) == _BATCH:
            self._flush()

    def close(self) -> None:
        self._transport.close()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        unread = self._unread
        unread += data
        while len(unread) >= (end := _HEAD + int.from_bytes(unread[:_HEAD])):
            batch = pickle.loads(memoryview(unread)[_HEAD:end])
            del unread[:end]
            self._receive(self, batch)

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed.set()

    def _flush(self) -> None:
        if self._unsent:
            self._write(self._unsent)
            self._unsent.clear()

    def _write(self, batch: list[Any]) -> None:
        if not self._transport.is_closing():
            data = pickle.dumps(batch, pickle.HIGHEST_PROTOCOL)
            self._transport.writelines([len(data).to_bytes(_HEAD), data])
