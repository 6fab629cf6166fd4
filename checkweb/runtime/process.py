"""Settings for a process that is ours alone. The library leaves its caller's process as it is."""

import gc
import os
import sys
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, TypeVar

T = TypeVar("T")
_M_ARENA_MAX = -8

process_is_ours = False
_killed_forks: list[int] = []


def tune_process() -> None:
    global process_is_ours
    process_is_ours = True
    # A crawl makes millions of short-lived objects and few cycles, so the collector need seldom look.
    gc.set_threshold(200_000, 50, 100)
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 10_240)), hard))


def end_fork(pid: int) -> None:
    """Kill a fork. Freeing its memory takes a while, so it is waited for only with the next one, or at the exit."""
    import signal

    os.kill(pid, signal.SIGKILL)
    wait_for_forks()
    _killed_forks.append(pid)


def wait_for_forks() -> None:
    while _killed_forks:
        with suppress(ChildProcessError):
            os.waitpid(_killed_forks.pop(), 0)


def share_one_heap() -> None:
    """Large pages are parsed in threads. With a heap for each, glibc would keep each heap at its peak."""
    _tell_glibc("mallopt", _M_ARENA_MAX, 1)


def keep_freed_memory() -> None:
    """glibc gives freed memory back to the system until it has seen a block this large (see mallopt(3)).

    Each page's tree would then be faulted in afresh, which can take longer than parsing it.
    """
    bytes(16_000_000)


def release_freed_memory() -> None:
    """After a very large page, whose tree would otherwise count against this process for good."""
    _tell_glibc("malloc_trim", 0)


def _tell_glibc(function: str, *arguments: int) -> None:
    if process_is_ours and sys.platform == "linux":
        import ctypes

        with suppress(AttributeError):  # another C library
            getattr(ctypes.CDLL(None), function)(*arguments)


@contextmanager
def no_certificates_loaded() -> Iterator[None]:
    """As it is imported, aiohttp loads the system's certificates twice, into TLS contexts that we never use."""
    before = os.environ.get("SSL_CERT_FILE")
    if process_is_ours:
        os.environ["SSL_CERT_FILE"] = os.devnull
    try:
        yield
    finally:
        if before is None:
            os.environ.pop("SSL_CERT_FILE", None)
        else:
            os.environ["SSL_CERT_FILE"] = before


def child_environment() -> dict[str, str]:
    """For a fresh interpreter that must find the same modules as this one."""
    return os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}


def run(main: Coroutine[Any, Any, T]) -> T:
    """Like asyncio.run, on the fastest event loop there is. A check of files alone never pays for its import."""
    import asyncio
    import socket

    share_one_heap()
    if sys.platform == "win32":
        return asyncio.run(main)
    import uvloop

    class Loop(uvloop.Loop):
        """uvloop looks up even a bare address before it connects, in threads that would rule out a fork."""

        async def getaddrinfo(self, host: Any, port: Any, **hints: Any) -> Any:
            with suppress(socket.gaierror):
                return socket.getaddrinfo(host, port, **hints | {"flags": socket.AI_NUMERICHOST})
            return await super().getaddrinfo(host, port, **hints)

    with asyncio.Runner(loop_factory=Loop) as runner:
        return runner.run(main)


def run_in_thread(main: Coroutine[Any, Any, T]) -> T:
    """`run`, for a thread whose own loop is running. Ctrl-C ends the work too."""
    import asyncio
    from concurrent.futures import Future, ThreadPoolExecutor, wait

    cancel: Future[Callable[[], object]] = Future()

    async def cancellable() -> T:
        task = asyncio.create_task(main)
        cancel.set_result(partial(task.get_loop().call_soon_threadsafe, task.cancel))
        return await task

    with ThreadPoolExecutor(1) as thread:
        work = thread.submit(run, cancellable())
        try:
            while not wait([work], 0.1).done:
                # asyncio.run answers Ctrl-C by cancelling its task, which cannot notice while it waits here.
                if (caller := asyncio.current_task()) and caller.cancelling():
                    raise asyncio.CancelledError
            return work.result()
        finally:
            with suppress(RuntimeError):  # its loop has closed
                cancel.result()()
