"""Where git has seen files go, and what they used to say. `commits.py` explains paths and ages."""

import os
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from checkweb.project.commits import ON_DISK, TODAY, Change, Commits
from checkweb.project.moves import Moves

_BEFORE_THE_LOG = sys.maxsize
_LONGEST_STUB = 500  # bytes
_PROSE = (".md", ".markdown", ".mdx", ".rst", ".adoc", ".html", ".txt")  # code that hands its work on is no stub
_FILES_OF_A_FOLDER = 12  # that are followed, to learn where the folder went


class Reach(NamedTuple):
    """How much history is looked at."""

    commits: int
    versions: int  # of one file
    bytes: int  # of those versions together
    has_earlier_names: bool  # whether those versions go on past a move of the file
    compared_files: int  # of one commit, to find a file that moved and changed both its name and its content


class Stay(NamedTuple):
    """A time during which one file, or one folder, stood at one path."""

    path: str
    came: int  # the age of the commit that added it
    left: int  # the age of the commit that deleted it, or TODAY

    def last_moment_with(self, other: "Stay") -> int | None:
        """The latest age at which both were there."""
        moment = max(self.left, other.left)
        return moment if moment < min(self.came, other.came) else None


class Version(NamedTuple):
    age: int  # of the commit that replaced it, or TODAY
    path: str
    content: bytes


class History:
    def __init__(self, top: Path, reach: Reach) -> None:
        self.top, self._reach = top, reach
        self._commits = Commits(top, reach.commits)
        self._moves = Moves(self._commits, reach.compared_files)
        self.content_at, self.deleted_paths = self._commits.content_at, self._commits.deleted_paths

    def stays_at(self, path: str) -> list[Stay]:
        """Those of each file that has had this path, the latest first. A folder has only its last stay."""
        if not self._commits.changes_of(path) and (files := self._commits.files_below(path)):
            is_there = (self.top / path).is_dir()
            end = min(self._commits.changes_of(file)[0].age for file in files)
            return [Stay(path, _BEFORE_THE_LOG, TODAY if is_there else end)]
        stays = []
        left: int | None = TODAY if os.path.lexists(self.top / path) else None
        for change in self._commits.changes_of(path):
            if change.status == "D":
                left = change.age
            elif change.status == "A" and left is not None:
                stays.append(Stay(path, change.age, left))
                left = None
        if left is not None:
            stays.append(Stay(path, _BEFORE_THE_LOG, left))
        return stays

    def stays_of(self, path: str) -> Iterator[Stay]:
        """Those of the file that has this path today, under each of its names, the latest first."""
        stay = next(iter(self.stays_at(path)), None)
        while stay:
            yield stay
            stay = self._stay_before(stay)

    def has_moved(self, path: str) -> bool:
        """Whether the file that has this path today had another before."""
        return any(stay.path != path for stay in self.stays_of(path))

    def path_today(self, path: str, age: int) -> str | None:
        """Where the file or folder is now that had this path at this age. None if it has been deleted."""
        if not self._commits.changes_of(path) and not (self.top / path).is_dir() and self._commits.files_below(path):
            return self._folder_today(path, age)
        for change in reversed(self._commits.changes_of(path)):
            if change.age > age or change.status == "A":
                continue
            is_gone = change.status == "D" or self._moves.is_rewritten(change)
            if is_gone and (arrival := self._moves.partner(change)):
                return self.path_today(arrival.path, min(arrival.age, change.age) - 1)
            if change.status == "D":
                return self._behind_a_stub(change)
        return path if os.path.lexists(self.top / path) else None

    def versions(self, path: str) -> Iterator[Version]:
        """What a file has held, also under its earlier names, starting with today."""
        yield Version(TODAY, path, self._commits.content(ON_DISK, path))
        count = size = 0
        for stay in self.stays_of(path):
            for change in self._commits.changes_of(stay.path):
                if stay.left <= change.age < stay.came and change.status != "A":
                    content = self._commits.content(change.old_blob, stay.path)
                    yield Version(change.age, stay.path, content)
                    count, size = count + 1, size + len(content)
                    if count >= self._reach.versions or size >= self._reach.bytes:
                        return
            if not self._reach.has_earlier_names:
                return

    def time_of_writing(self, path: str, text: str) -> int | None:
        """When this text was committed to a file, in seconds since 1970. None if that is beyond reach."""
        for version in self.versions(path):
            if text.encode() not in version.content:
                return self._commits.times.get(version.age)
        stays = list(self.stays_of(path))
        if not stays or (stays[-1].came == len(self._commits.times) and (self.top / ".git" / "shallow").exists()):
            return None  # the first commit of a shallow clone seems to add every file
        return self._commits.times.get(stays[-1].came)

    def _behind_a_stub(self, deletion: Change) -> str | None:
        """A file that moves may leave a short note of where it went, which is deleted later."""
        note = self._commits.content(deletion.old_blob, deletion.path)
        if len(note) > _LONGEST_STUB or not deletion.path.endswith(_PROSE):
            return None
        earlier = (each for each in self._commits.changes_of(deletion.path) if each.age > deletion.age)
        for change in takewhile(lambda each: each.status == "M", earlier):
            if self._moves.is_rewritten(change) and (arrival := self._moves.partner(change)):
                is_named = os.fsencode(Path(arrival.path).stem) in note
                return self.path_today(arrival.path, min(arrival.age, change.age) - 1) if is_named else None
        return None

    def _stay_before(self, stay: Stay) -> Stay | None:
        arrival = next((each for each in self._commits.changes_of(stay.path) if each.age == stay.came), None)
        departure = arrival and self._moves.partner(arrival)
        if not departure:
            return None
        earlier = (each for each in self.stays_at(departure.path) if each.left == departure.age)
        return next((each for each in earlier if each.came > stay.came), None)

    def _folder_today(self, folder: str, age: int) -> str | None:
        """A folder has moved if most of the files that it had at its end now lie, as they did, in one other."""
        last_changes = [self._commits.changes_of(file)[0] for file in self._commits.files_below(folder)]
        end = min(change.age for change in last_changes)
        files = [change.path for change in last_changes if change.age == end][:_FILES_OF_A_FOLDER]
        new_folders: Counter[str] = Counter()
        for file in files:
            below, now = file.removeprefix(folder), self.path_today(file, end)
            if now and now.endswith(below):
                new_folders[now.removesuffix(below)] += 1
        return next((name for name, count in new_folders.items() if 2 * count > len(files)), None)
