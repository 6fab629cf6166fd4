"""The scripts that a project may run before its build, to fetch or to write some of its pages."""

import re
from functools import cached_property

from checkweb.publishers.files import Files, ending_of, folders_above, without_ending

_FOLDERS = ("hack/", "scripts/", "script/", "tools/", "bin/", "build/")
_ENDINGS = (".sh", ".py", ".js", ".mjs", ".rb", ".go", ".mk")
_NAMES = ("Makefile", "Rakefile", "justfile", "package.json", "netlify.toml")
_MOST_SCRIPTS = 300


class BuildScripts:
    def __init__(self, files: Files, folder: str) -> None:
        self._files, self._folder = files, folder

    def may_write(self, name: str) -> bool:
        """Whether one of them names a missing page's file, or the missing folder that it would be in."""
        path = name.rstrip("/")
        stem = without_ending(path) if ending_of(path) in (".md", ".html") else path
        missing = [each[:-1] for each in folders_above(f"{stem}/") if not self._files.is_folder(each)]
        patterns = [rf"/{re.escape(stem.rpartition('/')[2])}(?:/_?index)?\.md\b"]
        if missing and "/" in (folder := missing[-1].removeprefix(self._folder)):
            patterns.append(rf"{re.escape(folder)}(?![\w-])")
        return any(re.search(pattern, self._text) for pattern in patterns)

    @cached_property
    def _text(self) -> str:
        names: list[str] = []
        for top in dict.fromkeys((self._folder, "")):
            names += (top + name for name in self._files.listing(top) if name in _NAMES or name.endswith(".sh"))
            below = (name for folder in _FOLDERS for name in self._files.below(top + folder))
            names += (name for name in below if name.endswith(_ENDINGS))
        return "\n".join(map(self._files.text, names[:_MOST_SCRIPTS]))
