"""Load one page by itself, for `checkweb links` and for the preview in the browser."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from checkweb.backends.disk import source_of
from checkweb.backends.local import Setup
from checkweb.backends.selection import open_back_ends
from checkweb.crawl.dispatch import Dispatcher
from checkweb.crawl.rendering import Rendering
from checkweb.crawl.roots import sites_for
from checkweb.crawl.scope import Scope
from checkweb.documents.body import Unreadable
from checkweb.documents.html.tree import links_in, parse_html
from checkweb.errors import CheckError
from checkweb.model.document import Document
from checkweb.model.urls import resolve
from checkweb.model.verdict import REASONS, describe_root
from checkweb.model.visit import HTML_TYPES
from checkweb.options import Options
from checkweb.publishers.repository import Repository
from checkweb.runtime.tasks import Tasks


class LonePage(NamedTuple):
    url: str  # after its redirects
    document: Document
    tree: LexborHTMLParser
    scope: Scope
    dispatcher: Dispatcher  # to load more under the same rules

    def links(self) -> list[str]:
        """Absolute, in page order, each once."""
        if isinstance(self.scope.sites[0], Repository):
            return list(self.document.links)
        urls = []
        for link in links_in(self.tree):
            with suppress(ValueError):
                urls.append(resolve(link.written, self.document.base, self.document.encoding))
        return list(dict.fromkeys(filter(None, urls)))


@asynccontextmanager
async def load_page(address: str, options: Options) -> AsyncIterator[LonePage]:
    """Raises CheckError unless the address leads to an HTML page."""
    [site] = sites_for([address], replace(options, roots=None))
    if isinstance(site, Repository) and os.path.isdir(address):
        raise CheckError(f"{address} has many files. Name one of them.")
    scope = Scope([site], options)
    on_disk = scope.site_on_disk(site.root)
    start = on_disk.starts[0] if on_disk and on_disk.reads_only_starts else site.root
    async with (
        open_back_ends(Setup(options, [on_disk.for_visitors()] if on_disk else [])) as back_ends,
        Tasks() as tasks,
    ):
        dispatcher = Dispatcher(scope, options, back_ends.visitor, None, tasks)
        if isinstance(site, Repository):
            yield LonePage(start, _document_of(site, start), parse_html(""), scope, dispatcher)
            return
        await dispatcher.log_in()
        url, visit, reason = await dispatcher.load(start, "links", None if on_disk else site)
        if reason in REASONS:
            raise CheckError(describe_root(url, reason, visit.status, visit.detail))
        if reason:
            raise CheckError(f"{site.root} redirects to {url}, which the options leave out.")
        if visit.document is None or visit.content_type not in HTML_TYPES:
            raise CheckError(f"{url} is not a web page (it is {visit.content_type or 'of no known type'}).")
        rendering = Rendering(back_ends.renderer, dispatcher, scope, options)
        document = (await rendering.render(url, visit)).document or visit.document
        source = document.final_source or (source_of(on_disk, url) if on_disk else "")
        yield LonePage(url, document, parse_html(source), scope, dispatcher)


def _document_of(site: Repository, url: str) -> Document:
    """A file's document, whose links are in the file's order and have their fragments."""
    file = site.name_of(url)
    try:
        site.files.read(file)
    except Unreadable as failure:
        raise CheckError(describe_root(url, failure.args[0], None, *failure.args[1:])) from None
    judged = (site.judge(link, file) for link in site.links_in(file))
    links = dict.fromkeys(each.names[-1] for each in judged if each.url and not each.is_flawed)
    return Document("text", url, "utf-8", links=tuple(links))
