"""The files that each commit added, changed and deleted, read from git once. Paths are below the repository's top.

Time is counted in *ages*. The changes that are not committed have age 0, the last commit has age 1, and so on back
along first parents. "At" an age means just before that commit, and `TODAY` means the files as they are on disk.
"""

import os
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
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


class _Log(NamedTuple):
    times: dict[int, int]
    by_age: defaultdict[int, list[Change]]
    by_path: defaultdict[str, list[Change]]  # the latest first


class Commits:
    def __init__(self, top: Path, most: int) -> None:
        """git starts on its log at once, but is not waited for until that is needed."""
        self.top = top
        # Left to find renames itself, git would compare the files of every commit, which takes ten times as long.
        log = "log", "-z", "--raw", "--no-abbrev", "--no-renames", "--format=%at", "--first-parent", "-m", "--root"
        self._question = git.Question(top, *log, *git.PLAIN_DIFF, "--no-show-signature", f"-{most}", "HEAD", "--")
        self._objects = git.Objects(top)
        self._sorted_paths: list[str] = []
        self._has_working_tree = False
        self._is_as_committed = cache(self._compare_with_head)

    @property
    def times(self) -> dict[int, int]:
        """When the commit of each age was written, in seconds since 1970."""
        return self._log.times

    def changes_in(self, age: int) -> Sequence[Change]:
        return self._log.by_age.get(age, ())

    def changes_of(self, path: str) -> Sequence[Change]:
        """The latest first."""
        self._look_at(path)
        return self._log.by_path.get(path, ())

    def committed_changes_of(self, path: str) -> Sequence[Change]:
        """Like `changes_of` but quicker, since it has those that are not committed only if they are known already."""
        return self._log.by_path.get(path, ())

    def files_below(self, folder: str) -> list[str]:
        """The files below a folder that any commit within reach has touched."""
        self._look_at(folder)
        if len(self._sorted_paths) != len(self._log.by_path):
            self._sorted_paths = sorted(self._log.by_path)
        start, end = (bisect_left(self._sorted_paths, folder + sign) for sign in "/0")  # "0" follows "/" in ASCII
        return self._sorted_paths[start:end]

    def deleted_paths(self) -> Iterator[str]:
        """Each path from which a file was deleted or moved."""
        self.read_working_tree()
        yield from (path for path, changes in self._log.by_path.items() if changes[0].status == "D")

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
        later = [change for change in self.changes_of(path) if change.age <= age]
        return self.content(later[-1].old_blob if later else ON_DISK, path)

    def _look_at(self, path: str) -> None:
        """In a fresh clone, `git status` reads every file. So it is asked only once a path is seen to have changed."""
        if not (self._has_working_tree or self._is_as_committed(path)):
            self.read_working_tree()

    def _compare_with_head(self, path: str) -> bool:
        committed = None if "\n" in path else self._objects.read(f"HEAD:{path}")
        if committed is None or not os.path.isfile(self.top / path):
            return (committed is not None) == os.path.lexists(self.top / path)
        return committed[:_LARGEST] == self.content(ON_DISK, path)

    def read_working_tree(self) -> None:
        if self._has_working_tree:
            return
        self._has_working_tree = True
        for path, letters in git.uncommitted(self.top).items():
            is_new = letters[0] in "?A" or letters[1] == "A"
            exists = os.path.lexists(self.top / path)
            if "\n" in path or (is_new and not exists):  # a line end would break the request for its content
                continue
            status = "A" if is_new else "M" if exists else "D"
            change = Change(0, status, path, f"HEAD:{path}", ON_DISK)
            self._log.by_age[0].append(change)
            self._log.by_path[path].insert(0, change)

    @cached_property
    def _log(self) -> _Log:
        log = _Log({}, defaultdict(list), defaultdict(list))
        words, age = iter(self._question.words() or ()), 0
        for word in words:
            if word.isdigit():
                age += 1
                log.times[age] = int(word)
            else:
                _, _, old_blob, new_blob, status = word.split()
                change = Change(age, status if status in "AD" else "M", next(words), old_blob, new_blob)
                log.by_age[age].append(change)
                log.by_path[change.path].append(change)
        return log
