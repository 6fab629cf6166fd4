"""`checkweb compare OLD NEW`: check that the old site's addresses still reach their pages, and write redirects."""

import os

from checkweb.cli.check import plan_outputs, watch, write_reports
from checkweb.comparing.comparison import SiteComparison, for_a_comparison
from checkweb.comparing.rules.file import RulesFile
from checkweb.errors import CheckError
from checkweb.options import Options
from checkweb.report import Report


async def compare(roots: list[str], options: Options, rules: str | None) -> int:
    if len(roots) != 2 or roots[1] == "-":
        raise CheckError("Give the old site and the new one, as in: checkweb compare https://example.org/ ./public")
    old, new = roots
    options = for_a_comparison(options)
    files = plan_outputs(options, inventory=False)
    _refuse_to_overwrite([old, rules, options.baseline, *options.output])
    rules_file = RulesFile(rules) if rules else None
    async with SiteComparison(old, new, options) as comparison:
        report = await watch(comparison, options)
        if rules_file and not report.interrupted:
            _add_rules(rules_file, report)
        write_reports(report, options, files)
    return report.exit_code


def _refuse_to_overwrite(paths: list[str | os.PathLike[str] | None]) -> None:
    real = [os.path.realpath(path) for path in paths if path]
    if twice := next((path for path in real if real.count(path) > 1), None):
        raise CheckError(f"{twice} is named twice, so it would be overwritten.")


def _add_rules(file: RulesFile, report: Report) -> None:
    try:
        report.notes = [*report.notes, *file.add(report.findings)]
    except CheckError as failure:  # the reports can still be written
        report.unsaved = str(failure)
