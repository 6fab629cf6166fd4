"""What the user's roots stand for: sites on the web, built sites on disk, or the files of a repository."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from checkweb.backends.disk import files_in
from checkweb.documents import type_of_file, type_of_source
from checkweb.errors import CheckError
from checkweb.files import as_text, read_text
from checkweb.model.sites import Build, Site, SiteOnDisk, bare_host, unpublished_address
from checkweb.model.urls import port_of
from checkweb.model.visit import HTML_TYPES
from checkweb.options import FilePath, Options
from checkweb.patterns import regex

_LOOKS_LIKE_A_PATH = regex(
    r"[./\\~]|[A-Za-z]:[\\/]|(?!localhost\b)[^.:@/\[]+(/|$)|(?i:readme|changelog|index)\.md$|[^/]*\.(mdx|ipynb|html?|txt)$"
)


class Sites(list[Site]):
    """Roots that have already been looked at."""


def sites_for(roots: Sequence[FilePath], options: Options) -> list[Site]:
    named = [_named(root) for root in roots if root != "-"]
    for file in dict.fromkeys(filter(None, ("-" if "-" in roots else None, options.roots))):
        named += _listed_in(file)
        hosts = {(bare_host(each.root), port_of(each.root)) for each in named if isinstance(each, Site)}
        if (options.user or options.header) and len(hosts) > 1:
            raise CheckError(
                "--user and --header would go to every host in the list of roots. Give each host its own login: "
                "as https://NAME:PASSWORD@host/ in the list, by --cookies, or by a [host] table in the settings."
            )
    if not named:
        raise CheckError("There is nothing to check. Give a URL, a folder or a file.")
    sites = list({each.root: each for each in named if isinstance(each, Site)}.values())
    on_disk = list(_sites_on_disk([each for each in dict.fromkeys(named) if isinstance(each, Path)], options))
    if options.base_url and not on_disk and len(sites) > 1:
        raise CheckError("--base-url is the address of one site, and there are several roots.")
    if options.changed and not any(not isinstance(site, Build) for site in on_disk):
        raise CheckError("--changed is for the files of a repository, and no root is one.")
    if len({site.folder for site in on_disk}) < len(on_disk):
        raise CheckError("Two of the folders would have the same address. Check them one at a time.")
    return [*sites, *on_disk]


def _listed_in(file: FilePath) -> Iterator[Site | Path]:
    text = as_text(sys.stdin.buffer.read()) if file == "-" else read_text(file, "list of roots")
    for number, line in enumerate(text.splitlines(), 1):
        root = re.sub(r"(^|\s)#.*", "", line).strip().strip('"')
        try:
            if root:
                yield _named(root)
        except CheckError as error:
            raise CheckError(f"Line {number} of {'stdin' if file == '-' else file}: {error}") from None


def _named(root: FilePath) -> Site | Path:
    typed = os.fspath(root)
    if os.path.isdir(typed) or os.path.isfile(typed):
        path = Path(typed)  # annotations need paths within the repository
        return path.relative_to(Path.cwd()) if path.is_absolute() and path.is_relative_to(Path.cwd()) else path
    if not isinstance(root, str) or _LOOKS_LIKE_A_PATH.match(typed):
        raise CheckError(
            f"There is no folder or file {typed}. For a site on the web, give a URL that starts with https://"
        )
    return Site(typed)


def _sites_on_disk(paths: list[Path], options: Options) -> Iterator[SiteOnDisk]:
    sources: dict[Path, list[Path]] = {}
    pages: dict[Path, list[Path]] = {}
    for path in paths:
        if path.is_dir() and not _is_a_repository(path, options):
            yield _build(path, options)
        elif path.is_file() and type_of_file(path.name) in HTML_TYPES:
            pages.setdefault(_top_of_pages(path), []).append(path)
        else:
            sources.setdefault(_top_of_sources(path), []).append(path)
    yield from (_build(top, options, files) for top, files in pages.items())
    yield from (_repository(top, named, options) for top, named in sources.items())


def _is_a_repository(directory: Path, options: Options) -> bool:
    if options.as_:
        return options.as_ == "repository"
    if options.base_url or _has_a_built_home_page(directory):
        return False
    return any(type_of_source(file) for file in files_in(directory))


def _has_a_built_home_page(directory: Path) -> bool:
    """One with front matter or beside Jekyll's settings is a source, and Docsify's only loads the Markdown."""
    if not (directory / "index.html").exists() or any(directory.glob("_config.y*ml")):
        return False
    from checkweb.publishers.address import start_of

    start = start_of(directory / "index.html")
    return not (start.startswith("---") or "$docsify" in start)


def _top_of_pages(page: Path) -> Path:
    """The farthest directory above it, within the working folder, that has a home page."""
    around = [] if page.is_absolute() else [each for each in page.parents if ".." not in each.parts]
    return next((each for each in reversed(around) if (each / "index.html").exists()), page.parent)


def _top_of_sources(path: Path) -> Path:
    from checkweb.project import git

    directory, here = (path if path.is_dir() else path.parent).resolve(), Path.cwd()
    top = git.top_of(directory) or (here if directory.is_relative_to(here) else directory)
    return Path(os.path.relpath(top)) if here.is_relative_to(top) or top.is_relative_to(here) else top


def _build(directory: Path, options: Options, only: Sequence[Path] = ()) -> Build:
    from checkweb.project.hosting import host_for
    from checkweb.publishers.address import published_address

    pages = [file for file in files_in(directory) if type_of_file(file) in HTML_TYPES]
    if not pages:
        raise CheckError(f"The folder {directory} holds no HTML file and no Markdown. Has the site been built?")
    address, note = options.base_url or unpublished_address(directory.resolve()), None
    if not options.base_url and (found := published_address(directory, pages)):
        address = address.rstrip("/") + found[0] if found[0].startswith("/") else found[0]
        note = f"Took {directory} to be published at {found[0]}, from {found[1]}. --base-url names another address."
    site = Build(address, directory, host_for(directory), answers_for_origin=options.no_external)
    named = [file.relative_to(directory).as_posix() for file in only]
    site.starts = [site.url_of(file) for file in named or pages]
    site.reads_only_starts, site.note = bool(only), note
    if not (note or only or options.as_ or options.base_url) and (directory / "README.md").exists():
        site.note = f"Took {directory} for a built site. For its Markdown, add --as repository."
    return site


def _repository(top: Path, roots: list[Path], options: Options) -> SiteOnDisk:
    from checkweb.project import git

    ignored = git.ask_what_is_ignored(top) if git.top_of(top) else None  # git works while the rest is imported

    from checkweb.publishers.discovery import open_repository

    return open_repository(top, roots, options, ignored.words() if ignored else None)
