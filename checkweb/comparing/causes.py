"""Which lost addresses have one cause: a folder that has moved or gone, or a page that has lost its sections."""

from collections import defaultdict
from collections.abc import Iterable
from os.path import commonprefix

from checkweb.model.urls import folder_of
from checkweb.report import Finding

_LEAST = 3  # findings that must share a cause


def name_causes(findings: Iterable[Finding]) -> None:
    groups = defaultdict(list)
    for finding in findings:
        groups[_cause_of(finding)].append(finding)
    for cause, group in groups.items():
        if cause and len(group) >= _LEAST:
            for finding in group:
                finding.cause = cause


def _cause_of(finding: Finding) -> str | None:
    if finding.reason == "lost-anchor":
        return f"Anchors have gone from {finding.url.partition('#')[0]}"
    if finding.reason != "lost-page":
        return None
    if not finding.suggestion:
        return f"No new page has the text of these pages in {_folder_above(finding.url)}"
    before, after = _folder_above(finding.url).split("/"), _folder_above(finding.suggestion).split("/")
    if before == after:
        return f"Pages have been renamed in {'/'.join(before)}"
    # The subfolders that have moved along are no cause of their own. The first three parts are the origin's.
    along = len(commonprefix([before[:2:-1], after[:2:-1]]))  # noqa: RUF071
    return f"Pages have moved from {'/'.join(before[:-along])}/ to {'/'.join(after[:-along])}/"


def _folder_above(url: str) -> str:
    """A page's own folder is only its name, if its address ends in a slash."""
    return folder_of(url if url.count("/") == 3 else url.removesuffix("/"))
