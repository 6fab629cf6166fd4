"""Whether the end of a permanent redirect is the page's new address, or only where the server sends strangers."""

from collections import Counter
from collections.abc import Sequence
from urllib.parse import unquote

from checkweb.model.gates import is_login_url
from checkweb.model.redirects import is_deep
from checkweb.model.urls import path_of
from checkweb.report import NO_ADVICE, Finding

_CATCH_ALL = 3  # different pages that all lead to one


def doubt_redirects(findings: Sequence[Finding]) -> None:
    """Take back the suggestions that lead to a login, and the proof from those that lead to a page for everything."""
    ways_to = Counter(end for end, _ in {(each.suggestion, _page_name(each.url)) for each in findings})
    for finding in findings:
        end = finding.suggestion
        if end is None:
            continue
        if _is_sent_to_a_gate(finding):
            finding.advice = NO_ADVICE
        elif ways_to[end] >= _CATCH_ALL or (is_deep(path_of(finding.url)) and _is_a_home_page(end, finding.url)):
            finding.advice = finding.get_advice()._replace(is_proven=False)


def _is_sent_to_a_gate(finding: Finding) -> bool:
    """A login or a consent page is known by its address, or by the way back that it keeps in its query."""
    assert finding.suggestion is not None
    path, query = unquote(path_of(finding.url)), unquote(finding.suggestion.partition("?")[2])
    keeps_a_way_back = path != "/" and path in query and path not in unquote(finding.url.partition("?")[2])
    return keeps_a_way_back or (is_login_url(finding.suggestion) and not is_login_url(finding.url))


def _is_a_home_page(end: str, link: str) -> bool:
    """A project's page may well move to a host of its own, which then has its name."""
    return not is_deep(path_of(end)) and "?" not in end and _page_name(link) not in end.lower()


def _page_name(url: str) -> str:
    return path_of(url).rstrip("/").rpartition("/")[2].partition(".")[0].lower()
