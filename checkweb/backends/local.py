"""Visit a URL from this process: on disk if its site is there, and otherwise over HTTP."""

import asyncio
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from checkweb.backends.disk import Disk
from checkweb.model.sites import SiteOnDisk
from checkweb.model.visit import Request, Visit, crashed
from checkweb.options import Options
from checkweb.parse import Parser
from checkweb.runtime.process import keep_freed_memory, no_certificates_loaded

if TYPE_CHECKING:
    from checkweb.fetch import Fetcher


class Setup(NamedTuple):
    """All that a process needs to know to make visits."""

    options: Options
    on_disk: Sequence[SiteOnDisk] = ()
    inventory: bool = False
    has_credentials: bool = False


class LocalVisitor:
    def __init__(self, setup: Setup) -> None:
        keep_freed_memory()
        self._options = setup.options
        self._keeps_files = bool(setup.options.render or setup.options.state)  # or they can be read again
        self._parser = Parser(setup.options, setup.inventory, setup.has_credentials)
        self._disks = {site: Disk(site, setup.options) for site in setup.on_disk}
        # A site on disk may never need the slow import. But a bad option must fail before the crawl.
        is_needed = not setup.on_disk or setup.options.proxy or setup.options.cacert
        self._fetcher = self._new_fetcher() if is_needed else None

    async def visit(self, request: Request) -> Visit:
        url, reading = request.url, request.reading
        try:
            for site, disk in self._disks.items():
                if site.is_on_disk(url):
                    await asyncio.sleep(0)  # files never make us wait, so give the rest of the program its turn
                    visit = disk.fetch(request)
                    return await self._parser.parse(disk.served_at(url), visit, reading, self._keeps_files)
            self._fetcher = self._fetcher or self._new_fetcher()
            return await self._parser.parse(url, await self._fetcher.fetch(request), reading)
        except Exception as error:  # one URL must never end the run
            return crashed(error)

    async def close(self) -> None:
        if self._fetcher:
            await self._fetcher.close()

    def _new_fetcher(self) -> "Fetcher":
        with no_certificates_loaded():
            from checkweb.fetch import Fetcher

        return Fetcher(self._options)
