"""What git says of a working copy: which parts of it are not here, and where its forge shows it."""

import re
from functools import cached_property
from pathlib import Path

from checkweb.patterns import regex
from checkweb.publishers.files import Files, folders_above

_REMOTE = regex(r"""(?m)^\[remote "(?:origin|upstream)"\][^\[]*?^\s*url\s*=\s*(\S+)""")
_ON_A_FORGE = regex(r"(?:\w+://)?(?:[^@/]*@)?(github\.com|gitlab\.com)[:/](.+?)(?:\.git)?/?")


class Checkout:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._ignored: dict[str, set[str]] = {}  # by the folder of the .gitignore

    def lacks(self, name: str) -> bool:
        """Whether a missing file belongs to a submodule or to a sparse checkout's other part."""
        if not (self._submodules or self._left_out):
            return False
        folders = folders_above(f"{name.rstrip('/')}/")
        in_a_submodule = any(each in self._submodules and not self._files.listing(each) for each in folders)
        return in_a_submodule or name.rstrip("/") in self._left_out

    def expects(self, name: str) -> bool:
        """Whether a .gitignore names a missing file, or a folder above it, by its path. Then a script writes it."""
        paths = {name.rstrip("/"), *(folder[:-1] for folder in folders_above(name))}
        return any(not paths.isdisjoint(self._ignored_paths(folder)) for folder in ("", *folders_above(name)))

    def _ignored_paths(self, folder: str) -> set[str]:
        if folder not in self._ignored:
            lines = self._files.text(f"{folder}.gitignore").splitlines()
            self._ignored[folder] = {folder + line.strip().removesuffix("/*").strip("/") for line in lines}
        return self._ignored[folder]

    @cached_property
    def _submodules(self) -> set[str]:
        paths = re.findall(r"(?m)^\s*path\s*=\s*(.*\S)", self._files.text(".gitmodules"))
        return {path.strip('"/') + "/" for path in paths}

    @cached_property
    def _left_out(self) -> set[str]:
        """The files of a sparse checkout that are not on disk, and their folders."""
        if not (self._git_directory / "info/sparse-checkout").exists():
            return set()
        from checkweb.project import git

        names = [entry[2:] for entry in git.paths(self._files.top, "ls-files", "-z", "-t") or () if entry[0] == "S"]
        return {*names, *(folder[:-1] for name in names for folder in folders_above(name))}

    @cached_property
    def homes(self) -> list[str]:
        """The repository's addresses on its forge, such as https://github.com/inn/inn, in lower case."""
        remotes = map(_ON_A_FORGE.fullmatch, _REMOTE.findall(self._shared_text("config")))
        return [f"https://{remote[1]}/{remote[2]}".lower() for remote in remotes if remote]

    @cached_property
    def default_branch(self) -> str | None:
        """The forge's, if the clone knows it. Otherwise the one of the usual two that it has."""
        if head := re.match(r"ref: refs/remotes/origin/(\S+)", self._shared_text("refs/remotes/origin/HEAD")):
            return head[1]
        listed = self._shared_text("packed-refs") + self._shared_text("HEAD")
        usual = [
            branch
            for branch in ("main", "master")
            for ref in (f"refs/heads/{branch}", f"refs/remotes/origin/{branch}")
            if f"{ref}\n" in listed or self._shared_text(ref)
        ]
        return usual[0] if len(set(usual)) == 1 else None

    @cached_property
    def _git_directory(self) -> Path:
        """In a linked worktree or a submodule, .git is a file that names it."""
        entry = self._files.top / ".git"
        return self._files.top / _text_of(entry).removeprefix("gitdir:").strip() if entry.is_file() else entry

    def _shared_text(self, name: str) -> str:
        """The text of one of git's own files that all worktrees share."""
        return _text_of(self._git_directory / _text_of(self._git_directory / "commondir").strip() / name)


def _text_of(path: Path) -> str:
    try:
        return path.read_text(errors="replace") if path.is_file() else ""
    except (OSError, ValueError):
        return ""
