"""Where the content of each old page is on the new site."""

from collections import Counter
from collections.abc import Iterable

from checkweb.analysis.matching.matcher import Match, Matcher, Pages, context_for, sample_from
from checkweb.comparing.snapshot import Snapshot
from checkweb.documents.html.content import passages_of
from checkweb.runtime.forks import in_parallel
from checkweb.storage.spool import Spool

_PASSAGES = 3  # of each page


class Whereabouts:
    """Most pages are still where their addresses lead, and finding a few of their passages there shows that.

    Only the rest need the matcher, which takes longer over a page than the crawl does.
    """

    def __init__(self, old: Snapshot, new: Snapshot, leads: Iterable[tuple[str, str]], spool: Spool) -> None:
        """`leads` pairs an old page with a new one to which one of its addresses now leads."""
        leads = set(leads)
        may_fork = old.lets_forks_read_sources and new.lets_forks_read_sources
        self._stayed = _confirmed(leads, old, new, may_fork)
        doubtful = (old.pages - self._stayed.keys()) | {page for page, at in leads if self._stayed.get(page) != at}
        old_pages, new_pages = set[str](), set[str]()
        if doubtful:
            sample = sample_from(self._stayed)
            old_pages = doubtful.union(sample, context_for(doubtful, old.pages))
            new_pages = new.pages.difference(self._stayed.values()).union(self._stayed[page] for page in sample)
            new_pages.update(at for page, at in leads if page in doubtful)
        self._matcher = Matcher(
            Pages(old_pages, old.source, old.lets_forks_read_sources),
            Pages(new_pages, new.source, new.lets_forks_read_sources),
            spool,
        )
        moved = sorted(doubtful - self._stayed.keys())
        self._matches = dict(in_parallel(lambda page: tuple(self._matcher.match(page)), moved, may_fork))

    def match(self, page: str) -> Match:
        return Match(self._stayed[page]) if page in self._stayed else Match._make(self._matches[page])

    def is_at(self, page: str, new_page: str) -> bool:
        """Whether the new page has the old one's content, or much of it."""
        match = self.match(page).url
        return match == new_page or self._matcher.is_as_good(page, new_page, match)


def _confirmed(leads: set[tuple[str, str]], old: Snapshot, new: Snapshot, may_fork: bool) -> dict[str, str]:
    """The old pages whose own passages stand on the new page that they lead to."""

    def sight(lead: tuple[str, str]) -> dict[str, bool]:
        page, new_page = lead
        passages = passages_of(old.source(page), _PASSAGES)
        source = new.source(new_page) if passages else ""
        return {passage: passage in source for passage in passages}

    sightings = dict(in_parallel(sight, sorted(leads), may_fork))
    by_page = {page: passages for (page, _), passages in sightings.items()}
    pages_with = Counter(passage for passages in by_page.values() for passage in passages)
    confirmed = {}
    for (page, new_page), sighted in sightings.items():
        found = [is_found for passage, is_found in sighted.items() if pages_with[passage] == 1]
        if sum(found) >= 2:
            confirmed[page] = new_page
    return confirmed
