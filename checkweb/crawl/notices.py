"""Why a crawl is waiting or has slowed down, in words: for the live display, and for the report."""

import math
from collections.abc import Iterable, Iterator

from checkweb.crawl.doubts import OwnHealth
from checkweb.crawl.frontier import Host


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
