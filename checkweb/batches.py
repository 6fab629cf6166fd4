"""Do work of one kind in a row.

Parsing a page pushes the networking code out of the CPU's caches, and the other way round. Taking turns by the
batch, and not by the page, saves a tenth of a crawl's time.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")

_LARGEST = 24  # a longer batch keeps the other processes waiting for this one
_QUIET_TURNS = 3  # of the event loop; a reply that is already on its way needs no more


class Batches(Generic[T]):
    def __init__(self) -> None:
        self._waiting: deque[tuple[Callable[[], T], asyncio.Future[T]]] = deque()

    def run(self, work: Callable[[], T]) -> asyncio.Future[T]:
        """Do the work once a batch is full, or no more is coming. No time is spent idle."""
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._gather, 1, 0)
        result: asyncio.Future[T] = loop.create_future()
        self._waiting.append((work, result))
        return result

    def _gather(self, size_before: int, quiet_turns: int) -> None:
        quiet_turns = quiet_turns + 1 if len(self._waiting) == size_before else 0
        if len(self._waiting) >= _LARGEST or quiet_turns == _QUIET_TURNS:
            self._work_off()
            quiet_turns = 0
        if self._waiting:
            asyncio.get_running_loop().call_soon(self._gather, len(self._waiting), quiet_turns)

    def _work_off(self) -> None:
        for _ in range(min(len(self._waiting), _LARGEST)):
            work, result = self._waiting.popleft()
            if not result.cancelled():
                try:
                    result.set_result(work())
                except Exception as error:
                    result.set_exception(error)
