"""When a failed request deserves another try.

Many servers mishandle HEAD, so a failed HEAD proves nothing and is repeated as a GET at once. A failure that
may pass is retried after a growing wait. A timeout has been a long wait already, so it always counts as a try,
and is not followed by another wait. A 429 is a request to wait, so it keeps its method.
"""

from typing import NamedTuple

from checkweb.model.visit import Method, Visit

LONGEST_WAIT = 60.0  # seconds; a server that asks for more has said no
REFUSALS = ("rate-limited", "unavailable")
_FIRST_WAIT = 0.5
_TRIES_TO_FIND_THE_PACE = 4
_PASSING = frozenset(
    {"timeout", "reset", "cut-short", "rate-limited", "unavailable", "server-error", "dns-failure", "unreachable"}
)
_BEFORE_ANY_METHOD = frozenset({"private-address", "no-such-host", "no-network", "host-given-up"})


class Retry(NamedTuple):
    method: Method
    wait: float
    counts: bool  # against --max-retries


def next_try(
    visit: Visit, reason: str, method: Method, retries: int, allowed: int, only_the_pace: bool
) -> Retry | None:
    """`only_the_pace` says that this was a refusal by a host that is known to serve what it refused before."""
    if (visit.retry_after or 0) > LONGEST_WAIT:
        return None
    if method == "HEAD" and reason != "rate-limited" and reason not in _BEFORE_ANY_METHOD:
        return Retry("GET", 0, counts=reason == "timeout")
    if retries < allowed and (reason in _PASSING or visit.status == 408):
        wait = 0 if reason == "timeout" else _FIRST_WAIT * 2**retries
        if reason in REFUSALS:  # the host's pace spaces out the first try; a second refusal calls for more patience
            wait *= 1.5 if retries else 0.2
        return Retry(method, min(wait, LONGEST_WAIT), counts=True)
    if only_the_pace and retries < allowed + _TRIES_TO_FIND_THE_PACE:
        return Retry(method, 2 * _FIRST_WAIT, counts=True)
    return None


def second_look(method: Method) -> Retry:
    """For an answer that is believed only if it is the same a little later."""
    return Retry(method, _FIRST_WAIT, counts=False)
