"""The `checkweb` command. It imports what a command needs only once that command is known."""

import io
import os
import sys
from contextlib import suppress
from typing import NoReturn

from checkweb.cli.arguments import parse_arguments
from checkweb.errors import CheckError


def main() -> NoReturn:
    _open_closed_streams()
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # a report is UTF-8 wherever it is piped
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    try:
        code = _run(sys.argv[1:])
    except CheckError as error:
        from checkweb.output.lines import write_lines

        write_lines((("", line) for line in str(error).split("\n")), sys.stderr)
        code = 2
    except MemoryError:
        print("checkweb ran out of memory.", file=sys.stderr)
        code = 2
    except KeyboardInterrupt:
        code = 130
    for stream in sys.stdout, sys.stderr:
        with suppress(OSError):
            stream.flush()
    os._exit(code)  # all is written and closed, and freeing a large crawl object by object takes seconds


def _open_closed_streams() -> None:
    """Otherwise a socket would take one of their numbers, and the event loop would abort on closing it."""
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115


def _run(arguments: list[str]) -> int:
    invocation = parse_arguments(arguments)

    from checkweb.runtime.process import run, tune_process

    tune_process()

    from checkweb.cli.settings import gather_options

    options, roots = gather_options(invocation.options, invocation.roots, invocation.config)
    if invocation.command == "links":
        from checkweb.cli.links import print_links

        return print_links(invocation.roots, options)
    if invocation.command == "fix":
        from checkweb.cli.fix import Wishes, fix

        return run(fix(roots, options, Wishes(**invocation.wishes)))
    if invocation.command == "ui":
        from checkweb.ui.server import serve

        return run(serve(options, invocation.roots, invocation.port, open_browser=not invocation.no_browser))

    from checkweb.cli.check import check_and_report

    return run(check_and_report(roots, options, inventory=invocation.command == "inventory"))
