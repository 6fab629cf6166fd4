"""Give each broken link a suggestion, and say what it rests on. Where none stands out, list the candidates."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property
from itertools import islice
from os.path import commonprefix
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from checkweb.analysis import repairs
from checkweb.analysis.anchors import RenamedAnchors, could_have_moved
from checkweb.analysis.sources import Sources
from checkweb.backends.disk import files_in, is_usually_ignored, url_of
from checkweb.crawl.results import Results
from checkweb.documents import is_page, locate
from checkweb.model.fragments import indicates_a_part
from checkweb.model.sites import Site
from checkweb.model.urls import folder_of, resolve
from checkweb.report import Advice, Finding

if TYPE_CHECKING:
    from checkweb.analysis.evidence import GitEvidence, StateEvidence

MISSING = ("not-found", "gone", "soft-404", "redirect-to-home")
_CANDIDATES, _SOURCES, _TEXTS = 3, 3, 10

Lead = tuple[Collection[str], str]  # URLs, and the evidence for them; without evidence they are only candidates


def working_urls(results: Results) -> set[str]:
    """Those that answer well by themselves, and the files on disk, linked or not."""
    working = {url for url, outcome in results.outcomes.items() if not (outcome.reason or outcome.location)}
    for site in results.scope.sites:
        if site.directory:
            names = _files_of(site, site.directory)
            files = (url_of(site.folder, file, is_served=not site.repository) for file in names)
            working.update(url for url in files if url not in results.outcomes)
    return working - {finding.url for finding in results.findings.values() if finding.reason in MISSING}


def _files_of(site: Site, directory: Path) -> Iterator[str]:
    if site.repository is None:
        return files_in(directory)
    if site.repository.is_in_git:
        return files_in(directory, "", site.repository.ignored.__contains__)
    # Its top is then the working folder, which may hold far more than what is being checked.
    below = folder_of(commonprefix(site.starts)).removeprefix(site.folder)  # noqa: RUF071
    return files_in(directory, unquote(below, errors="surrogateescape"), is_usually_ignored)


class Suggester:
    def __init__(self, results: Results, sources: Sources, working: Collection[str]) -> None:
        self._results, self._sources, self._working = results, sources, working
        self._git, self._anchors_of = cache(self._git_evidence), cache(self._anchors)
        findings = results.findings.values()
        self._missing = [
            each for each in findings if each.reason in (*MISSING, "outside-base-path") and not each.suggestion
        ]
        self._lacking = [each for each in findings if each.reason == "missing-fragment"]

    def suggest(self) -> None:
        self._sources.anchor_for = cache(self._anchor_for)
        for finding in self._missing:
            self._choose(finding, self._leads_to_a_page(finding))
        pages = {finding.url: self._results.chain(finding.url.partition("#")[0]).urls[-1] for finding in self._lacking}
        moved = [
            each.suggestion for each in self._missing if each.suggestion and each.url in self._results.fragments_in_vain
        ]
        for site in set(filter(None, map(self._results.scope.site_of, [*pages.values(), *moved]))):
            if git := self._git(site):
                git.prepare([page for page in (*pages.values(), *moved) if site.contains(page)])
        for finding in self._lacking:
            self._choose(finding, self._leads_to_a_section(pages[finding.url], _name_in(finding.url), finding))
        for finding in self._results.findings.values():
            if finding.reason in (*MISSING, "malformed-url", "no-such-host") and not finding.suggestion:
                self._retype(finding)
        self._break_ties()

    def _choose(self, finding: Finding, leads: Iterable[Lead]) -> None:
        """The strongest evidence comes first. A doubt there is not settled by what is weaker."""
        for urls, evidence in leads:
            if len(urls) == 1 and evidence:
                finding.advice = Advice(next(iter(urls)), evidence, is_proven=True)
            elif 0 < len(urls) <= _CANDIDATES:
                finding.advice = Advice(candidates=tuple(sorted(urls)))
            if urls:
                return

    def _leads_to_a_page(self, finding: Finding) -> Iterator[Lead]:
        url, site = finding.url, self._results.scope.site_near(finding.url)
        address, query = (
            (url.partition("?")[0], "".join(url.partition("?")[1:])) if site and site.directory else (url, "")
        )
        if site and (git := self._git(site)):
            yield {each + query for each in git.moved_page(finding)}, "git saw a file move"
        if finding.reason not in MISSING:  # it may well be a page of another part of the host
            return
        if self._state:
            yield self._state.moved_page(url), "that page has what this one had in the last run"
        yield self._remembered(url)
        moved, namesakes = self._by_name
        if address in moved and self._has_the_sections(moved[address], self._results.fragments_in_vain.get(url, [])):
            yield [moved[address] + query], "its name is nearly the same"
        yield [each + query for each in namesakes.get(address, ())], ""

    def _leads_to_a_section(self, page: str, name: str, finding: Finding | None) -> Iterator[Lead]:
        def urls(anchors: Iterable[str | None], on: str = page) -> set[str]:
            known = self._anchors_of(on).names
            return {str(resolve(f"#{anchor}", on)) for anchor in anchors if anchor and anchor in known}

        anchors, site = self._anchors_of(page), self._results.scope.site_of(page)
        if git := self._git(site) if site else None:
            yield urls([git.renamed_anchor(page, name)]), "git saw the heading change"
        if self._state:
            yield urls([self._state.renamed_anchor(page, name)]), "that section has what this one had in the last run"
        yield self._remembered(finding.url) if finding else ((), "")
        yield urls(anchors.respelt(name)), "its name is nearly the same"
        moved = (
            [] if anchors.has_stem_of(name) or not finding else self._pages_with.get((repairs.tree_of(page), name), [])
        )
        moved = [other for other in moved if self._results.scope.site_of(other) is site]
        others = {url for other in moved for url in urls([name], other)}
        # Unrelated pages often share a heading. Where git could have seen the section move, it must have.
        if git:
            believed = {
                url for other in moved if git.saw_section_move(name, page, other) for url in urls([name], other)
            }
        else:
            believed = others if finding and list(finding.pages[:2]) != [page] else set()
        evidence = "git saw the section move" if git else "another page has this anchor"
        yield urls(anchors.mistyped(name)) | believed, evidence if believed else "its name is nearly the same"
        yield urls(anchors.reworded(name)), "its name has gained or lost a word"
        if finding:
            texts = {source.text for source in islice(finding.sources, _SOURCES)}
            titled = (
                anchor
                for text in texts
                if text and not self._is_the_title(page, text)
                for anchor in anchors.respelt(text)
            )
            yield urls(titled), "the link's text is that heading" if len(texts) == 1 else ""
        yield urls(anchors.containing(name)) | others, ""

    def _anchor_for(self, page: str, fragment: str) -> str | None:
        """What a link's fragment must be, once the link leads to this page. None if the page has no such section."""
        if not is_page(self._results.document(page)) or indicates_a_part(fragment, self._anchors_of(page).names):
            return fragment
        urls, evidence = next(
            (lead for lead in self._leads_to_a_section(page, unquote(fragment), None) if lead[0]), ((), "")
        )
        return next(iter(urls)).partition("#")[2] if len(urls) == 1 and evidence else None

    def _retype(self, finding: Finding) -> None:
        source = next(iter(finding.sources), None) if repairs.MAY_BE_MISTYPED.search(finding.url) else None
        if source and (page := self._results.document(source.page)):
            meant = repairs.retyped(source.written, page.base, self._working)
            if meant:
                finding.advice = Advice(meant, "the link looks mistyped", is_proven=True)

    def _break_ties(self) -> None:
        """Other pages may already link the right one of several candidates, with the same text."""
        tied = []
        for finding in (*self._missing, *self._lacking):
            own = {source.text for source in islice(finding.sources, _SOURCES)} if finding.candidates[1:] else set()
            if own and all(" " in text for text in own):
                tied.append((finding, own))
        texts = self._texts_of_links_to({url for finding, _ in tied for url in finding.candidates})
        for finding, own in tied:
            same = [url for url in finding.candidates if own <= set(texts[url])]
            if len(same) == 1:
                finding.advice = Advice(same[0], "other pages link it with the same text", is_proven=True)

    def _texts_of_links_to(self, urls: set[str]) -> dict[str, list[str]]:
        texts: dict[str, list[str]] = {url: [] for url in urls}
        sections = {url for url in urls if "#" in url}
        pages = urls - sections
        for page, brief in self._results.documents() if urls else ():
            targets = pages.intersection(brief.links) - {page} if pages else set()
            targets.update(sections.intersection(brief.fragments) if sections else ())
            if targets and (document := self._results.document(page, with_source=True)):
                for url, occurrence in locate(self._sources.text_of(page, document), document, targets):
                    texts[url].append(occurrence.text)
                enough = {url for url in targets if len(texts[url]) >= _TEXTS}
                pages, sections = pages - enough, sections - enough
        return texts

    def _remembered(self, url: str) -> Lead:
        """A state forgets a page after one run, but keeps what was concluded from it."""
        earlier = self._results.store.suggestions.get(url, "")
        page, _, fragment = earlier.partition("#")
        works = self._results.was_read(page) and indicates_a_part(fragment, self._anchors_of(page).names)
        return [earlier] * works, "an earlier run saw it move"

    @cached_property
    def _by_name(self) -> tuple[dict[str, str], dict[str, list[str]]]:
        on_disk = self._results.scope.is_on_disk
        missing = {each.url.partition("?")[0] if on_disk(each.url) else each.url for each in self._missing}
        return repairs.moved_within_trees(missing, self._working)

    @cached_property
    def _pages_with(self) -> dict[tuple[str, str], list[str]]:
        """Which pages of each version or language have an anchor of each missing name. Four are as good as many."""
        names = set(filter(could_have_moved, (_name_in(each.url) for each in self._lacking)))
        pages: dict[tuple[str, str], list[str]] = {}
        for url, document in self._results.documents() if names else ():
            for name in document.anchors_among(names) if is_page(document) else ():
                if len(found := pages.setdefault((repairs.tree_of(url), name), [])) <= _CANDIDATES:
                    found.append(url)
        return pages

    @cached_property
    def _state(self) -> "StateEvidence | None":
        if not self._results.store.earlier:
            return None
        from checkweb.analysis.evidence import StateEvidence

        return StateEvidence(self._results)

    def _git_evidence(self, site: Site) -> "GitEvidence | None":
        if not (site.directory or self._sources.tracer(site)):
            return None
        from checkweb.analysis.evidence import GitEvidence

        evidence = GitEvidence(site, self._results, self._sources)
        return evidence if evidence.is_available else None

    def _anchors(self, page: str) -> RenamedAnchors:
        """A PDF has none to suggest: page=12 is no slip for page=1."""
        document = self._results.document(page)
        return RenamedAnchors(document.anchors if document and is_page(document) else set())

    def _has_the_sections(self, page: str, fragments: list[str]) -> bool:
        """A namesake that has none of the sections that the links ask for is some other page."""
        return not fragments or any(self._sources.anchor_for(page, fragment) is not None for fragment in fragments)

    def _is_the_title(self, page: str, text: str) -> bool:
        """A link into a page often has the page's own name."""
        document = self._results.document(page, with_source=True) if self._anchors_of(page).respelt(text) else None
        title = document and re.search(r"(?im)<h1\b.*|^# .*|^.*\n=+", self._sources.text_of(page, document))
        return bool(title and text.casefold() in title[0].casefold())


def _name_in(url: str) -> str:
    return unquote(url.partition("#")[2].partition(":~:")[0])
