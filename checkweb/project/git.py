"""What git knows of a folder. Without git, or outside a repository, it knows nothing."""

import io
import os
import subprocess
from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path

from checkweb.errors import CheckError

# A repository's own settings can name programs for git to run, or a remote to fetch missing objects from.
_NO_PROGRAMS = "-c", "core.fsmonitor=false", "--no-optional-locks", "--no-pager"
PLAIN_DIFF = "--no-ext-diff", "--no-textconv", "--ignore-submodules=all", "--no-color", "--no-relative"


def top_of(directory: Path) -> Path | None:
    whole = directory.resolve()
    return next((each for each in (whole, *whole.parents) if (each / ".git").exists()), None)


def ignored(top: Path) -> list[str] | None:
    """The files, and with a "/" the whole directories, that git ignores."""
    return paths(top, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")


class Ignored:
    """The paths that git ignores. It is asked once for each repository."""

    def __init__(self) -> None:
        self._names = cache(lambda top: {each.rstrip("/") for each in ignored(top) or ()})

    def __contains__(self, path: Path) -> bool:
        whole = path.resolve()
        if (top := top_of(whole.parent)) is None:
            return False
        name = whole.relative_to(top)
        return not self._names(top).isdisjoint(each.as_posix() for each in (name, *name.parents))


def changed_since(top: Path, revision: str) -> list[str]:
    """Files that are new count too. Raises CheckError."""
    filters = {
        name.rpartition(".")[0] for name in paths(top, "config", "-z", "--name-only", "--get-regexp", "^filter") or ()
    }
    unfiltered = [
        word for name in filters for key in ("clean=", "process=", "required=false") for word in ("-c", f"{name}.{key}")
    ]
    changed = paths(
        top, *unfiltered, "diff", "-z", "--name-only", "--no-renames", *PLAIN_DIFF, "--end-of-options", revision, "--"
    )
    if changed is None:
        raise CheckError(f"--changed needs a revision that git knows, and {revision!r} is none. Is the clone shallow?")
    return changed + (paths(top, "ls-files", "-z", "--others", "--exclude-standard") or [])


def blobs(top: Path, names: Collection[str]) -> dict[str, bytes]:
    stream = io.BytesIO(_run(top, ["cat-file", "--batch"], "".join(f"{name}\n" for name in names).encode()) or b"")
    contents = {}
    while header := stream.readline().split():
        if header[2:]:  # or it is missing
            contents[header[0].decode()] = stream.read(int(header[2]) + 1)[:-1]
    return contents


def paths(top: Path, *arguments: str) -> list[str] | None:
    """The words of a command that ends each with NUL. None if it fails."""
    output = _run(top, arguments)
    return None if output is None else [os.fsdecode(word) for word in output.split(b"\0") if word.strip()]


def _run(top: Path, arguments: Sequence[str], given: bytes = b"") -> bytes | None:
    # The repository's own settings could allow a protocol again.
    environment = os.environ | {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1"}
    command = ["git", *_NO_PROGRAMS, *arguments]
    try:
        return subprocess.run(command, cwd=top, input=given, env=environment, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return None
