"""Where most links of one style fail in a folder, its files are written for a program that checkweb does not know."""

from collections import defaultdict
from collections.abc import Iterable

from checkweb.documents.markup import Link
from checkweb.publishers.files import folder_of, folders_above
from checkweb.publishers.repository import Repository
from checkweb.publishers.styles import style_of
from checkweb.publishers.targets import is_absolute, split

_FEWEST_LINKS, _FEWEST_TARGETS = 5, 3  # one file that has moved is no convention, however often it is linked


class _Tally:
    def __init__(self) -> None:
        self.working = self.failing = 0
        self.missing: set[str] = set()

    @property
    def is_a_convention(self) -> bool:
        return self.failing >= max(_FEWEST_LINKS, self.working + 1) and len(self.missing) >= _FEWEST_TARGETS


def unknown_conventions(site: Repository, files: Iterable[str]) -> dict[str, set[Link]]:
    """For those of the forge's files that follow such a convention, return the failing links that do."""
    suspects = [
        (file, link, style)
        for file in files
        for link in site.forge.markup_of(file).links
        if (style := _generators_style(link)) and site.judge(link, file).reason == "not-found"
    ]
    # A file's neighbours count even if they are not being checked, so that one file alone gets the same verdict.
    folders = {folder_of(file) for file, _, _ in suspects}
    tallies = _tallies(site, (folder + name for folder in folders for name in site.files.listing(folder)))

    def follows_one(file: str, style: str) -> bool:
        own = tallies[folder_of(file), style]
        is_around = any(tallies[folder, style].is_a_convention for folder in folders_above(file) or [""])
        return is_around and own.failing > own.working

    excused = defaultdict(set)
    for file, link, style in suspects:
        if follows_one(file, style):
            excused[file].add(link)
    return excused


def _tallies(site: Repository, names: Iterable[str]) -> defaultdict[tuple[str, str], _Tally]:
    """By folder and style. A file counts for all folders above it, but for the top only if it stands there."""
    tallies: defaultdict[tuple[str, str], _Tally] = defaultdict(_Tally)
    for file in names:
        if site.publisher_of(file) is not site.forge or site.forge.syntax_of(file) is None:
            continue
        for link in site.forge.markup_of(file).links:
            if style := _generators_style(link):
                judged = site.judge(link, file)
                for tally in (tallies[folder, style] for folder in folders_above(file) or [""]):
                    if judged.reason == "not-found":
                        tally.failing += 1
                        tally.missing.add(judged.url)
                    else:
                        tally.working += 1
    return tallies


def _generators_style(link: Link) -> str | None:
    """Name a link's style, if generators give it a meaning of their own. A relative path to a file has none."""
    if link.form in ("undefined", "wiki") or is_absolute(link.written) or not (path := split(link.written)[0]):
        return None
    if "{" in path:
        return "with a template"
    is_from_the_top, ending = style_of(path)
    if is_from_the_top:
        return "from the top"
    return "to an address" if ending in ("", "/", ".html") else None
