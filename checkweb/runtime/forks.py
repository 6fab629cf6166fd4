"""Share work that is known in advance among the cores, with forks. A fork is ready at once, and needs no imports."""

import marshal
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NoReturn, TypeVar

from checkweb.runtime import process

T = TypeVar("T")
R = TypeVar("R")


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


def map_in_forks(
    work: Callable[[T], R], items: Sequence[T], processes: int, pack: Callable[[R], Any], unpack: Callable[[Any], R]
) -> Iterator[tuple[T, R]]:
    """Yield each item with its result, in any order. This process does a share too, and that of any fork which fails.

    `pack` turns a fork's result into plain tuples, lists, sets and strings, and `unpack` turns it back.
    """
    number = processes if processes > 1 and can_fork() else 1
    shares = [items[start::number] for start in range(number)]
    forks = [_Fork(lambda item: pack(work(item)), share) for share in shares[1:]]
    try:
        for item in shares[0]:
            yield item, work(item)
        for fork, share in zip(forks, shares[1:], strict=True):
            packed = fork.results()
            yield from zip(share, map(unpack, packed) if packed else map(work, share), strict=True)
    finally:
        for fork in forks:
            fork.end()


class _Fork:
    def __init__(self, work: Callable[[T], Any], items: Sequence[T]) -> None:
        reading, writing = os.pipe()
        self._pipe, self._id = open(reading, "rb"), None  # noqa: SIM115
        with suppress(OSError):  # there is no room for another process
            self._id = os.fork()
        if self._id == 0:
            self._pipe.close()
            _serve(work, items, writing)
        os.close(writing)

    def results(self) -> list[Any] | None:
        """None if it has died."""
        try:
            results: list[Any] = marshal.loads(self._pipe.read())
        except (EOFError, ValueError):
            return None
        return results

    def end(self) -> None:
        self._pipe.close()
        if self._id:
            os.kill(self._id, signal.SIGKILL)
            os.waitpid(self._id, 0)


def _serve(work: Callable[[T], Any], items: Sequence[T], pipe: int) -> NoReturn:
    try:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
        with open(pipe, "wb") as stream:
            stream.write(marshal.dumps(list(map(work, items))))
    finally:
        os._exit(0)
