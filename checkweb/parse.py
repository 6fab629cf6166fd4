"""Turn a fetched body into a Document, without holding up the event loop. `documents/` has the readers."""

import asyncio

from checkweb.documents import PDF, Reader, reader_for
from checkweb.documents.body import Body, Unreadable
from checkweb.model.document import Document
from checkweb.model.visit import Reading, Visit
from checkweb.options import Options
from checkweb.runtime.batches import Batches, Stages, run_alone
from checkweb.runtime.process import release_freed_memory
from checkweb.runtime.threads import in_thread

_HEAD_START = 0.1  # seconds, in which most large bodies are done
_LEAST_PATIENCE = 20  # seconds
_VERY_LARGE = 8_000_000
_PDF_FAULTS = {"too-large": "it is past --max-page-size", "timeout": "it did not arrive within --timeout"}


class Parser:
    def __init__(self, options: Options, inventory: bool = False, has_credentials: bool = False) -> None:
        self._options, self._inventory, self._has_credentials = options, inventory, has_credentials
        self._small_bodies: Batches[Document] = Batches()
        self._large_body = asyncio.Lock()  # a tree takes some twenty times the memory of its source

    async def parse(self, url: str, visit: Visit, reading: Reading, keeps_source: bool = True) -> Visit:
        """The visit with its document, or with a fault. Its raw body stays only if somebody needs it."""
        raw, reader = visit.raw, reader_for(reading, visit.content_type, url, self._options.pdf)
        if reader is PDF and visit.status == 200 and visit.fault in _PDF_FAULTS:  # the link itself may well work
            return visit._replace(fault="unreadable-pdf", detail=_PDF_FAULTS[visit.fault])
        if raw is None or reader is None:
            return visit
        body = Body(
            url,
            raw.content_type,
            raw.body,
            self._options,
            only_anchors=reading == "anchors",
            inventory=self._inventory,
            has_credentials=self._has_credentials,
            keeps_source=keeps_source,
            refresh=raw.refresh,
            headers=raw.headers,
        )
        try:
            if len(raw.body) < reader.quick_size:
                document = await self._small_bodies.run(_stages(reader, body))
            else:
                document = await self._in_thread(reader, body)
        except Unreadable as failure:
            return Visit(visit.status, *failure.args)._replace(seconds=visit.seconds)
        return visit._replace(document=document, raw=raw if self._options.keeps_bodies and reading == "links" else None)

    async def _in_thread(self, reader: Reader, body: Body) -> Document:
        size = len(body.data)
        async with self._large_body:
            try:
                # Markup that slips past the nesting guard cannot be stopped, but it can be left behind.
                async with asyncio.timeout(max(self._options.timeout, _LEAST_PATIENCE, size / 500_000)):
                    return await in_thread(lambda: run_alone(_stages(reader, body)), _HEAD_START)
            except TimeoutError:
                raise Unreadable("too-nested") from None
            finally:
                if size > _VERY_LARGE:
                    release_freed_memory()


def _stages(reader: Reader, body: Body) -> Stages[Document]:
    work: Document | Stages[Document] = reader.load().read(body)
    return work if isinstance(work, Document) else (yield from work)
