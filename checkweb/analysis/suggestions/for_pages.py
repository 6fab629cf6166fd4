"""Advice for a link to a page or a file that is not there."""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from itertools import islice

from checkweb.analysis.sources import Sources
from checkweb.analysis.suggestions.for_sections import SectionAdviser
from checkweb.analysis.suggestions.leads import MISSING, MOST_CANDIDATES, likely, possible, proven
from checkweb.analysis.suggestions.names import Names
from checkweb.analysis.suggestions.retyping import MAY_BE_MISTYPED, from_other_starts, retyped
from checkweb.analysis.suggestions.witnesses import Witnesses
from checkweb.crawl.results import Results
from checkweb.model.urls import WEB_SCHEMES
from checkweb.report import NO_ADVICE, Advice, Finding

_SOURCES, _LINKING_PAGES = 3, 10  # whose links' texts are compared
_MOST_LINKS = 50  # of one finding, which must all agree
_NEARLY_THE_SAME = "its name is nearly the same"


class PageAdviser:
    def __init__(
        self,
        results: Results,
        sources: Sources,
        witnesses: Witnesses,
        sections: SectionAdviser,
        working: Collection[str],
    ) -> None:
        self._results, self._sources, self._witnesses, self._sections = results, sources, witnesses, sections
        self._working = working
        self._missing = {self._address_of(each.url) for each in results.findings.values() if each.reason in MISSING}
        self._names = Names(self._missing, working)

    def advise(self, finding: Finding) -> Advice:
        """The strongest evidence comes first."""
        advice = self._from_git(finding)
        if finding.reason in MISSING:
            advice = advice or self._from_the_state(finding.url)
        advice = advice or self.retype(finding)
        if finding.reason in MISSING:
            advice = advice or self._from_a_slip(finding) or self._from_a_lost_hash(finding)
        advice = advice or self._from_another_start(finding)
        if finding.reason in MISSING:
            advice = advice or self._from_a_namesake(finding)
        return self._with_query(advice, finding.url) if advice else NO_ADVICE

    def guess(self, finding: Finding) -> str | None:
        """Where its name alone says that a missing page is, which costs no look into any file or history."""
        address = self._address_of(finding.url)
        respelt = self._names.respelt(address)
        return respelt[0] if len(respelt) == 1 else self._names.likeliest_namesake(address)

    def retype(self, finding: Finding) -> Advice | None:
        if not MAY_BE_MISTYPED.search(finding.url):
            return None
        source = next(self._sources.without_fixes(finding), None)
        page = source and self._results.document(source.page)
        return retyped(source.written, page.base, self._working) if source and page else None

    def _from_git(self, finding: Finding) -> Advice | None:
        """None if the link is not known ever to have worked. A target that was deleted gets no suggestion."""
        git = self._witnesses.git_near(finding.url if finding.url.startswith(WEB_SCHEMES) else finding.pages[0])
        targets = git.targets_today(finding) if git else set()
        if not targets:
            return None
        living = [url for url in targets if url]
        if None in targets:
            return possible(living) or NO_ADVICE
        if any(self._names.leaves_its_tree(finding.url, url) for url in living) and self._stays_in_it(finding):
            return likely(living, "git saw a file move, but to another version or language")
        return proven(living, "git saw a file move")

    def _stays_in_it(self, finding: Finding) -> bool:
        """Whether a page that links a missing one is of the same version or language."""
        return any(not self._names.leaves_its_tree(finding.url, page) for page in finding.pages)

    def _from_the_state(self, url: str) -> Advice | None:
        state = self._witnesses.state
        if moved := state and state.moved_page(url):
            return proven([moved], "that page has what this one had in the last run")
        remembered = proven(self._witnesses.remembered(url), "an earlier run saw it move")
        return remembered or likely(state.lookalikes(url) if state else [], "that page has the title that this one had")

    def _from_a_slip(self, finding: Finding) -> Advice | None:
        address = self._address_of(finding.url)
        pages = self._names.respelt(address) or self._names.mistyped(address)
        return proven([page for page in pages if self._has_the_sections(page, finding)], _NEARLY_THE_SAME)

    def _from_a_lost_hash(self, finding: Finding) -> Advice | None:
        """A link such as "code-blocks" may be to a section of its own page, with the # forgotten."""
        name = finding.url.rpartition("/")[2]
        if len(finding.pages) != 1 or "." in name or self._names.has_a_namesake(finding.url):
            return None
        document = self._results.document(finding.pages[0])
        if not (name and document and name in document.anchors_among({name})):
            return None
        if any(source.written != name for source in self._sources.without_fixes(finding)):
            return None
        return proven([f"{finding.pages[0]}#{name}"], "its page has a section of this name")

    def _from_another_start(self, finding: Finding) -> Advice | None:
        """A relative path may be right in all but its steps up, as when it was written from the top of the project."""
        is_flawed = finding.reason == "outside-repository"
        if not (is_flawed or self._names.has_a_namesake(self._address_of(finding.url))):
            return None
        meant = set()
        for source in islice(self._sources.without_fixes(finding), _MOST_LINKS):
            pages = from_other_starts(source.written, source.page, self._working)
            if len(pages) != 1 or self._names.leaves_its_tree(source.page, pages[0]):
                return None
            meant.add(pages[0])
        pages = [page for page in meant if self._has_the_sections(page, finding)]
        return proven(pages, "the path is right, but starts from another folder") if len(meant) == 1 else None

    def _from_a_namesake(self, finding: Finding) -> Advice | None:
        address = self._address_of(finding.url)
        namesake = self._names.likeliest_namesake(address)
        if namesake and self._has_the_sections(namesake, finding):
            return likely([namesake], "a page in another folder has its name")
        namesakes = self._names.namesakes(address)
        if 1 < len(namesakes) <= MOST_CANDIDATES and len(alike := self._linked_alike(namesakes, finding)) == 1:
            return likely(alike, "other pages link it with the same text")
        return possible(namesakes)

    def _has_the_sections(self, page: str, finding: Finding) -> bool:
        """A page that has none of the sections that the links ask for is some other page."""
        fragments = self._results.fragments_in_vain.get(finding.url, [])
        return not fragments or any(self._sections.fragment_for(page, each) is not None for each in fragments)

    def _linked_alike(self, candidates: list[str], finding: Finding) -> list[str]:
        """The candidates that other pages link with the broken link's own text, if that has several words."""
        own = {source.text for source in islice(self._sources.without_fixes(finding), _SOURCES)}
        if not own or not all(" " in text for text in own):
            return []
        return [url for url in candidates if own <= self._texts_of_links_to(url)]

    def _texts_of_links_to(self, url: str) -> set[str]:
        places = (
            each for page in self._pages_linking.get(url, ()) for _, each in self._sources.occurrences(page, [url])
        )
        return {place.text for place in places}

    @cached_property
    def _pages_linking(self) -> dict[str, list[str]]:
        """For each namesake of a missing page, a few pages that link it."""
        namesakes = (self._names.namesakes(address) for address in self._missing)
        wanted = {url for urls in namesakes if len(urls) <= MOST_CANDIDATES for url in urls}
        pages: defaultdict[str, list[str]] = defaultdict(list)
        for page, document in self._results.documents():
            for url in wanted.intersection(document.links) - {page}:
                if len(pages[url]) < _LINKING_PAGES:
                    pages[url].append(page)
        return pages

    def _address_of(self, url: str) -> str:
        """A URL without its query if it is on disk, where a query plays no part in finding a file."""
        return url.partition("?")[0] if "?" in url and self._is_on_disk(url) else url

    def _is_on_disk(self, url: str) -> bool:
        return url.startswith(WEB_SCHEMES) and self._results.scope.is_on_disk(url)

    def _with_query(self, advice: Advice, url: str) -> Advice:
        """Give the suggestions for a file on disk the query of the link."""
        query = url.removeprefix(self._address_of(url))

        def with_query(target: str) -> str:
            return target + query if "?" not in target and self._is_on_disk(target) else target

        if not query:
            return advice
        suggestion = advice.suggestion and with_query(advice.suggestion)
        return advice._replace(suggestion=suggestion, candidates=tuple(map(with_query, advice.candidates)))
