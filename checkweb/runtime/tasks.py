"""Tasks that end together."""

import asyncio
from collections.abc import Coroutine
from typing import Any, Self


class Tasks:
    """Unlike a TaskGroup, this can be ended at will, and raises the first failure as it is."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()
        self._end: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self.end()
        await self.wait()

    @property
    def have_ended(self) -> bool:
        return self._end.done()

    def start(self, work: Coroutine[Any, Any, Any]) -> None:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._finished)

    def end(self) -> None:
        if not self._end.done():
            self._end.set_result(None)

    async def wait(self) -> None:
        """Return once `end` has been called and every task is gone."""
        try:
            await self._end
        finally:
            while self._running:
                for task in self._running:
                    task.cancel()
                await asyncio.wait(self._running)

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()) and not self._end.done():
            self._end.set_exception(error)
