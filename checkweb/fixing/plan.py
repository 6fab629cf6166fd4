"""Which places in which files a fix changes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from checkweb.analysis.sources import Sources
from checkweb.analysis.suggestions.suggester import Suggester
from checkweb.crawl.results import Results
from checkweb.documents.spans import Lines
from checkweb.errors import CheckError
from checkweb.fixing.trial import Repair, Trial
from checkweb.model.addresses import is_loopback
from checkweb.model.urls import WEB_SCHEMES, host_of, origin_of
from checkweb.project import git
from checkweb.project.edits import Edit, Original, Replacement, has_changed, replaced
from checkweb.report import Finding, Origin


@dataclass
class Plan:
    edits: list[tuple[Edit, list[Repair]]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # why a file or a place was left alone


class Planner:
    def __init__(self, results: Results, sources: Sources, suggester: Suggester) -> None:
        self._suggester, self._trial, self._ignored = suggester, Trial(results, sources), git.Ignored()
        roots = (site.directory for site in results.scope.sites if site.directory)
        self._allowed = [Path(place).resolve() for place in (Path(), *results.options.sources, *roots)]

    def plan(self, findings: Iterable[Finding]) -> Plan:
        """Apply each of these findings' suggestions that is proven."""
        by_file = defaultdict(list)
        for repair in self._repairs(findings):
            by_file[Path(repair.origin.file)].append(repair)
        plan = Plan()
        for path, repairs in sorted(by_file.items()):
            try:
                self._add_file(path, repairs, plan)
            except CheckError as problem:
                plan.problems.append(str(problem))
        return plan

    def _repairs(self, findings: Iterable[Finding]) -> Iterator[Repair]:
        for finding in findings:
            if not finding.get_advice().is_proven:
                continue
            for source in finding.sources:
                origin = source.origin
                if not (origin and origin.fix and origin.fix != origin.written):
                    continue
                if finding.check == "spelling":
                    yield Repair(origin, source.page, None)
                elif not _gains_a_local_host(origin):
                    yield Repair(origin, source.page, self._suggester.target_for(finding, source.written))

    def _add_file(self, path: Path, repairs: list[Repair], plan: Plan) -> None:
        """Raises CheckError."""
        if not any(map(path.resolve().is_relative_to, self._allowed)) or path in self._ignored:
            raise CheckError(f"Left {path} alone: git ignores it, or it lies outside the roots and the sources.")
        if any(repair.target for repair in repairs) and not self._trial.is_possible(repairs[0]):
            plan.problems.append(f"Left the links in {path} alone: the program that publishes it is not known.")
            repairs = [repair for repair in repairs if repair.target is None]
        original = Original(path)
        wanted = _without_conflicts(_placed(repairs, original))
        sound = self._trial.sound_among(wanted, original.text)
        for replacement, repair in wanted.items():
            if replacement not in sound:
                where = f"{path}:{repair.origin.line}"
                plan.problems.append(f"Left {where} alone: it would not work with {replacement.new} there.")
        if sound:
            plan.edits.append((original.edit_to(replaced(original.text, sound)), list(sound.values())))


def _gains_a_local_host(origin: Origin) -> bool:
    """A preview's address, or the one that stands in for a folder's, means nothing to a visitor."""
    link = origin.fix or ""
    if not link.startswith(WEB_SCHEMES):
        return False
    return is_loopback(host_of(f"{link}/")) and not origin.written.startswith(origin_of(f"{link}/"))


def _placed(repairs: list[Repair], original: Original) -> dict[Replacement, Repair]:
    """Each repair by what it does to the text, in order. Raises CheckError."""
    lines, placed = Lines(original.text), {}
    for repair in repairs:
        _, line, column, written, fix = repair.origin
        try:
            offset = lines.offset(line, column)
        except IndexError:
            raise has_changed(original.path) from None
        if not original.text.startswith(written, offset):
            raise has_changed(original.path)
        placed[Replacement(offset, written, fix or "")] = repair
    return {replacement: placed[replacement] for replacement in sorted(placed)}


def _without_conflicts(placed: dict[Replacement, Repair]) -> dict[Replacement, Repair]:
    """A place that two findings would change in different ways is left alone."""
    conflicting: set[Replacement] = set()
    for one, following in pairwise(placed):
        if following.offset < one.offset + len(one.old):
            conflicting |= {one, following}
    return {replacement: repair for replacement, repair in placed.items() if replacement not in conflicting}
