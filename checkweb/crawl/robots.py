"""What a reply to /robots.txt means, by RFC 9309."""

from collections.abc import Callable
from typing import NamedTuple

from checkweb.crawl.scope import LEFT_OUT
from checkweb.model.verdict import reason_for
from checkweb.model.visit import Visit

AGENT = "checkweb"
_SIZE_LIMIT = 500 * 1024  # what the RFC asks a crawler to read


class Robots(NamedTuple):
    allow: Callable[[str], bool] | None = None  # None allows everything
    delay: float = 0.0
    sitemaps: tuple[str, ...] = ()
    failure: str | None = None  # why it could not be read


def forbid_all(url: str) -> bool:
    return False


def read_robots(visit: Visit) -> Robots:
    reason, status = reason_for(visit), visit.status or 0
    if reason is None and visit.raw:
        from protego import Protego

        rules = Protego.parse(visit.raw.body[:_SIZE_LIMIT].decode("utf-8-sig", "replace"))
        return Robots(lambda url: rules.can_fetch(url, AGENT), rules.crawl_delay(AGENT) or 0.0, tuple(rules.sitemaps))
    if reason is None or reason in LEFT_OUT or (300 <= status < 500 and status != 429):
        return Robots()
    return Robots(forbid_all, failure=reason)
