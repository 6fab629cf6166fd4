"""A report in each format. Every writer streams, and keeps the site's text from becoming markup or commands."""

import io
import os
from importlib import import_module
from typing import TextIO

from checkweb.errors import CheckError
from checkweb.files import replacing
from checkweb.options import FORMATS, FilePath
from checkweb.output.paths import with_paths
from checkweb.report import Report

BRIEF_FORMATS = ("text", "markdown", "github")  # the others list every source
INVENTORY_FORMATS = ("text", "json", "csv", "html")
EXTENSIONS = {
    ".txt": "text", ".json": "json", ".csv": "csv", ".xml": "junit", ".sarif": "sarif", ".sarif.json": "sarif",
    ".md": "markdown", ".html": "html", ".htm": "html",
}  # fmt: skip


def format_of(path: FilePath) -> str | None:
    name = os.fspath(path).lower()
    return next((EXTENSIONS[ending] for ending in sorted(EXTENSIONS, key=len)[::-1] if name.endswith(ending)), None)


def write_report(
    report: Report, format: str, out: TextIO | FilePath, *, everything: bool = False, colour: bool = False
) -> None:
    """`out` is a text file, or the path of a file to replace atomically.

    `everything` and `colour` are for the text format, which otherwise gives examples and no colours.
    """
    if format not in FORMATS:
        raise CheckError(f"There is no format {format!r}. Choose from {', '.join(FORMATS)}.")
    if isinstance(out, str | os.PathLike):
        with replacing(out) as file:
            text = io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="")
            write_report(report, format, text, everything=everything, colour=colour)
            text.detach()
        return
    if isinstance(out, io.RawIOBase | io.BufferedIOBase) or not hasattr(out, "write"):
        raise CheckError("write_report needs a path, or a file that is open for writing text.")
    report = report if format in ("json", "csv", "html") else with_paths(report)
    if format == "text":
        writer = import_module("checkweb.output.table" if report.inventory else "checkweb.output.text")
        writer.write(report, out, everything, colour)
    else:
        import_module(f"checkweb.output.{format}").write(report, out)
