"""The seam between the engine and every back end: "visit this URL and tell me what you saw".

A visitor keeps no cookies, follows no redirects and makes no decisions, so it can run in any process on
any machine. These values are plain tuples because thousands of them cross a socket each second.
"""

from typing import Literal, NamedTuple, Protocol

Headers = tuple[tuple[str, str], ...]
Method = Literal["GET", "HEAD"]
Kind = Literal["html", "rendered", "css", "sitemap", "sitemap-index"]
Exposure = Literal["public", "mixed", "private"]  # of a host's addresses

# What to take from the body: nothing, a page's links, only its anchors, a sitemap's entries, or the bytes.
Reading = Literal["nothing", "links", "anchors", "sitemap", "bytes"]

HTML_TYPES = ("text/html", "application/xhtml+xml")
PAGE_KINDS = ("html", "rendered")
REDIRECTS = frozenset({301, 302, 303, 307, 308})


class Request(NamedTuple):
    url: str
    method: Method = "GET"
    reading: Reading = "nothing"
    headers: Headers = ()
    public_only: bool = False  # refuse a host that resolves to a private address


class Facts(NamedTuple):
    """What an inventory notes about a page."""

    title: str
    type: str
    images: list[str]
    controls: dict[str, int]
    terms: dict[str, int]
    lines: int


class Document(NamedTuple):
    """What a body links to. Lists of URLs are joined by spaces, which no resolved URL contains."""

    kind: Kind
    base: str  # what its relative links resolve against
    encoding: str
    links: str  # each once, without fragments
    fragments: str = ""  # the links with a fragment that are not answered by this very page
    insecure: str = ""  # the http links that an https page loads as resources
    malformed: tuple[str, ...] = ()  # as written
    anchors: str = ""  # joined by NUL, which the HTML parser lets into no attribute
    source: bytes = b""  # compressed; only the pages with faults are ever unpacked, to find line numbers
    shell: bool = False  # it shows nothing until its scripts have run
    facts: Facts | None = None
    forwards_to: str | None = None  # it only sends the visitor on, fragment and all


class Raw(NamedTuple):
    """A reply as it came, for an archive or a browser."""

    headers: Headers
    body: bytes


class Visit(NamedTuple):
    status: int | None = None
    fault: str | None = None  # a reason from the verdict table, where the status does not tell all
    detail: str = ""
    location: str | None = None  # where a redirect leads; with status 200, another name for the same file
    content_type: str = ""
    size: int = 0
    seconds: float = 0.0
    validator: Headers = ()  # the header that asks whether this reply has changed
    document: Document | None = None
    retry_after: float | None = None
    cookies: tuple[str, ...] = ()
    certificate_expires: float | None = None
    exposure: Exposure = "private"
    raw: Raw | None = None
    unchanged: bool = False  # since the stored visit, from which the document comes


class Visitor(Protocol):
    async def visit(self, request: Request) -> Visit:
        """Make one request. Every failure comes back as a Visit with a fault."""

    async def close(self) -> None: ...
