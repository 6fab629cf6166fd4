"""Settings for a process that is ours alone. The library leaves its caller's process as it is."""

import asyncio
import gc
import sys
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")


def tune_process() -> None:
    # A crawl makes millions of short-lived objects and few cycles, so the collector need seldom look.
    gc.set_threshold(200_000, 50, 100)
    keep_freed_memory()
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 10_240)), hard))


def keep_freed_memory() -> None:
    """glibc gives freed memory back to the system until it has seen a block this large (see mallopt(3)).

    Each page's tree would then be faulted in afresh, which can take longer than parsing it.
    """
    bytes(16_000_000)


def run(main: Coroutine[Any, Any, T]) -> T:
    """Like asyncio.run, on the fastest event loop there is."""
    if sys.platform == "win32":
        return asyncio.run(main)
    import uvloop

    return uvloop.run(main)
