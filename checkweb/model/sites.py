"""A site is a root and the URLs below it: on the web, in a build, or in a repository (see `publishers/`)."""

import os
import re
from pathlib import Path
from urllib.parse import quote, unquote

from ada_url import URL

from checkweb.errors import CheckError
from checkweb.model.hosting import Host
from checkweb.model.urls import WEB_SCHEMES, folder_of, host_of, origin_of, path_of
from checkweb.model.visit import Exposure
from checkweb.patterns import regex

_PAGE_FILE = regex(r"\.([sx]?html?|xht|php\d?|phtml|aspx?|jspx?|cfml?|cgi)$", re.IGNORECASE)
_OTHER_FILE = regex(
    r"\.(a?png|jpe?g|gif|svg|webp|avif|ico|bmp|tiff?|css|m?js|map|json|wasm|woff2?|[ot]tf|eot|pdf|txt|csv|xml|epub|rtf"
    r"|docx?|xlsx?|pptx?|od[tsp]|zip|t?gz|bz2|xz|7z|rar|tar|jar|exe|dmg|iso|deb|rpm|whl|mp[34]|m4[av]|og[gv]|wav|webm|mov)$",
    re.IGNORECASE,
)
_SITEMAP_FILE = regex(r"\.xml(\.gz)?$", re.IGNORECASE)
_HAS_SCHEME = regex(r"[a-z][a-z0-9+.-]*://|(mailto|javascript|data|file|https?):", re.IGNORECASE)
_SAFE_IN_A_PATH = "/!$&'()*+,;=:@[]"
_NEEDS_ESCAPING = regex(r"[^a-zA-Z0-9/._-]")
_LOCAL_HOST = regex(r"(.+\.)?localhost|[\d.]+|.*:.*")


class Site:
    """A site on the web. The two other kinds, a build and a repository, are a `SiteOnDisk`."""

    kind = "site"  # as a report calls it
    directory: Path | None = None

    def __init__(self, root: str) -> None:
        """`root` is as the user typed it."""
        url = _parse_root(root)
        self.login = f"{unquote(url.username)}:{unquote(url.password)}" if url.username or url.password else None
        url.username = url.password = url.hash = ""
        self.root: str = url.href
        self.first_url = self.root  # the root may move
        self.is_sitemap = self.directory is None and bool(_SITEMAP_FILE.search(url.pathname))
        is_file = self.is_sitemap or _PAGE_FILE.search(url.pathname) or url.pathname.endswith("/")
        self.folder: str = folder_of(self.root) if is_file else url.origin + url.pathname + "/"
        self.exposure: Exposure = "private"  # until its address is known
        self.problem: str | None = None  # why its root cannot be loaded
        self.note: str | None = None  # what it was taken for
        self.pages = 0

    @property
    def origin(self) -> str:
        return origin_of(self.folder)

    def contains(self, url: str) -> bool:
        return _is_below(url, self.folder)

    def url_of(self, file: str) -> str:
        """Return the one URL at which a file below the root is read. Its other names lead there."""
        return self.folder + (quote(os.fsencode(file), _SAFE_IN_A_PATH) if _NEEDS_ESCAPING.search(file) else file)

    def name_of(self, url: str) -> str:
        """The reverse of `url_of`."""
        return unquote(url.partition("?")[0].removeprefix(self.folder), errors="surrogateescape")

    def is_on_disk(self, url: str) -> bool:
        """Whether the site's own files answer for a URL."""
        return False

    @property
    def is_unpublished(self) -> bool:
        """Whether its address is made up."""
        return False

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


class SiteOnDisk(Site):
    """Files that stand at the URLs below an address, just as they are."""

    directory: Path

    def __init__(self, address: str, directory: Path) -> None:
        self.directory = directory
        super().__init__(address)
        self.root = self.folder
        self.starts: list[str] = []  # the URLs of the files to check
        self.reads_only_starts = True  # of the other files, it takes only the anchors

    def path_of(self, url: str) -> Path:
        path = self.directory / self.name_of(url)
        return Path(os.path.relpath(path)) if path.parts[:1] == ("..",) else path

    def is_on_disk(self, url: str) -> bool:
        return self.contains(url)

    @property
    def is_unpublished(self) -> bool:
        return self.folder.startswith(unpublished_address(self.directory.resolve()))

    def for_visitors(self) -> "SiteOnDisk":
        """Return all that a visitor needs to know of it, which may have to travel to another process."""
        return self


class Build(SiteOnDisk):
    """A built site, as its static host will serve it."""

    def __init__(self, address: str, directory: Path, host: Host, answers_for_origin: bool) -> None:
        """`answers_for_origin` says that it answers even for the URLs of its origin that are not below its root."""
        super().__init__(address, directory)
        self.host, self._answers_for_origin = host, answers_for_origin
        self.reads_only_starts = False

    def url_of(self, file: str) -> str:
        return super().url_of(file.removesuffix("index.html") if f"/{file}".endswith("/index.html") else file)

    def name_of(self, url: str) -> str:
        name = super().name_of(url)
        return f"{name}index.html" if f"/{name}".endswith("/") else name

    def is_on_disk(self, url: str) -> bool:
        return self.contains(url) or (self._answers_for_origin and origin_of(url) == self.origin)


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
