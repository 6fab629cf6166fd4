"""Advice for a link to a section that its page does not have."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import islice
from urllib.parse import unquote

from checkweb.analysis.sources import Sources
from checkweb.analysis.suggestions.anchors import Anchors, could_have_moved
from checkweb.analysis.suggestions.leads import MOST_CANDIDATES, likely, possible, proven
from checkweb.analysis.suggestions.names import tree_of
from checkweb.analysis.suggestions.sections import Fate
from checkweb.analysis.suggestions.witnesses import Witnesses
from checkweb.crawl.results import Results
from checkweb.documents import is_page
from checkweb.model.fragments import indicates_a_part
from checkweb.model.urls import resolve
from checkweb.patterns import regex
from checkweb.report import NO_ADVICE, Advice, Finding

_SOURCES = 3  # of a finding, whose texts are looked at
_TITLE = regex(r"(?im)<h1\b.*|^# .*|^.*\n=+")
_NEARLY_THE_SAME = "its name is nearly the same"


class SectionAdviser:
    def __init__(self, results: Results, sources: Sources, witnesses: Witnesses) -> None:
        self._results, self._sources, self._witnesses = results, sources, witnesses
        self._anchors_of, self._title_of = cache(self._read_anchors), cache(self._read_title)
        self.fragment_for = cache(self._find_fragment)

    def advise(self, finding: Finding) -> Advice:
        """The strongest evidence comes first."""
        link, _, fragment = finding.url.partition("#")
        page, name = self._results.chain(link).urls[-1], _name_in(fragment)
        return (
            self._from_the_past(page, name)
            or proven(self._witnesses.remembered(finding.url), "an earlier run saw it move")
            or self._from_a_slip(page, name)
            or self._from_a_like_name(page, name, finding)
            or NO_ADVICE
        )

    def _find_fragment(self, page: str, fragment: str) -> str | None:
        """What a link's fragment must be once the link leads to this page. None if no section there is proven."""
        if not is_page(self._results.document(page)) or indicates_a_part(fragment, self._anchors_of(page).names):
            return fragment
        name = _name_in(fragment)
        advice = self._from_the_past(page, name) or self._from_a_slip(page, name) or NO_ADVICE
        if advice.is_proven and advice.suggestion and advice.suggestion.startswith(f"{page}#"):
            return advice.suggestion.partition("#")[2]
        return None

    def _from_the_past(self, page: str, name: str) -> Advice | None:
        """None if the page is not known ever to have had the section. One that was deleted gets no suggestion."""
        git, state = self._witnesses.git_near(page), self._witnesses.state
        if git and (fate := git.fate_of_section(page, name)):
            renamed = proven(self._urls(page, [fate.anchor]), "git saw the heading change")
            return renamed or proven(self._moved_to(fate, page, name), "git saw the section move") or NO_ADVICE
        if state and (fate := state.fate_of_section(page, name)):
            renamed = proven(self._urls(page, [fate.anchor]), "that section has what this one had in the last run")
            return renamed or likely(self._elsewhere(page, name), "another page has this anchor") or NO_ADVICE
        return None

    def _moved_to(self, fate: Fate, page: str, name: str) -> list[str]:
        git = self._witnesses.git_near(page)
        assert git is not None
        others = self._elsewhere(page, name)
        return [url for url in others if git.saw_section_move(fate, page, name, url.partition("#")[0])]

    def _from_a_slip(self, page: str, name: str) -> Advice | None:
        anchors = self._anchors_of(page)
        if respelt := anchors.respelt(name):
            return proven(self._urls(page, respelt), _NEARLY_THE_SAME)
        if mistyped := self._urls(page, anchors.mistyped(name)):
            return proven(mistyped, _NEARLY_THE_SAME)
        return None

    def _from_a_like_name(self, page: str, name: str, finding: Finding) -> Advice | None:
        anchors = self._anchors_of(page)
        elsewhere = [] if anchors.has_stem_of(name) else self._elsewhere(page, name)
        # Unrelated pages often share a heading. Where git could have seen the section move, it must have.
        may_have_moved = not self._witnesses.git_near(page) and list(finding.pages[:2]) != [page]
        return (
            likely(self._urls(page, anchors.requalified(name)), _NEARLY_THE_SAME)
            or likely(elsewhere if may_have_moved else [], "another page has this anchor")
            or likely(self._urls(page, anchors.reworded(name)), "its name has gained or lost a word")
            or self._from_the_links_text(page, finding)
            or possible([*self._urls(page, anchors.containing(name)), *elsewhere])
        )

    def _from_the_links_text(self, page: str, finding: Finding) -> Advice | None:
        texts = {source.text for source in islice(self._sources.without_fixes(finding), _SOURCES)}
        headings = []
        for text in filter(None, texts):
            same = self._anchors_of(page).respelt(text)
            if same and text.casefold() not in self._title_of(page):  # a link into a page often has the page's name
                headings += self._urls(page, same)
        return likely(headings, "the link's text is that heading") if len(texts) == 1 else possible(headings)

    def _elsewhere(self, page: str, name: str) -> list[str]:
        """The sections of this name on the site's other pages of the same version and language."""
        site_of = self._results.scope.site_of
        others = self._pages_with.get((tree_of(page), name), [])
        return [url for other in others if site_of(other) is site_of(page) for url in self._urls(other, [name])]

    def _urls(self, page: str, anchors: Iterable[str | None]) -> list[str]:
        known = self._anchors_of(page).names
        return [str(resolve(f"#{anchor}", page)) for anchor in anchors if anchor and anchor in known]

    @cached_property
    def _pages_with(self) -> dict[tuple[str, str], list[str]]:
        """Which pages of each version or language have an anchor of each missing name. Four are as good as many."""
        lacking = (each for each in self._results.findings.values() if each.reason == "missing-fragment")
        names = set(filter(could_have_moved, (_name_in(each.url.partition("#")[2]) for each in lacking)))
        pages: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        if not names:
            return pages
        for url, document in self._results.documents():
            if not is_page(document):
                continue
            for name in document.anchors_among(names):
                if len(found := pages[tree_of(url), name]) <= MOST_CANDIDATES:
                    found.append(url)
        return pages

    def _read_anchors(self, page: str) -> Anchors:
        """A PDF has none to suggest: page=12 is no slip for page=1."""
        document = self._results.document(page)
        return Anchors(document.anchors if document and is_page(document) else set())

    def _read_title(self, page: str) -> str:
        """The line of a page's first heading, in lower case."""
        document = self._results.document(page, with_source=True)
        title = document and _TITLE.search(self._sources.text_of(page, document))
        return title[0].casefold() if title else ""


def _name_in(fragment: str) -> str:
    return unquote(fragment.partition(":~:")[0])
