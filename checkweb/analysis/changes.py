"""What has become of earlier findings. Nothing that this crawl did not see is called fixed, or forgotten."""

from collections.abc import Collection, Container, Iterable, Mapping

from checkweb.crawl.results import Results
from checkweb.documents import PDF, reader_for
from checkweb.model.fragments import indicates_a_part
from checkweb.model.pdf import opens_a_part
from checkweb.model.sites import looks_like_a_page
from checkweb.model.verdict import REASONS, at_least
from checkweb.report import Changes, Finding, Fixed, Report
from checkweb.storage.baseline import Known

_NO_PAGE = ("not-found", "gone")
_NEED_A_REQUEST = ("heavy-image", "redirect-chain", "noindex-in-sitemap")


def is_new(finding: Finding, before: Mapping[str, set[str]]) -> bool:
    """Whether the last run lacked this broken link, or one of its pages. An old state file names no pages."""
    pages = before.get(finding.url)
    return pages is None or (bool(pages) and not pages.issuperset(finding.pages))


class Comparison:
    def __init__(self, results: Results, report: Report, earlier: Collection[Known], from_pdfs: bool = False) -> None:
        """`from_pdfs` says that findings without pages may come from PDFs."""
        self._results, self._is_complete, self._from_pdfs = results, report.complete, from_pdfs
        self._worst = {each.subject: each.verdict for each in reversed(report.findings) if each.check == "links"}
        self._proofread = {(each.subject, each.reason) for each in report.findings if each.check != "links"}
        self._recorded = {(known.subject, known.verdict) for known in earlier if not known.reason}
        subjects = {known.subject for known in earlier}
        self.has_unseen_pages = not report.complete or any(self._hides_pages(url, subjects) for url in results.outcomes)
        self.unseen: list[Known] = []  # the earlier findings that this crawl can say nothing of, on these pages
        self._fixed: list[Known] = []
        for known in earlier:
            if (rest := self._unproofread_part(known) if known.reason else self._unseen_part(known)) is not None:
                self.unseen.append(rest)
            elif not self._persists(known) and (report.complete or self._is_judged(known)):
                self._fixed.append(known)

    def changes(self, new: Iterable[Finding]) -> Changes:
        fixed = sorted({known.subject for known in self._fixed})
        return Changes(list(dict.fromkeys(finding.subject for finding in new)), fixed)

    def fixed(self, since: str) -> list[Fixed]:
        found = (
            Fixed(since, each.subject, each.verdict, each.reason or None, sorted(each.pages)) for each in self._fixed
        )
        return sorted(found, key=lambda each: (each.subject, each.verdict, each.reason or ""))

    def keep_what_still_excuses(self, findings: Iterable[Finding]) -> None:
        """A baseline's broken link that now gives a warning excuses that warning. So it is known, and not fixed."""
        excused = (each for each in findings if each.check == "links" and (each.known or each.known_pages))
        lessened = {each.subject for each in excused if (each.subject, each.verdict) not in self._recorded}
        self._fixed = [known for known in self._fixed if known.reason or known.subject not in lessened]

    def _hides_pages(self, url: str, known: Container[str]) -> bool:
        """A page that was missing before too hides nothing."""
        reason = self._results.outcomes[url].reason
        if self._results.outcomes[url].is_page and not self._results.scope.follows(url):
            return True
        if self._from_pdfs and self._is_unread_pdf(url):
            return True
        if reason in (None, "acts") or (reason in _NO_PAGE and url in known) or not self._results.scope.site_of(url):
            return False
        return looks_like_a_page(url) or url.partition("?")[0].endswith(".css")

    def _is_unread_pdf(self, url: str) -> bool:
        outcome = self._results.outcomes.get(url)
        if outcome is None or outcome.status != 200 or outcome.was_read or not self._results.scope.site_of(url):
            return False
        visit = self._results.store.visit(url)
        return reader_for("links", visit.content_type if visit else "", url, with_pdf=True) is PDF

    def _unproofread_part(self, known: Known) -> Known | None:
        """A word or a title is judged against the whole site, so only a complete crawl can clear it."""
        results = self._results
        was_checked = self._is_complete and getattr(results.options, REASONS[known.reason].check, False)
        if not was_checked or (
            known.reason == "noindex-in-sitemap" and "sitemap" not in results.scope.readings.values()
        ):
            return known
        is_judged = known.reason not in _NEED_A_REQUEST or self._is_judged(known)
        pages = [page for page in known.pages if self._may_still_have(page, known.subject, is_judged)]
        return known._replace(pages=pages) if pages else None

    def _persists(self, known: Known) -> bool:
        if known.reason:
            return (known.subject, known.reason) in self._proofread
        return known.subject in self._worst and at_least(self._worst[known.subject], known.verdict)

    def _unseen_part(self, known: Known) -> Known | None:
        is_judged = self._is_judged(known)
        if is_judged and known.verdict != "warning" and not self._persists(known):
            return None
        if not known.pages:  # they were not recorded
            is_linked = known.subject.partition("#")[0] in self._results.tracker.depths
            return known if not is_judged and (is_linked or self.has_unseen_pages) else None
        pages = [page for page in known.pages if self._may_still_have(page, known.subject, is_judged)]
        return known._replace(pages=pages) if pages else None

    def _is_judged(self, known: Known) -> bool:
        """Whether the crawl has found out how this link is."""
        if known.subject in self._worst:
            return self._worst[known.subject] != "unverified" or known.verdict == "unverified"
        link, _, fragment = known.subject.partition("#")
        urls, end, _ = self._results.chain(link)
        if end is None or (end.reason and (end.reason not in REASONS or self._worst.get(link) != "broken")):
            return False
        document = self._results.document(urls[-1]) if fragment else None
        if document and document.kind == "pdf":
            return opens_a_part(fragment, document.anchors)
        if not fragment or end.reason or not end.is_page:
            return not (fragment and self._is_unread_pdf(urls[-1]))
        return document is not None and indicates_a_part(fragment, document.anchors)

    def _may_still_have(self, page: str, subject: str, is_judged: bool) -> bool:
        if self._results.scope.follows(page) and (document := self._results.document(page)):
            return not is_judged and subject in {*document.links, *document.fragments, *document.malformed}
        if self._is_unread_pdf(page):
            return True
        outcome = self._results.outcomes.get(page)
        site = self._results.scope.site_on_disk(page)
        if site and site.reads_only_starts and site.path_of(page).exists():
            return True  # it was not among the roots
        if outcome and outcome.reason == "acts":
            return True
        return self.has_unseen_pages and not (outcome and outcome.status in (301, 308))
