"""Which findings have one cause, and so one fix: a missing folder, a moved prefix, a dead host."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from checkweb.report import Finding
from checkweb.rules.repairs import prefix_change
from checkweb.rules.urls import WEB_SCHEMES, folder_of, origin_of
from checkweb.rules.verdict import REASONS

_ABOUT_ONE_URL = ("not-found", "gone", "malformed-url")
_MANY_IN_A_FOLDER = 8


def name_causes(findings: Collection[Finding], working: Iterable[str]) -> dict[str, str]:
    """A sentence for each finding that shares its cause with another."""
    living = {above for folder in set(map(folder_of, working)) for above in _folders_down_to(folder)}
    candidates = {finding.url: list(_possible_causes(finding, living)) for finding in findings}
    sharing = Counter(cause for causes in candidates.values() for cause, _ in causes)
    chosen = {
        url: next((cause for cause, least in causes if sharing[cause] >= least), None)
        for url, causes in candidates.items()
    }
    members = Counter(chosen.values())
    return {url: cause for url, cause in chosen.items() if cause and members[cause] > 1}


def _possible_causes(finding: Finding, living: Collection[str]) -> Iterator[tuple[str, int]]:
    """The most telling first, each with the number of findings that must share it."""
    url, reason = finding.url, finding.reason
    if reason == "no-network":
        yield "This machine has no network, so links to other sites were not checked", 2
    elif reason == "missing-fragment":
        yield f"Sections are missing from {url.partition('#')[0]}", 3
    elif reason not in _ABOUT_ONE_URL:
        yield f"{REASONS[reason].sentence}: {origin_of(finding.redirects[-1] if finding.redirects else url)}", 2
    elif reason != "malformed-url":
        if finding.suggestion and finding.suggestion.startswith(WEB_SCHEMES):
            yield "Links into {} belong in {}".format(*prefix_change(url, finding.suggestion)), 3
        else:
            dead = next((folder for folder in _folders_down_to(folder_of(url)) if folder not in living), None)
            if dead:
                yield f"No link into {dead} works", 2
            yield f"Pages are missing from {folder_of(url)}", _MANY_IN_A_FOLDER


def _folders_down_to(folder: str) -> Iterator[str]:
    slash = folder.index("/", 8)
    while slash >= 0:
        yield folder[: slash + 1]
        slash = folder.find("/", slash + 1)
