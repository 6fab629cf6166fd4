"""Load one page by itself, for `checkweb links` and for the preview in the browser."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from checkweb.backends.local import Setup
from checkweb.backends.selection import open_back_ends
from checkweb.crawl.dispatch import Dispatcher
from checkweb.crawl.errands import Errands, failure_of
from checkweb.crawl.scope import Scope
from checkweb.documents.html.tree import links_in, parse_html
from checkweb.errors import CheckError
from checkweb.model.compression import final_source
from checkweb.model.sites import Site
from checkweb.model.urls import resolve
from checkweb.model.verdict import REASONS, describe_root
from checkweb.model.visit import PAGE_KINDS, Document
from checkweb.options import Options


class LoadedPage(NamedTuple):
    url: str  # after its redirects
    document: Document
    tree: LexborHTMLParser
    scope: Scope
    errands: Errands  # to load more under the same rules

    def links(self) -> list[str]:
        """Absolute, in page order, each once."""
        urls = []
        for link in links_in(self.tree):
            with suppress(ValueError):
                urls.append(resolve(link.written, self.document.base, self.document.encoding))
        return list(dict.fromkeys(filter(None, urls)))


@asynccontextmanager
async def load_page(address: str, options: Options) -> AsyncIterator[LoadedPage]:
    """Raises CheckError unless the address leads to an HTML page."""
    site = Site(address)
    scope = Scope([site], options)
    async with open_back_ends(scope, Setup(options)) as back_ends:
        dispatcher = Dispatcher(scope, options, back_ends, emit=lambda _: None, on_answer=lambda *_: None)
        working = asyncio.create_task(dispatcher.run())
        try:
            errands = Errands(scope, dispatcher)
            trail = await errands.load(site.root, "links", site)
            (url, visit), reason = trail[-1], failure_of(trail)
            if reason in REASONS:
                raise CheckError(describe_root(url, reason, visit.status, visit.detail))
            if visit.location:
                raise CheckError(f"{url} redirects to {visit.location}, which the options leave out.")
            if visit.document is None or visit.document.kind not in PAGE_KINDS:
                raise CheckError(f"{url} is not a web page (it is {visit.content_type or 'of no known type'}).")
            document = (await dispatcher.render(url, visit)).document or visit.document
            yield LoadedPage(url, document, parse_html(final_source(document.source)), scope, errands)
        finally:
            working.cancel()
            await asyncio.wait([working])
