"""What git knows of one site's pages and sections that have gone."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from checkweb.analysis.sources import Sources
from checkweb.analysis.suggestions.page_files import PageFiles, RepositoryFiles, SourceFiles
from checkweb.analysis.suggestions.sections import Fate, Lineage, is_alike
from checkweb.crawl.results import Results
from checkweb.documents.body import PLAIN_TEXT, decode
from checkweb.model.sites import Site
from checkweb.patterns import regex
from checkweb.project import git
from checkweb.project.history import History, Reach, Stay
from checkweb.publishers.repository import Repository
from checkweb.report import Finding, Origin

# The report in the terminal should come at once, and most of the links that it shows broke lately.
_FOR_A_SHORT_REPORT = Reach(commits=250, versions=10, bytes=200_000, has_earlier_names=False, compared_files=20)
_FOR_A_FULL_REPORT = Reach(commits=1000, versions=50, bytes=10_000_000, has_earlier_names=True, compared_files=200)
_FOR_A_FIX = Reach(commits=100_000, versions=1000, bytes=50_000_000, has_earlier_names=True, compared_files=2000)
_MOST_PAGES = 50  # of one finding, whose own past is looked into
_COMMITS_APART = 20  # a section may be copied in one commit, and deleted in another
_IS_RELATIVE = regex(r"(?![a-zA-Z][a-zA-Z0-9+.-]*:|[/#?])")


def git_evidence_for(site: Site, results: Results, sources: Sources, is_brief: bool) -> "GitEvidence | None":
    """None if the site's pages do not come from a git repository."""
    tracer = sources.tracer(site)
    directory = Path() if tracer else site.directory
    top = directory and git.top_of(directory)
    if not top:
        return None
    files: PageFiles
    if tracer:
        files = SourceFiles(site, top, tracer, results)
    elif isinstance(site, Repository):
        files = RepositoryFiles(site, top)
    else:
        files = PageFiles(site, top)
    reach = _FOR_A_FIX if results.options.fixing else _FOR_A_SHORT_REPORT if is_brief else _FOR_A_FULL_REPORT
    return GitEvidence(files, sources, reach)


class GitEvidence:
    def __init__(self, files: PageFiles, sources: Sources, reach: Reach) -> None:
        self._files, self._sources, self._history = files, sources, History(files.top, reach)
        self._lineage_of = cache(self._read_lineage)

    def targets_today(self, finding: Finding) -> set[str | None]:
        """Where the files are now that a broken link has led to. None stands for one that was deleted.

        There may be several: its own page may have moved, and one path may have served two files. There are none if
        the link has never worked.
        """
        history = self._history
        stays = next(filter(None, map(history.stays_at, self._former_paths(finding.url))), [])
        departures = [stay for stay in stays if stay.left >= 0]
        latest = {history.path_today(stay.path, stay.left) for stay in departures[:1]}
        paths = latest
        if len(departures) > 1 or self._has_a_page_moved(finding):
            origins = [source.origin for source in self._sources.without_fixes(finding)]
            meant = [set(self._meant_by(origin, departures)) if origin else set() for origin in origins]
            if any(meant):  # a link that never worked must not be changed along with those that did
                paths = {path for each in meant for path in each or latest or [None]}
        is_to_a_folder = finding.url.endswith("/")
        return {path and self._files.url_of(path, is_to_a_folder) for path in paths}

    def fate_of_section(self, page: str, anchor: str) -> Fate | None:
        lineage = self._lineage_of(page)
        return lineage.fate_of(anchor) or lineage.fate_of(anchor.lower())

    def saw_section_move(self, fate: Fate, page: str, anchor: str, other: str) -> bool:
        """Whether a section that has left a page came to another one at about that time."""
        path, other_path = self._files.path_of(page), self._files.path_of(other)
        if not (path and other_path):
            return False
        left = [version.age for version in self._history.versions(path)][fate.version]
        later_texts = []
        for version in self._history.versions(other_path):
            text = self._files.sections_in(_text_of(version.content), other).get(anchor)
            if text is None:
                break
            if version.age > left + _COMMITS_APART:  # it had such a section long before
                return False
            later_texts.append(text)
        else:
            *_, first = self._history.stays_of(other_path)
            if first.came > left + _COMMITS_APART:
                return False
        return any(is_alike(fate.text, text) for text in later_texts)

    def time_of_writing(self, page: str, url: str) -> int | None:
        """When a page's link to another site was committed, in seconds since 1970."""
        path = self._files.path_of(page)
        as_written = re.split("[&%]", url)[0].removesuffix("/")  # up to where the file may have an escape
        return self._history.time_of_writing(path, as_written) if path else None

    def _former_paths(self, url: str) -> list[str]:
        return list(self._files.former_paths(url, self._history.deleted_paths()))

    def _has_a_page_moved(self, finding: Finding) -> bool:
        if len(finding.pages) > _MOST_PAGES:
            return False
        paths = filter(None, map(self._files.path_of, finding.pages))
        return any(self._history.has_moved(path) for path in paths)

    def _meant_by(self, origin: Origin, departures: list[Stay]) -> Iterator[str | None]:
        """Today's path of each file that one link has led to, from each place at which its page has stood."""
        history, link = self._history, unquote(re.split("[#?]", origin.written)[0])
        for index, place in enumerate(history.stays_of(self._files.below_top(Path(origin.file)))):
            if index and _IS_RELATIVE.match(link):
                targets = self._stays_of_target(posixpath.join(posixpath.dirname(place.path), link))
            else:
                targets = departures
            for target in targets:
                moment = place.last_moment_with(target)
                if moment is not None and origin.written.partition("#")[0] in self._text_at(place.path, moment):
                    yield history.path_today(target.path, moment)

    def _stays_of_target(self, path: str) -> list[Stay]:
        path = posixpath.normpath(path)
        return [] if path.startswith("..") else self._history.stays_at(path)

    def _text_at(self, path: str, age: int) -> str:
        return _text_of(self._history.content_at(path, age))

    def _read_lineage(self, page: str) -> Lineage:
        path = self._files.path_of(page)
        versions = self._history.versions(path) if path else ()
        texts = (_text_of(version.content) for version in versions)
        return Lineage(texts, lambda text: self._files.sections_in(text, page))


def _text_of(content: bytes) -> str:
    return decode(PLAIN_TEXT, content)[1]
