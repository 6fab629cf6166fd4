"""The old site's addresses from a file: a sitemap, a list with one on each line, or a CSV file."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from checkweb.documents import SITEMAP
from checkweb.documents.body import Body, Unreadable
from checkweb.errors import CheckError
from checkweb.files import as_text
from checkweb.model.document import Document
from checkweb.model.urls import WEB_SCHEMES, path_of, resolve
from checkweb.options import Options
from checkweb.patterns import regex

NO_HOST = "http://old.invalid/"  # stands in for the host of a line that has only a path
_GZIP = b"\x1f\x8b"
_HOST_AND_PATH = regex(r"[\w-]+(\.[\w-]+)+(:\d+)?/")


def urls_in(path: Path, data: bytes, options: Options) -> list[str]:
    """`data` is the file's content. Raises CheckError."""
    text = "" if data.startswith(_GZIP) else as_text(data)
    if data.startswith(_GZIP) or text.lstrip().startswith("<"):
        urls = list(_in_sitemap(path, data, options))
    else:
        urls = list(_in_list(path, text))
    if not urls:
        raise CheckError(f"{path} lists no URL, so there is nothing to compare.")
    return urls


def _in_sitemap(path: Path, data: bytes, options: Options) -> Iterator[str]:
    sitemap = _read_sitemap(path, data, options)
    if sitemap.kind == "sitemap":
        yield from sitemap.links
        return
    for url in sitemap.links:  # an index, whose sitemaps on the web may by now be the new site's
        part = path.parent / Path(unquote(path_of(url))).name
        if not part.is_file():
            raise CheckError(f"{path} is an index of sitemaps. Save {url} beside it.")
        try:
            yield from _read_sitemap(part, part.read_bytes(), options).links
        except OSError as error:
            raise CheckError(f"Cannot read the sitemap {part}: {error.strerror}.") from None


def _read_sitemap(path: Path, data: bytes, options: Options) -> Document:
    try:
        document: Document = SITEMAP.load().read(Body(NO_HOST, "", data, options))
    except Unreadable as failure:
        cause = failure.args[1] if len(failure.args) > 1 else "it is past --max-page-size"
        raise CheckError(f"Cannot read {path} as a sitemap: {cause}.") from None
    return document


def _in_list(path: Path, text: str) -> Iterator[str]:
    is_a_table = path.suffix.lower() in (".csv", ".tsv")
    lines = ((number, line.strip()) for number, line in enumerate(text.splitlines(), 1))
    entries = [(number, line) for number, line in lines if line.strip(",;") and not line.startswith("#")]
    delimiter = max(",;\t", key=lambda mark: sum(mark in line for _, line in entries))
    is_in_the_header = is_a_table
    for number, line in entries:
        cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter)) if is_a_table else [line]
        if url := next(filter(None, map(_url_of, cells)), None):
            is_in_the_header = False
            yield url
        elif not is_in_the_header:
            raise CheckError(f"Line {number} of {path} has neither a URL nor a path that starts with a slash.")


def _url_of(cell: str) -> str | None:
    entry = re.sub(r"\s#.*", "", cell).strip().strip('"')
    if _HOST_AND_PATH.match(entry):
        entry = f"https://{entry}"
    try:
        return resolve(entry, NO_HOST) if entry.lower().startswith(("/", *WEB_SCHEMES)) else None
    except ValueError:
        return None
