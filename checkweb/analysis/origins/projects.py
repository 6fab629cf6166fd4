"""The projects that a site may have been built from."""

import os
from collections.abc import Sequence
from pathlib import Path

from checkweb.options import FilePath
from checkweb.patterns import regex
from checkweb.publishers.files import Files
from checkweb.publishers.publisher import Publisher
from checkweb.publishers.table import SETTINGS_FOLDERS, publishers_among

_USUAL_PLACES = "", "docs/", "doc/", "docs/source/", "doc/source/", "source/", "website/", "site/"
_NO_SOURCES = regex(r"(?:^|/)(?:\.(?!vitepress/|gitbook/)[^/]*|node_modules|_build|_site|venv|exampleSite)/$")


def publishers_near(build: Path | None) -> list[Publisher]:
    """Those in the working folder, in its usual places, and in the folders between it and the build.

    They see only the working folder, whatever paths their settings name.
    """
    files, built = _files_in(Path(), build), _folder_of(build, Path())
    parents = [] if build is None or build.is_absolute() else build.parents
    above_the_build = [_folder_of(parent, Path()) for parent in parents]
    places = [each for each in dict.fromkeys([*above_the_build, *_USUAL_PLACES]) if each != built]
    folders = (f"{place}{inner}" for place in places for inner in ("", *SETTINGS_FOLDERS))
    names = (folder + name for folder in folders for name in files.listing(folder))
    return list(publishers_among(names, files, notes=[]))


def named_publishers(directories: Sequence[FilePath], build: Path | None) -> list[Publisher]:
    """The publishers of the files that --sources names, which may be any generator's."""
    from checkweb.publishers.unknown import Named

    return [Named(_files_in(Path(directory), build)) for directory in directories]


def _files_in(top: Path, build: Path | None) -> Files:
    built = _folder_of(build, top)
    return Files(top, lambda name: name == built or bool(_NO_SOURCES.search(name)))


def _folder_of(directory: Path | None, top: Path) -> str | None:
    if directory is None:
        return None
    return f"{Path(os.path.relpath(directory.resolve(), top.resolve())).as_posix()}/".removeprefix("./")
