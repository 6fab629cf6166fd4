"""Which back ends the options ask for. An extra is imported only when its option is used."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from importlib.util import find_spec
from typing import NamedTuple

from checkweb.backends.local import Setup
from checkweb.backends.processes.pool import ProcessPool
from checkweb.errors import CheckError
from checkweb.model.visit import Renderer, Visitor

_EXTRAS = (
    ("render", "playwright"),
    ("cluster", "ray"),
    ("spelling", "symspellpy"),
    ("spelling", "spellchecker"),
    ("pdf", "pypdfium2"),
)


class BackEnds(NamedTuple):
    visitor: Visitor
    renderer: Renderer | None
    pool: ProcessPool | None  # it grows with the progress that it is told of


@asynccontextmanager
async def open_back_ends(setup: Setup) -> AsyncIterator[BackEnds]:
    options = setup.options
    for extra, package in _EXTRAS:
        if getattr(options, extra) and not find_spec(package):
            raise CheckError(
                f"--{extra} needs the extra checkweb[{extra}]. Install checkweb again with it: "
                f"in its source folder, pip install '.[{extra}]'"
            )
    async with AsyncExitStack() as stack:
        visitor: Visitor
        renderer: Renderer | None = None
        pool = None
        if options.cluster:
            from checkweb.backends.cluster.driver import open_cluster

            visitor = renderer = await stack.enter_async_context(open_cluster(options.cluster, setup))
        else:
            visitor = pool = ProcessPool(setup)
            stack.push_async_callback(pool.close)
            if options.render:
                from checkweb.backends.browser.chromium import Browser

                renderer = browser = Browser(setup)
                stack.push_async_callback(browser.close)
                await browser.start()
        yield BackEnds(visitor, renderer if options.render else None, pool)
