"""What every reader starts from."""

from codecs import BOM_UTF8
from collections.abc import Collection, Iterable
from typing import NamedTuple

from w3lib.encoding import html_to_unicode

from checkweb.model.document import Document, compress
from checkweb.model.urls import resolve_all
from checkweb.model.visit import Headers
from checkweb.options import Options
from checkweb.patterns import regex

PLAIN_TEXT = "text/plain; charset=utf-8"
_CSS_CHARSET = regex(rb'@charset "([\w-]+)";')


class Unreadable(Exception):
    """A body that cannot be read. The arguments are a reason from the verdict table, and perhaps a detail."""


class Body(NamedTuple):
    url: str
    content_type: str
    data: bytes
    options: Options
    only_anchors: bool = False
    inventory: bool = False
    has_credentials: bool = False  # the check is logged in
    keeps_source: bool = True  # a file is its own source
    refresh: str = ""  # the header
    headers: Headers = ()  # those for robots, and the rest only if an option needs them

    def packed(self, source: bytes) -> bytes:
        return compress(source) if self.keeps_source else b""

    def insecure(self, resources: Iterable[str]) -> tuple[str, ...]:
        """Of the URLs that an https document loads, those that are http."""
        return tuple(url for url in resources if url.startswith("http:")) if self.url.startswith("https:") else ()

    def as_list(self, kind: str, encoding: str, text: str, links: Collection[str], loaded: bool = False) -> Document:
        """A document that has links and nothing else. `loaded` says that they are resources."""
        found = resolve_all(links, self.url, encoding)
        return Document(
            kind,
            self.url,
            encoding,
            links=tuple(found.urls),
            insecure=self.insecure(found.urls) if loaded else (),
            embedded=tuple(found.urls) if loaded else (),
            malformed=tuple(found.malformed),
            compressed_source=self.packed(text.encode()),
        )


def decode(content_type: str, data: bytes) -> tuple[str, str]:
    """The encoding of a body, and its text."""
    if declared := _CSS_CHARSET.match(data):
        content_type += f"; charset={declared[1].decode()}"  # the first charset wins, so the server's comes first
    return html_to_unicode(content_type, data)


def as_utf8(data: bytes, encoding: str, text: str) -> bytes:
    """`text.encode()`, without the work for the many bodies that are just that already."""
    is_intact = encoding == "utf-8" and "\ufffd" not in text and not data.startswith(BOM_UTF8)
    return data if is_intact else text.encode()
