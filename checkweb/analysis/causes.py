"""Which findings have one cause, and so one fix: a missing folder, a moved prefix, a dead host."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from checkweb.analysis.repairs import prefix_change, tree_of
from checkweb.model.urls import WEB_SCHEMES, folder_of, folders_down_to, origin_of
from checkweb.model.verdict import REASONS
from checkweb.report import Finding

_NO_PAGE = ("not-found", "gone")
_MANY_IN_A_FOLDER = 8


class Cause(NamedTuple):
    sentence: str
    least: int  # findings that must share it
    is_dead_folder: bool = False


def name_causes(findings: Sequence[Finding], working: Iterable[str]) -> None:
    """Give a sentence to each finding that shares its cause with another."""
    living = {above for folder in set(map(folder_of, working)) for above in folders_down_to(folder)}
    candidates = [list(_possible_causes(finding, living)) for finding in findings]
    sharing = Counter(chain.from_iterable(candidates))
    groups = defaultdict(list)
    for finding, causes in zip(findings, candidates, strict=True):
        if cause := next((cause for cause in causes if sharing[cause] >= cause.least), None):
            groups[cause].append(finding)
    for cause, group in groups.items():
        sentence = _sharpened(group) if cause.is_dead_folder else cause.sentence
        for finding in group if len(group) > 1 else ():
            finding.cause = sentence


def _sharpened(group: list[Finding]) -> str:
    """For a missing folder: where nearly all of it has gone, or else the deepest folder that its links share."""
    move, members = Counter(map(_move_of, group)).most_common(1)[0]
    if move and members >= 0.8 * len(group):
        return move
    shared = set.intersection(*(set(folders_down_to(each.url)) for each in group))
    return f"No link into {max(shared, key=len)} works"


def _possible_causes(finding: Finding, living: Collection[str]) -> Iterator[Cause]:
    """The widest first."""
    yield from _shared_causes(finding, living)
    if finding.verdict == "broken" and (tree := tree_of(finding.url)):
        yield Cause(f"Several versions or languages have the same fault, at …/{finding.url.removeprefix(tree)}", 2)


def _shared_causes(finding: Finding, living: Collection[str]) -> Iterator[Cause]:
    url, reason = finding.url, finding.reason
    if reason == "no-network":
        yield Cause("This machine has no network, so links to other sites were not checked", 2)
    elif reason in ("lost-base-path", "local-file"):
        yield Cause(REASONS[reason].sentence, 2)
    elif reason == "missing-fragment":
        yield Cause(f"Sections are missing from {url.partition('#')[0]}", 3)
    elif reason in _NO_PAGE:
        if dead := next((folder for folder in folders_down_to(url) if folder not in living), None):
            yield Cause(dead, 2, is_dead_folder=True)
        if move := _move_of(finding):
            yield Cause(move, 3)
        yield Cause(f"Pages are missing from {folder_of(url)}", _MANY_IN_A_FOLDER)
    elif url.startswith(WEB_SCHEMES) and reason != "malformed-url":
        yield Cause(f"{REASONS[reason].sentence}: {origin_of(finding.redirects[-1] if finding.redirects else url)}", 2)


def _move_of(finding: Finding) -> str | None:
    if finding.reason in _NO_PAGE and finding.suggestion and origin_of(finding.url) + "/" in finding.suggestion:
        return "Links into {} belong in {}".format(*prefix_change(finding.url, finding.suggestion))
    return None
