"""Patterns for the names of files."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from glob import escape
from typing import Any

from checkweb.patterns import regex

PARAMETER = regex(r"\[[^\[\]/]+\]")
_CHOICE = regex(r"\{([^{}]*)\}")
_MOST_CHOICES = 200


def matcher(lines: Sequence[str]) -> Callable[[str], bool]:
    """For the lines of a .gitignore. Like git, it passes over those that are not valid."""
    if not lines:
        return lambda name: False
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []
    for line in lines:
        with suppress(ValueError, re.error):
            patterns += GitIgnoreSpec.from_lines([line]).patterns
    return GitIgnoreSpec(patterns).match_file


def glob_matcher(globs: Iterable[str]) -> Callable[[str], bool]:
    """For the globs of JavaScript's tools, which start at their folder and may have choices such as {md,mdx}."""
    return matcher([re.sub(r"^(!?)(?:\./)?", r"\1/", each) for glob in globs for each in _expanded(glob)])


def route_matcher(routes: Iterable[str]) -> Callable[[str], bool]:
    """For the dynamic ones of these routes. A part such as [name] may be anything, and [...rest] may be missing."""
    dynamic = [route for route in routes if PARAMETER.search(route)]
    shortened = [re.sub(r"/\[\.\.\.[^\]/]+\]", "", route) for route in dynamic]
    patterns = {"*".join(map(escape, PARAMETER.split(route))) for route in (*dynamic, *shortened)}
    return lambda path: any(fnmatchcase(path, pattern) for pattern in patterns)


def _expanded(glob: str) -> Iterator[str]:
    waiting = [glob]
    for _ in range(_MOST_CHOICES):
        if not waiting:
            return
        if choice := _CHOICE.search(glob := waiting.pop()):
            waiting += (glob[: choice.start()] + each + glob[choice.end() :] for each in choice[1].split(","))
        else:
            yield glob
