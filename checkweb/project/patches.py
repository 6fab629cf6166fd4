"""Edits as a patch that `git apply` takes.

An edit changes lines, and neither adds nor removes any. So lines are compared one to one, which is linear where a
general diff is not.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from checkweb.patterns import regex
from checkweb.project import git
from checkweb.project.edits import Edit

_CONTEXT = 3  # lines
_LINE = regex(rb"[^\n]*\n|[^\n]+")  # to git, only a line feed ends a line
_NEEDS_QUOTES = regex(rb'[\x00-\x1f"\\\x7f]')


def place_to_apply(files: Sequence[Path], roots: Iterable[Path]) -> Path:
    """The directory in which `git apply` changes all of these files: the working folder, unless some lie outside."""
    here, real = Path.cwd().resolve(), [file.resolve() for file in files]
    if all(file.is_relative_to(here) for file in real):
        return here
    holding = [root for root in map(Path.resolve, roots) if any(file.is_relative_to(root) for file in real)]
    return Path(os.path.commonpath([*holding, *(file.parent for file in real)]))


def patch_of(edits: Iterable[Edit], place: Path) -> Iterator[bytes]:
    """Within a repository, git takes names from its top, wherever the patch is applied."""
    top = git.top_of(place) or place
    for edit in edits:
        name = os.fsencode(edit.path.resolve().relative_to(top).as_posix())
        old, new = _quoted(b"a/" + name), _quoted(b"b/" + name)
        end = b"\t\n" if b" " in name else b"\n"
        yield b"diff --git %s %s\n--- %s%s+++ %s%s" % (old, new, old, end, new, end)
        yield from _hunks(_LINE.findall(edit.before), _LINE.findall(edit.after))


def _hunks(old: list[bytes], new: list[bytes]) -> Iterator[bytes]:
    if len(old) != len(new):  # in UTF-16, a half of a letter may look like a line feed
        yield b"@@ -1,%d +1,%d @@\n" % (len(old), len(new))
        yield from _marked(b"-", old)
        yield from _marked(b"+", new)
        return
    for start, end in _ranges(index for index in range(len(old)) if old[index] != new[index]):
        end = min(end, len(old))
        yield b"@@ -%d,%d +%d,%d @@\n" % (start + 1, end - start, start + 1, end - start)
        for is_same, run in groupby(zip(old[start:end], new[start:end], strict=True), lambda pair: pair[0] == pair[1]):
            before, after = zip(*run, strict=True)
            if is_same:
                yield from _marked(b" ", before)
            else:
                yield from _marked(b"-", before)
                yield from _marked(b"+", after)


def _ranges(changed: Iterable[int]) -> list[tuple[int, int]]:
    """The changed lines with their context, joined where they touch."""
    ranges: list[tuple[int, int]] = []
    for index in changed:
        start = max(0, index - _CONTEXT)
        if ranges and start <= ranges[-1][1]:
            start = ranges.pop()[0]
        ranges.append((start, index + 1 + _CONTEXT))
    return ranges


def _marked(sign: bytes, lines: Iterable[bytes]) -> Iterator[bytes]:
    for line in lines:
        yield sign + line if line.endswith(b"\n") else sign + line + b"\n\\ No newline at end of file\n"


def _quoted(name: bytes) -> bytes:
    """As a string in C, if the name has a character that would end it early."""
    escaped = _NEEDS_QUOTES.sub(lambda character: b"\\%03o" % character[0][0], name)
    return name if escaped == name else b'"%s"' % escaped
