"""Where git has seen files go, and what they used to say. Paths are below the repository's top."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from pathlib import Path

from checkweb.project import git

_ALIKE = 0.5  # of their lines, as for git's own renames
_MOST_LOOSE_FILES = 2000
_LARGEST = 2_000_000  # bytes


class History:
    def __init__(self, top: Path, commits: int) -> None:
        """It looks back so many commits."""
        self.top = top
        self.moves: dict[str, str] = {}  # a path that is gone -> where its file is now
        self.earlier_paths: defaultdict[str, list[str]] = defaultdict(list)  # of each file, the latest first
        self._blobs: defaultdict[str, list[str]] = defaultdict(list)  # of each file, the latest first
        now_at: dict[str, str | None] = dict(self._uncommitted_moves())  # None if that file has been deleted
        for old, new in now_at.items():
            self._note_move(old, str(new))
        for status, blob, old, new in _changes(top, commits):
            current = now_at.get(new, new)
            if current and status != "D":
                self._blobs[current].append(blob)
            if status in "AR":
                now_at[new] = None  # before that, the path was another file's
            if status in "DR":
                now_at[old] = current if status == "R" else None
                self._note_move(old, current if status == "R" else "")
        self.moves = {old: new for old, new in self.moves.items() if new and (top / new).exists()}

    def versions(self, paths: Collection[str], most: int) -> dict[str, list[bytes]]:
        """Each file's committed contents, the latest first."""
        blobs = {path: list(dict.fromkeys(self._blobs[path] or [self._head.get(path, "")]))[:most] for path in paths}
        contents = git.blobs(self.top, {blob for each in blobs.values() for blob in each if blob})
        return {path: [contents[blob] for blob in each if blob in contents] for path, each in blobs.items()}

    def _note_move(self, old: str, new: str | None) -> None:
        self.moves.setdefault(old, new or "")
        if new:
            self.earlier_paths[new].append(old)

    @cached_property
    def _head(self) -> dict[str, str]:
        entries = (entry.partition("\t") for entry in git.paths(self.top, "ls-tree", "-rz", "HEAD") or ())
        return {path: facts.split()[2] for facts, _, path in entries}

    def _uncommitted_moves(self) -> Iterator[tuple[str, str]]:
        """git pairs files only once they are added, so this pairs them itself."""
        listed = git.paths(self.top, "ls-files", "-z", "--cached", "--others", "--exclude-standard") or []
        gone = [path for path in self._head if not os.path.lexists(self.top / path)][:_MOST_LOOSE_FILES]
        new = [path for path in listed if path not in self._head and _is_small(self.top / path)][:_MOST_LOOSE_FILES]
        if not (gone and new):
            return
        lines = {path: _lines_of((self.top / path).read_bytes()) for path in new}
        having = defaultdict(list)
        for path in new:
            for line in lines[path]:
                having[line].append(path)
        contents = git.blobs(self.top, {self._head[path] for path in gone})
        for path in gone:
            old = _lines_of(contents.get(self._head[path], b""))
            near = {other for line in old if len(having[line]) < 20 for other in having[line]}
            scores = sorted(
                ((len(old & lines[each]) / max(len(old), len(lines[each])), each) for each in near), reverse=True
            )
            if scores and scores[0][0] >= _ALIKE and all(score < 0.8 * scores[0][0] for score, _ in scores[1:]):
                yield path, scores[0][1]


def _changes(top: Path, commits: int) -> Iterator[tuple[str, str, str, str]]:
    """The latest first: a status, the new blob, the old path and the new one."""
    log = "log", "-z", "--raw", "--no-abbrev", "--format=", "--find-renames", "--first-parent", "-m"
    words = iter(
        git.paths(top, *log, *git.PLAIN_DIFF, "--no-show-signature", f"--max-count={commits}", "HEAD", "--") or ()
    )
    for facts in words:
        *_, blob, status = facts.split()
        old = next(words)
        yield status[0], blob, old, next(words) if status[0] in "RC" else old


def _is_small(file: Path) -> bool:
    return file.is_file() and os.access(file, os.R_OK) and file.stat().st_size <= _LARGEST


def _lines_of(content: bytes) -> set[bytes]:
    lines: Iterable[bytes] = map(bytes.strip, content.splitlines())
    return set(filter(None, lines))
