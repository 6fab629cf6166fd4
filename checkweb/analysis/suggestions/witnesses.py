"""Who can tell of the past: git, and a state file. Neither is imported or asked until a suggestion needs it."""

from functools import cache, cached_property
from typing import TYPE_CHECKING

from checkweb.analysis.sources import Sources
from checkweb.crawl.results import Results
from checkweb.documents import is_page
from checkweb.model.fragments import indicates_a_part
from checkweb.model.sites import Site

if TYPE_CHECKING:
    from checkweb.analysis.suggestions.from_git import GitEvidence
    from checkweb.analysis.suggestions.from_state import StateEvidence


class Witnesses:
    def __init__(self, results: Results, sources: Sources, is_brief: bool) -> None:
        self._results, self._sources, self._is_brief = results, sources, is_brief
        self._git_for = cache(self._find_git)

    def git_near(self, url: str) -> "GitEvidence | None":
        """For the site that a URL belongs to, if its pages come from a git repository."""
        site = self._results.scope.site_near(url)
        return self._git_for(site) if site else None

    def start_git_near(self, url: str) -> None:
        """It then reads its log on another core, while the report is put together."""
        self.git_near(url)

    @cached_property
    def state(self) -> "StateEvidence | None":
        if not self._results.store.earlier:
            return None
        from checkweb.analysis.suggestions.from_state import StateEvidence

        return StateEvidence(self._results)

    def remembered(self, url: str) -> list[str]:
        """What an earlier run concluded for a link, if that still works. A state forgets the page itself."""
        earlier = self._results.store.suggestions.get(url, "")
        page, _, fragment = earlier.partition("#")
        document = self._results.document(page)
        if document is None or not is_page(document):
            return []
        return [earlier] if indicates_a_part(fragment, document.anchors) else []

    def _find_git(self, site: Site) -> "GitEvidence | None":
        if not (site.directory or self._sources.tracer(site)):
            return None
        from checkweb.analysis.suggestions.from_git import git_evidence_for

        return git_evidence_for(site, self._results, self._sources, self._is_brief)
