"""Turn a body into a Document: what it links to, and which anchors it offers."""

import asyncio
import gzip
import io
import re
import zlib
from collections.abc import Iterable
from functools import lru_cache

from w3lib.encoding import html_to_unicode

from checkweb.documents.css import css_links
from checkweb.documents.html.facts import facts_of
from checkweb.documents.html.nesting import nests_deeper
from checkweb.documents.html.prefilter import prefilter
from checkweb.documents.html.tree import (
    base_url,
    contents_of,
    forwarding_address,
    is_empty_shell,
    parse_html,
    xhtml_as_html,
)
from checkweb.model.compression import compress
from checkweb.model.urls import resolve_all
from checkweb.model.visit import HTML_TYPES, Document, Kind, Reading
from checkweb.options import Options
from checkweb.runtime.batches import Batches, Stages, run_alone
from checkweb.runtime.process import release_freed_memory
from checkweb.runtime.threads import in_thread

UNTYPED = ("", "unknown/unknown", "application/unknown", "*/*")
SNIFF_SIZE = 1445
_SEARCHED = {"links": (*HTML_TYPES, "text/css"), "anchors": HTML_TYPES}
# The WHATWG MIME Sniffing standard's patterns for HTML.
_HTML_START = re.compile(
    rb"[\t\n\f\r ]*<(!doctype html|html|head|script|iframe|h1|div|font|table|a|style|title|b|body|br|p|!--)[ >]", re.I
)
_MEDIA_TYPE = re.compile(r"\s*([\w.+*-]+/[\w.+*-]+)", re.ASCII)
_CSS_CHARSET = re.compile(rb'@charset "([\w-]+)";')
_QUICK_SIZE = 200_000  # bytes; even the worst markup of this size cannot stall the event loop for long
_QUICK_CSS = 30_000  # its parser is far slower
_HEAD_START = 0.1  # seconds, in which most large pages are done
_LEAST_PATIENCE = 20  # seconds
_VERY_LARGE = 8_000_000


class Unreadable(Exception):
    """A body that cannot be searched. The arguments are a reason from the verdict table, and a detail."""


@lru_cache(maxsize=64)
def media_type(content_type: str) -> str:
    match = _MEDIA_TYPE.match(content_type)
    return match[1].lower() if match else ""


def sniff(start: bytes) -> str:
    """The type of an untyped reply."""
    return "text/html" if _HTML_START.match(start.removeprefix(b"\xef\xbb\xbf")) else "application/octet-stream"


def is_searched(reading: Reading, content_type: str) -> bool:
    return reading == "sitemap" or content_type in _SEARCHED.get(reading, ())


def decode(content_type: str, body: bytes) -> tuple[str, str]:
    """The encoding of a body and its text, ready for the HTML parser."""
    kind = media_type(content_type)
    if kind == "text/css" and (declared := _CSS_CHARSET.match(body)):
        content_type += f"; charset={declared[1].decode()}"  # the first charset wins, so the server's comes first
    encoding, text = html_to_unicode(content_type, body)
    return encoding, xhtml_as_html(text) if kind == "application/xhtml+xml" else text


class Parser:
    def __init__(self, options: Options, inventory: bool = False, keeps_source: bool = True) -> None:
        self.size_limit = int(options.max_page_size * 1_000_000)
        self._options = options
        self._inventory, self._keeps_source = inventory, keeps_source
        self._small_pages: Batches[Document] = Batches()
        self._large_page = asyncio.Lock()  # a tree takes some twenty times the memory of its source

    async def parse(self, url: str, content_type: str, body: bytes, reading: Reading = "links") -> Document:
        """Raises Unreadable."""
        stages = self._stages(url, content_type, body, reading)
        if len(body) < (_QUICK_CSS if media_type(content_type) == "text/css" else _QUICK_SIZE):
            return await self._small_pages.run(stages)
        async with self._large_page:
            try:
                # Markup that slips past the nesting guard cannot be stopped, but it can be left behind.
                async with asyncio.timeout(max(self._options.timeout, _LEAST_PATIENCE, len(body) / 500_000)):
                    return await in_thread(lambda: run_alone(stages), _HEAD_START)
            except TimeoutError:
                raise Unreadable("too-nested", "") from None
            finally:
                if len(body) > _VERY_LARGE:
                    release_freed_memory()

    def _stages(self, url: str, content_type: str, body: bytes, reading: Reading) -> Stages[Document]:
        if reading == "sitemap":
            return self._sitemap(url, body)
        encoding, text = decode(content_type, body)
        if media_type(content_type) == "text/css":
            return self._list("css", url, encoding, text, css_links(text))
        return (yield from self._page(url, encoding, text, reading))

    def _page(self, url: str, encoding: str, text: str, reading: Reading) -> Stages[Document]:
        source = text.encode()
        if nests_deeper(source, self._options.max_nesting):
            raise Unreadable("too-nested", "")
        packed = compress(source) if self._keeps_source and reading != "anchors" else b""
        markup, shared = (source, None) if self._inventory else prefilter(source, url)
        yield

        tree = parse_html(markup)
        written, others, anchors, written_base = contents_of(tree, shared)
        if reading == "anchors":
            return Document("html", url, encoding, "", anchors="\0".join(anchors))
        base = base_url(written_base, url)
        shell = not written and is_empty_shell(parse_html(source))
        forwards_to = forwarding_address(text, base)
        facts = facts_of(tree, text, base, encoding, self._options.term) if self._inventory else None
        del tree  # the next page's tree can use the same memory
        yield

        written.update(others)
        urls, fragments, malformed = resolve_all(written, base, encoding, anchors if base == url else ())
        return Document(
            "html",
            base,
            encoding,
            " ".join(urls),
            " ".join(fragments),
            self._insecure(url, (link for link, loaded in others if loaded), base, encoding),
            tuple(malformed),
            "\0".join(anchors),
            packed,
            shell,
            facts,
            forwards_to,
        )

    def _sitemap(self, url: str, body: bytes) -> Document:
        from checkweb.documents.sitemap import sitemap_entries

        try:
            if body.startswith(b"\x1f\x8b"):
                body = gzip.GzipFile(fileobj=io.BytesIO(body)).read(self.size_limit + 1)
            if len(body) > self.size_limit:
                raise Unreadable("too-large", "")
            _, text = decode("", body)
            kind, entries = sitemap_entries(text)
        except (ValueError, OSError, EOFError, zlib.error) as error:
            raise Unreadable("malformed-reply", str(error)) from None
        return self._list(kind, url, "utf-8", text, entries)

    def _list(self, kind: Kind, url: str, encoding: str, text: str, links: list[tuple[str, int]]) -> Document:
        urls, _, malformed = resolve_all(dict(links), url, encoding)
        insecure = self._insecure(url, urls, url, encoding) if kind == "css" else ""
        return Document(
            kind, url, encoding, " ".join(urls), "", insecure, tuple(malformed), source=compress(text.encode())
        )

    def _insecure(self, url: str, loaded: Iterable[str], base: str, encoding: str) -> str:
        """Those of an https document's resources that are loaded over http."""
        resources = resolve_all(loaded, base, encoding).urls if url.startswith("https:") else ()
        return " ".join(link for link in resources if link.startswith("http:"))
