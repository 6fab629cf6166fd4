"""The order of a report that is read from the top: what is new before what is not, and then the worst first."""

from collections import Counter, defaultdict
from typing import NamedTuple

from checkweb.report import Finding, Report

_HEADINGS = {
    "broken": "Broken", "unverified": "Unverified", "warning": "Warnings", "spelling": "Spelling", "audit": "Audit",
}  # fmt: skip
_AGES = ("new", "seen before", "known")


class Section(NamedTuple):
    kind: str
    findings: list[Finding]
    age: str | None  # only where the reader has to tell two sections of one kind apart, or known findings from new

    @property
    def heading(self) -> str:
        age = f", {self.age}" if self.age else ""
        return f"{_HEADINGS[self.kind]}{age} ({len(self.findings):,})"


def kind_of(finding: Finding) -> str:
    """Spelling and the audit have sections of their own. Any other finding stands under its verdict."""
    return finding.check if finding.check in _HEADINGS else finding.verdict


def sections_of(report: Report, with_known: bool = False) -> list[Section]:
    newly_broken = set(report.since_last_run.new) if report.since_last_run else None

    def age_of(finding: Finding) -> str:
        if finding.known:
            return "known"
        was_broken = newly_broken is not None and finding.verdict == "broken" and finding.subject not in newly_broken
        return "seen before" if was_broken else "new"

    groups = defaultdict(list)
    for finding in report.findings:
        if with_known or not finding.known:
            groups[kind_of(finding), age_of(finding)].append(finding)

    def rank(group: tuple[str, str]) -> tuple[bool, int, int]:
        kind, age = group
        return age == "known", list(_HEADINGS).index(kind), _AGES.index(age)

    ages_of_kind = Counter(kind for kind, _ in groups)
    return [
        Section(kind, groups[kind, age], age if ages_of_kind[kind] > 1 or age == "known" else None)
        for kind, age in sorted(groups, key=rank)
    ]
