"""Tell a file that checkweb wrote from any other, by how it starts or ends."""

import gzip
import os
import re
import zlib
from pathlib import Path

_LOOKED_AT = 4000  # bytes at each end

_STARTS = {
    "JSON": rb'\{\n  "schema": \d+,\n  "roots": ',
    "CSV": rb"(\xef\xbb\xbf)?url,(verdict,reason,status,message|title,type,depth,seconds),",
    "JUnit": rb'<\?xml [^>]*>\n<testsuites name="checkweb"',
    "SARIF": rb'\{"\$schema": [^\n]*\n\{"tool": \{"driver": \{"name": "checkweb"',
    "Markdown": rb"## checkweb\n\n\*\*[A-Z][a-z ]+: [\d,]+ broken",
    "HTML": rb"<!doctype html>\n(<[^\n]*\n)*?<title>checkweb: ",
    "baseline": rb'(\xef\xbb\xbf)?\s*\{(\s*"[^"]*": *\d+,)*\s*"checkweb-baseline"',
    "state": rb"(?s:SQLite format 3\0.{52}cWeb)",
    "WARC": rb"WARC/1\.\d\r\nWARC-Type: response\r\n",  # other programs start with a record about themselves
}
_LAST_LINE_OF_TEXT = rb"(?m)^[A-Z][a-z ]+: [\d,]+ broken[^\n]* from [\d,]+ pages?, [\d.]+ s\.[^\n]*\n\Z"


def is_written_by_checkweb(path: Path) -> bool:
    """An empty file counts too, since it has nothing to lose."""
    if not path.is_file():
        return False
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            start = file.read(_LOOKED_AT)
        with path.open("rb") as file:
            file.seek(max(0, os.path.getsize(path) - _LOOKED_AT))
            end = file.read()
    except (OSError, EOFError, zlib.error):
        return False
    if not end or re.search(_LAST_LINE_OF_TEXT, end):
        return True
    return any(re.match(pattern, start) for pattern in _STARTS.values())
