"""Share work that is known in advance among the cores, with forks. A fork is ready at once, and needs no imports."""

import marshal
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, Generic, NoReturn, TypeVar

from checkweb.runtime import process

T = TypeVar("T")
R = TypeVar("R")

_BATCHES = 128  # each is named by one byte
_ITEMS_AT_A_TIME, _ITEMS_FOR_A_FORK = 5000, 300


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def can_fork() -> bool:
    """A fork is safe only on Linux, in a process that is ours and has no other thread."""
    if sys.platform != "linux" or not process.process_is_ours:
        return False
    try:
        # The kernel's list also has the threads of C libraries, whose locks a fork would inherit for ever.
        return len(os.listdir("/proc/self/task")) == 1
    except OSError:
        return False


class SharedWork(Generic[T, R]):
    """Forks start on the items at once. This process joins them when it asks for the results.

    Each takes the next batch of items from a pipe, so none is idle while work is left.
    """

    def __init__(
        self,
        work: Callable[[T], R],
        items: Sequence[T],
        processes: int,
        pack: Callable[[R], Any],
        unpack: Callable[[Any], R],
    ) -> None:
        """`pack` turns a fork's result into plain tuples, lists, sets and strings, and `unpack` turns it back."""
        self._work, self._items, self._pack, self._unpack = work, items, pack, unpack
        self._queue, filling = os.pipe()
        os.write(filling, bytes(range(_BATCHES)))
        os.close(filling)
        self._forks = [_Fork(self._packed_results) for _ in range(processes - 1)] if can_fork() else []

    def results(self) -> dict[T, R]:
        """Return each item's result, in any order. What a fork took and did not finish is done here."""
        try:
            done = {self._items[index]: result for index, result in self._take_batches()}
            for fork in self._forks:
                done.update((self._items[index], self._unpack(packed)) for index, packed in fork.answer())
        finally:
            os.close(self._queue)
            for fork in self._forks:
                fork.end()
        return done | {item: self._work(item) for item in self._items if item not in done}

    def _take_batches(self) -> Iterator[tuple[int, R]]:
        while batch := os.read(self._queue, 1):
            for index in range(batch[0], len(self._items), _BATCHES):
                yield index, self._work(self._items[index])

    def _packed_results(self) -> list[tuple[int, Any]]:
        return [(index, self._pack(result)) for index, result in self._take_batches()]


def in_parallel(work: Callable[[T], R], items: Sequence[T], may_fork: bool) -> Iterator[tuple[T, R]]:
    """Yield each item with its result, which is made of plain values. Only a part of them is held at a time."""
    if not may_fork:
        yield from ((item, work(item)) for item in items)
        return
    for start in range(0, len(items), _ITEMS_AT_A_TIME):
        part = items[start : start + _ITEMS_AT_A_TIME]
        processes = min(cores(), 1 + len(part) // _ITEMS_FOR_A_FORK)
        results = SharedWork(work, part, processes, _unchanged, _unchanged).results()
        yield from ((item, results[item]) for item in part)


def _unchanged(value: Any) -> Any:
    return value


class _Fork:
    def __init__(self, work: Callable[[], list[Any]]) -> None:
        reading, writing = os.pipe()
        self._pipe, self._id = open(reading, "rb"), None  # noqa: SIM115
        with suppress(OSError):  # there is no room for another process
            self._id = os.fork()
        if self._id == 0:
            self._pipe.close()
            _serve(work, writing)
        os.close(writing)

    def answer(self) -> list[Any]:
        """Empty if it has died."""
        try:
            answer: list[Any] = marshal.loads(self._pipe.read())
        except (EOFError, ValueError):
            return []
        return answer

    def end(self) -> None:
        self._pipe.close()
        if self._id:
            process.end_fork(self._id)


def _serve(work: Callable[[], list[Any]], pipe: int) -> NoReturn:
    try:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
        with open(pipe, "wb") as stream:
            stream.write(marshal.dumps(work()))
    finally:
        os._exit(0)
