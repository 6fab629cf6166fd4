"""Ask git about a repository, in such a way that the repository cannot make it run a program.

Without git, or outside a repository, the answers are None.
"""

import os
import subprocess
import sys
import weakref
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from checkweb.errors import CheckError
from checkweb.files import find_program

# A repository's own settings can name programs for git to run, or a remote to fetch missing objects from.
_NO_PROGRAMS = "-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}", "--no-optional-locks", "--no-pager"
_NO_REMOTES = {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1"}
_PIPE_SIZE = 1 << 20  # bytes, so that git need not wait for its reader; the most that Linux allows by default
PLAIN_DIFF = "--no-ext-diff", "--no-textconv", "--ignore-submodules=all", "--no-color", "--no-relative"


def top_of(directory: Path) -> Path | None:
    """The top of the repository that a directory lies in."""
    whole = directory.resolve()
    return next((each for each in (whole, *whole.parents) if (each / ".git").exists()), None)


class Question:
    """A git command. It starts at once, and runs on another core until its answer is asked for."""

    def __init__(self, top: Path, *arguments: str) -> None:
        self._git = _start(self, top, arguments, stdin=subprocess.DEVNULL)

    def words(self) -> list[str] | None:
        """Wait for the answer of a command that ends each word with NUL. None if it fails."""
        if self._git is None:
            return None
        answer = self._git.communicate()[0]
        return None if self._git.returncode else [word for word in os.fsdecode(answer).split("\0") if word.strip()]


def ask_what_is_ignored(top: Path) -> Question:
    """The files that git ignores, and the directories that it ignores whole, which end in a slash."""
    return Question(top, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")


def why_unusable(top: Path) -> str:
    """A sentence for the report, for a repository about which git has given no answer."""
    try:
        result = subprocess.run(_command(top, ["rev-parse"]), capture_output=True, text=True, errors="replace")
        cause = result.stderr.partition("\n")[0].removeprefix("fatal: ") or "git failed"
    except OSError:
        cause = "git is not installed"
    return f"Could not ask git about {top} ({cause}), so its .gitignore and its history were not used."


class Ignored:
    """The paths that git ignores. It is asked once for each repository."""

    def __init__(self) -> None:
        self._names = cache(lambda top: {each.rstrip("/") for each in ask_what_is_ignored(top).words() or ()})

    def __contains__(self, path: Path) -> bool:
        whole = path.resolve()
        if (top := top_of(whole.parent)) is None:
            return False
        name = whole.relative_to(top)
        return not self._names(top).isdisjoint(each.as_posix() for each in (name, *name.parents))


def changed_since(top: Path, revision: str) -> list[str]:
    """The files that were added or changed after a revision, committed or not. Raises CheckError."""
    compare = "diff", "-z", "--name-only", "--no-renames", *PLAIN_DIFF, "--end-of-options", revision, "HEAD", "--"
    committed = paths(top, *compare)
    if committed is None:
        raise CheckError(f"--changed needs a revision that git knows, and {revision!r} is none. Is the clone shallow?")
    return committed + list(uncommitted(top))


def uncommitted(top: Path) -> dict[str, str]:
    """Each path that differs from the last commit, with the two letters that `git status` gives it.

    Unlike `git diff`, this never writes the index, which may belong to another user.
    """
    status = "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=all"
    return {entry[3:]: entry[:2] for entry in paths(top, *_without_filters(top), *status) or ()}


def _without_filters(top: Path) -> list[str]:
    """The options that turn off each filter, which git would run on a file to compare it."""
    keys = paths(top, "config", "-z", "--name-only", "--get-regexp", "^filter") or ()
    options = []
    for name in {key.rpartition(".")[0] for key in keys}:
        options += ["-c", f"{name}.clean=", "-c", f"{name}.process=", "-c", f"{name}.required=false"]
    return options


class Objects:
    """The contents of committed files, from one git process."""

    def __init__(self, top: Path) -> None:
        self._git = _start(self, top, ["cat-file", "--batch"], stdin=subprocess.PIPE)

    def read(self, name: str) -> bytes | None:
        """None if git lacks the object, as it may in a partial clone."""
        if not (self._git and self._git.stdin and self._git.stdout):
            return None
        try:
            os.write(self._git.stdin.fileno(), os.fsencode(name) + b"\n")
        except OSError:
            return None
        size = self._git.stdout.readline().rstrip().rpartition(b" ")[2]
        if not size.isdigit():
            return None
        return self._git.stdout.read(int(size) + 1)[:-1]  # a line end follows the content


def paths(top: Path, *arguments: str) -> list[str] | None:
    """The words of a command that ends each with NUL. None if it fails."""
    return Question(top, *arguments).words()


def _start(owner: object, top: Path, arguments: Sequence[str], stdin: int) -> subprocess.Popen[bytes] | None:
    """Start a process that ends, at the latest, when its owner does. None if there is no git."""
    try:
        command, environment = _command(top, arguments), os.environ | _NO_REMOTES
        git = subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment)
    except OSError:
        return None
    weakref.finalize(owner, _end, git)
    if sys.platform == "linux" and git.stdout:
        import fcntl

        with suppress(OSError):  # Popen's own `pipesize` would fail where the system allows less
            fcntl.fcntl(git.stdout, fcntl.F_SETPIPE_SZ, _PIPE_SIZE)
    return git


def _end(git: subprocess.Popen[bytes]) -> None:
    with git:
        git.kill()


def _command(top: Path, arguments: Sequence[str]) -> list[str]:
    """Raises OSError if there is no git."""
    program = find_program("git")
    if program is None:
        raise FileNotFoundError("git")
    return [program, "-C", str(top), *_NO_PROGRAMS, *_for_another_owner(top), *arguments]


def _for_another_owner(top: Path) -> list[str]:
    """git refuses a repository that another user owns, as most are in a CI container, lest it run their programs.

    Those are turned off here, so it may be read. That does not go for a .git that was put into somebody else's folder.
    """
    if (top / ".git").stat().st_uid != top.stat().st_uid:
        return []
    return ["-c", f"safe.directory={top.resolve().as_posix()}"]
