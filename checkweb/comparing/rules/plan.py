"""Which redirects to add to the rules that are there, so that each old address reaches its page in one hop."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from checkweb.comparing.rules.format import Format, Redirect
from checkweb.model.hosting import Rule, Rules
from checkweb.model.redirects import MAX_HOPS
from checkweb.model.urls import origin_of, path_of, resolve
from checkweb.model.visit import REDIRECTS
from checkweb.report import Finding


class Plan(NamedTuple):
    redirects: list[Redirect]
    refused: dict[str, list[str]]  # why some addresses get none, and those addresses


def plan(findings: Iterable[Finding], file: Format) -> Plan:
    existing, refused = Rules(file.rules), defaultdict(list)
    wanted: dict[str, Redirect] = {}
    for finding in findings:
        if finding.verdict != "broken" or not finding.suggestion:
            continue
        redirect = Redirect(finding.url, finding.suggestion, hides_a_file=finding.status == 200)
        if finding.reason == "wrong-page" and not finding.redirects:
            refused["another page lives there"].append(finding.url)
        elif _next_hop(existing, redirect.target, only_sure=True):
            refused["a rule in the file redirects its new page"].append(finding.url)
        elif _catches_its_target(redirect) or not file.can_say(redirect):
            refused["this format cannot match that address alone"].append(finding.url)
        else:
            wanted[redirect.source] = redirect
    for shortcut in list(_shortcuts(file.rules, existing, wanted)):
        if file.can_say(shortcut) and not _catches_its_target(shortcut):
            wanted.setdefault(shortcut.source, shortcut)
    redirects = []
    paths_without_query = {each.path for each in wanted.values() if not each.query}
    for source, redirect in sorted(wanted.items(), key=lambda item: (not item[1].query, item[0])):
        if _is_there(existing, redirect):
            continue
        is_caught = any(existing.matching(source))
        if is_caught and not file.can_override():
            refused["the file sends it elsewhere"].append(source)
        else:
            is_the_narrower = bool(redirect.query) and redirect.path in paths_without_query
            redirects.append(redirect._replace(overrides=is_caught or is_the_narrower))
    return Plan(redirects, refused)


def _shortcuts(rules: Iterable[Rule], existing: Rules, wanted: dict[str, Redirect]) -> Iterator[Redirect]:
    """Where a rule that is there leads to a new rule's source, a redirect that skips that hop."""
    if wanted:
        for rule in rules:
            if rule.status not in REDIRECTS or not rule.source or rule.query:
                continue
            source = hop = origin_of(next(iter(wanted))) + rule.source
            for _ in range(MAX_HOPS):
                hop = _next_hop(existing, hop) or ""
                if hop in wanted:
                    yield Redirect(source, wanted[hop].target, hides_a_file=rule.forced)
                if hop in wanted or not hop:
                    break


def _next_hop(existing: Rules, url: str, only_sure: bool = False) -> str | None:
    """Where the file redirects a URL. A wide rule that yields to files is not sure to apply."""
    for rule, target in existing.matching(url):
        if rule.forced or rule.source or not only_sure:
            with suppress(ValueError):
                hop = resolve(target, url) if rule.status in REDIRECTS else None
                return hop.partition("#")[0] if hop and hop != url else None
    return None


def _is_there(existing: Rules, redirect: Redirect) -> bool:
    """It may have been written by an earlier run, and not be published yet."""
    hop = _next_hop(existing, redirect.source)
    if hop not in (redirect.target, origin_of(redirect.target) + redirect.location):
        return False
    return next(existing.matching(redirect.source))[0].forced or not redirect.hides_a_file


def _catches_its_target(redirect: Redirect) -> bool:
    """A rule without a query matches its path with any."""
    return not redirect.query and redirect.path == path_of(redirect.target)
