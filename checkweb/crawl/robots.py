"""What a reply to /robots.txt means, by RFC 9309."""

import re
from collections.abc import Callable
from typing import NamedTuple

from checkweb.crawl.scope import LEFT_OUT
from checkweb.model.verdict import reason_for
from checkweb.model.visit import Visit
from checkweb.patterns import regex

AGENT = "checkweb"
_AGENT_LINE = regex(r"((?:^|\r)[ \t]*user[- ]?agent[ \t]*:[ \t]*)([\w*-]+)[^\r\n]*", re.I | re.M)
_SIZE_LIMIT = 500 * 1024  # what the RFC asks a crawler to read


class Robots(NamedTuple):
    allow: Callable[[str], bool] | None = None  # None allows everything
    delay: float = 0.0
    sitemaps: tuple[str, ...] = ()
    failure: str | None = None  # why it could not be read


def forbid_all(url: str) -> bool:
    return False


def _only_our_name(line: re.Match[str]) -> str:
    """Protego would take a group for "check" or "web" to be ours."""
    return line[1] + (line[2] if line[2].lower() in (AGENT, "*") else "another")


def read_robots(visit: Visit) -> Robots:
    reason, status = reason_for(visit), visit.status or 0
    if reason is None and visit.raw:
        from protego import Protego

        text = visit.raw.body[:_SIZE_LIMIT].decode("utf-8-sig", "replace")
        rules = Protego.parse(_AGENT_LINE.sub(_only_our_name, text))
        return Robots(lambda url: rules.can_fetch(url, AGENT), rules.crawl_delay(AGENT) or 0.0, tuple(rules.sitemaps))
    if reason is None or reason in LEFT_OUT or (300 <= status < 500 and status != 429):
        return Robots()
    return Robots(forbid_all, failure=reason)
