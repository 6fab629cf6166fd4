"""The seam between the engine and every back end: "visit this URL and tell me what you saw".

A visitor keeps no cookies, follows no redirects and makes no decisions, so it can run in any process on
any machine. These values are plain tuples because thousands of them cross a socket each second.
"""

from collections.abc import Awaitable, Callable
from typing import Literal, NamedTuple, Protocol
from zlib import crc32

from checkweb.model.document import Document

Headers = tuple[tuple[str, str], ...]
Method = Literal["GET", "HEAD", "POST"]
Exposure = Literal["public", "mixed", "private"]  # of a host's addresses

# What to take from the body: nothing, a document's links, only its anchors, a sitemap's entries, or the bytes.
Reading = Literal["nothing", "links", "anchors", "sitemap", "bytes"]

HTML_TYPES = ("text/html", "application/xhtml+xml")
SOURCE_TYPE = "source/"  # starts the types that we give to the pages of a repository, and that no server sends
REDIRECTS = frozenset({301, 302, 303, 307, 308})
ROBOTS_HEADER = "x-robots-tag"
HEAVY_IMAGE = 1_000_000  # bytes


def has_anchors(media_type: str) -> bool:
    return media_type in HTML_TYPES or media_type.startswith(SOURCE_TYPE)


class Request(NamedTuple):
    url: str
    method: Method = "GET"
    reading: Reading = "nothing"
    headers: Headers = ()
    public_only: bool = False  # refuse a host that resolves to a private address
    body: bytes | None = None  # of a login


class Raw(NamedTuple):
    """A response as it came."""

    content_type: str  # with its parameters
    body: bytes
    headers: Headers = ()  # kept only for an archive or a browser
    refresh: str = ""  # that header


class Visit(NamedTuple):
    status: int | None = None
    fault: str | None = None  # a reason from the verdict table, where the status does not tell all
    detail: str = ""
    location: str | None = None  # where a redirect leads; with status 200, another name for the same file
    content_type: str = ""
    size: int = 0
    seconds: float = 0.0
    validator: Headers = ()  # the header that asks whether this response has changed
    variant: str = ""  # which cookies it was made for, if it says that they matter
    document: Document | None = None
    retry_after: float | None = None
    cookies: tuple[str, ...] = ()
    certificate_expires: float | None = None  # if that is soon
    exposure: Exposure = "private"
    raw: Raw | None = None
    unchanged: bool = False  # since the stored visit, from which the document comes
    frames: tuple[str, ...] = ()  # where an internal error arose


def variant_of(headers: Headers) -> str:
    """Too short a digest to tell anything of the cookies but whether they have changed."""
    return f"{crc32(dict(headers).get('Cookie', '').encode(errors='replace')):08x}"


def crashed(error: Exception) -> Visit:
    """An internal error. Its message and its values may hold secrets, so only its frames are kept."""
    import traceback

    frames = (f"{each.filename}:{each.lineno} in {each.name}" for each in traceback.extract_tb(error.__traceback__))
    return Visit(fault="internal-error", detail=type(error).__name__, frames=tuple(frames))


class Visitor(Protocol):
    async def visit(self, request: Request) -> Visit:
        """Make one request. Every failure comes back as a Visit with a fault."""

    async def close(self) -> None: ...


class Subrequest(NamedTuple):
    """A request that a page makes as it runs in a browser."""

    url: str
    method: str
    headers: Headers = ()


Serve = Callable[[Subrequest], Awaitable[Visit]]
"""A visit without `raw` means that the request fails. One with a `location` was redirected, and is from there."""


class Renderer(Protocol):
    @property
    def tabs(self) -> int: ...

    async def render(self, url: str, visit: Visit, serve: Serve) -> Visit:
        """Run a page that has been fetched. A failure comes back as its first visit, with a fault."""
