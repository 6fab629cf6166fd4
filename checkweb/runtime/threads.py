"""Blocking work that cannot be interrupted: name look-ups, and the parsing of large pages."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

T = TypeVar("T")


async def in_thread(work: Callable[[], T], head_start: float = 0) -> T:
    """Unlike asyncio.to_thread, stuck work here holds up neither other work nor the end of the program.

    The event loop stands still for up to `head_start` seconds. Work that needs the interpreter lock ends sooner so.
    """
    future: Future[T] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    wait([future], head_start)
    return await asyncio.wrap_future(future)
