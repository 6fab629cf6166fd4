"""URLs as browsers resolve them (the WHATWG URL standard, by ada-url). URLs stay strings throughout."""

import re
from collections.abc import Container, Iterable
from typing import NamedTuple
from urllib.parse import quote

from ada_url import join_url

WEB_SCHEMES = ("http://", "https://")

# Most links are plain paths that the standard leaves as they are. Joining those is several times quicker than
# parsing them. Dot segments, colons, backslashes and whatever needs escaping are left to the parser.
_SEGMENT = r"[\w~@+,=-][\w~@+,=.-]*"
_PLAIN_PATH = re.compile(rf"(/|(?:\.\.?/)*)((?:{_SEGMENT}/)*(?:{_SEGMENT})?)", re.ASCII)
_FINE_IN_A_FRAGMENT = bytes(set(range(0x21, 0x7F)) - set(b'"<>`'))
_SCHEME = re.compile(r"[\x00-\x20]*([a-zA-Z][a-zA-Z0-9+.\t\n\r-]*):")
_USERINFO = re.compile(r"^([^/?#]*//)[^/?#\\]*@")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")

_CACHE_LIMIT = 70_000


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
    return _USERINFO.sub(r"\1", link) if "@" in link else link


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


def _needs_escaping(fragment: str) -> bool:
    return bool(fragment.encode().translate(None, _FINE_IN_A_FRAGMENT))


class Resolved(NamedTuple):
    urls: dict[str, None]  # each once and in order, without fragments
    fragments: list[str]  # the URLs that have one
    malformed: list[str]  # as written, but for a password


class Resolver:
    """Resolves a page's links at once. Most links recur from page to page, so it remembers them."""

    def __init__(self) -> None:
        self._memory: dict[str, dict[str, str]] = {}  # a folder or an origin -> link as written -> URL
        self._remembered = 0

    def resolve_all(
        self, links: Iterable[str], base: str, encoding: str = "utf-8", anchors: Container[str] = ()
    ) -> Resolved:
        """Fragments that lead to the `anchors` of the base itself are left out. This runs for every link of a site."""
        if self._remembered > _CACHE_LIMIT:
            self._memory.clear()
            self._remembered = 0
        origin, folder, itself = "", "", None
        if base.startswith(WEB_SCHEMES):  # under <base href="file:///">, no shortcut holds
            origin, folder, itself = origin_of(base), folder_of(base), base.partition("#")[0]
        in_folder, in_origin = self._memory.get(folder, {}).get, self._memory.get(origin, {}).get
        found = urls, fragments, malformed = Resolved({}, [], [])
        for written in links:
            path, _, fragment = written.partition("#")
            url = in_folder(path) or in_origin(path) or (self._join(path, folder, origin) if path else itself)
            if url is None:
                try:
                    url, _, fragment = (resolve(written, base, encoding) or "").partition("#")
                except ValueError:
                    malformed.append(without_userinfo(written))
                if not url:
                    continue
                if url == path:
                    self._remember(origin, path, url)
            urls[url] = None
            if fragment and not (fragment in anchors and url == itself):
                fragments.append(f"{url}#{fragment}")
        if _needs_escaping("".join(fragments)):
            escaped = (join_url(link, link) if _needs_escaping(link) else link for link in fragments)
            fragments[:] = [link for link in escaped if link.partition("#")[2]]
        return found

    def _join(self, path: str, folder: str, origin: str) -> str | None:
        plain = _PLAIN_PATH.fullmatch(path)
        if plain is None or not origin:
            return None
        start, rest = plain.groups()
        if start == "/":
            return self._remember(origin, path, origin + path)
        above = origin + folder[len(origin) :].rsplit("/", start.count("..") + 1)[0] if start else folder[:-1]
        return self._remember(folder, path, f"{above}/{rest}")

    def _remember(self, context: str, written: str, url: str) -> str:
        self._remembered += 1
        self._memory.setdefault(context, {})[written] = url
        return url
