"""What git knows of a folder. Without git, or outside a repository, it knows nothing."""

import os
import subprocess
from pathlib import Path

from checkweb.errors import CheckError

_NO_PROGRAMS = "-c", "core.fsmonitor=false", "--no-optional-locks", "--literal-pathspecs"


def top_of(directory: Path) -> Path | None:
    whole = directory.resolve()
    return next((each for each in (whole, *whole.parents) if (each / ".git").exists()), None)


def ignored(top: Path) -> list[str] | None:
    """The files, and with a "/" the whole directories, that git ignores."""
    return _paths(top, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")


def is_ignored(path: Path) -> bool:
    top = top_of(path.parent)
    name = f"{path.resolve().relative_to(top).as_posix()}/" if top and path.resolve().is_relative_to(top) else ""
    return bool(top) and name.startswith(tuple(each.rstrip("/") + "/" for each in (top and ignored(top)) or ()))


def changed_since(top: Path, revision: str) -> list[str]:
    """Files that are new count too. Raises CheckError."""
    diff = "diff", "-z", "--name-only", "--no-renames", "--no-ext-diff", "--no-textconv", "--end-of-options"
    changed = _paths(top, *diff, revision, "--")
    if changed is None:
        raise CheckError(f"--changed needs a revision that git knows, and {revision!r} is none. Is the clone shallow?")
    return changed + (_paths(top, "ls-files", "-z", "--others", "--exclude-standard") or [])


def _paths(top: Path, *arguments: str) -> list[str] | None:
    try:
        result = subprocess.run(["git", *_NO_PROGRAMS, *arguments], cwd=top, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    return [os.fsdecode(path) for path in result.stdout.split(b"\0") if path]
