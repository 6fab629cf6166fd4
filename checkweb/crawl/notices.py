"""Why a crawl is waiting or has slowed down, in words: for the live display, and for the report."""

import math
from collections.abc import Iterable, Iterator
from itertools import islice

from checkweb.crawl.frontier import Host
from checkweb.crawl.health.own_host import OwnHealth
from checkweb.crawl.views.endless import commonest_family

_LOOK_EVERY = 1.0  # seconds
_MANY_WAITING, _LATEST = 500, 100  # URLs


class Swelling:
    """Watches for a family of URLs that grows faster than it is requested, which the user may want to exclude."""

    def __init__(self) -> None:
        self._notice, self._waiting, self._looked_at = "", 0, -math.inf

    def notice(self, waiting: dict[str, int], now: float) -> str:
        """`waiting` has the URLs that are yet to answer, the latest last."""
        if now >= self._looked_at + _LOOK_EVERY:
            is_growing = len(waiting) > max(self._waiting, _MANY_WAITING)
            family = commonest_family(list(islice(reversed(waiting), _LATEST))) if is_growing else None
            self._notice = f"Growing: {len(waiting):,} URLs wait, the latest mostly like {family}" if family else ""
            self._waiting, self._looked_at = len(waiting), now
        return self._notice


def notice(hosts: Iterable[Host], now: float) -> str:
    """About this moment."""
    for host in hosts:
        state, pace = host.health.state, host.pace
        if state == "down":
            return f"Waiting: {host.name} is down"
        if state == "shut out":
            return f"Waiting: logging in to {host.name} again"
        if state == "given up":
            continue
        if pace.paused_until > now:
            return f"Waiting: {host.name} asked for {math.ceil(pace.paused_until - now)} s more"
        if state == "checking":
            return f"Waiting: checking whether {host.name} is well"
        if pace.is_narrowed:
            return f"Slowed down: {host.name} failed at {pace.failed_at_load} requests at once"
        if pace.is_limiting and pace.rate < math.inf:
            return f"Slowed down: {host.name} allows about {pace.rate:.0f} requests a second"
    return ""


def notes(hosts: Iterable[Host]) -> Iterator[str]:
    """About the whole crawl."""
    for host in hosts:
        health, pace = host.health, host.pace
        if not isinstance(health, OwnHealth):
            continue
        if health.seconds_down:
            yield f"{host.name} was down for about {health.seconds_down:.0f} s. checkweb waited, and asked again."
        elif pace.failed_at_load and not pace.given_up:
            yield (
                f"{host.name} failed with {pace.failed_at_load} requests at once, and worked with fewer. "
                "checkweb slowed down, and asked again."
            )
        if health.logins and pace.given_up != "shut-out":
            yield f"The login to {host.name} ended during the crawl. checkweb logged in again."
        if pace.is_limiting and pace.rate < math.inf:
            yield f"{host.name} asked for fewer requests, so checkweb slowed down."
