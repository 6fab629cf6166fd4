"""Following a link through what each URL has answered.

Each URL is asked once and has one outcome, which every link that passes through it shares.
"""

import re
from collections.abc import Mapping
from itertools import takewhile
from typing import NamedTuple

from checkweb.model.sites import bare_host
from checkweb.model.urls import origin_of, path_of
from checkweb.model.verdict import REASONS, reason_for
from checkweb.model.visit import REDIRECTS, Method, Visit, has_anchors
from checkweb.patterns import regex

MAX_HOPS = 20
GUESSED = "guessed"  # the detail of a redirect whose target the server may have guessed
_ANOTHER_NAME_FOR_HOME = regex(
    r"/*((index|default|home|main|start|(log|sign)[-_]?(in|out))(\.\w+)?|[a-z]{2}([-_][a-z]{2,4})?)?/*", re.IGNORECASE
)


class Outcome(NamedTuple):
    status: int | None = None
    reason: str | None = None  # a fault, or why the URL was not requested
    detail: str = ""
    location: str | None = None
    by_head: bool = False
    is_page: bool = False
    was_read: bool = False  # its document is in the store
    set_cookie: bool = False

    @classmethod
    def of(cls, visit: Visit, method: Method) -> "Outcome":
        return cls(
            visit.status,
            reason_for(visit),
            visit.detail,
            visit.location,
            by_head=method == "HEAD",
            is_page=has_anchors(visit.content_type) and 200 <= (visit.status or 0) < 300,
            was_read=visit.document is not None,
            set_cookie=bool(visit.location and visit.cookies),
        )


class Chain(NamedTuple):
    urls: list[str]  # the link, then each hop
    end: Outcome | None  # None while the last URL has not answered
    fragment: str | None = None  # one in a Location takes the place of the link's own


def follow(link: str, outcomes: Mapping[str, Outcome]) -> Chain:
    urls, fragment = [link], None
    outcome = outcomes.get(link)
    while outcome and outcome.location and not outcome.reason:
        url, has_fragment, text = outcome.location.partition("#")
        if has_fragment:
            fragment = text
        endless = url in urls or len(urls) > MAX_HOPS
        urls.append(url)
        outcome = Outcome(outcome.status, "redirect-loop") if endless else outcomes.get(url)
    return Chain(urls, outcome, fragment)


def doubtful_hops(chain: Chain, outcomes: Mapping[str, Outcome], repeats: Mapping[str, int]) -> list[str]:
    """The hops of a failed chain that must be asked again, with GET, before the failure counts."""
    hops = chain.urls[:-1] if chain.end and chain.end.reason in REASONS else []
    if by_head := [url for url in hops if outcomes[url].by_head]:
        return by_head
    if chain.urls[-1] not in hops:
        return []
    # A cookie gate looks like a loop until its cookie is sent. Another link may have earned the cookie by now.
    circle = hops[hops.index(chain.urls[-1]) :]
    allowed = MAX_HOPS // len(circle) if any(outcomes[url].set_cookie for url in circle) else 1
    return circle if repeats.get(circle[0], 0) < allowed else []


def visible_hops(chain: Chain, outcomes: Mapping[str, Outcome]) -> tuple[str, ...]:
    """The hops that a browser would see. In a folder, a file's other names are no redirects."""
    return tuple(
        url for previous, url in zip(chain.urls, chain.urls[1:], strict=False) if outcomes[previous].status in REDIRECTS
    )


def moved_to(chain: Chain, outcomes: Mapping[str, Outcome]) -> str | None:
    """Where the permanent redirects at the start of a chain lead."""
    moves = list(takewhile(lambda url: outcomes[url].status in (301, 308), chain.urls))
    return outcomes[moves[-1]].location if moves else None


def has_a_guess(chain: Chain, outcomes: Mapping[str, Outcome]) -> bool:
    return any(outcomes[url].detail == GUESSED for url in chain.urls[:-1])


def is_sent_home(link: str, end: str) -> bool:
    """Whether a deep link ends on its own site's home page, as many sites do in place of a 404."""
    return end == origin_of(end) + "/" and bare_host(link) == bare_host(end) and is_deep(path_of(link))


def is_deep(path: str) -> bool:
    return not _ANOTHER_NAME_FOR_HOME.fullmatch(path)
