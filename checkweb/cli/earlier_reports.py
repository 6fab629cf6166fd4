"""When a check cannot run, the report of an earlier one must not stay at --output, where CI would publish it."""

import os
from collections.abc import Iterable
from contextlib import suppress

from checkweb.errors import CheckError


class EarlierReports:
    def __init__(self) -> None:
        self._versions: dict[str, tuple[int, int]] = {}

    def note(self, paths: Iterable[str | os.PathLike[str]]) -> None:
        """Remember the files that stand at these paths before the run."""
        for path in map(str, paths):
            is_a_stream = os.path.abspath(path).startswith(("/dev/std", "/dev/fd/", "/proc/"))  # it may lead to a log
            if not is_a_stream and os.access(path, os.W_OK):
                self._versions[path] = _version_of(path)

    def withdraw(self, problem: str) -> None:
        """Replace each report that this run has not written anew by one that names the problem."""
        for path, version in self._versions.items():
            with suppress(OSError):  # the user needs to hear of the first problem, and not of this one
                if _version_of(path) == version:
                    _withdraw(path, problem)


def _version_of(path: str) -> tuple[int, int]:
    status = os.stat(path)
    return status.st_ino, status.st_mtime_ns


def _withdraw(path: str, problem: str) -> None:
    from checkweb.output import write_report
    from checkweb.output.recognition import format_of_report
    from checkweb.report import Gap, Report, Summary

    format = format_of_report(path)
    if format is None:  # some other file, which was named by mistake
        return
    nothing = Summary(pages=0, urls=0, links=0, broken=0, unverified=0, warning=0, seconds=0.0)
    report = Report([], nothing, [], complete=False, gaps=[Gap("not-run", problem)], unsaved=problem)
    try:
        write_report(report, format, path)
    except CheckError:  # the disk is full
        os.remove(path)
