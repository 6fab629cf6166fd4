"""URLs as browsers resolve them (the WHATWG URL standard, by ada-url). URLs stay strings throughout."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from ada_url import join_url

WEB_SCHEMES = ("http://", "https://")

# Most links are plain paths that the standard leaves as they are. Joining those is several times quicker than
# parsing them. Dot segments, colons, backslashes and whatever needs escaping are left to the parser.
_SEGMENT = r"[\w~@+,=-][\w~@+,=.-]*"
_PLAIN_PATH = re.compile(rf"(/|\./|(?:\.\./)*)((?:{_SEGMENT}/)*(?:{_SEGMENT})?)", re.ASCII)
_PLAIN_FRAGMENT = re.compile(r"[!#-;=?-_a-~]+")
_SCHEME = re.compile(r"[\x00-\x20]*([a-zA-Z][a-zA-Z0-9+.\t\n\r-]*):")
_USERINFO = re.compile(r"(?<=//)[^/?#\\]*@")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")

_CACHE_LIMIT = 50_000


def origin_of(url: str) -> str:
    return url[: url.index("/", 8)]


def host_of(url: str) -> str:
    authority = origin_of(url).partition("//")[2]
    return authority[1:].partition("]")[0] if authority[0] == "[" else authority.partition(":")[0]


def path_of(url: str) -> str:
    return url[url.index("/", 8) :].partition("#")[0].partition("?")[0]


def folder_of(url: str) -> str:
    address = url.partition("#")[0].partition("?")[0]
    return address[: address.rfind("/") + 1]


def without_userinfo(link: str) -> str:
    return _USERINFO.sub("", link, count=1) if "@" in link else link


def resolve(written: str, base: str, encoding: str = "utf-8") -> str | None:
    """The http(s) URL that a link stands for, or None for another scheme. Raises ValueError if it is malformed."""
    if not written.isascii() and not encoding.startswith("utf"):
        written = _encode_query(written, encoding)
    try:
        url = join_url(base, written)
    except ValueError:
        scheme = _SCHEME.match(written)
        if scheme and re.sub(r"\s", "", scheme[1]).lower() not in ("http", "https"):
            return None  # such as app://a b, which some other program may well understand
        raise
    return without_userinfo(url) if url.startswith(WEB_SCHEMES) else None


def _encode_query(written: str, encoding: str) -> str:
    """Browsers send a path as UTF-8, but a query in the encoding of its page."""

    def escape(run: re.Match[str]) -> str:
        return quote(run[0].encode(encoding, "xmlcharrefreplace"), safe="")

    address, hash_sign, fragment = written.partition("#")
    path, question_mark, query = address.partition("?")
    return path + question_mark + _NOT_ASCII.sub(escape, query) + hash_sign + fragment


class Resolver:
    """Resolves a page's links at once. Most links recur from page to page, so it remembers them."""

    def __init__(self) -> None:
        self._memory: dict[str, dict[str, str]] = {}  # a folder or an origin -> link as written -> URL
        self._remembered = 0

    def resolve_all(
        self, links: Iterable[str], base: str, encoding: str = "utf-8"
    ) -> tuple[dict[str, None], list[str], list[str]]:
        """Return the distinct URLs without fragments, the URLs that have a fragment, and the malformed links."""
        urls: dict[str, None] = {}
        fragments: list[str] = []
        malformed: list[str] = []
        on_the_web = base.startswith(WEB_SCHEMES)  # under <base href="file:///">, relative links are not
        if self._remembered > _CACHE_LIMIT:
            self._memory.clear()
            self._remembered = 0
        origin, folder, itself = "", "", None
        if on_the_web:
            origin, folder, itself = origin_of(base), folder_of(base), base.partition("#")[0]
        in_folder = self._memory.setdefault(folder, {})
        in_origin = self._memory.setdefault(origin, {})
        self._remembered += 1
        for written in links:
            path, _, fragment = written.partition("#")
            url = in_folder.get(path) or in_origin.get(path) if path else itself
            if url is None and on_the_web and (plain := _PLAIN_PATH.fullmatch(path)):
                self._remembered += 1
                if plain[1] == "/":
                    url = in_origin[path] = origin + path
                else:
                    url = in_folder[path] = _ancestor(folder, origin, plain[1].count("..")) + plain[2]
            if url is None or (fragment and not _PLAIN_FRAGMENT.fullmatch(fragment)):
                try:
                    whole = resolve(written, base, encoding)
                except ValueError:
                    malformed.append(written)
                    continue
                if whole is None:
                    continue
                url, _, fragment = whole.partition("#")
                if url == path:
                    self._remembered += 1
                    in_origin[path] = url
            urls[url] = None
            if fragment:
                fragments.append(f"{url}#{fragment}")
        return urls, fragments, malformed


def _ancestor(folder: str, origin: str, levels: int) -> str:
    if not levels:
        return folder
    return origin + folder[len(origin) :].rsplit("/", levels + 1)[0] + "/"
