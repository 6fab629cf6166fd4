"""A link that is broken on GitHub may work on a site that some unknown program builds from the same files.

Where a file shows signs of such a program, nothing proves a suggestion for a link that any of them might serve.
"""

import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import unquote

from checkweb.analysis.sources import Sources
from checkweb.crawl.results import Results
from checkweb.patterns import regex
from checkweb.publishers import is_repository
from checkweb.publishers.files import ending_of, folders_above
from checkweb.publishers.targets import split
from checkweb.report import Finding, Source

if TYPE_CHECKING:
    from checkweb.publishers.repository import Repository

_FOR_A_SITE = regex(r"(?mi)^\W?(title|layout|slug|permalink|template|weight|order|sidebar\w*|nav\w*|uid)\W?\s*[:=]")
# Weaker signs than the settings files that the table of publishers knows.
_OF_A_GENERATOR = regex(
    r"\.nojekyll|CNAME|index\.html|toc\.yml|_meta\.\w+|config\.toml|antora\.yml|(astro|next|nuxt|svelte)\.config\.\w+"
)
_STEPS_UP = regex(r"^(\.\.?/)+")


class OtherPublishers:
    def __init__(self, results: Results, sources: Sources) -> None:
        self._results, self._sources = results, sources
        self._has_a_generator = cache(_has_a_generator)

    def may_serve(self, finding: Finding, suggestion: str) -> bool:
        """Whether any of a finding's links may work as it is, or lies in a file whose publisher is not known."""
        files = list(self._files_of(finding))
        if files and not any(site.is_understood(file) for site, file in files):
            return True
        suspects = {site.url_of(file): (site, file) for site, file in files if self._is_suspect(site, file)}
        if not suspects:
            return False
        sources = (source for source in self._sources.without_fixes(finding) if source.page in suspects)
        return any(_may_work(source, *suspects[source.page], finding, suggestion) for source in sources)

    def _files_of(self, finding: Finding) -> Iterator[tuple["Repository", str]]:
        for page in finding.pages:
            site = self._results.scope.site_of(page)
            if is_repository(site):
                yield site, site.name_of(page)

    def _is_suspect(self, site: "Repository", file: str) -> bool:
        """Whether a file that is taken to be GitHub's seems to be written for a site too."""
        if site.publisher_of(file) is not site.forge:
            return False
        if ending_of(file) == ".mdx" or _FOR_A_SITE.search(site.forge.markup_of(file).front_matter):
            return True
        folders = folders_above(file)
        is_about_the_project = not folders and file.partition(".")[0].isupper()  # as README.md and CONTRIBUTING.md are
        return not is_about_the_project and any(self._has_a_generator(site, folder) for folder in (*folders, ""))


def _has_a_generator(site: "Repository", folder: str) -> bool:
    return any(map(_OF_A_GENERATOR.fullmatch, site.files.listing(folder)))


def _may_work(source: Source, site: "Repository", file: str, finding: Finding, suggestion: str) -> bool:
    """Generators have their own anchors for headings, their own addresses for pages, and their own start for paths."""
    if not site.contains(suggestion):
        return False
    path, fragment = split(source.written)
    if finding.reason == "missing-fragment":
        return _anchor_letters(fragment) == _anchor_letters(suggestion.partition("#")[2])
    target = site.name_of(suggestion.partition("#")[0])
    if path.startswith("/") or ending_of(path) != ending_of(target) or ending_of(path) in ("", ".html"):
        return True
    return any(site.files.kind_of(folder + _STEPS_UP.sub("", path)) for folder in (*folders_above(file), ""))


def _anchor_letters(fragment: str) -> str:
    """What is left of an anchor under any generator's rules. They differ in letter case, signs, accents and numbers."""
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", unquote(fragment)).casefold()))
