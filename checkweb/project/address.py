"""Where a build says that it will be published."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from checkweb.files import as_text

_CANONICAL = re.compile(r"""<link\b(?=[^<>]*\brel=["']?canonical)[^<>]*\bhref=["']?([^"'\s>]+)""", re.IGNORECASE)
_ENTRY = re.compile(r"<loc>\s*([^<\s]+)")
_ADDRESS = re.compile(r"(https?://[\w.:-]+)?(/(?:[^?#]*/)?)")
_START = 200_000  # bytes of each file
_SAMPLE = 50


def published_address(directory: Path, pages: list[str]) -> tuple[str, str] | None:
    """The address, which may be only a path, and what gave it. `pages` are the build's HTML files."""
    pages = sorted(pages, key=lambda page: page.count("/"))
    votes = Counter(_from_canonical_links(directory, pages[:8]))
    if address := _winner(votes):
        return address, "its canonical links"
    entries = [html.unescape(url) for url in _ENTRY.findall(_start_of(directory / "sitemap.xml"))[:_SAMPLE]]
    names = {name: None for page in pages for name in _names_of(page)} if entries else {}
    votes = Counter(base for url in entries for base in _bases_of(url, names))
    if address := _winner(votes):
        return address, "its sitemap"
    name = _start_of(directory / "CNAME").strip().lower()
    return (f"https://{name}/", "its CNAME file") if re.fullmatch(r"[a-z0-9-]+(\.[a-z0-9-]+)+", name) else None


def _from_canonical_links(directory: Path, pages: list[str]) -> Iterator[str]:
    for page in pages:
        start = _start_of(directory / page)
        # A stub for a moved page names the new page, and not itself.
        if (link := _CANONICAL.search(start)) and not re.search(r"(?i)http-equiv=.?refresh", start):
            yield from _bases_of(html.unescape(link[1]), dict.fromkeys(_names_of(page)))


def _names_of(page: str) -> set[str]:
    folder = page.removesuffix("index.html") if f"/{page}".endswith("/index.html") else page
    return {page, page.removesuffix(".html"), folder, folder.rstrip("/")}


def _bases_of(url: str, names: dict[str, None]) -> Iterator[str]:
    """Each start of a URL whose rest is one of the names."""
    for slash in re.finditer("/", url):
        if (
            unquote(url[slash.end() :]) in names
            and _ADDRESS.fullmatch(url[: slash.end()])
            and url[: slash.end()] != "//"
        ):
            yield url[: slash.end()]


def _winner(votes: Counter[str]) -> str | None:
    return min(votes, key=lambda address: (-votes[address], len(address)), default=None)


def _start_of(file: Path) -> str:
    if not file.is_file() or file.is_symlink():
        return ""
    try:
        with file.open("rb") as stream:
            return as_text(stream.read(_START))
    except OSError:
        return ""  # the crawl will say so
