"""--archive: the Wayback Machine's copies of dead outside links, by its availability API.

A page's last copies often show what replaced it: an error, or a domain for sale. So the copy that is asked for is from
when the link last worked, or else from when it was written, or else the first.
"""

import asyncio
import json
import time
from dataclasses import replace
from urllib.parse import urlencode

from checkweb.analysis.suggestions.discretion import may_be_private, may_hold_a_secret
from checkweb.analysis.suggestions.witnesses import Witnesses
from checkweb.crawl.dispatch import Dispatcher
from checkweb.crawl.results import Results
from checkweb.crawl.scope import Scope
from checkweb.http.dns import NoRoute, Resolver
from checkweb.model.urls import WEB_SCHEMES, origin_of, resolve
from checkweb.model.visit import Visitor
from checkweb.patterns import regex
from checkweb.report import NO_ADVICE, Advice, Finding
from checkweb.runtime.tasks import Tasks

_API = "https://archive.org/wayback/available"
_RATE = 1  # requests a second; it answers 429 to those who ask for more than it can give
_DEAD = ("not-found", "gone", "no-such-host", "refused")
_COPY = regex(r"https?(://web\.archive\.org/web/(\d{4})\d*/.*)")
_FIRST_DAY = "19960101"  # of the archive
_YEARS_LATER = 2  # a copy from still later may be of another owner's page
_PAGES = 3  # that link a URL, whose history is asked when it was written


async def look_up_copies(results: Results, witnesses: Witnesses, visitor: Visitor) -> None:
    dead = [each for each in results.findings.values() if each.reason in _DEAD and _is_outside(each.url, results)]
    public = await _public_among(dead, Resolver(results.options.timeout))
    urls = {finding.url for finding in public}
    pages = results.pages_by(lambda document: urls.intersection(document.links))
    days = {url: _day_that_it_worked(url, pages.get(url, []), results, witnesses) for url in urls}
    options = replace(results.options, rate=results.options.rate or _RATE, host_concurrency=1)
    scope = Scope(results.scope.sites, options)
    async with Tasks() as tasks:
        dispatcher = Dispatcher(scope, options, visitor, None, tasks)
        answered = await asyncio.gather(*(_look_up(each, days[each.url], scope, dispatcher) for each in public))
    if failures := answered.count(False):
        results.notes.append(f"The Wayback Machine gave no answer for {failures:,} of the dead links. Try again later.")
    if withheld := len(dead) - len(public):
        results.notes.append(
            f"The Wayback Machine was not asked about {withheld:,} of the dead links, "
            "which may be private or hold a secret."
        )


def _is_outside(url: str, results: Results) -> bool:
    return url.startswith(WEB_SCHEMES) and not results.scope.is_own(origin_of(url))


async def _public_among(findings: list[Finding], resolver: Resolver) -> list[Finding]:
    async def addresses_of(host: str) -> list[str]:
        try:
            return await resolver.addresses(host)
        except NoRoute:
            return []

    harmless = [each for each in findings if not may_hold_a_secret(each.url)]
    origins = list({origin_of(each.url) for each in harmless})
    answers = await asyncio.gather(*(may_be_private(f"{origin}/", addresses_of) for origin in origins))
    is_private = dict(zip(origins, answers, strict=True))
    return [each for each in harmless if not is_private[origin_of(each.url)]]


def _day_that_it_worked(url: str, pages: list[str], results: Results, witnesses: Witnesses) -> str | None:
    """A day on which a link worked, as YYYYMMDD, if the state or git knows of one."""
    moment = results.store.worked_at(url)
    for page in pages[:_PAGES]:
        if moment is None and (git := witnesses.git_near(page)):
            moment = git.time_of_writing(page, url)
    return None if moment is None else time.strftime("%Y%m%d", time.gmtime(moment))


async def _look_up(finding: Finding, day: str | None, scope: Scope, dispatcher: Dispatcher) -> bool:
    """Give a finding the nearest copy as its advice. Returns whether there was an answer."""
    question = f"{_API}?{urlencode({'url': finding.url, 'timestamp': day or _FIRST_DAY})}"
    _, visit, reason = await dispatcher.load(scope.rewritten(question) or question, "bytes")
    if reason or not visit.raw:
        return False
    try:
        finding.advice = _advice_in(visit.raw.body, day)
    except (ValueError, KeyError, TypeError, AttributeError):  # it is not the answer that the API promises
        return False
    return True


def _advice_in(answer: bytes, day: str | None) -> Advice:
    closest = json.loads(answer)["archived_snapshots"].get("closest", {})
    copy = closest.get("available") and str(closest.get("status")) == "200" and _COPY.fullmatch(closest["url"])
    if not copy:
        return NO_ADVICE
    url = resolve(f"https{copy[1]}", _API)
    if day and int(copy[2]) > int(day[:4]) + _YEARS_LATER:
        return Advice(url, f"the Wayback Machine has a copy, but only from {copy[2]}")
    return Advice(url, "the Wayback Machine has a copy", is_proven=True)
