"""Where a build says that it will be published."""

import html
import re
from collections import Counter
from collections.abc import Container, Iterator
from pathlib import Path
from urllib.parse import unquote

from checkweb.documents.html.head import head_of
from checkweb.files import as_text
from checkweb.model.sites import files_served_at
from checkweb.patterns import regex

_SITEMAP_ENTRY = regex(r"<loc>\s*([^<\s]+)")
_ADDRESS = regex(r"(https?://[\w.:-]+)?(?!//$)(/(?:[^?#]*/)?)")
_DOMAIN = regex(r"[a-z0-9-]+(\.[a-z0-9-]+)+")
_START = 200_000  # bytes of each file
_PAGES_ASKED, _ENTRIES_ASKED = 8, 50


def published_address(directory: Path, pages: list[str]) -> tuple[str, str] | None:
    """Return the address, which may be only a path, and what gave it. `pages` are the build's HTML files."""
    nearest_the_top = sorted(pages, key=lambda page: page.count("/"))[:_PAGES_ASKED]
    if address := _commonest(_from_canonical_links(directory, nearest_the_top)):
        return address, "its canonical links"
    if address := _commonest(_from_the_sitemap(directory, set(pages))):
        return address, "its sitemap"
    name = start_of(directory / "CNAME").strip().lower()
    return (f"https://{name}/", "its CNAME file") if _DOMAIN.fullmatch(name) else None


def _from_canonical_links(directory: Path, pages: list[str]) -> Iterator[str]:
    for page in pages:
        head = head_of(start_of(directory / page))
        if not head.sends_on:  # a stub for a moved page names the new page, and not itself
            yield from _bases_of(head.canonical, [page])


def _from_the_sitemap(directory: Path, pages: Container[str]) -> Iterator[str]:
    for entry in _SITEMAP_ENTRY.findall(start_of(directory / "sitemap.xml"))[:_ENTRIES_ASKED]:
        yield from _bases_of(html.unescape(entry), pages)


def _bases_of(url: str, pages: Container[str]) -> Iterator[str]:
    """Each start of a URL whose rest would be served from one of the pages."""
    for slash in re.finditer("/", url):
        base, rest = url[: slash.end()], unquote(url[slash.end() :])
        if _ADDRESS.fullmatch(base) and any(file in pages for file in files_served_at(rest)):
            yield base


def _commonest(addresses: Iterator[str]) -> str | None:
    votes = Counter(addresses)
    return min(votes, key=lambda address: (-votes[address], len(address)), default=None)


def start_of(file: Path) -> str:
    """Return the first part of a file's text, or nothing if it cannot be read."""
    if not file.is_file() or file.is_symlink():
        return ""
    try:
        with file.open("rb") as stream:
            return as_text(stream.read(_START))
    except OSError:
        return ""  # the crawl will say so
