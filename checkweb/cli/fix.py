"""`checkweb fix ROOT`: a patch on stdout, or the files changed, and on stderr the report of what is left."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from checkweb.api import Crawl
from checkweb.cli.check import plan_outputs, watch, write_files
from checkweb.cli.terminal import read_key, standard_output, wants_colour
from checkweb.errors import CheckError
from checkweb.fixing.plan import Plan
from checkweb.fixing.trial import Repair
from checkweb.options import Options
from checkweb.output import write_report
from checkweb.output.wording import count, plain
from checkweb.project.patches import patch_of, place_to_apply
from checkweb.report import Advice, Finding, Origin, Report, tally


class Wishes(NamedTuple):
    write: bool = False
    interactive: bool = False
    redirects: bool = False
    only_words: bool = False


async def fix(roots: list[str], options: Options, wishes: Wishes) -> int:
    options = replace(options, fixing=True, term=(), warc=None, spelling=options.spelling or wishes.only_words)
    files = plan_outputs(options, inventory=False)
    async with Crawl(roots, options, defers_advice=True) as crawl:
        report = await watch(crawl, options)
        wanted = [] if report.interrupted else [each for each in report.findings if _is_wanted(each, wishes)]
        if wishes.interactive:
            _ask_about(wanted)
        for finding in report.findings:  # once a file has changed, its places can no longer be found
            finding.get_advice()
            finding.sources = tuple(finding.sources)
        plan = crawl.planner().plan(wanted)
        made = _write(plan) if wishes.write else _print_patch(plan, report)
        left = _without(report, {repair.origin for repair in made})
        failures = write_files(left, options, files)
        left.notes = [*left.notes, *plan.problems, *failures, *_summary(made, wanted, options, wishes)]
        write_report(left, "text", sys.stderr, everything=options.all, colour=wants_colour(sys.stderr))
    return left.exit_code if wishes.write else report.exit_code


def _is_wanted(finding: Finding, wishes: Wishes) -> bool:
    if wishes.only_words:
        return finding.check == "spelling"
    return finding.reason != "permanent-redirect" or wishes.redirects


def _write(plan: Plan) -> list[Repair]:
    """Returns the repairs that were made, and adds to the plan's problems why any file could not be written."""
    made = []
    for edit, repairs in plan.edits:
        try:
            edit.write()
            made += repairs
        except CheckError as problem:
            plan.problems.append(str(problem))
    return made


def _print_patch(plan: Plan, report: Report) -> list[Repair]:
    edits = [edit for edit, _ in plan.edits]
    roots = [Path(site.directory) for site in report.sites if site.directory]
    place = place_to_apply([edit.path for edit in edits], roots)
    with standard_output() as out:
        out.buffer.writelines(patch_of(edits, place))
    if place != Path.cwd().resolve():
        plan.problems.append(f"Apply the patch in {place}, since git passes over files outside the working folder.")
    return [repair for _, repairs in plan.edits for repair in repairs]


def _summary(made: list[Repair], findings: list[Finding], options: Options, wishes: Wishes) -> Iterator[str]:
    links = count(sum(repair.target is not None for repair in made), "link")
    words = count(sum(repair.target is None for repair in made), "word")
    what = words if wishes.only_words else f"{links} and {words}" if options.spelling else links
    files = count(len({repair.origin.file for repair in made}), "file")
    if wishes.write:
        yield f"Changed {what} in {files}."
    else:
        yield f"The patch changes {what} in {files}." + (" Add --write to change the files." if made else "")
    if not wishes.interactive and (in_doubt := sum(bool(_choices(finding)) for finding in findings)):
        yield f"Add --interactive to decide on {count(in_doubt, 'suggestion')} that nothing proves."


def _choices(finding: Finding) -> tuple[str, ...]:
    """What a person may choose from, for a finding that has a place to edit and no proven suggestion."""
    advice = finding.get_advice()
    choices = (advice.suggestion,) if advice.suggestion else advice.candidates
    if advice.is_proven or not choices or not any(source.origin for source in finding.sources):
        return ()
    return choices


def _ask_about(findings: list[Finding]) -> None:
    """Let a person prove suggestions, with one key for each finding."""
    for finding in findings:
        if not (choices := _choices(finding)):
            continue
        advice = finding.get_advice()
        origin = next(filter(None, (source.origin for source in finding.sources)))
        lines = ["", f"{origin.file}:{origin.line}  {origin.written}"]
        lines += [f"  {number}  {_as_written(choice, finding)}" for number, choice in enumerate(choices, 1)]
        prompt = "A number, s to skip, or q to stop asking: "
        print(*map(plain, lines), prompt, sep="\n", end="", file=sys.stderr, flush=True)
        key = read_key()
        print(plain(key), file=sys.stderr)
        chosen = dict(zip("123", choices, strict=False)).get(key)
        finding.advice = Advice(chosen, "you chose it", is_proven=True) if chosen else advice
        if key in ("q", ""):
            return


def _as_written(choice: str, finding: Finding) -> str:
    """How a choice would stand in the first file that has the finding. Sources take their fixes from the advice."""
    finding.advice = Advice(choice)
    fixes = (source.origin.fix for source in finding.sources if source.origin)
    return next(filter(None, fixes), choice)


def _without(report: Report, fixed: set[Origin]) -> Report:
    """The report of what is left once these places are mended."""
    left = []
    for finding in report.findings:
        sources = [source for source in finding.sources if source.origin not in fixed]
        if sources or not finding.pages:
            pages = list(dict.fromkeys(source.page for source in sources))
            known = {source.page for source in sources if source.known}
            is_known = finding.known or (bool(pages) and len(known) == len(pages))
            left.append(replace(finding, sources=sources, pages=pages, known_pages=known, known=is_known))
    summary = report.summary._replace(**tally(left))
    return replace(
        report, findings=left, summary=summary, since_baseline=None, since_last_run=None, is_after_fixing=True
    )
