"""Judge every link of a repository's files, and note the outcome as a crawl would have."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from checkweb.crawl.results import Results
from checkweb.events import Emit, Requested
from checkweb.model.document import Document, join_anchors, join_urls
from checkweb.model.redirects import Outcome
from checkweb.model.urls import origin_of
from checkweb.model.verdict import REASONS, describe, verdict_for
from checkweb.model.visit import SOURCE_TYPE, Visit, crashed
from checkweb.publishers.repository import SKIPPED, Judged, Repository
from checkweb.report import Finding
from checkweb.repository.judging import Linked, judge_all, judge_file
from checkweb.repository.reading import Skimmed, Skimming

_FOUND, _MISSING = Outcome(200), Outcome(404, "not-found")
_EXAMPLES = 20


class RepositoryCheck:
    def __init__(self, site: Repository, results: Results, emit: Emit) -> None:
        self.outside_links: dict[str, None] = {}  # these two are left for the engine
        self.outside_fragments: dict[str, None] = {}
        self._site, self._results, self._emit = site, results, emit
        self._scope, self._options = results.scope, results.options
        self._local: dict[str, Judged] = {}  # by URL
        self._faults: defaultdict[Judged, list[str]] = defaultdict(list)  # each with the pages that have it

    def run(self, skimming: Skimming | None = None) -> Iterator[tuple[str, Visit]]:
        """Yield the visit of each file that is read. `skimming` is given if it has been started already."""
        files = self._admitted_files()
        skimming = skimming or Skimming(self._site, self._options, files)
        skimmed = skimming.results(files)
        linked = judge_all(self._site, files, skimming.processes)
        for file in files:
            url = self._site.url_of(file)
            try:
                visit = skimmed[file].failure or self._visit_of(file, url, skimmed[file], linked[file])
            except Exception as error:  # one file must never end the run
                visit = crashed(error)
            yield url, self._record(url, visit)
        self._record_targets()
        self._report_faults()
        self._settle_withheld_links()
        self._results.notes += self._site.notes

    def _admitted_files(self) -> list[str]:
        self._results.starts += self._site.starts
        site, files = self._site, dict[str, None]()
        for file in site.to_read:
            url = site.url_of(file)
            if reason := self._scope.admit(url, 0, "anchors", is_root=False, initiator="browser"):
                self._settle(url, _outcome_for(reason))
            elif self._scope.follows(url):
                # On the forge, a symbolic link's text is shown where it really is.
                real = site.files.real_name(file) if site.publisher_of(file) is site.forge else file
                files[real if real and site.syntax_of(real) else file] = None
        return list(files)

    def _visit_of(self, file: str, url: str, skimmed: Skimmed, linked: Linked | None) -> Visit:
        site, results = self._site, self._results
        linked = linked or judge_file(site, file)
        self._note_links(linked, url, is_changed=site.changed is None or file in site.changed)
        # As in any document, the fragments that it answers itself are left out.
        fragments = [each.names[1] for each in linked.local if each.fragment and (each.page != file or each.reason)]
        syntax = site.syntax_of(file)
        document = Document(
            syntax.name if syntax and syntax.is_page else "text",
            url,
            "utf-8",
            joined_anchors=join_anchors(skimmed.anchors.names),
            title=skimmed.title,
            links=(*{each.url: None for each in linked.local}, *linked.outside),
            joined_fragments=join_urls([*fragments, *linked.outside_fragments]),
            malformed=tuple(linked.flaws),
            flaws=tuple(flaw for flaw in linked.flaws.items() if flaw[1] != "malformed-url"),
            proof=skimmed.proof,
        )
        results.links += len(document.links) + len(document.malformed)
        results.judge_malformed(document)
        return Visit(200, content_type=SOURCE_TYPE + document.kind, size=skimmed.size, document=document)

    def _note_links(self, linked: Linked, page: str, is_changed: bool) -> None:
        if linked.skipped:
            self._results.skipped.update(linked.skipped)
        if is_changed:
            self.outside_links.update(dict.fromkeys(linked.outside))
            self.outside_fragments.update(dict.fromkeys(linked.outside_fragments))
            self._scope.loaded.update(linked.outside_images)
        else:
            self._results.unchanged.update(linked.outside)
        may_need_the_engine = self._options.rewrite or self._options.pdf
        for judged in linked.local:
            if may_need_the_engine and self._is_for_the_engine(judged.url):
                self.outside_links[judged.url] = None
                self.outside_fragments.update(dict.fromkeys(judged.names[1:]))
                continue
            self._local[judged.url] = judged
            if judged.reason and judged.reason not in SKIPPED:
                self._faults[judged].append(page)

    def _is_for_the_engine(self, url: str) -> bool:
        """Only the engine follows the user's rewrites, and only its back ends read PDFs."""
        if self._options.rewrite and self._scope.rewritten(url):
            return True
        return self._options.pdf and url.lower().endswith(".pdf")

    def _record(self, url: str, visit: Visit) -> Visit:
        results = self._results
        results.store.save(url, "GET", visit)
        self._settle(url, Outcome.of(visit, "GET"))
        if self._options.verbose:
            self._emit(Requested(url, "GET", visit.status, visit.fault, 0.0, visit.frames))
        if visit.fault:
            results.judge(results.chain(url))
        elif visit.document and visit.document.kind != "text":
            self._site.pages += 1
        return visit

    def _record_targets(self) -> None:
        """Give an outcome to each file that was linked but not read, and note the anchors of those that lack one."""
        site, outcomes = self._site, self._results.outcomes
        for url, judged in self._local.items():
            if url in outcomes:
                continue
            if reason := self._scope.withholds(url, "browser"):
                self._settle(url, _outcome_for(reason))
            elif judged.reason == "not-found":
                self._settle(url, _MISSING)
            elif judged.page and (shown := site.url_of(judged.page)) != url:
                self._settle(url, Outcome(200, location=shown))
                self._record_unread(judged.page, shown)
            else:
                self._record_unread(judged.page, url)

    def _record_unread(self, file: str, url: str) -> None:
        if url in self._results.outcomes:
            return
        syntax = self._site.syntax_of(file) if file else None
        if syntax and syntax.is_page:
            anchors = join_anchors(self._site.publisher_of(file).anchors_of(file).names)
            document = Document(syntax.name, url, "utf-8", joined_anchors=anchors)
            self._record(url, Visit(200, content_type=SOURCE_TYPE + document.kind, document=document))
        else:
            self._settle(url, _FOUND)

    def _settle_withheld_links(self) -> None:
        """Offline, no link to another site needs the engine, unless that site is a root too."""
        options = self._options
        if not options.no_external or options.base_url or options.rewrite or len(self._scope.sites) > 1:
            return
        self._scope.expose(self._site, "public")  # so that its links to private addresses are warned of
        reasons = self._reasons_to_withhold(self.outside_links)
        self._results.tracker.depths.update(dict.fromkeys(reasons, 1))
        self._results.outcomes.update(zip(reasons, map(_outcome_for, reasons.values()), strict=True))
        for url, reason in reasons.items():
            if reason in REASONS:
                self._results.judge(self._results.chain(url))
        self.outside_links = {url: None for url in self.outside_links if url not in reasons}
        if not self.outside_links:
            self.outside_fragments.clear()

    def _reasons_to_withhold(self, urls: Iterable[str]) -> dict[str, str]:
        """Unless a pattern excludes some, all URLs of an origin have the same."""
        reason_for = cache(self._scope.withholds)
        reasons = ((url, reason_for(url if self._options.exclude else origin_of(url) + "/", "browser")) for url in urls)
        return {url: reason for url, reason in reasons if reason}

    def _settle(self, url: str, outcome: Outcome) -> None:
        self._results.tracker.depths[url] = 0
        self._results.outcomes[url] = outcome

    def _report_faults(self) -> None:
        """A URL may work from one file and not from another, so each finding is told its own pages."""
        results, pages_by_fault = self._results, defaultdict(set)
        for judged, pages in self._faults.items():
            lacks_an_anchor = judged.reason == "missing-fragment"
            url = judged.names[-1] if lacks_an_anchor else judged.url
            if self._scope.excludes(url) or self._scope.excludes(judged.url):
                continue
            if not (lacks_an_anchor and self._options.no_fragments):
                pages_by_fault[url, str(judged.reason)].update(pages)
            if judged.fragment and not lacks_an_anchor:
                in_vain = results.fragments_in_vain
                in_vain[url] = sorted({*in_vain.get(url, ()), judged.fragment})[:_EXAMPLES]
        for (url, reason), linking in pages_by_fault.items():
            status = 404 if reason == "not-found" else 200
            message = describe(reason, status)
            results.add(Finding(url, verdict_for(reason, True), reason, status, message, pages=sorted(linking)))


@cache
def _outcome_for(reason: str) -> Outcome:
    return Outcome(reason=reason)
