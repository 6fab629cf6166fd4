"""The `checkweb` command. It imports what a command needs only once that command is known."""

import io
import os
import sys
from contextlib import suppress
from typing import NoReturn

from checkweb.cli.arguments import WITHOUT_REPORTS, outputs_named_in, parse_arguments
from checkweb.cli.earlier_reports import EarlierReports
from checkweb.errors import CheckError
from checkweb.runtime.process import run, tune_process, wait_for_forks


def main() -> NoReturn:
    _open_closed_streams()
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # a report is UTF-8 wherever it is piped
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    earlier_reports = EarlierReports()
    try:
        code = _run(sys.argv[1:], earlier_reports)
    except (CheckError, MemoryError) as error:
        from checkweb.output.lines import write_lines

        problem = str(error) if isinstance(error, CheckError) else "checkweb ran out of memory."
        write_lines((("", line) for line in problem.split("\n")), sys.stderr)
        earlier_reports.withdraw(problem.replace("\n", " "))
        code = 2
    except KeyboardInterrupt:
        earlier_reports.withdraw("The check was interrupted.")
        code = 130
    for stream in sys.stdout, sys.stderr:
        with suppress(OSError):
            stream.flush()
    wait_for_forks()
    os._exit(code)  # all is written and closed, and freeing a large crawl object by object takes seconds


def _open_closed_streams() -> None:
    """Otherwise a socket would take one of their numbers, and the event loop would abort on closing it."""
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115


def _run(arguments: list[str], earlier_reports: EarlierReports) -> int:
    try:
        invocation = parse_arguments(arguments)
    except CheckError:
        earlier_reports.note(outputs_named_in(arguments))
        raise
    earlier_reports.note(invocation.options.get("output", ()))

    tune_process()

    from checkweb.cli.settings import gather_options

    options, roots = gather_options(invocation.options, invocation.roots, invocation.config)
    if invocation.command not in WITHOUT_REPORTS:
        earlier_reports.note(options.output)  # the settings file may name more
    if invocation.command == "links":
        from checkweb.cli.links import print_links

        return print_links(invocation.roots, options)
    if invocation.command == "fix":
        from checkweb.cli.fix import Wishes, fix

        return run(fix(roots, options, Wishes(**invocation.wishes)))
    if invocation.command == "compare":
        from checkweb.cli.compare import compare

        return run(compare(invocation.roots, options, invocation.rules))
    if invocation.command == "ui":
        from checkweb.ui.server import serve

        return run(serve(options, invocation.roots, invocation.port, open_browser=not invocation.no_browser))

    from checkweb.cli.check import check_and_report

    return check_and_report(roots, options, inventory=invocation.command == "inventory")
