"""Whether a file is a report that checkweb wrote. Such a file can be replaced without losing anybody's work."""

import os
import re

from checkweb.options import FilePath

_LOOKED_AT = 4096  # bytes at each end of the file

_FIRST_BYTES = {
    "json": rb'\{\n  "schema": \d+,\n  "roots": ',
    "html": rb'<!doctype html>\n.*<title>checkweb: .*<link rel="icon" href="data:,">\n<style>',
    "csv": rb"url,verdict,reason,status,message,|url,title,type,depth,seconds,",
    "junit": rb'<\?xml [^>]*>\n<testsuites name="checkweb" ',
    "sarif": rb'\{"\$schema": [^\n]*\n\{"tool": \{"driver": \{"name": "checkweb", ',
    "markdown": rb"## checkweb\n\n\*\*",
}
# The text and GitHub formats have no fixed start, but both end with the outcome.
_LAST_LINE = rb"[\w ]+: [\d,]+ broken.* in [\d,]+ URLs? from [\d,]+ pages?, [\d.]+ s\.|Not run: nothing was checked"


def format_of_report(path: FilePath) -> str | None:
    """The format of the report in this file. None for any other file, and for one that cannot be read."""
    if not os.path.isfile(path):  # reading a pipe or a terminal would wait for ever
        return None
    try:
        with open(path, "rb") as file:
            start = file.read(_LOOKED_AT)
            file.seek(max(0, os.path.getsize(path) - _LOOKED_AT))
            end = file.read()
    except OSError:
        return None
    for format, pattern in _FIRST_BYTES.items():
        if re.match(pattern, start, re.DOTALL):
            return format
    last_line = end.rstrip(b"\n").rpartition(b"\n")[2]
    return "text" if re.match(_LAST_LINE, last_line) else None
