"""A store that outlives the run: --state, --resume and --trust-for.

No queue is saved. A resumed crawl starts again from its roots, and each URL that this run has already visited
is answered from the file. So any moment is a safe one to be killed at, and the rules judge both halves alike.
"""

import hashlib
import json
import math
import os
import sqlite3
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from checkweb.errors import CheckError
from checkweb.files import explained
from checkweb.model.document import Document
from checkweb.model.sites import Site
from checkweb.model.verdict import reason_for
from checkweb.model.visit import Method, Visit
from checkweb.options import FilePath, Options, flag_of
from checkweb.report import Finding
from checkweb.storage.rows import Revalidable
from checkweb.storage.schema import APPLICATION_ID, MIGRATING_FUNCTIONS, MIGRATIONS, SCHEMA, VERSION
from checkweb.storage.store import Store
from checkweb.version import __version__

_READ_MORE = ("spelling", "audit", "pdf")
# The options that change which URLs belong to a crawl, or what a visit sees.
_SCOPE = (
    "exclude", "ban_domain", "no_external", "no_fragments", "external_fragments", "sitemap", "ignore_robots",
    "max_depth", "max_page_size", "max_queries", "max_repeats", "max_nesting", "user_agent", "insecure",
    "render", "term", "ignore_selector", "no_follow", "rewrite", "allow_private", "as_", "changed", "base_url",
    "follow", "exhaustive",
    *_READ_MORE,
)  # fmt: skip
_REVALIDABLE = f"SELECT {', '.join(Revalidable._fields)} FROM visits WHERE id = ?"
_CONFIRM = """
UPDATE visits SET run = ?2, checked_at = ?3, worked_at = ?3, seconds = ?4, certificate_expires = ?5 WHERE id = ?1
"""
_MOST_EARLIER = 5000
_FRESH_FOR = 3600  # seconds, in which a resumed crawl takes an answer as it is


