"""Values between the engine's process and a worker's, in batches."""

import asyncio
import pickle
import socket
from collections.abc import AsyncIterator
from typing import Any, Self

_BUFFER = 1 << 20
_BATCH = 8  # enough to save system calls, and too few to keep the other side waiting


class Channel:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self._unsent: list[Any] = []

    @classmethod
    async def over(cls, connection: socket.socket) -> Self:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _BUFFER)
        return cls(*await asyncio.open_connection(sock=connection, limit=_BUFFER))

    def greet(self) -> None:
        self._write([])

    def send(self, value: Any) -> None:
        self._unsent.append(value)
        if len(self._unsent) == 1:
            asyncio.get_running_loop().call_soon(self._flush)
        elif len(self._unsent) == _BATCH:
            self._flush()

    async def batches(self) -> AsyncIterator[list[Any]]:
        """What the other side sends, until it is gone."""
        try:
            while True:
                size = int.from_bytes(await self._reader.readexactly(4))
                yield pickle.loads(await self._reader.readexactly(size))
        except (asyncio.IncompleteReadError, OSError):
            return

    def close(self) -> None:
        self._writer.close()

    def _flush(self) -> None:
        if self._unsent:
            self._write(self._unsent)
            self._unsent.clear()

    def _write(self, batch: list[Any]) -> None:
        if not self._writer.is_closing():
            data = pickle.dumps(batch, pickle.HIGHEST_PROTOCOL)
            self._writer.write(len(data).to_bytes(4) + data)
