"""The entries of a sitemap or a sitemap index (sitemaps.org)."""

import gzip
import io
import zlib
from collections.abc import Collection, Iterator

from checkweb.documents.body import Body, Unreadable, decode
from checkweb.documents.spans import Occurrence
from checkweb.documents.xml import Element, Xml
from checkweb.model.document import Document

_KINDS = {"urlset": "sitemap", "sitemapindex": "sitemap-index"}


def read(body: Body) -> Document:
    data, limit = body.data, body.options.size_limit
    try:
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limit + 1)
        if len(data) > limit:
            raise Unreadable("too-large")
        text = decode("", data)[1]
        xml = Xml(text)
        if xml.root not in _KINDS:
            raise ValueError("it is not a sitemap")
    except (ValueError, OSError, EOFError, zlib.error) as error:
        raise Unreadable("malformed-reply", str(error)) from None
    return body._replace(keeps_source=True).as_list(_KINDS[xml.root], "utf-8", text, [e.text for e in _entries(xml)])


def locate(source: str, document: Document, targets: Collection[str]) -> Iterator[Occurrence]:
    xml = Xml(source)
    return (xml.occurrence(entry, entry.text) for entry in _entries(xml))


def _entries(xml: Xml) -> Iterator[Element]:
    """A deeper <loc> belongs to an image or a video."""
    return (element for element in xml.elements if element.path[2:] == ("loc",))
