"""Visit a URL from this process: on disk if it belongs to a folder, and otherwise over HTTP."""

from collections.abc import Sequence
from typing import NamedTuple

from checkweb.backends.disk import DiskVisitor
from checkweb.model.sites import Site
from checkweb.model.visit import Request, Visit, Visitor
from checkweb.options import Options
from checkweb.parse import Parser
from checkweb.runtime.process import keep_freed_memory, no_certificates_loaded


class Setup(NamedTuple):
    """All that a process needs to know to make visits."""

    options: Options
    folders: Sequence[Site] = ()
    inventory: bool = False


class LocalVisitor:
    def __init__(self, setup: Setup) -> None:
        keep_freed_memory()
        self._options = setup.options
        self._parser = Parser(setup.options, setup.inventory)
        self._folders = {site: DiskVisitor(site, setup.options, setup.inventory) for site in setup.folders}
        # A folder may never need the slow import. But a bad option must fail before the crawl.
        is_needed = not setup.folders or setup.options.proxy or setup.options.cacert
        self._http = self._open_http() if is_needed else None

    async def visit(self, request: Request) -> Visit:
        for site, folder in self._folders.items():
            if site.contains(request.url):
                return await folder.visit(request)
        self._http = self._http or self._open_http()
        return await self._http.visit(request)

    async def close(self) -> None:
        if self._http:
            await self._http.close()

    def _open_http(self) -> Visitor:
        with no_certificates_loaded():
            from checkweb.fetch import HttpVisitor

        return HttpVisitor(self._options, self._parser)
