"""What a project's own scripts may write before or after its generator runs. They are read as text, never run."""

import re
from collections.abc import Callable
from functools import cached_property
from itertools import chain, pairwise

from checkweb.patterns import regex
from checkweb.publishers.files import Files, ending_of, folder_of, folders_above, without_ending

_SCRIPT = regex(r"(?i)(?:.*\.(?:py|sh|mk)|makefile|justfile|tox\.ini|\.?readthedocs\.ya?ml|\.gitlab-ci\.yml)")
_BUILDS_FROM_THE_TOP = regex(
    r"(?i).*\.sh|makefile|justfile|noxfile\.py|tox\.ini|\.?readthedocs\.ya?ml|\.gitlab-ci\.yml"
)
_WORKFLOWS = ".github/workflows/"
_LISTS = ("", ".csv", ".tsv")  # their endings
_ROW_WITH_A_PAGE = regex(r"(?m)^.*\.(?:md|rst)\b.*")


class Scripts:
    def __init__(self, files: Files, folder: str) -> None:
        """`folder` is the one that holds the generator's settings."""
        self._files, self._folder = files, folder
        self._ignores: dict[str, Callable[[str], bool]] = {}  # by the folder of the .gitignore

    def may_write(self, name: str) -> bool:
        """Whether git would ignore a missing file, or a script mentions it or the missing folder that it lies in."""
        missing = [folder for folder in folders_above(name) if not self._files.is_folder(folder)]
        path = missing[-1][:-1] if missing else without_ending(name)
        last = path.rpartition("/")[2]
        if last.lower() in ("index", "readme"):  # which scripts mention for other reasons
            last = "/".join(path.split("/")[-2:])
        return last in self._paths or self._is_ignored(name) or last in self._listed_paths

    def mention(self, word: str) -> bool:
        return word in self.text

    def quote(self, word: str) -> bool:
        return f'"{word}"' in self.text or f"'{word}'" in self.text

    @cached_property
    def text(self) -> str:
        """Of the scripts near the settings, those that build the whole repository, and the workflows."""
        files = self._files
        near = [file for file in files.below(self._folder) if self._is_near(file.removeprefix(self._folder))]
        above = (folder + name for folder in ("", *folders_above(self._folder)) for name in files.listing(folder))
        from_the_top = [file for file in above if _BUILDS_FROM_THE_TOP.fullmatch(file.rpartition("/")[2])]
        return "\n".join(map(files.text, dict.fromkeys([*near, *from_the_top, *files.below(_WORKFLOWS)])))

    def _is_near(self, path: str) -> bool:
        """A project at the repository's top has all of its code below it, of which little builds the docs."""
        is_for_the_build = "/" not in path or re.search(r"ext|script|tool|util|^ci/|^bin/|^hack/", folder_of(path))
        return bool(is_for_the_build and _SCRIPT.fullmatch(path.rpartition("/")[2]))

    @cached_property
    def _paths(self) -> set[str]:
        return _paths_in(self.text)

    @cached_property
    def _listed_paths(self) -> set[str]:
        """A script may take the pages that it imports from lists, which lie in a file or a folder that it names."""
        files = self._files
        named = filter(self.quote, files.listing(self._folder))
        below = (file for name in named for file in (self._folder + name, *files.below(f"{self._folder}{name}/")))
        rows = (_ROW_WITH_A_PAGE.findall(files.text(file)) for file in below if ending_of(file) in _LISTS)
        return _paths_in("\n".join(chain.from_iterable(rows)))

    def _is_ignored(self, name: str) -> bool:
        return any(self._ignored_from(folder)(name.removeprefix(folder)) for folder in ("", *folders_above(name)))

    def _ignored_from(self, folder: str) -> Callable[[str], bool]:
        if folder not in self._ignores:
            from pathspec import GitIgnoreSpec

            try:
                matches = GitIgnoreSpec.from_lines(self._files.text(f"{folder}.gitignore").splitlines()).match_file
            except ValueError:  # git passes over a pattern that is not valid
                matches = GitIgnoreSpec([]).match_file
            self._ignores[folder] = matches
        return self._ignores[folder]


def _paths_in(text: str) -> set[str]:
    """Each name, and each pair of names, that stands in quotes, in a path or before an ending."""
    found: set[str] = set()
    for path in re.findall(r"""["'][\w./-]+["']|[\w.-]*+[/][\w./-]*|[\w-]++\.[\w.]+""", text):
        parts = path.strip("\"'").split("/")
        for each in parts, [*parts[:-1], without_ending(parts[-1])]:
            found.update(each, map("/".join, pairwise(each)))
    return found
