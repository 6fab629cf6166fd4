"""Links with a fragment wait here until the anchors of their page are known."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import filterfalse

from checkweb.crawl.results import Results
from checkweb.documents import PDF
from checkweb.model.document import Document
from checkweb.model.fragments import indicates_a_part, is_found_by_a_forge
from checkweb.model.gates import is_login_url
from checkweb.model.pdf import opens_a_part
from checkweb.model.redirects import Outcome
from checkweb.model.urls import path_of

_EXAMPLES = 20
_FEW = 20  # links; a search for each of more would take longer than a look at every fragment
_REMEMBERED = 250_000  # links; forgetting one costs only a second look


class FragmentChecks:
    def __init__(self, results: Results) -> None:
        self._results = results
        self._seen: set[str] = set()
        self._waiting: defaultdict[str, list[str]] = defaultdict(list)  # link -> the fragments wanted of it
        self._due: set[str] = set()
        self._settled: set[str] = set()
        self._put_off: list[str] = []  # the settled pages whose fragments have not been looked at

    def want(self, links: Iterable[str]) -> None:
        if self._results.options.no_fragments:
            return
        if len(self._seen) > _REMEMBERED:
            self._seen.clear()
        for link in filterfalse(self._seen.__contains__, links):
            self._seen.add(link)
            url, _, fragment = link.partition("#")
            self._waiting[url].append(fragment)
            self._due.add(url)

    def want_of_page(self, page: str, document: Document, is_settled: bool) -> None:
        """Between two settled pages, every fragment works as it did in the last run. See `State.is_settled`."""
        if is_settled and not document.forwards_to:
            self._settled.add(page)
            self._put_off.append(page)
        else:
            self._settled.discard(page)
            self.want(document.fragments)

    def catch_up(self) -> None:
        """Once it is known which pages are settled, want the fragments that lead from those to any other."""
        pages, self._put_off = self._put_off, []
        if not pages:
            return
        done = self._settled | {url for url, outcome in self._results.outcomes.items() if self._has_no_anchors(outcome)}
        for document in filter(None, map(self._results.document, pages)):
            others = [f"{link}#" for link in filterfalse(done.__contains__, document.links)]
            if len(others) > _FEW or any(map(document.joined_fragments.__contains__, others)):
                self.want(link for link in document.fragments if link.partition("#")[0] not in done)

    def _has_no_anchors(self, outcome: Outcome) -> bool:
        """Whether this run cannot come to see any at a URL."""
        may_show_some = outcome.is_page or outcome.location or self._results.options.pdf
        return outcome.reason == "external" or not (outcome.reason or may_show_some)

    def want_again(self, links: list[str]) -> None:
        self._seen.difference_update(links)
        self.want(links)

    def concluded(self, link: str) -> None:
        if link in self._waiting:
            self._due.add(link)

    def check(self, everything: bool = False) -> None:
        """Check what has become checkable, with one look at each page's anchors."""
        due, self._due = set(self._waiting) if everything else self._due, set()
        for link in due:
            for url in (f"{link}#{fragment}" for fragment in self._missing(link)):
                if not self._results.scope.excludes(url):
                    self._results.add(self._results.finding(url, self._reason_for(link)))

    def _reason_for(self, link: str) -> str:
        page = self._results.chain(link).urls[-1]
        is_scripted = not self._results.scope.site_of(page) and (found := self._results.document(page)) and found.shell
        return "scripted-fragment" if is_scripted else "missing-fragment"

    def _missing(self, link: str) -> list[str]:
        results = self._results
        urls, end, replacement = results.chain(link)
        if end is None:
            return []
        if not (end.reason or end.is_page) and results.options.pdf:
            if (document := results.document(urls[-1])) and document.kind == "pdf":
                fragments, anchors = self._waiting.pop(link), document.anchors
                return [each for each in fragments if replacement is None and not opens_a_part(each, anchors)]
            is_elsewhere = not results.scope.site_of(urls[-1])
            if is_elsewhere and path_of(urls[-1]).endswith(PDF.names) and self._ask_for_anchors(urls[-1]):
                return []
        is_behind_a_login = len(urls) > 1 and is_login_url(urls[-1])
        if end.reason or not end.is_page or is_behind_a_login:
            fragments = self._waiting.pop(link)
            if link in results.faulty_links:
                kept = results.fragments_in_vain
                kept[link] = sorted({*kept.get(link, ()), *fragments})[:_EXAMPLES]
        elif end.was_read:
            # Where a redirect names its own fragment, the link's plays no part.
            lacking = self._lacking(urls[-1], self._waiting[link]) if replacement is None else []
            if lacking is not None:
                del self._waiting[link]
                return lacking
        else:
            self._ask_for_anchors(urls[-1])
        return []

    def _ask_for_anchors(self, page: str) -> bool:
        results = self._results
        if not results.options.external_fragments or page in results.scope.readings:
            return False
        results.scope.readings[page] = "anchors"
        results.tracker.reopen(page)
        return True

    def _lacking(self, page: str, fragments: list[str], forwarded: bool = False) -> list[str] | None:
        """None if the page forwards to one that has not answered yet."""
        document = self._results.document(page)
        assert document is not None
        anchors = document.anchors
        lacking = [each for each in fragments if each not in anchors and not indicates_a_part(each, anchors)]
        if lacking and self._results.scope.site_of(page) is None:
            lacking = [each for each in lacking if not is_found_by_a_forge(each, anchors, from_source=False)]
        if not lacking or forwarded or document.forwards_to is None:
            return lacking
        self._results.tracker.add([document.forwards_to], 0)  # elsewhere, a page's links are not in the crawl
        urls, end, _ = self._results.chain(document.forwards_to)
        if end is None or (end.is_page and not end.was_read and self._ask_for_anchors(urls[-1])):
            return None
        return self._lacking(urls[-1], lacking, forwarded=True) if end.was_read else []
