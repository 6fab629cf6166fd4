"""The crawl that a state file holds, for reading. The file itself is left as it is, whatever its format."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from checkweb.errors import CheckError
from checkweb.model.redirects import Outcome
from checkweb.options import FilePath
from checkweb.storage.rows import VisitRow
from checkweb.storage.state import upgrade
from checkweb.storage.store import Store


class SavedCrawl(Store):
    def __init__(self, path: FilePath) -> None:
        """Raises CheckError."""
        super().__init__(sqlite3.connect(""))  # a temporary copy, which can be upgraded
        self._room = 0  # no document is held in memory, so each is read from the copy
        try:
            with closing(sqlite3.connect(f"{Path(path).absolute().as_uri()}?mode=ro", uri=True, timeout=0.2)) as file:
                file.execute("BEGIN").execute("SELECT 1 FROM meta")  # a backup would wait for a lock without end
                file.backup(self._db)
            upgrade(self._db, path)
            self._load()
        except (sqlite3.Error, ValueError, KeyError, TypeError) as error:
            self.close()
            raise CheckError(f"Cannot read the state file {path}: {_cause_of(error)}.") from None

    def _load(self) -> None:
        meta = {key: json.loads(value) for key, value in self._db.execute("SELECT key, value FROM meta")}
        self.is_finished = bool(meta.get("finished"))
        self.roots: list[str] = [root.partition(" ")[0] for root in meta["scope"]["the root"]] if meta else []
        soft_404s = self._db.execute("SELECT url FROM findings WHERE reason IN ('soft-404', 'says-missing')")
        self.soft_404s = {url for (url,) in soft_404s}
        with_document = {key for (key,) in self._db.execute("SELECT id FROM documents")}
        self.outcomes: dict[str, Outcome] = {}
        for values in self._db.execute(f"SELECT {', '.join(VisitRow._fields)} FROM visits"):
            row = VisitRow(*values)
            self._ids[row.url] = row.id
            self.outcomes[row.url] = Outcome.of(row.visit, row.method)._replace(was_read=row.id in with_document)


def _cause_of(error: Exception) -> str:
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return "it is in use by another run or program"
    if name == "SQLITE_READONLY_ROLLBACK":
        return "its crawl was killed. Finish that with --resume"
    return f"it is damaged ({error})"
