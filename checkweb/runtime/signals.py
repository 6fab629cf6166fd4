"""Ctrl-C and SIGTERM, for the commands that have something to finish first."""

import asyncio
import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def stopping_on_signals(stop: Callable[[], None]) -> Iterator[None]:
    """The first signal calls `stop` on the event loop. A Ctrl-C after that ends the program."""
    loop = asyncio.get_running_loop()

    def on_signal(*_: object) -> None:
        signal.signal(signal.SIGINT, lambda *_: os._exit(130))
        loop.call_soon_threadsafe(stop)

    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, on_signal)
    try:
        yield
    finally:
        for number in signal.SIGINT, signal.SIGTERM:
            signal.signal(number, signal.default_int_handler)
