"""The state of every URL of a crawl. It does no I/O: tell it what happened, and take the next steps from it.

A *link* is a URL that a document names, or that the crawl starts from. A link's *chain* is the link and the hops of
its redirects. Each URL of a chain is asked once and has one outcome, which every chain through it shares.

    state      event                          next state   step that comes out
    unknown    a chain reaches it             OPEN         Wanted
    OPEN       hold(url, key)                 HELD
    HELD       release(key)                   OPEN         Wanted
    OPEN       answer(url, outcome)           ANSWERED     whatever the chains through it need next
    ANSWERED   reopen(url), or a failed       OPEN         Wanted, with `again`
               chain that has doubtful hops
    ANSWERED   reconsider(url), for one that  OPEN         Wanted
               was not requested

A chain whose last URL is ANSWERED comes out as a step too. It does so again after one of its URLs was reopened.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping
from itertools import filterfalse
from typing import NamedTuple

from checkweb.model.redirects import Chain, Outcome, doubtful_hops, follow


class Wanted(NamedTuple):
    url: str
    depth: int
    again: bool = False  # it has had an answer, which did not tell enough


class Tracker:
    """This is all that must stay in memory, about 250 bytes a URL. Who links what is in the store."""

    def __init__(self) -> None:
        self.steps: deque[Wanted | Chain] = deque()
        self.depths: dict[str, int] = {}  # every link, and at most how many links it is from a start
        self.outcomes: dict[str, Outcome] = {}  # ANSWERED
        self.open: dict[str, int] = {}  # OPEN, with their depths
        self._held: dict[str, int] = {}
        self._holds: defaultdict[str, list[str]] = defaultdict(list)
        self._redirected: defaultdict[str, dict[str, None]] = defaultdict(dict)  # hop -> the links that lead there
        self._repeats: Counter[str] = Counter()
        self._shared: dict[Outcome, Outcome] = {}

    def add(self, links: Iterable[str], depth: int) -> None:
        depths = self.depths
        for link in filterfalse(depths.__contains__, links):
            depths[link] = depth
            self._follow(link)

    def hold(self, url: str, key: str) -> None:
        self._held[url] = self.open.pop(url)
        self._holds[key].append(url)

    def held_by(self, key: str) -> list[str]:
        return self._holds.get(key, [])

    def release(self, key: str, depths: Mapping[str, int] | None = None) -> None:
        """`depths` has the URLs that have since been seen nearer a start."""
        for url in self._holds.pop(key, ()):
            depth = self._held.pop(url)
            self._want(url, depths.get(url, depth) if depths else depth)

    def answer(self, url: str, outcome: Outcome) -> None:
        del self.open[url]
        # Nearly all URLs answer alike, and can share one value.
        self.outcomes[url] = outcome if outcome.location else self._shared.setdefault(outcome, outcome)
        if url in self.depths:
            self._follow(url)
        for link in list(self._redirected.get(url, ())):
            self._follow(link)

    def reopen(self, url: str) -> None:
        if self.outcomes.pop(url, None):
            self._repeats[url] += 1
            self._want(url, self.depths[self.links_through(url)[0]], again=True)

    def reconsider(self, url: str) -> None:
        if self.outcomes.pop(url, None):
            self._want(url, self.depths[self.links_through(url)[0]])

    def links_through(self, url: str) -> list[str]:
        redirected = list(self._redirected.get(url, ()))
        return [url, *redirected] if url in self.depths else redirected

    def chain(self, link: str) -> Chain:
        return follow(link, self.outcomes)

    def _follow(self, link: str) -> None:
        chain = follow(link, self.outcomes)
        if len(chain.urls) > 1:
            for hop in chain.urls[1:]:
                self._redirected[hop][link] = None
        if chain.end is None:
            self._want(chain.urls[-1], self.depths[link])
        elif chain.end.reason and (doubtful := doubtful_hops(chain, self.outcomes, self._repeats)):
            for url in doubtful:
                self.reopen(url)
        else:
            self.steps.append(chain)

    def _want(self, url: str, depth: int, again: bool = False) -> None:
        if url not in self.open and url not in self._held:
            self.open[url] = depth
            self.steps.append(Wanted(url, depth, again))
