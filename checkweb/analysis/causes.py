"""Which findings have one cause, and so one fix: a missing folder, a moved prefix, a dead host."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator

from checkweb.analysis.repairs import prefix_change
from checkweb.model.urls import folder_of, origin_of
from checkweb.model.verdict import REASONS
from checkweb.report import Finding

_NO_PAGE = ("not-found", "gone")
_MANY_IN_A_FOLDER = 8
_DEAD_FOLDER = "No link into"


def name_causes(findings: Collection[Finding], working: Iterable[str]) -> dict[str, str]:
    """A sentence for each finding that shares its cause with another."""
    living = {above for folder in set(map(folder_of, working)) for above in _folders_down_to(folder)}
    candidates = {finding.url: list(_possible_causes(finding, living)) for finding in findings}
    sharing = Counter(cause for causes in candidates.values() for cause, _ in causes)
    groups = defaultdict(list)
    for finding in findings:
        if cause := next((cause for cause, least in candidates[finding.url] if sharing[cause] >= least), None):
            groups[cause].append(finding)
    named: dict[str, str] = {}
    for cause, group in groups.items():
        if len(group) > 1:
            named |= dict.fromkeys((finding.url for finding in group), _sharpened(cause, group))
    return named


def _sharpened(cause: str, group: list[Finding]) -> str:
    """For a missing folder: where nearly all of it has gone, or else the deepest folder that its links share."""
    if not cause.startswith(_DEAD_FOLDER):
        return cause
    move, members = Counter(map(_move_of, group)).most_common(1)[0]
    if move and members >= 0.8 * len(group):
        return move
    shared = (
        above
        for above in _folders_down_to(folder_of(group[0].url))
        if all(each.url.startswith(above) for each in group)
    )
    return f"{_DEAD_FOLDER} {max(shared, key=len)} works"


def _possible_causes(finding: Finding, living: Collection[str]) -> Iterator[tuple[str, int]]:
    """The widest first, each with the number of findings that must share it."""
    url, reason = finding.url, finding.reason
    if reason == "no-network":
        yield "This machine has no network, so links to other sites were not checked", 2
    elif reason == "missing-fragment":
        yield f"Sections are missing from {url.partition('#')[0]}", 3
    elif reason in _NO_PAGE:
        if dead := next((folder for folder in _folders_down_to(folder_of(url)) if folder not in living), None):
            yield f"{_DEAD_FOLDER} {dead} works", 2
        if move := _move_of(finding):
            yield move, 3
        yield f"Pages are missing from {folder_of(url)}", _MANY_IN_A_FOLDER
    elif reason != "malformed-url":
        yield f"{REASONS[reason].sentence}: {origin_of(finding.redirects[-1] if finding.redirects else url)}", 2


def _move_of(finding: Finding) -> str | None:
    if finding.reason in _NO_PAGE and finding.suggestion and origin_of(finding.url) + "/" in finding.suggestion:
        return "Links into {} belong in {}".format(*prefix_change(finding.url, finding.suggestion))
    return None


def _folders_down_to(folder: str) -> Iterator[str]:
    slash = folder.index("/", 8)
    while slash >= 0:
        yield folder[: slash + 1]
        slash = folder.find("/", slash + 1)
