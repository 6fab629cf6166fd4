"""Which findings have one cause, and so one fix: a missing folder, a moved prefix, a dead host."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from checkweb.analysis.suggestions.names import tree_of
from checkweb.analysis.suggestions.suggester import Suggester
from checkweb.model.urls import WEB_SCHEMES, folder_of, folders_down_to, origin_of, prefix_change
from checkweb.model.verdict import REASONS
from checkweb.report import Finding

_NO_PAGE = ("not-found", "gone")
_MANY_IN_A_FOLDER = _MANY_PAGES = 8
_NEARLY_ALL = 0.8


class Cause(NamedTuple):
    sentence: str
    least: int  # findings that must share it
    is_dead_folder: bool = False
    is_move: bool = False


def name_causes(findings: Sequence[Finding], suggester: Suggester) -> None:
    """Give a sentence to each finding that shares its cause with another."""
    if len(findings) < 2:
        return
    causes = _Causes(suggester)
    candidates = [list(causes.possible_for(finding)) for finding in findings]
    sharing = Counter(chain.from_iterable(candidates))
    groups = defaultdict(list)
    for finding, possible in zip(findings, candidates, strict=True):
        if cause := next((cause for cause in possible if sharing[cause] >= cause.least), None):
            groups[cause].append(finding)
    for cause, group in groups.items():
        if len(group) > 1:
            sentence = causes.sentence_for(cause, group)
            for finding in group:
                finding.cause = sentence


class _Causes:
    def __init__(self, suggester: Suggester) -> None:
        self._suggester = suggester

    def possible_for(self, finding: Finding) -> Iterator[Cause]:
        """The widest first."""
        url, reason = finding.url, finding.reason
        if reason == "no-network":
            yield Cause("This machine has no network, so links to other sites were not checked", 2)
        elif reason in ("lost-base-path", "local-file"):
            yield Cause(REASONS[reason].sentence, 2)
        elif reason == "missing-fragment":
            page, _, fragment = url.partition("#")
            yield Cause(f"Many pages lack the section #{fragment}", _MANY_PAGES)
            yield Cause(f"Sections are missing from {page}", 3)
        elif reason in _NO_PAGE:
            yield from self._for_a_missing_page(finding)
        elif reason == "permanent-redirect":
            yield Cause(f"Several pages on {origin_of(url)} have moved, and their links still use the old addresses", 2)
        elif url.startswith(WEB_SCHEMES) and reason != "malformed-url":
            origin, fault = origin_of([url, *finding.redirects][-1]), REASONS[reason].sentence
            yield Cause(f"Several links to {origin} have the same fault: {fault[0].lower()}{fault[1:]}", 2)
        if finding.verdict == "broken" and (tree := tree_of(url)):
            yield Cause(f"Several versions or languages have the same fault, at …/{url.removeprefix(tree)}", 2)

    def sentence_for(self, cause: Cause, group: list[Finding]) -> str:
        """For missing pages: where nearly all of them have gone, or else the deepest folder that they share."""
        if not (cause.is_dead_folder or cause.is_move):
            return cause.sentence
        moves = [self._guessed_move(finding) for finding in group]
        move, members = Counter(moves).most_common(1)[0]
        if move and members >= _NEARLY_ALL * len(group):
            # Moves are guessed from names alone. History may know better, so it is asked about one of them.
            example = group[moves.index(move)]
            if _move_to(example.suggestion, example) == move:
                return move
        shared = max(set.intersection(*(set(folders_down_to(each.url)) for each in group)), key=len)
        return f"No link into {shared} works" if cause.is_dead_folder else f"Pages are missing from {shared}"

    def _for_a_missing_page(self, finding: Finding) -> Iterator[Cause]:
        if dead := next(
            (folder for folder in folders_down_to(finding.url) if folder not in self._living_folders), None
        ):
            yield Cause(dead, 2, is_dead_folder=True)
        if move := self._guessed_move(finding):
            yield Cause(move, 3, is_move=True)
        yield Cause(f"Pages are missing from {folder_of(finding.url)}", _MANY_IN_A_FOLDER)

    def _guessed_move(self, finding: Finding) -> str | None:
        return _move_to(self._suggester.guess(finding), finding)

    @cached_property
    def _living_folders(self) -> set[str]:
        folders = {url[: url.rfind("/") + 1] for url in self._suggester.working}
        return {above for folder in folders for above in folders_down_to(folder)}


def _move_to(target: str | None, finding: Finding) -> str | None:
    if target is None or not target.startswith(origin_of(finding.url) + "/"):
        return None
    return "Links into {} belong in {}".format(*prefix_change(finding.url, target))
