"""Do work of one kind in a row.

Building a page's tree pushes all other code and data out of the CPU's caches. So pages wait for each other, and then
go through each stage of their work together. That saves about 7% of a crawl's time.
"""

import asyncio
from collections import deque
from collections.abc import Generator
from typing import Generic, TypeVar, cast

from checkweb.runtime.stopwatch import Stopwatch

T = TypeVar("T")
Stages = Generator[None, None, T]  # work that yields between its stages, and returns its result

_LARGEST = 24  # a longer batch keeps the other processes waiting for this one
_QUIET_TURNS = 3  # of the event loop; a reply that is already on its way needs no more
_BUSY = 0.7  # of a core
_LOOK_EVERY = 0.1  # seconds


class Batches(Generic[T]):
    def __init__(self) -> None:
        self._waiting: deque[tuple[Stages[T], asyncio.Future[T]]] = deque()
        self._since_last_look = Stopwatch()
        self._was_busy = True  # as a new worker process will be

    async def run(self, stages: Stages[T]) -> T:
        """Do the work once a batch is full, or no more is coming."""
        if not self._is_busy():  # with CPU to spare, a batch would only hold up the next requests
            return run_alone(stages)
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._gather, 1, 0)
        result: asyncio.Future[T] = loop.create_future()
        self._waiting.append((stages, result))
        return await result

    def _is_busy(self) -> bool:
        if self._since_last_look.seconds > _LOOK_EVERY:
            self._was_busy = self._since_last_look.used_more_than(_BUSY)
            self._since_last_look = Stopwatch()
        return self._was_busy

    def _gather(self, size_before: int, quiet_turns: int) -> None:
        quiet_turns = quiet_turns + 1 if len(self._waiting) == size_before else 0
        if len(self._waiting) >= _LARGEST or quiet_turns == _QUIET_TURNS:
            self._work_off()
            quiet_turns = 0
        if self._waiting:
            asyncio.get_running_loop().call_soon(self._gather, len(self._waiting), quiet_turns)

    def _work_off(self) -> None:
        batch = deque(self._waiting.popleft() for _ in range(min(len(self._waiting), _LARGEST)))
        while batch:
            stages, result = entry = batch.popleft()
            if result.cancelled():
                continue
            try:
                next(stages)
            except StopIteration as end:
                result.set_result(end.value)
            except Exception as error:
                result.set_exception(error)
            else:
                batch.append(entry)


def run_alone(stages: Stages[T]) -> T:
    try:
        while True:
            next(stages)
    except StopIteration as end:
        return cast(T, end.value)
