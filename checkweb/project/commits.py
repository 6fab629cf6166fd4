"""The files that each commit added, changed and deleted, read from git once. Paths are below the repository's top.

Time is counted in *ages*. The changes that are not committed have age 0, the last commit has age 1, and so on back
along first parents. "At" an age means just before that commit, and `TODAY` means the files as they are on disk.
"""

import os
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from checkweb.project import git

TODAY = -1
ON_DISK = ""  # in place of a blob's name
_LARGEST = 2_000_000  # bytes; of a larger file only the start is compared


class Change(NamedTuple):
    age: int
    status: str  # A if the file was added, D if it was deleted, and M if it was modified
    path: str
    old_blob: str
    new_blob: str


class Commits:
    def __init__(self, top: Path, most: int) -> None:
        self.top = top
        self.by_age: defaultdict[int, list[Change]] = defaultdict(list)
        self.by_path: dict[str, list[Change]] = {}  # the latest first
        self.times: dict[int, int] = {}  # when the commit of each age was written, in seconds since 1970
        self._read_working_tree()
        self._read_log(most)

    def content(self, blob: str, path: str) -> bytes:
        """Empty if it cannot be had."""
        if blob != ON_DISK:
            return (self._objects.read(blob) or b"")[:_LARGEST]
        file = self.top / path
        with suppress(OSError):
            if file.is_file() and not file.is_symlink():
                with file.open("rb") as stream:
                    return stream.read(_LARGEST)
        return b""

    def content_at(self, path: str, age: int) -> bytes:
        """What a file held just before the commit of this age."""
        later = [change for change in self.by_path.get(path, ()) if change.age <= age]
        return self.content(later[-1].old_blob if later else ON_DISK, path)

    @cached_property
    def _objects(self) -> git.Objects:
        return git.Objects(self.top)

    def _read_working_tree(self) -> None:
        for path, letters in git.uncommitted(self.top).items():
            is_new = letters[0] in "?A" or letters[1] == "A"
            exists = os.path.lexists(self.top / path)
            if "\n" in path or (is_new and not exists):  # a line end would break the request for its content
                continue
            status = "A" if is_new else "M" if exists else "D"
            self._add(Change(0, status, path, f"HEAD:{path}", ON_DISK))

    def _read_log(self, most: int) -> None:
        # Left to find renames itself, git would compare the files of every commit, which takes ten times as long.
        log = "log", "-z", "--raw", "--no-abbrev", "--no-renames", "--format=%at", "--first-parent", "-m", "--root"
        answer = git.paths(self.top, *log, *git.PLAIN_DIFF, "--no-show-signature", f"--max-count={most}", "HEAD", "--")
        words, age = iter(answer or ()), 0
        for word in words:
            if word.isdigit():
                age += 1
                self.times[age] = int(word)
            else:
                _, _, old_blob, new_blob, status = word.split()
                self._add(Change(age, status if status in "AD" else "M", next(words), old_blob, new_blob))

    def _add(self, change: Change) -> None:
        self.by_age[change.age].append(change)
        self.by_path.setdefault(change.path, []).append(change)
