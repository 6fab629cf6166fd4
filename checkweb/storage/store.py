"""Every visit of a crawl: what each URL answered, and each page's links, anchors and source."""

import json
import sqlite3
import time
from collections.abc import Iterator
from typing import Any, Literal

from checkweb.model.visit import Document, Facts, Method, Visit
from checkweb.storage.schema import SCHEMA

Row = tuple[Any, ...]

_SAVE_EVERY = 0.4  # seconds
_SAVE_AT_SIZE = 4_000_000  # bytes
_HELD_IN_MEMORY = 128_000_000  # bytes
_DOCUMENT_OVERHEAD = 600  # bytes
_WITHOUT_SOURCE = (
    "id, url, anchors, kind, base, encoding, links, fragments, insecure, malformed, shell, facts, forwards_to, x''"
)


class Store:
    """Writes are batched. If the disk fills up, the last batch stays in memory and can still be read.

    A temporary store holds its first documents in memory, so only a very large site pays for writing and reading them.
    """

    def __init__(self, db: sqlite3.Connection | None = None) -> None:
        self.failure: str | None = None
        self._db = db or _temporary_database()
        self._held: dict[str, Document] = {}
        self._room = 0 if db else _HELD_IN_MEMORY
        self._run = 1
        self._ids: dict[str, int] = {}
        self._last_id = 0
        self._visits: dict[int, Row] = {}
        self._documents: dict[int, Row | None] = {}  # None deletes an earlier one
        self._unsaved_size = 0
        self._saved_at = time.monotonic()

    def standing(self, url: str, may_trust: bool) -> Literal["resumed", "trusted"] | None:
        """Whether a stored visit can stand in for a request. Only a state file has any."""
        return None

    def recall(self, url: str, trusted: bool) -> tuple[Method, Visit]:
        row = self._visit_row(url)
        assert row is not None
        if trusted:
            self._visits[row[0]] = (*row[:2], self._run, *row[3:])
            return "HEAD", visit_from(row)  # as for a HEAD, a failure further along is confirmed from the start
        return row[4], visit_from(row)._replace(document=self.document(url))

    def save(self, url: str, method: Method, visit: Visit) -> None:
        known = self._ids.get(url)
        if known is None:
            self._last_id = self._ids[url] = self._last_id + 1
        key = known or self._last_id
        self._visits[key] = (
            key, url, self._run, time.time(), method, visit.status, visit.fault, visit.detail, visit.location,
            visit.content_type, visit.size, visit.seconds, ": ".join(visit.validator[0]) if visit.validator else None,
            visit.certificate_expires,
        )  # fmt: skip
        if visit.unchanged:
            return
        page = visit.document
        self._held.pop(url, None)
        if page and self._room > 0:  # then no document has been written yet
            self._held[url] = page
            self._room -= _size_of(page)
        elif page:
            self._documents[key] = (
                key, url, page.anchors, page.kind, page.base, page.encoding, page.links, page.fragments, page.insecure,
                json.dumps(page.malformed) if page.malformed else None, page.shell,
                json.dumps(page.facts) if page.facts else None, page.forwards_to, page.source,
            )  # fmt: skip
            self._unsaved_size += _size_of(page)
            if self._unsaved_size > _SAVE_AT_SIZE:
                self.flush()
        elif known:
            self._documents[key] = None

    def flush_if_due(self) -> None:
        if time.monotonic() - self._saved_at >= _SAVE_EVERY:
            self.flush()

    def flush(self) -> None:
        if self.failure or not self._visits:
            return
        try:
            with self._db:
                self._write_batch()
        except sqlite3.Error as error:
            self.failure = str(error)
        else:
            self._visits.clear()
            self._documents.clear()
            self._unsaved_size, self._saved_at = 0, time.monotonic()

    def close(self) -> None:
        self._db.close()

    def visit(self, url: str) -> Visit | None:
        """Without its document."""
        row = self._visit_row(url)
        return visit_from(row) if row else None

    def document(self, url: str, with_source: bool = False) -> Document | None:
        if url in self._held:
            return self._held[url]
        key = self._ids.get(url, 0)
        if key in self._documents:
            row = self._documents[key]
        else:
            columns = "*" if with_source else _WITHOUT_SOURCE
            row = self._db.execute(f"SELECT {columns} FROM documents WHERE id = ?", (key,)).fetchone()
        return _document_from(row) if row else None

    def anchors_of(self, url: str) -> set[str]:
        key = self._ids[url]
        if page := self._held.get(url):
            anchors = page.anchors
        elif row := self._documents.get(key):
            anchors = row[2]
        else:
            [anchors] = self._db.execute("SELECT anchors FROM documents WHERE id = ?", (key,)).fetchone()
        return set(anchors.split("\0"))

    def all_anchors(self) -> Iterator[tuple[str, list[str]]]:
        """Each stored page and its anchors."""
        yield from ((url, page.anchors.split("\0")) for url, page in self._held.items())
        yield from ((row[1], row[2].split("\0")) for row in self._document_rows("id, url, anchors"))

    def links_of(self, url: str) -> list[str]:
        document = self.document(url)
        return document.links.split() if document else []

    def documents(self) -> Iterator[tuple[str, Document]]:
        """All of them, perhaps without sources. A state file may also hold some from an earlier run."""
        yield from self._held.items()
        yield from ((row[1], _document_from(row)) for row in self._document_rows(_WITHOUT_SOURCE))

    def _document_rows(self, columns: str) -> Iterator[Row]:
        for row in self._db.execute(f"SELECT {columns} FROM documents"):
            if row[0] not in self._documents:
                yield row
        yield from filter(None, self._documents.values())

    def _write_batch(self) -> None:
        self._db.executemany(f"REPLACE INTO visits VALUES ({','.join('?' * 14)})", self._visits.values())
        documents = self._documents
        self._db.executemany(f"REPLACE INTO documents VALUES ({','.join('?' * 14)})", filter(None, documents.values()))
        self._db.executemany("DELETE FROM documents WHERE id = ?", [(key,) for key in documents if not documents[key]])

    def _visit_row(self, url: str) -> Row | None:
        key = self._ids.get(url)
        if key is None:
            return None
        return self._visits.get(key) or self._db.execute("SELECT * FROM visits WHERE id = ?", (key,)).fetchone()


def _temporary_database() -> sqlite3.Connection:
    """It reaches the disk only once it outgrows its cache, in a file that is gone however the process ends."""
    db = sqlite3.connect("", check_same_thread=False)
    db.executescript(f"{SCHEMA} PRAGMA journal_mode = MEMORY; PRAGMA cache_size = -8000;")
    return db


def _size_of(page: Document) -> int:
    return _DOCUMENT_OVERHEAD + len(page.links) + len(page.fragments) + len(page.anchors) + len(page.source)


def visit_from(row: Row) -> Visit:
    status, fault, detail, location, content_type, size, seconds, validator, expires = row[5:]
    name, _, value = (validator or "").partition(": ")
    headers = ((name, value),) if name else ()
    return Visit(status, fault, detail, location, content_type, size, seconds, headers, certificate_expires=expires)


def _document_from(row: Row) -> Document:
    anchors, kind, base, encoding, links, fragments, insecure, malformed, shell, facts, onward, source = row[2:]
    malformed = tuple(json.loads(malformed)) if malformed else ()
    facts = Facts(*json.loads(facts)) if facts else None
    return Document(
        kind, base, encoding, links, fragments, insecure, malformed, anchors, source, bool(shell), facts, onward
    )
