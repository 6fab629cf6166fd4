"""--archive: the Wayback Machine's copies of dead outside links, by its availability API."""

import asyncio
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlencode

from checkweb.crawl.dispatch import Dispatcher
from checkweb.crawl.results import Results
from checkweb.crawl.scope import Scope
from checkweb.model.addresses import exposure_of, literal_addresses
from checkweb.model.urls import WEB_SCHEMES, host_of, origin_of, resolve
from checkweb.model.visit import Visitor
from checkweb.report import Advice, Finding
from checkweb.runtime.tasks import Tasks

_API = "https://archive.org/wayback/available"
_RATE = 1  # requests a second; it answers 429 to those who ask for more than it can give
_DEAD = ("not-found", "gone", "no-such-host", "refused")
_COPY = re.compile(r"https?://web\.archive\.org/web/\d+/.*")


async def look_up_copies(results: Results, visitor: Visitor) -> None:
    dead = [each for each in results.findings.values() if each.reason in _DEAD and _may_be_told(each.url, results)]
    options = replace(results.options, rate=results.options.rate or _RATE, host_concurrency=1)
    scope = Scope(results.scope.sites, options)
    async with Tasks() as tasks:
        dispatcher = Dispatcher(scope, options, visitor, lambda _: None, tasks)
        answered: Iterable[bool] = await asyncio.gather(*(_look_up(each, scope, dispatcher) for each in dead))
    if failures := sum(not each for each in answered):
        results.notes.append(f"The Wayback Machine gave no answer for {failures:,} of the dead links. Try again later.")


def _may_be_told(url: str, results: Results) -> bool:
    """Only of what is somebody else's, and public."""
    is_outside = url.startswith(WEB_SCHEMES) and not results.scope.is_own(origin_of(url))
    return is_outside and "." in host_of(url) and exposure_of(literal_addresses(host_of(url))) == "public"


async def _look_up(finding: Finding, scope: Scope, dispatcher: Dispatcher) -> bool:
    """Returns whether there was an answer."""
    question = f"{_API}?{urlencode({'url': finding.url})}"
    _, visit, reason = await dispatcher.load(scope.rewritten(question) or question, "bytes")
    with suppress(ValueError, KeyError, TypeError, AttributeError):
        if not reason and visit.raw:
            copy = json.loads(visit.raw.body)["archived_snapshots"].get("closest", {})
            if copy.get("available") and str(copy.get("status")) == "200" and _COPY.fullmatch(copy["url"]):
                url = resolve(copy["url"].replace("http:", "https:", copy["url"].startswith("http:")), _API)
                finding.advice = Advice(url, "the Wayback Machine has a copy", is_proven=True)
            return True
    return False
