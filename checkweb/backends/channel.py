"""Values between the engine's process and a worker's, in batches."""

import asyncio
import pickle
from collections.abc import AsyncIterator
from typing import Any

BUFFER = 1 << 20
_BATCH = 8  # enough to save system calls, and too few to keep the other side waiting


class Channel:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self._unsent: list[Any] = []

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
        if self._unsent and not self._writer.is_closing():
            data = pickle.dumps(self._unsent, pickle.HIGHEST_PROTOCOL)
            self._writer.write(len(data).to_bytes(4) + data)
        self._unsent.clear()
