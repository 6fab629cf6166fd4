"""Tell a file that checkweb wrote from any other."""

import gzip
import re
import zlib
from pathlib import Path

from checkweb.output.recognition import format_of_report

_LOOKED_AT = 4000  # bytes

# How each file that is no report starts.
_STARTS = {
    "baseline": rb'(\xef\xbb\xbf)?\s*\{(\s*"[^"]*": *\d+,)*\s*"checkweb-baseline"',
    "state": rb"(?s:SQLite format 3\0.{52}cWeb)",
    "WARC": rb"WARC/1\.\d\r\nWARC-Type: response\r\n",  # other programs start with a record about themselves
}


def is_written_by_checkweb(path: Path) -> bool:
    """An empty file counts too, since it has nothing to lose."""
    if not path.is_file():
        return False
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            start = file.read(_LOOKED_AT)
        is_a_report = format_of_report(str(path)) is not None
    except (OSError, EOFError, zlib.error):
        return False
    return is_a_report or not start or any(re.match(pattern, start) for pattern in _STARTS.values())
