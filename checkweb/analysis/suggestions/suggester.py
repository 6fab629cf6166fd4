"""Give each finding its advice, which is worked out only when somebody reads it."""

from collections.abc import Collection, Iterator
from functools import cached_property, partial
from os.path import commonprefix
from typing import TYPE_CHECKING

from checkweb.analysis.sources import Sources
from checkweb.analysis.suggestions.leads import MISSING
from checkweb.analysis.suggestions.witnesses import Witnesses
from checkweb.backends.disk import files_in
from checkweb.crawl.results import Results
from checkweb.model.sites import Site
from checkweb.publishers import is_repository
from checkweb.publishers.files import folder_of
from checkweb.report import NO_ADVICE, Advice, Finding

if TYPE_CHECKING:
    from checkweb.analysis.suggestions.for_pages import PageAdviser
    from checkweb.analysis.suggestions.for_sections import SectionAdviser
    from checkweb.analysis.suggestions.other_publishers import OtherPublishers

_MAY_HAVE_MOVED = (*MISSING, "outside-base-path", "outside-repository")
_MAY_BE_MISTYPED = ("malformed-url", "no-such-host")


class Suggester:
    def __init__(self, results: Results, sources: Sources, is_brief: bool = False) -> None:
        """`is_brief` says that the report is a short one, for which less history is looked at."""
        self._results, self._sources = results, sources
        self.witnesses = Witnesses(results, sources, is_brief)

    def attach(self) -> None:
        """Give each finding its pages, and the means to work out its sources and its advice."""
        self._sources.attach(self.target_for)
        findings = self._results.findings.values()
        if redirects := [each for each in findings if each.reason == "permanent-redirect"]:
            from checkweb.analysis.suggestions.for_redirects import doubt_redirects

            doubt_redirects(redirects)
        repositories = tuple(site.folder for site in self._results.scope.sites if is_repository(site))
        for finding in findings:
            if finding.reason in (*_MAY_HAVE_MOVED, *_MAY_BE_MISTYPED, "missing-fragment") and not finding.suggestion:
                finding.advice = partial(self._advise, finding)
                if finding.url.startswith(repositories):
                    self.witnesses.start_git_near(finding.url)

    def target_for(self, finding: Finding, written: str) -> str | None:
        """Where one of a finding's links should lead. A link to a page that has moved must find its section too."""
        suggestion, fragment = finding.suggestion, written.partition("#")[2]
        if not (suggestion and fragment) or "#" in suggestion or finding.reason == "permanent-redirect":
            return suggestion
        new_fragment = self._sections.fragment_for(suggestion, fragment)
        if new_fragment is None:
            return None
        return suggestion if new_fragment == fragment else f"{suggestion}#{new_fragment}"

    def guess(self, finding: Finding) -> str | None:
        """Where its name alone says that a missing page is. This is quick enough to ask of every finding."""
        return self._pages.guess(finding)

    @cached_property
    def working(self) -> Collection[str]:
        """The URLs that answer well by themselves, and the files on disk, linked or not."""
        outcomes = self._results.outcomes
        working = {url for url, outcome in outcomes.items() if not (outcome.reason or outcome.location)}
        for site in self._results.scope.sites:
            working.update(url for url in map(site.url_of, _files_of(site)) if url not in outcomes)
        return working - {finding.url for finding in self._results.findings.values() if finding.reason in MISSING}

    def _advise(self, finding: Finding) -> Advice:
        advice = self._weigh_the_evidence(finding)
        if advice.is_proven and self._other_publishers.may_serve(finding, advice.suggestion or ""):
            return advice._replace(is_proven=False)
        return advice

    def _weigh_the_evidence(self, finding: Finding) -> Advice:
        if finding.reason == "missing-fragment":
            return self._sections.advise(finding)
        if finding.reason in _MAY_BE_MISTYPED:
            return self._pages.retype(finding) or NO_ADVICE
        return self._pages.advise(finding)

    @cached_property
    def _other_publishers(self) -> "OtherPublishers":
        from checkweb.analysis.suggestions.other_publishers import OtherPublishers

        return OtherPublishers(self._results, self._sources)

    @cached_property
    def _sections(self) -> "SectionAdviser":
        from checkweb.analysis.suggestions.for_sections import SectionAdviser

        return SectionAdviser(self._results, self._sources, self.witnesses)

    @cached_property
    def _pages(self) -> "PageAdviser":
        from checkweb.analysis.suggestions.for_pages import PageAdviser

        return PageAdviser(self._results, self._sources, self.witnesses, self._sections, self.working)


def _files_of(site: Site) -> Iterator[str]:
    if not is_repository(site):
        return files_in(site.directory) if site.directory else iter(())
    if (site.files.top / ".git").exists():
        return site.files.below()
    # Its top is then the working folder, which may hold far more than what is being checked.
    return site.files.below(folder_of(commonprefix(site.to_read)))  # noqa: RUF071
