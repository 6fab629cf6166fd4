"""Which files of a repository a check reads, and where it looks for the generators' settings."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from checkweb.documents import UNREAD_KINDS
from checkweb.errors import CheckError
from checkweb.options import Options
from checkweb.patterns import regex
from checkweb.project import git
from checkweb.publishers.checkout import Checkout
from checkweb.publishers.files import Files, ending_of, folder_of, folders_above
from checkweb.publishers.repository import Repository
from checkweb.publishers.table import SETTINGS_FOLDERS, settings_among

_FIXTURES = regex(
    r"(?:^|/)(?:(?:[\w.-]*[-_.])?_*fixtures?_*|test[-_]?data|__snapshots__"
    r"|(?:tests?|specs?|__tests__)/(?:[^/]+/)*?"
    r"(?:roots|cases|data|samples|snapshots|golden|expected|input|sources?|testsuite|test_\w+))/"
)
# Many files of a repository are plainly neither sources nor settings, and no publisher need be asked about them.
_NO_TEXTS = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".css", ".go", ".rs", ".java", ".c", ".h")
_IN_TESTS = regex(r"(?:^|/)(?:tests?|__tests__)/")
_OUTPUTS = ("__snapshots__", "expected")


def open_repository(top: Path, roots: Sequence[Path], options: Options, ignored: list[str] | None) -> Repository:
    """`roots` are the files and directories that the user named, and `ignored` those that git ignores, if it has said.

    Raises CheckError.
    """
    named = [_name_of(root, top) for root in roots]
    files = Files(top, _left_out(ignored, named), options.size_limit)
    folders = [name for name in named if name.endswith("/") or not name]
    below_roots = [file for folder in folders for file in files.below(folder) if not file.endswith(_NO_TEXTS)]
    around = _around(named, files, is_in_git=ignored is not None) if "" not in folders else ()
    candidates = settings_among([*below_roots, *around])
    is_fixture = _fixtures(candidates, named, files)
    settings = [file for file in candidates if not is_fixture(file)]
    site = Repository(files, Checkout(files), settings)

    named_files = [name for name in named if name not in folders]
    site.texts = {file for file in named_files if not site.syntax_of(file)}
    sources = [file for file in below_roots if site.syntax_of(file)]
    fixtures = {file for file in sources if site.publisher_of(file) is site.forge and is_fixture(file)}
    site.to_read = list(dict.fromkeys([*named_files, *(file for file in sources if file not in fixtures)]))
    if not site.to_read:
        raise CheckError(f"The folder {roots[0]} holds no source file, such as Markdown, that git would keep.")
    site.starts = list(map(site.url_of, site.to_read))
    if options.changed:
        site.changed = set(git.changed_since(top, options.changed))

    if ignored is None and git.top_of(top):
        site.notes.append(git.why_unusable(top))
    site.notes += _notes_on_unread(site, below_roots, len(fixtures))
    if not options.as_ and (folder := next(filter(Path.is_dir, roots), None)):
        site.note = f"Took {folder} for a repository, and read its sources. For a built site, add --as site."
    return site


def _name_of(path: Path, top: Path) -> str:
    """A file that is a symbolic link keeps its own name."""
    whole = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
    name = Path(os.path.relpath(whole, top.resolve())).as_posix()
    return f"{name}/".removeprefix("./") if path.is_dir() else name


def _left_out(ignored: list[str] | None, named: list[str]) -> Callable[[str], bool]:
    """What the user names is read, though git would ignore it."""
    wanted = {*named, *(folder for name in named for folder in folders_above(name))}
    if ignored is not None:
        return (frozenset(ignored) - wanted).__contains__
    return lambda name: name not in wanted and _is_usually_ignored(name)


def _is_usually_ignored(name: str) -> bool:
    last = name.rstrip("/").rpartition("/")[2]
    is_a_hidden_folder = last.startswith(".") and name.endswith("/") and f"{last}/" not in SETTINGS_FOLDERS
    return last in ("node_modules", "site-packages") or (is_a_hidden_folder and last not in (".github", ".gitbook"))


def _around(named: list[str], files: Files, is_in_git: bool) -> Iterator[str]:
    """The other files that may be the settings for the roots. Outside git, the top may be anybody's home."""
    if is_in_git:
        yield from files.below()
        return
    for folder in {"", *(folder for name in named for folder in folders_above(name))}:
        for place in folder, *(folder + each for each in SETTINGS_FOLDERS):
            yield from (place + name for name in files.listing(place))


def _fixtures(settings: list[str], named: list[str], files: Files) -> Callable[[str], bool]:
    """Return a test for the files in folders of fixtures, unless a root lies in that folder.

    Such a folder is known by its name. Among tests, it is also one with a generator's project or with expected outputs.
    """
    projects = tuple(folder_of(file) for file in settings if _IN_TESTS.search(file))

    def folder_of_fixtures(file: str) -> str | None:
        if match := _FIXTURES.search(file):
            return file[: match.end()]
        if not _IN_TESTS.search(file):
            return None
        if not file.lower().endswith("/readme.md") and (compared := _folder_with_outputs(file, files)):
            return compared
        return next((each for each in projects if file.startswith(each)), None)

    def is_fixture(file: str) -> bool:
        folder = folder_of_fixtures(file)
        return folder is not None and not any(name.startswith(folder) for name in named)

    return is_fixture


def _folder_with_outputs(file: str, files: Files) -> str | None:
    """A folder above the file that holds the outputs which a test expects. The tests' top counts only for its own."""
    own, *above = folders_above(file)
    folders = [own, *(folder for folder in above if _IN_TESTS.search(folder[:-1]))]
    return next((each for each in folders if any(files.is_folder(each + name) for name in _OUTPUTS)), None)


def _notes_on_unread(site: Repository, below_roots: list[str], fixtures: int) -> Iterator[str]:
    if fixtures:
        yield f"Did not read {_files(fixtures)} in folders of test fixtures. Name such a folder to have it read."
    endings = Counter(map(ending_of, below_roots))
    if number := endings[".adoc"] + endings[".asciidoc"]:
        yield f"Of {_files(number)} of AsciiDoc (.adoc), only the absolute URLs were checked."
    for ending in sorted(endings.keys() & UNREAD_KINDS.keys()):
        if unread := [file for file in below_roots if ending_of(file) == ending and site.syntax_of(file) is None]:
            yield f"Did not read {_files(len(unread))} of {UNREAD_KINDS[ending]} ({ending})."


def _files(number: int) -> str:
    return f"{number:,} file" if number == 1 else f"{number:,} files"
