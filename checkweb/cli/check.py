"""`checkweb ROOT` and `checkweb inventory ROOT`: crawl, show the progress, and write the reports."""

import os
import sys
from contextlib import closing, redirect_stdout
from dataclasses import replace
from typing import TYPE_CHECKING

from checkweb.cli.progress import Display
from checkweb.cli.terminal import standard_output, wants_colour
from checkweb.crawl.roots import Sites, sites_for
from checkweb.errors import CheckError
from checkweb.files import check_writable
from checkweb.options import FilePath, Options
from checkweb.output import EXTENSIONS, INVENTORY_FORMATS, format_of, write_report
from checkweb.output.lines import write_lines
from checkweb.output.wording import outcome, remarks
from checkweb.publishers import is_repository
from checkweb.report import Report
from checkweb.runtime import process

if TYPE_CHECKING:
    from checkweb.api import Crawl
    from checkweb.publishers.repository import Repository


def check_and_report(roots: list[str], options: Options, inventory: bool) -> int:
    if not inventory:  # a settings file serves both commands
        options = replace(options, term=(), warc=None)
    files = plan_outputs(options, inventory)
    sites = Sites(sites_for(roots, options))
    repository = _offline_repository(sites, options)
    if repository is None:
        return process.run(_crawl_and_report(sites, options, inventory, files))

    from checkweb.repository.reading import Skimming

    skimming = Skimming(repository, options)  # the other cores read its files while this one imports the rest

    from checkweb.run import Run

    with Run(sites, options, inventory=inventory, defers_advice=True) as run:
        report, events = run.without_the_engine(skimming)
        with closing(Display(options)) as display:
            for event in events:
                display.show(event)
        write_reports(report, options, files)
    return report.exit_code


def _offline_repository(sites: Sites, options: Options) -> "Repository | None":
    """One repository needs no engine offline, unless an option works through the engine's back ends."""
    works_on_requests = options.rewrite or options.base_url or options.archive or options.warc
    needs_a_back_end = options.pdf or options.spelling or options.render or options.cluster
    is_offline = options.no_external and not (works_on_requests or needs_a_back_end)
    site, *others = sites
    return site if is_offline and not others and is_repository(site) else None


async def _crawl_and_report(sites: Sites, options: Options, inventory: bool, files: dict[FilePath, str]) -> int:
    from checkweb.api import Crawl

    async with Crawl(sites, options, inventory=inventory, defers_advice=True, emits_requests=options.verbose) as crawl:
        report = await watch(crawl, options)
        write_reports(report, options, files)
    return report.exit_code


async def watch(crawl: "Crawl", options: Options) -> Report:
    """Show a crawl's progress, and return its report. After a signal, that is marked as interrupted."""
    import asyncio

    from checkweb.runtime.signals import stopping_on_signals

    was_signalled = False

    def stop() -> None:
        nonlocal was_signalled
        was_signalled = True
        crawl.stop()

    # Ray prints its troubles to stdout, which is for the report alone.
    with stopping_on_signals(stop), closing(Display(options)) as display, redirect_stdout(sys.stderr):
        async for event in crawl:
            display.show(event)
    await asyncio.sleep(0)  # a signal may have come while the loop was busy with the report
    report = await crawl.report()
    report.interrupted |= was_signalled
    return report


def plan_outputs(options: Options, inventory: bool) -> dict[FilePath, str]:
    """Each file's format. Whatever could keep a report from being written fails now, before the crawl."""
    named = (options.baseline, options.state, options.warc, options.cookies, options.cacert, options.roots)
    paths = [os.path.realpath(path) for path in (*named, *set(options.words), *set(options.output)) if path]
    if twice := next((path for path in paths if paths.count(path) > 1), None):
        raise CheckError(f"Two options name {twice}, so one would overwrite the other.")
    files = {}
    for path in options.output:
        files[path] = format_of(path) or options.format
        if format_of(path) is None and options.format == "text":
            raise CheckError(f"Cannot tell the format of {path}. End it with {', '.join(EXTENSIONS)}, or add --format.")
        check_writable(path)
    for format in options.format, *files.values():
        if inventory and format not in INVENTORY_FORMATS:
            raise CheckError(f"An inventory has no {format} format. Choose from {', '.join(INVENTORY_FORMATS)}.")
    return files


def write_files(report: Report, options: Options, files: dict[FilePath, str]) -> list[str]:
    """Returns what could not be written."""
    failures = [report.unsaved] if report.unsaved else []
    for path, format in files.items():
        try:
            write_report(report, format, path, everything=options.all)
        except CheckError as failure:
            failures.append(str(failure))  # the other reports still have what was found
    return failures


def write_reports(report: Report, options: Options, files: dict[FilePath, str]) -> None:
    failures = write_files(report, options, files)
    with standard_output() as out:
        write_report(report, options.format, out, everything=options.all, colour=wants_colour(out))
    if options.format not in ("text", "github"):  # a program reads stdout, so tell the person here
        gaps = [f"Not covered: {gap.message}" for gap in report.gaps]
        sentences = gaps if options.quiet else [*gaps, *remarks(report), outcome(report)]
        write_lines((("", each) for each in sentences), sys.stderr)
    if failures:
        raise CheckError("\n".join(failures))
