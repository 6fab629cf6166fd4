"""The entries of a sitemap or a sitemap index (sitemaps.org)."""

import gzip
import io
import re
import zlib
from collections.abc import Collection

from checkweb.documents.body import Body, Unreadable, decode
from checkweb.documents.feed import ROOTS, feed_links
from checkweb.documents.spans import Occurrence
from checkweb.documents.xml import Xml
from checkweb.model.document import Document
from checkweb.model.urls import WEB_SCHEMES

_KINDS = {"urlset": "sitemap", "sitemapindex": "sitemap-index"}


def read(body: Body) -> Document:
    data, limit = body.data, body.options.size_limit
    try:
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limit + 1)
        if len(data) > limit:
            raise Unreadable("too-large")
        text = decode("", data)[1]
        kind, entries = _entries(text)
    except (ValueError, OSError, EOFError, zlib.error) as error:
        raise Unreadable("malformed-reply", str(error)) from None
    return body._replace(keeps_source=True).as_list(kind, "utf-8", text, [entry.written for entry in entries])


def locate(source: str, document: Document, targets: Collection[str]) -> list[Occurrence]:
    return _entries(source)[1]


def _entries(text: str) -> tuple[str, list[Occurrence]]:
    """A sitemap may also be a feed, or a list with a URL on each line."""
    if text.lstrip().lower().startswith(WEB_SCHEMES):
        return "sitemap", [Occurrence(line[0], line.span()) for line in re.finditer(r"(?i)https?://[^\r\n]*\S", text)]
    xml = Xml(text)
    if xml.root in ROOTS:
        links = (
            (each, link) for each, link in feed_links(xml) if each.path[-2:] in (("item", "link"), ("entry", "link"))
        )
        return "sitemap", [xml.occurrence(*each) for each in links]
    if xml.root not in _KINDS:
        raise ValueError("it is not a sitemap")
    # A deeper <loc> belongs to an image or a video.
    return _KINDS[xml.root], [xml.occurrence(each, each.text) for each in xml.elements if each.path[2:] == ("loc",)]
