"""A site: a root, and the hierarchy of URLs below it."""

import os
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from ada_url import URL

from checkweb.errors import CheckError
from checkweb.model.hosting import Host
from checkweb.model.urls import WEB_SCHEMES, folder_of, host_of, origin_of, path_of
from checkweb.model.visit import Exposure

_PAGE_FILE = re.compile(r"\.([sx]?html?|xht|php\d?|phtml|aspx?|jspx?|cfml?|cgi)$", re.IGNORECASE)
_OTHER_FILE = re.compile(
    r"\.(a?png|jpe?g|gif|svg|webp|avif|ico|bmp|tiff?|css|m?js|map|json|wasm|woff2?|[ot]tf|eot|pdf|txt|csv|xml|epub|rtf"
    r"|docx?|xlsx?|pptx?|od[tsp]|zip|t?gz|bz2|xz|7z|rar|tar|jar|exe|dmg|iso|deb|rpm|whl|mp[34]|m4[av]|og[gv]|wav|webm|mov)$",
    re.IGNORECASE,
)
_SITEMAP_FILE = re.compile(r"\.xml(\.gz)?$", re.IGNORECASE)
_HAS_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*://|(mailto|javascript|data|file|https?):", re.IGNORECASE)
_SAFE_IN_A_PATH = "/!$&'()*+,;=:@[]"
_NEEDS_ESCAPING = re.compile(r"[^a-zA-Z0-9/._-]")
_LOCAL_HOST = re.compile(r"(.+\.)?localhost|[\d.]+|.*:.*")


class RepositoryFacts(NamedTuple):
    ignored: frozenset[str]  # by git
    is_in_git: bool

    def variant_of(self, path: str) -> tuple[str, str] | None:
        return None


class Site:
    def __init__(self, root: str, directory: Path | None = None) -> None:
        """`root` is as the user typed it. For a built site on disk, it is where `directory` will be published."""
        url = _parse_root(root)
        self.login = f"{unquote(url.username)}:{unquote(url.password)}" if url.username or url.password else None
        url.username = url.password = url.hash = ""
        self.root: str = url.href
        self.first_url = self.root  # the root may move
        self.directory = directory
        self.is_sitemap = directory is None and bool(_SITEMAP_FILE.search(url.pathname))
        is_file = self.is_sitemap or _PAGE_FILE.search(url.pathname) or url.pathname.endswith("/")
        self.folder: str = folder_of(self.root) if is_file else url.origin + url.pathname + "/"
        if directory is not None:
            self.root = self.folder
        self.exposure: Exposure = "private"  # until its address is known
        self.problem: str | None = None  # why its root cannot be loaded
        self.pages = 0
        # The rest is for a site on disk.
        self.starts: list[str] = []
        self.reads_only_starts = False  # of the other files, it takes only the anchors
        self.answers_for_origin = False  # even for URLs out of its hierarchy
        self.repository: RepositoryFacts | None = None
        self.host = Host()
        self.note: str | None = None  # what it was taken for

    @property
    def origin(self) -> str:
        return origin_of(self.folder)

    def contains(self, url: str) -> bool:
        return _is_below(url, self.folder)

    def url_of(self, file: str) -> str:
        """For a site on disk: the one URL at which a file is read. Its other names lead there."""
        if not self.repository and f"/{file}".endswith("/index.html"):
            file = file.removesuffix("index.html")
        return self.folder + (quote(os.fsencode(file), _SAFE_IN_A_PATH) if _NEEDS_ESCAPING.search(file) else file)

    def name_of(self, url: str) -> str:
        """The reverse of `url_of`."""
        path = unquote(url.partition("?")[0].removeprefix(self.folder), errors="surrogateescape")
        return f"{path}index.html" if not self.repository and f"/{path}".endswith("/") else path

    def is_on_disk(self, url: str) -> bool:
        is_ours = self.contains(url) or (self.answers_for_origin and origin_of(url) == self.origin)
        return self.directory is not None and is_ours

    @property
    def is_unpublished(self) -> bool:
        return self.directory is not None and self.folder.startswith(unpublished_address(self.directory.resolve()))

    def follow_move(self, url: str) -> bool:
        """Move along with a root that redirects to https, or to or from www. Any other redirect moves nothing."""
        old, new = URL(self.folder), URL(url)
        upgraded = (old.protocol, new.protocol) == ("http:", "https:")
        same_door = (old.protocol, old.port) == (new.protocol, new.port)
        folder = new.origin + old.pathname
        is_move = folder != self.folder and (upgraded or same_door) and bare_host(url) == bare_host(self.folder)
        if is_move := is_move and _is_below(url, folder):
            self.root = new.origin + self.root.removeprefix(self.origin)
            self.folder = folder
        return bool(is_move)


def files_served_at(path: str) -> list[str]:
    """The files that a static host may serve at a path, the likeliest first. Neither has a slash at its start."""
    if not path:
        return ["index.html"]
    if path.endswith("/"):
        return [f"{path}index.html", f"{path[:-1]}.html"]
    return [path, f"{path}.html", f"{path}/index.html"]


def bare_host(url: str) -> str:
    return host_of(url).removeprefix("www.")


def unpublished_address(directory: Path) -> str:
    """The address that stands in for a folder's own when the user gives none."""
    name = re.sub(r"[^a-z0-9]+", "-", directory.name.lower()).strip("-")
    return f"http://{name or 'site'}.localhost/"


def looks_like_a_page(url: str) -> bool:
    """A name such as numpy.array may well be a page's."""
    return not _OTHER_FILE.search(path_of(url))


def _is_below(url: str, folder: str) -> bool:
    return url.startswith(folder) or url.partition("?")[0] == folder[:-1]


def _parse_root(typed: str) -> URL:
    typed = typed.strip()
    shown = re.sub(r"(^|(?<=//))[^/].*@", "", typed)
    has_scheme = _HAS_SCHEME.match(typed)
    try:
        url = URL(typed if has_scheme else f"https://{typed}")
    except ValueError:
        raise CheckError(f"{shown!r} is not a valid URL. Give one such as https://example.org/docs/") from None
    if not url.href.startswith(WEB_SCHEMES):
        raise CheckError(f"Cannot check {shown}: only http and https URLs, folders and files can be checked.")
    if not has_scheme and _LOCAL_HOST.fullmatch(url.hostname) and not re.search(r":443(/|$)", typed):
        return URL(f"http://{typed}")
    return url