class State(Store):
    def __init__(self, path: FilePath, sites: Sequence[Site], options: Options, inventory: bool) -> None:
        logged_in = options.has_credentials or any(site.login for site in sites)
        super().__init__(_open(path, private=logged_in))
        self._trusted_since = time.time() - float(options.trust_for) if options.trust_for else None
        # Part of the batch: for each response that has not changed, the values for `_CONFIRM`.
        self._confirmed: list[tuple[int, int, float, float, float | None]] = []
        self._reused, self._oldest_reused, self._expired = 0, time.time(), 0
        self._logins = _logins(sites, options) if logged_in else None
        self._limits = [options.max_urls, options.max_broken]
        scope = {
            "the root": sorted(f"{site.root} {site.directory or ''}".strip() for site in sites),
            "the command": "inventory" if inventory else "check",
            **{flag_of(name): getattr(options, name) for name in _SCOPE},
        }
        reader = [
            __version__,
            inventory,
            options.term,
            options.max_page_size,
            options.max_nesting,
            options.user_agent,
            options.ignore_selector,
            *(name for name in _READ_MORE if getattr(options, name)),
        ]
        try:
            self._begin(json.loads(json.dumps({"scope": scope, "reader": reader})), options.resume, path)
        except (sqlite3.Error, ValueError, KeyError, TypeError) as error:
            self._db.close()
            raise CheckError(f"The state file {path} is damaged ({error}). Remove it, or name another.") from None
        except CheckError:
            self._db.close()
            raise

    def _begin(self, now: dict[str, Any], resume: bool, path: FilePath) -> None:
        before = {key: json.loads(value) for key, value in self._db.execute("SELECT key, value FROM meta")}
        # Resuming under the very limit that ended a crawl would only replay old answers.
        self.resumed = resume and bool(before) and not before["finished"] and before["cut_by"] != self._limits
        if self.resumed:
            changed = [
                name for name, value in now["scope"].items() if (before["scope"].get(name) or None) != (value or None)
            ]
            if changed:
                raise CheckError(
                    f"Cannot resume {path}: {' and '.join(changed)} changed since its crawl began. "
                    "Use the same settings, or leave out --resume to start again."
                )
        self._ids = dict(self._db.execute("SELECT url, id FROM visits"))
        self._last_id = max(self._ids.values(), default=0)
        salt = before.get("salt") or os.urandom(16).hex()
        now |= {"salt": salt, "login": self._logins and _digest(self._logins, salt)}
        # Version 1 noted only whether there was a login.
        self._login_changed = (
            bool(before) and before.get("login", before["scope"].get("the login") or None) != now["login"]
        )
        self._reader_changed = self._login_changed or (bool(before) and before["reader"] != now["reader"])
        self._run = before.get("run", 0) + (not self.resumed or self._login_changed)
        same_site = before.get("compared_roots") == now["scope"]["the root"]
        broken = self._db.execute("SELECT url, pages FROM findings WHERE verdict = 'broken'")
        self.broken_before = {url: set((pages or "").split()) for url, pages in broken} if same_site else None
        self._unsettled = self._find_unsettled(before, now)
        self.suggestions = before.get("suggestions", {})
        self._roots = now["scope"]["the root"]
        self.has_read_pdfs = now["pdfs"] = bool(now["scope"]["--pdf"] or (same_site and before.get("pdfs")))
        # Written with the first visits.
        self._meta = now | {"run": self._run, "finished": False, "cut_by": None}

    def recall(self, url: str, may_trust: bool) -> tuple[Method, Visit] | None:
        row = self._visit_row(url) if self.resumed or (may_trust and self._trusted_since) else None
        if row is None:
            return None
        reason = reason_for(row.visit)
        if row.run == self._run:  # whatever broke the crawl off, such as a lost network, may have caused its failures
            if reason not in (None, "not-found", "gone"):
                return None
            if row.checked_at >= time.time() - _FRESH_FOR:
                self._reused, self._oldest_reused = self._reused + 1, min(self._oldest_reused, row.checked_at)
                self._hold(url, document := self.document(url))
                return row.method, row.visit._replace(document=document)
            self._expired += 1
        if may_trust and self._trusted_since and row.checked_at >= self._trusted_since and reason is None:
            self.trusted += 1
            self._visits[row.id] = row._replace(run=self._run)
            return "HEAD", row.visit  # as for a HEAD, a failure further along is confirmed from the start
        return None

    def revalidable(self, url: str) -> Revalidable | None:
        """None unless the URL's stored response has a validator."""
        key = self._ids.get(url)
        if row := self._visits.get(key or 0):
            values = tuple(getattr(row, column) for column in Revalidable._fields)
        else:
            values = self._db.execute(_REVALIDABLE, (key,)).fetchone()
        return Revalidable(*values) if values and values[0] else None

    def is_settled(self, url: str, visit: Visit) -> bool:
        """Whether a page is as the last run saw it, and that run checked every fragment into it and found it there."""
        return visit.unchanged and self._unsettled is not None and url not in self._unsettled

    def _find_unsettled(self, before: dict[str, Any], now: dict[str, Any]) -> set[str] | None:
        """None if that may be any page."""
        if not (before.get("finished") and before["scope"] == now["scope"]):
            return None
        unseen = self._db.execute("SELECT url FROM visits WHERE run != ?", (before["run"],))
        faulty = self._db.execute("SELECT url FROM findings")
        return {url.partition("#")[0] for (url,) in (*unseen, *faulty)}

    def save(self, url: str, method: Method, visit: Visit) -> None:
        if visit.unchanged and self._ids[url] not in self._visits:
            self._confirmed.append((self._ids[url], self._run, time.time(), visit.seconds, visit.certificate_expires))
            self._hold(url, visit.document)
            return
        if self._run > 1 and not visit.unchanged:
            self._note_change(url, visit.document)
        super().save(url, method, visit)

    def _note_change(self, url: str, document: Document | None) -> None:
        """Keep what it takes to tell where a page or a section has moved to."""
        old = self.document(url) if url in self._ids else None
        if old is None:
            if document:
                self.arrivals.add(url)
        elif len(self.earlier) < _MOST_EARLIER and (document is None or not old.anchors <= document.anchors | {""}):
            self.earlier[url] = self.document(url, with_source=True) or old

    def keep(self) -> None:
        self.flush()

    def flush(self) -> None:
        """A run whose root fails to load changes nothing."""
        if not self._meta or self._has_loaded_something():
            super().flush()

    def _has_loaded_something(self) -> bool:
        statuses = (row.status for row in self._visits.values())
        return bool(self._confirmed) or any(self._documents.values()) or 200 in statuses

    def _has_a_batch(self) -> bool:
        return bool(self._visits or self._confirmed)

    @property
    def can_revalidate(self) -> bool:
        """Whether the stored documents are what this run would make of the same pages."""
        return bool(self._ids) and not self._reader_changed

    def notes(self) -> Iterator[str]:
        if self.resumed and self._login_changed:
            yield "Resumed an earlier crawl, but its login was another, so every URL was asked again."
        elif self.resumed:
            minutes = math.ceil((time.time() - self._oldest_reused) / 60)
            yield (
                f"Resumed an earlier crawl: {self._reused:,} of its answers were used"
                + (f", up to {minutes} min old" if self._reused else "")
                + (f", and {self._expired:,} were over an hour old and asked again." if self._expired else ".")
            )

    def note_working(self, redirects: Iterable[str]) -> None:
        """Whether a redirect works is known only at its chain's end."""
        for row in filter(None, map(self._visit_row, redirects)):
            self._visits[row.id] = row._replace(worked_at=row.checked_at)
        self.flush()

    def note_limit(self) -> None:
        """The user's limit has ended the crawl."""
        with self._writing() as may_write:
            if may_write:
                self._write_meta({"cut_by": self._limits})

    def finish(
        self, findings: Collection[Finding], unseen: Mapping[str, Collection[str]], was_unseen: Callable[[str], bool]
    ) -> None:
        """Close the run. Of earlier ones, only the findings and the visits that it could not see are kept.

        `unseen` has those findings, each with the pages that may still link it.
        """
        with self._writing() as may_write:
            if not may_write:
                return
            earlier = self._db.execute("SELECT id, url FROM visits WHERE run != ?", (self._run,))
            gone = [(key,) for key, url in earlier if not was_unseen(url)]
            for table in "documents", "visits":
                self._db.executemany(f"DELETE FROM {table} WHERE id = ?", gone)
            stored = self._db.execute("SELECT url, verdict, reason, message FROM findings WHERE verdict = 'broken'")
            rows = [(url, *rest, " ".join(unseen[url])) for url, *rest in stored if url in unseen]
            for each in findings:
                pages = " ".join(each.pages) if each.verdict == "broken" else None
                rows.append((each.url, each.verdict, each.reason, each.message, pages))
            self._db.execute("DELETE FROM findings")
            self._db.executemany("INSERT INTO findings VALUES (?, ?, ?, ?, ?)", rows)
            self._write_meta({"finished": True, "compared_roots": self._roots})
            remembered = (
                each
                for each in findings
                if each.check == "links"
                if each.url.partition("#")[0] in self.earlier or each.url in self.suggestions
                if each.get_advice().is_proven
            )
            self._write_meta({"suggestions": {each.url: each.suggestion for each in remembered}})

    @contextmanager
    def _writing(self) -> Iterator[bool]:
        try:
            with self._db:
                yield not (self.failure or self._meta)
        except sqlite3.Error as error:
            self.failure = str(error)

    def _write_batch(self) -> None:
        if self._meta:
            if self._reader_changed:
                self._db.execute("UPDATE visits SET validator = NULL")
            self._write_meta(self._meta)
            self._meta = {}
        self._db.executemany(_CONFIRM, self._confirmed)
        super()._write_batch()

    def _clear_batch(self) -> None:
        super()._clear_batch()
        self._confirmed.clear()

    def _write_meta(self, values: dict[str, Any]) -> None:
        self._db.executemany("REPLACE INTO meta VALUES (?, ?)", [(key, json.dumps(values[key])) for key in values])


