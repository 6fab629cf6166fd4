"""Which of a document's links enter the crawl, and when. Most go to the tracker at once.

Links whose markup makes them act never do. Those that may lead to views wait for `views/sampling.py`.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import filterfalse

from checkweb.crawl.results import Results
from checkweb.crawl.views.sampling import Views
from checkweb.documents import HTML
from checkweb.model.actions import without_tokens
from checkweb.model.document import Document, PageText
from checkweb.model.urls import origin_of
from checkweb.model.visit import Visit
from checkweb.report import Sample

_TEXTS_REMEMBERED = 64
_ENOUGH_FOR_A_CAUSE = 2  # failures


class Intake:
    def __init__(self, results: Results) -> None:
        self._results, self._scope, self._tracker = results, results.scope, results.tracker
        self._text_of = lru_cache(_TEXTS_REMEMBERED)(self._read_text)
        self.views = Views(
            self._text_of, self._may_sample, self._tracker.depths, results.known_faults, results.options.exhaustive
        )
        results.planned_redirects = self.views.planned_redirects

    def take(self, url: str, visit: Visit, depth: int) -> None:
        """Learn from a URL's final visit. `depth` is that of its links."""
        document, links = visit.document, []
        if visit.location and url in self._scope.loaded:
            self._note_loaded([visit.location.partition("#")[0]])
        if document:
            self._note_loaded(document.assets + document.embedded)
            links = list(filterfalse(self._tracker.depths.__contains__, self._plain_links(document)))
        if self._scope.is_on_disk(url):
            self._tracker.add(links, depth)
            return
        if document and document.kind in HTML.kinds:
            self._results.may_be_missing.consider(url, document)
        wanted = self.views.learn(url, visit, links, depth)
        if document:
            self._scope.endless.learn(url, document, filter(self._will_be_read, wanted), self._text_of)
        self._tracker.add(wanted, depth)

    def start_round(self) -> bool:
        """Take up the next of the links that wait, and say whether there were any."""
        batch = self.views.next_round()
        for link, depth in batch:
            self._tracker.add([link], depth)
        return bool(batch)

    def conclude(self) -> None:
        """Note which kinds were only sampled. Where a sample has failed as a whole, that is one cause."""
        results = self._results
        for kind, tally, left_out in self.views.left_out():
            results.samples.append(Sample(without_tokens(kind.pattern), tally.requested, left_out))
        for kind, tally in self.views.tallies.items():
            if len(tally.failed) >= _ENOUGH_FOR_A_CAUSE and not (tally.worked or kind.is_a_plain_path):
                cause = f"A template makes links such as {without_tokens(kind.pattern)}, and all that were tried fail"
                results.causes |= dict.fromkeys(tally.failed, cause)

    def _plain_links(self, document: Document) -> Sequence[str]:
        """The links that a plain GET can check. A wiki answers for a page that nobody has written with its editor."""
        if not (document.actions or document.unwritten):
            return document.links
        scope = self._scope
        actions = {link for link in document.actions if not (scope.is_told_to_follow(link) or scope.is_on_disk(link))}
        self._results.actions |= actions
        withheld = actions.union(document.unwritten)
        return [link for link in document.links if link not in withheld]

    def _note_loaded(self, urls: Iterable[str]) -> None:
        """What a browser loads by itself is requested even if it looks like a link that acts, and so are its hops."""
        for url in filterfalse(self._scope.loaded.__contains__, urls):
            hops, end, _ = self._tracker.chain(url)
            self._scope.loaded.update(hops)
            if end and end.reason == "acts":
                self._tracker.reconsider(hops[-1])

    def _will_be_read(self, link: str) -> bool:
        return self._scope.site_of(link) is not None and not self._scope.withholds(link)

    def _may_sample(self, link: str) -> bool:
        """A link that is withheld anyway is to be counted under that reason. Each that robots.txt forbids,
        or that would end the login, is a finding, of which a sample is enough."""
        scope = self._scope
        if link in self._tracker.outcomes or link in self._tracker.open or not scope.is_own(origin_of(link)):
            return False
        return scope.withholds(link, scope.initiator_of(link)) in (None, "robots", "sign-out")

    def _read_text(self, url: str) -> PageText:
        from checkweb.documents.html.text import text_of

        page = self._results.store.document(url, with_source=True)
        return text_of(page) if page else PageText()
