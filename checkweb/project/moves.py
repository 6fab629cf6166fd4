"""Which added file is a deleted one under a new name.

git's own answer is not careful enough to edit links by. It pairs any two files that are half alike, though they may
only share a template, and it picks one of several copies at will. Here, two files are a pair if

- they have much of their own text in common, and each is the other's clear best match; or
- they have one name, and the rest of their folder made the same move.
"""

import os
import posixpath
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import islice

from checkweb.model.likeness import Phrases, likeness, phrases_of
from checkweb.model.urls import prefix_change
from checkweb.patterns import regex
from checkweb.project.commits import ON_DISK, Change, Commits

_ALIKE, _NEARLY_THE_SAME = 0.5, 0.85
_TITLE = regex(rb"(?im)^(#|title:|<h1|<title).*")
_AS_GOOD = 0.1  # a match that is less than this behind the best is its rival
_NAMESAKES = 8  # that are compared, those with the nearest paths
_NEIGHBOURS = 4  # files in a folder, from which its template is known
_COMMITS_APART = 20  # a file may be copied in one commit, and deleted in another


class Moves:
    def __init__(self, commits: Commits, most_compared: int) -> None:
        """Files with different names are compared only in a commit that adds or deletes at most `most_compared`."""
        self._commits, self._most_compared = commits, most_compared
        self._phrases = lru_cache(2 * most_compared + _NAMESAKES)(self._read_phrases)
        self._changes = cache(self._changes_by_key)
        self.partner = cache(self._find_partner)

    def _find_partner(self, change: Change) -> Change | None:
        """For a deleted or modified file, the added one that has its old content. For an added one, the reverse."""
        wanted, own = ("D", "A") if change.status == "A" else ("A", "D")
        other = self._best_match(change, wanted)
        if other and (change.status == "M" or self._best_match(other, own) == change):
            return None if self._may_be_a_split(change, other) else other
        return self._moved_with_its_folder(change, wanted) if change.status != "M" else None

    def is_rewritten(self, change: Change) -> bool:
        """Whether a modification replaced a file's content, in a commit that may have put the old one elsewhere."""
        if not self._changes(change.age, "A"):
            return False
        return likeness(self._phrases(change.old_blob, change.path), self._phrases(change.new_blob, change.path)) < 0.2

    def _may_be_a_split(self, one: Change, other: Change) -> bool:
        """Whether a file may have been shared out among several new ones, of which the likest need not be its heir."""
        added, deleted = (len(self._changes(one.age, status).get("", ())) for status in "AD")
        if added <= max(deleted, 1) or self._likeness(one, other) >= _NEARLY_THE_SAME:
            return False
        titles = [_TITLE.search(self._commits.content(_blob_of(each), each.path)) for each in (one, other)]
        keeps_its_title = titles[0] and titles[1] and titles[0][0].strip() == titles[1][0].strip()
        names = [set(_name_of(each.path).split("-")) for each in (one, other)]
        return not keeps_its_title and names[0].isdisjoint(names[1])

    def _best_match(self, change: Change, status: str) -> Change | None:
        """The likeliest files are compared first, and the rest only if none of those is alike."""
        same_commit = self._changes(change.age, status)
        name = _name_of(change.path)
        likeliest = _nearest(change, same_commit.get(_blob_of(change), [])) + _nearest(
            change, same_commit.get(name, [])
        )
        alike = self._alike_among(change, likeliest)
        if not alike and len(everything := same_commit.get("", [])) <= self._most_compared:
            alike = self._alike_among(change, everything)
        if not alike:
            ages = range(max(1, change.age - _COMMITS_APART), change.age + _COMMITS_APART + 1)
            nearby = [each for age in ages for each in self._changes(age, status).get(name, ())]
            nearby = [other for other in nearby if self._could_be_one_file(change, other)]
            alike = self._alike_among(change, _nearest(change, nearby))
        best = max(alike.values(), default=0)
        rivals = _nearest(change, [other for other, score in alike.items() if score > best - _AS_GOOD])
        if rivals[1:] and _nearness(change, rivals[0]) == _nearness(change, rivals[1]):
            return None
        return rivals[0] if rivals else None

    def _could_be_one_file(self, one: Change, other: Change) -> bool:
        """For changes of different commits: the old file was there first, and the new one outlived it."""
        arrival, departure = (one, other) if one.status == "A" else (other, one)
        if arrival.age < departure.age:
            return True
        between = range(departure.age, arrival.age + 1)
        changes_of = self._commits.changes_of
        is_younger = any(each.status == "A" and each.age in between for each in changes_of(departure.path))
        is_outlived = any(each.status == "D" and each.age in between for each in changes_of(arrival.path))
        return not (is_younger or is_outlived)

    def _alike_among(self, change: Change, others: Sequence[Change]) -> dict[Change, float]:
        scores = {other: self._likeness(change, other) for other in others}
        return {other: score for other, score in scores.items() if score >= _ALIKE}

    def _likeness(self, one: Change, other: Change) -> float:
        first, second = (self._phrases(_blob_of(each), each.path) for each in (one, other))
        if first == second:
            return 1.0 if first or _name_of(one.path) == _name_of(other.path) else 0.0
        if likeness(first, second) < _ALIKE / 2:
            return 0.0
        template = self._template_around(one) | self._template_around(other)
        return likeness(first - template, second - template)

    def _template_around(self, change: Change) -> Phrases:
        """The phrases of a few files beside this one, which were there before and so cannot be its later self."""
        folder, ending = posixpath.dirname(change.path), posixpath.splitext(change.path)[1]
        try:
            names = sorted(os.listdir(self._commits.top / folder))
        except OSError:
            return frozenset()
        paths = (posixpath.join(folder, name) for name in names if name.endswith(ending))
        older = (path for path in paths if path != change.path and not self._was_added_since(path, change.age))
        return frozenset().union(*(self._phrases(ON_DISK, path) for path in islice(older, _NEIGHBOURS)))

    def _was_added_since(self, path: str, age: int) -> bool:
        for changes_of in self._commits.committed_changes_of, self._commits.changes_of:  # the quicker first
            if any(each.status == "A" and each.age <= age for each in changes_of(path)):
                return True
        return False

    def _moved_with_its_folder(self, change: Change, status: str) -> Change | None:
        """A file may be rewritten as its folder is renamed, or be one of many copies."""
        namesakes = _nearest(change, self._changes(change.age, status).get(_name_of(change.path), []))
        moved = [other for other in namesakes if self._is_a_folders_move(change, other)]
        return moved[0] if len(moved) == 1 else None

    def _is_a_folders_move(self, change: Change, other: Change) -> bool:
        """Whether most of the other files that left this folder, and at least two, went unchanged to the other's."""
        here, there = prefix_change(change.path, other.path)
        if not change.path.startswith(here):  # the names differ in more than their folders
            return False
        mates = [each for each in self._changes(change.age, change.status)[""] if each.path.startswith(here)]
        sample = [each for each in mates if each != change][:_NAMESAKES]
        followed = 0
        for mate in sample:
            match = self._best_match(mate, other.status)
            followed += match is not None and match.path == there + mate.path.removeprefix(here)
        return followed >= 2 and 2 * followed > len(sample)

    def _changes_by_key(self, age: int, status: str) -> dict[str, list[Change]]:
        """A commit's changes of one kind: by their file's name, by their blob, and all of them under ""."""
        changes = defaultdict(list)
        for change in self._commits.changes_in(age):
            if change.status == status:
                for key in {"", _name_of(change.path), _blob_of(change)}:
                    changes[key].append(change)
        return dict(changes)

    def _read_phrases(self, blob: str, path: str) -> Phrases:
        return phrases_of(self._commits.content(blob, path).decode(errors="replace"))


def _blob_of(change: Change) -> str:
    """What an added file came with, or what any other had before."""
    return change.new_blob if change.status == "A" else change.old_blob


def _name_of(path: str) -> str:
    """A file's name, without what a move often changes: its ending, its letter case and its word separators."""
    return posixpath.splitext(posixpath.basename(path))[0].lower().replace("_", "-")


def _nearest(change: Change, others: Sequence[Change]) -> list[Change]:
    return sorted(others, key=lambda other: _nearness(change, other), reverse=True)[:_NAMESAKES]


def _nearness(one: Change, other: Change) -> tuple[bool, int]:
    """Whether two files have one name, and how many of their folders do."""
    folders = set(one.path.split("/")[:-1]) & set(other.path.split("/")[:-1])
    return _name_of(one.path) == _name_of(other.path), len(folders)
