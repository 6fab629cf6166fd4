"""What a crawl says while it runs."""

from collections.abc import Callable
from typing import NamedTuple

from checkweb.report import Finding


class Requested(NamedTuple):
    """One request has ended. A URL may take several."""

    url: str
    method: str
    status: int | None
    fault: str | None
    seconds: float
    frames: tuple[str, ...] = ()  # where an internal error arose


class Found(NamedTuple):
    """A finding. Its sources are known only at the end, in the report."""

    finding: Finding


class Progress(NamedTuple):
    """Where the crawl stands. It comes several times a second."""

    done: int
    known: int
    in_flight: int
    pages: int
    broken: int
    unverified: int
    warning: int
    seconds: float
    notice: str = ""  # why the crawl is waiting or has slowed down


Event = Requested | Found | Progress
Emit = Callable[[Event], None]
