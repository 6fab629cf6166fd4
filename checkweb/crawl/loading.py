"""Loading a URL that is no link, redirects and all: a robots.txt, a script's request, a lone page."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from checkweb.crawl.tracker import Tracker, Wanted
from checkweb.model.redirects import Outcome
from checkweb.model.visit import Visit


class Loaded(NamedTuple):
    url: str  # the last of its chain
    visit: Visit
    reason: str | None


async def load(url: str, fetch: Callable[[str], Awaitable[Visit]]) -> Loaded:
    tracker = Tracker()
    tracker.add([url], 0)
    while isinstance(step := tracker.steps.popleft(), Wanted):
        url, visit = step.url, await fetch(step.url)
        tracker.answer(url, Outcome.of(visit, "GET"))
    return Loaded(url, visit, step.end.reason if step.end else None)
