"""`checkweb fix ROOT`: a patch on stdout, or the files changed, and on stderr the report of what is left."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from checkweb.api import Crawl
from checkweb.cli.check import plan_outputs, watch, write_files
from checkweb.cli.terminal import read_key, standard_output, wants_colour
from checkweb.errors import CheckError
from checkweb.options import Options
from checkweb.output import write_report
from checkweb.output.wording import count, plain
from checkweb.project import git
from checkweb.project.edits import edit_of
from checkweb.report import Advice, Finding, Origin, Report, tally


class Wishes(NamedTuple):
    write: bool = False
    interactive: bool = False
    redirects: bool = False


async def fix(roots: list[str], options: Options, wishes: Wishes) -> int:
    options = replace(options, fixing=True, term=(), warc=None)
    files = plan_outputs(options, inventory=False)
    async with Crawl(roots, options) as crawl:
        report = await watch(crawl, options)
        if wishes.interactive and not report.interrupted:
            _offer_candidates(report)
        for finding in report.findings:
            finding.sources = tuple(finding.sources)
        fixed, problems = (set(), []) if report.interrupted else _apply(report, options, wishes)
        left = _without(report, fixed)
        problems += write_files(left, options, files)
        words = len(fixed & {fix for each in report.findings if each.check == "spelling" for fix in _fixes(each)})
        done = f"{'Changed' if wishes.write else 'The patch changes'} {count(len(fixed) - words, 'link')}"
        done += f" and {count(words, 'word')}" * options.spelling
        hint = " Add --write to change the files." * (bool(fixed) and not wishes.write)
        left.notes = [*left.notes, *problems, f"{done} in {count(len({each.file for each in fixed}), 'file')}.{hint}"]
        write_report(left, "text", sys.stderr, everything=options.all, colour=wants_colour(sys.stderr))
    return left.exit_code if wishes.write else report.exit_code


def _apply(report: Report, options: Options, wishes: Wishes) -> tuple[set[Origin], list[str]]:
    """Returns what was fixed, and why any file was left alone."""
    places = [Path(), *map(Path, options.sources), *(Path(site.directory) for site in report.sites if site.directory)]
    fixed, problems, ignored = set(), [], git.Ignored()
    for path, origins in sorted(_by_file(report, wishes.redirects).items()):
        try:
            if not any(path.resolve().is_relative_to(place.resolve()) for place in places) or path in ignored:
                raise CheckError(f"Left {path} alone: git ignores it, or it lies outside the roots and the sources.")
            edit = edit_of(path, origins)
            if wishes.write:
                edit.write()
            else:
                with standard_output() as out:
                    out.buffer.writelines(edit.patch())
            fixed.update(origins)
        except CheckError as problem:
            problems.append(str(problem))
    return fixed, problems


def _by_file(report: Report, redirects: bool) -> dict[Path, list[Origin]]:
    """A place that two findings would change in different ways is left alone."""
    findings = (each for each in report.findings if each.reason != "permanent-redirect" or redirects)
    origins = {origin for finding in findings for origin in _fixes(finding)}
    wishes, by_file = Counter(origin[:3] for origin in origins), defaultdict(list)
    for origin in origins:
        if wishes[origin[:3]] == 1:
            by_file[Path(origin.file)].append(origin)
    return by_file


def _fixes(finding: Finding) -> Iterator[Origin]:
    origins = filter(None, (source.origin for source in finding.sources))
    return (each for each in origins if each.fix and each.fix != each.written)


def _offer_candidates(report: Report) -> None:
    for finding in filter(
        lambda each: each.candidates and any(source.origin for source in each.sources), report.findings
    ):
        origin = next(filter(None, (source.origin for source in finding.sources)))
        lines = [f"{origin.file}:{origin.line}  {origin.written}"]
        candidates = finding.candidates
        for number, candidate in enumerate(candidates, 1):
            finding.advice = Advice(candidate, candidates=candidates)  # its sources then have the fixes for this one
            shown = next(filter(None, (source.origin and source.origin.fix for source in finding.sources)), None)
            lines.append(f"  {number}  {shown or finding.suggestion}")
        print(
            "",
            *map(plain, lines),
            "A number, s to skip, or q to stop asking: ",
            sep="\n",
            end="",
            file=sys.stderr,
            flush=True,
        )
        key = read_key()
        print(plain(key), file=sys.stderr)
        finding.advice = Advice(dict(zip("123", candidates, strict=False)).get(key), candidates=candidates)
        if key in ("q", ""):
            return


def _without(report: Report, fixed: set[Origin]) -> Report:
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
