"""Every visit of a crawl: what each URL answered, and each page's links, anchors and source."""

import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import starmap
from typing import TYPE_CHECKING

from checkweb.model.document import Document
from checkweb.model.verdict import reason_for
from checkweb.model.visit import Method, Visit
from checkweb.storage.rows import DocumentRow, VisitRow
from checkweb.storage.schema import SCHEMA
from checkweb.storage.spool import NumberedSpool

if TYPE_CHECKING:
    import sqlite3

_SAVE_EVERY = 0.4  # seconds
_SAVE_AT_SIZE = 4_000_000  # bytes
_HELD_IN_MEMORY = 80_000_000  # bytes
_DOCUMENT_OVERHEAD, _VISIT_SIZE, _URL_SIZE = 600, 400, 180  # bytes
_VISIT, _DOCUMENT = ", ".join(VisitRow._fields), ", ".join(DocumentRow._fields)
_WITHOUT_SOURCE = _DOCUMENT.removesuffix(", source")


class Store:
    """Writes are batched. If the disk fills up, the last batch stays in memory and can still be read.

    The first documents are also held in memory, so only a very large site pays for reading them back. Their text is
    not. A temporary store writes all sources to a spool, and needs its database only for the later documents.
    """

    def __init__(self, db: "sqlite3.Connection | None" = None) -> None:
        self.failure: str | None = None
        self.earlier: dict[str, Document] = {}  # the last run's pages that have since gone or lost an anchor
        self.arrivals: set[str] = set()  # the documents that the last run did not have
        self.suggestions: dict[str, str] = {}  # that rested on such pages
        # The last run's broken links, each with the pages that had it. None unless that run was of the same site.
        self.broken_before: dict[str, set[str]] | None = None
        self.trusted = 0  # URLs that an earlier run answers
        self._connection = db
        self._held: dict[str, Document] = {}
        self._urls: dict[str, str] = {}
        self._sources = NumberedSpool()  # by the visits' ids
        self._room, self.is_temporary = _HELD_IN_MEMORY, db is None
        self._run = 1
        self._ids: dict[str, int] = {}
        self._last_id = 0
        self._visits: dict[int, VisitRow] = {}  # these two are the batch
        self._documents: dict[str, Document | None] = {}  # None deletes an earlier one
        self._unsaved_size = 0
        self._saved_at = time.monotonic()

    @property
    def _db(self) -> "sqlite3.Connection":
        """Most crawls fit into memory, and never open one."""
        self._connection = self._connection or _temporary_database()
        return self._connection

    def hold_more(self, size: int) -> None:
        """Before the first visit: hold this many more bytes of documents in memory."""
        self._room += size

    def recall(self, url: str, may_trust: bool) -> tuple[Method, Visit] | None:
        """A stored visit that can stand in for a request. Only a state file has any."""
        return None

    def is_settled(self, url: str, visit: Visit) -> bool:
        """Only a state file knows of an earlier run."""
        return False

    def save(self, url: str, method: Method, visit: Visit) -> None:
        known = self._ids.get(url)
        if known is None:
            self._last_id = self._ids[url] = self._last_id + 1
        key = known or self._last_id
        self._visits[key] = VisitRow.of(
            visit,
            key,
            url,
            method,
            self._run,
            time.time(),
            self.worked_at(url) if known and (visit.location or reason_for(visit)) else None,
        )
        document = visit.document
        self._hold(url, document)
        if document and self.is_temporary:
            self._sources.put(key, document.compressed_source)
            if url in self._held:  # then no document has been written yet
                return
            document = document.without_prose()._replace(compressed_source=b"")
        if (document or known) and not visit.unchanged:
            self._documents[url] = document
            self._unsaved_size += _DOCUMENT_OVERHEAD
            if document:
                self._unsaved_size += document.size + _URL_SIZE * len(document.links) + len(document.compressed_source)
            if self._unsaved_size > _SAVE_AT_SIZE:
                self.flush()

    def _hold(self, url: str, document: Document | None) -> None:
        self._room -= _VISIT_SIZE
        self._held.pop(url, None)
        if document is None or self._room <= 0:
            return
        # Most of a page's URLs are on other pages too. Held once, they are small and quick to compare.
        share, known_urls = self._urls.setdefault, len(self._urls)
        links, assets = (tuple(map(share, urls, urls)) for urls in (document.links, document.assets))
        held = self._held[url] = document.without_prose()._replace(links=links, assets=assets, compressed_source=b"")
        self._room -= _DOCUMENT_OVERHEAD + held.size + _URL_SIZE * (len(self._urls) - known_urls)

    def flush_if_due(self) -> None:
        if time.monotonic() - self._saved_at >= _SAVE_EVERY:
            self.flush()

    def flush(self) -> None:
        if self.failure or (self.is_temporary and self._room > 0) or not self._has_a_batch():
            return
        try:
            with self._db:
                self._write_batch()
        except self._db.Error as error:
            self.failure = str(error)
        else:
            self._clear_batch()

    def keep(self) -> None:
        """Write what a later run will need. A temporary store has no later run, and can read its batch as it is."""

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._sources.close()

    def visit(self, url: str) -> Visit | None:
        """A URL's visit, without its document."""
        row = self._visit_row(url)
        return row.visit if row else None

    def worked_at(self, url: str) -> float | None:
        row = self._visit_row(url)
        return row.worked_at if row else None

    def document(self, url: str, with_source: bool = False) -> Document | None:
        if with_source and not self.is_temporary:
            return self.saved_document(url, with_source)
        document = self._held.get(url) or self.saved_document(url)
        if document and with_source:
            return document._replace(compressed_source=self.compressed_source(url))
        return document

    def compressed_source(self, url: str) -> bytes:
        """Empty if there is none. A temporary store answers without its database, which a fork must not touch."""
        if self.is_temporary:
            return self._sources.get(self._ids.get(url, 0))
        document = self.saved_document(url, with_source=True)
        return document.compressed_source if document else b""

    def saved_document(self, url: str, with_source: bool = False) -> Document | None:
        """Unlike one that is held in memory, a state file's has its prose."""
        if url in self._documents:
            return self._documents[url]
        if self._connection is None:
            return None
        query = f"SELECT {_DOCUMENT if with_source else _WITHOUT_SOURCE} FROM documents WHERE id = ?"
        row = self._db.execute(query, (self._ids.get(url),)).fetchone()
        return DocumentRow(*row).document if row else None

    def documents(self) -> Iterator[tuple[str, Document]]:
        """This run's, perhaps without their text. A state file may add some from an earlier run."""
        yield from self._held.items()
        if self._room > 0:
            return
        for row in starmap(DocumentRow, self._db.execute(f"SELECT {_WITHOUT_SOURCE} FROM documents")):
            if row.url not in self._documents and row.url not in self._held:
                yield row.url, row.document
        yield from ((url, document) for url, document in self._documents.items() if document and url not in self._held)

    def _has_a_batch(self) -> bool:
        return bool(self._visits)

    def _clear_batch(self) -> None:
        self._visits.clear()
        self._documents.clear()
        self._unsaved_size, self._saved_at = 0, time.monotonic()

    def _write_batch(self) -> None:
        ids, documents = self._ids, self._documents.items()
        self._replace("visits", VisitRow._fields, self._visits.values())
        rows = (DocumentRow.of(document, ids[url], url) for url, document in documents if document)
        self._replace("documents", DocumentRow._fields, rows)
        self._db.executemany("DELETE FROM documents WHERE id = ?", [(ids[url],) for url, kept in documents if not kept])

    def _replace(self, table: str, columns: Sequence[str], rows: Iterable[VisitRow | DocumentRow]) -> None:
        self._db.executemany(
            f"REPLACE INTO {table} ({','.join(columns)}) VALUES ({','.join('?' * len(columns))})", rows
        )

    def _visit_row(self, url: str) -> VisitRow | None:
        key = self._ids.get(url)
        if key is None or key in self._visits:
            return self._visits.get(key or 0)
        return VisitRow(*self._db.execute(f"SELECT {_VISIT} FROM visits WHERE id = ?", (key,)).fetchone())


def _temporary_database() -> "sqlite3.Connection":
    """It reaches the disk only once it outgrows its cache, in a file that is gone however the process ends."""
    import sqlite3

    db = sqlite3.connect("", check_same_thread=False)
    db.executescript(f"{SCHEMA} PRAGMA journal_mode = MEMORY; PRAGMA cache_size = -8000;")
    return db