def _logins(sites: Sequence[Site], options: Options) -> bytes:
    given: list[object] = [
        options.user,
        options.header,
        options.login,
        options.login_field,
        [site.login for site in sites],
    ]
    given += ([name, host.header] for name, host in sorted(options.host.items()) if host.header)
    with suppress(OSError):  # the crawl will say what is wrong with the file
        given.append(options.cookies and Path(options.cookies).read_bytes().hex())
    return json.dumps(given).encode()


def _digest(logins: bytes, salt: str) -> str:
    """Enough to see that a login has changed. It is slow and short, so that it gives no password away."""
    return hashlib.pbkdf2_hmac("sha256", logins, salt.encode(), 100_000, dklen=4).hex()


def _open(path: FilePath, private: bool) -> sqlite3.Connection:
    """Open a state file for this run alone. Anything else is refused untouched."""
    file = Path(path).absolute()
    try:
        with suppress(FileExistsError):
            file.touch(0o600 if private else 0o666, exist_ok=False)  # it will hold pages that need a login
        with file.open("rb") as stream:
            header = stream.read(72)
    except OSError as error:
        raise CheckError(f"Cannot open the state file {path}: {error.strerror}.") from None
    # Even opening another program's database could change it.
    if header and not is_a_state(header):
        raise CheckError(f"{path} is not a checkweb state file. Name another file for --state.")
    if not os.access(file, os.W_OK):
        raise CheckError(f"Cannot write the state file {path}: it is read-only.")
    if private:
        with explained(path):
            file.chmod(file.stat().st_mode & 0o700)
    db = sqlite3.connect(file, timeout=0.2, check_same_thread=False)
    try:
        db.executescript("PRAGMA locking_mode = EXCLUSIVE; PRAGMA cache_size = -8000;")
        upgrade(db, path)
        db.executescript("BEGIN EXCLUSIVE; COMMIT; PRAGMA synchronous = NORMAL;")
    except sqlite3.Error as error:
        db.close()
        raise CheckError(_explain(error, path)) from None
    except CheckError:
        db.close()
        raise
    return db


def is_a_state(start: bytes) -> bool:
    """Whether a file that starts with these bytes is a state file."""
    return start.startswith(b"SQLite format 3\0") and start[68:72] == APPLICATION_ID.to_bytes(4)


def upgrade(db: sqlite3.Connection, path: FilePath) -> None:
    """Bring a database to today's format. Raises sqlite3.Error if it is damaged."""
    version = db.execute("PRAGMA user_version").fetchone()[0]
    if version > VERSION:
        raise CheckError(f"The state file {path} is from a newer version of checkweb. Upgrade, or name another.")
    if version == 0:
        db.executescript(SCHEMA)
    elif (problem := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
        raise sqlite3.DatabaseError(problem.splitlines()[-1])
    for function in MIGRATING_FUNCTIONS:
        db.create_function(function.__name__, 1, function)
    for older in range(version or VERSION, VERSION):
        db.executescript(MIGRATIONS[older])


def _explain(error: sqlite3.Error, path: FilePath) -> str:
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return f"The state file {path} is in use by another run or program."
    if name.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")):
        return f"Cannot write the state file {path}: {error}."
    return f"The state file {path} is damaged ({error}). Remove it, or name another."
