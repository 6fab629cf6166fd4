"""URLs as browsers resolve them (the WHATWG URL standard, by ada-url). URLs stay strings throughout."""

import re
from collections.abc import Container, Iterable
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote

from ada_url import join_url

from checkweb.model.schemes import flaw_of
from checkweb.patterns import regex

WEB_SCHEMES = ("http://", "https://")

# Most links are plain paths that the standard leaves as they are. Joining those is several times quicker than
# parsing them. Dot segments, colons, backslashes and whatever needs escaping are left to the parser.
_SEGMENT = r"[\w~@+,=-][\w~@+,=.-]*+"
_MOST_STEPS_UP = 12
_PLAIN_PATH = regex(rf"(/|(?:\.\.?/){{,{_MOST_STEPS_UP}}})((?:{_SEGMENT}/)*(?:{_SEGMENT})?)", re.ASCII)
_FINE_IN_A_FRAGMENT = bytes(set(range(0x21, 0x7F)) - set(b'"<>`'))
_SCHEME = regex(r"[\x00-\x20]*([a-zA-Z][a-zA-Z0-9+.\t\n\r-]*):")
_USERINFO = regex(r"^([^/?#]*//)[^/?#\\]*@")
_SESSION_IN_PATH = regex(r"(?i:;(?:jsessionid|phpsessid|sessionid|sid)=[^/;]*)|/\(S\([a-z0-5]{24}\)\)(?=/)")
_SESSION_IN_QUERY = regex(
    r"(?:jsessionid|phpsessid|aspsessionid\w*|cfid|cftoken|oscsid|zenid)=.*|(?:sid|sess(?:ion)?_?id)=[0-9a-z]{24,}",
    re.I,
)
_LOGIN_IN_TEXT = regex(r"(?<=//)[^/\s]*@|(?<!\S)(?!mailto:)[^/\s:]+:[^/\s]+@")
_HIDDEN_MAIL = "/cdn-cgi/l/email-protection"  # a script of Cloudflare's turns it back into mailto:
_SLASH = regex("/")
_NOT_ASCII = regex(r"[^\x00-\x7f]+")

# Most paths recur from page to page. A shortcut starts so many folders up, or else from one of these.
_FROM_ROOT, _FROM_NOWHERE, _FROM_ITSELF = -3, -2, -1
_MOST_SHORTCUTS, _LONGEST_PATH = 50_000, 500
_shortcuts: dict[str, tuple[int, str]] = {}


def origin_of(url: str) -> str:
    return url[: url.index("/", 8)]


def host_of(url: str) -> str:
    authority = origin_of(url).partition("//")[2]
    return authority[1:].partition("]")[0] if authority[0] == "[" else authority.partition(":")[0]


def port_of(url: str) -> str:
    """Empty for the scheme's own."""
    return origin_of(url).partition("//")[2].rpartition("]")[2].partition(":")[2]


def target_of(url: str) -> str:
    """All that follows its origin."""
    return url[url.index("/", 8) :]


def path_of(url: str) -> str:
    return url[url.index("/", 8) :].partition("#")[0].partition("?")[0]


def folder_of(url: str) -> str:
    address = url.partition("#")[0].partition("?")[0]
    return address[: address.rfind("/") + 1]


def folders_down_to(url: str) -> list[str]:
    """The folders from the top of a URL's origin to the URL's own."""
    folder = folder_of(url)
    return [folder[: slash.end()] for slash in _SLASH.finditer(folder, 8)]


def prefix_change(old: str, new: str) -> tuple[str, str]:
    """The starts by which two URLs, or two paths, differ. Each is whole segments, and ends in a slash or is empty."""
    before, after = old.split("/"), new.split("/")
    kept = 3 if old.startswith(WEB_SCHEMES) else 0  # the parts of an origin
    while len(before) > kept and len(after) > kept and before[-1] == after[-1]:
        del before[-1], after[-1]
    return "/".join([*before, ""]), "/".join([*after, ""])


def without_userinfo(link: str) -> str:
    return _USERINFO.sub(r"\1", link) if "@" in link else link


def without_passwords(text: str) -> str:
    """For prose, such as the text of a link that shows its own address."""
    return _LOGIN_IN_TEXT.sub("", text) if "@" in text else text


def without_session_id(url: str) -> str:
    """A server that puts a new one into each link would otherwise be endless."""
    if ";" not in url and "=" not in url and "(" not in url:
        return url
    address, hash_sign, fragment = url.partition("#")
    path, question_mark, query = address.partition("?")
    kept = [pair for pair in query.split("&") if not _SESSION_IN_QUERY.fullmatch(pair)]
    return _SESSION_IN_PATH.sub("", path) + (question_mark + "&".join(kept) if kept else "") + hash_sign + fragment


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


def resolve_all(links: Iterable[str], base: str, encoding: str = "utf-8", anchors: Container[str] = ()) -> Resolved:
    """Fragments that lead to the `anchors` of the base itself are left out. This runs for every link of a site."""
    found = urls, fragments, malformed = Resolved({}, [], [])
    itself, starts = _starts_at(base)
    url, last_path = "", None  # the path that `url` stands for, if it came by a shortcut
    for written in links:
        path, _, fragment = written.partition("#")
        if path == last_path:  # links to the sections of one page tend to stand in a row
            pass
        elif starts and (shortcut := _shortcuts.get(path) or _shortcut_for(path)):
            url, last_path = starts[shortcut[0]] + shortcut[1], path
            urls[url] = None
        else:
            last_path = None
            try:
                url, _, fragment = without_session_id(resolve(written, base, encoding) or "").partition("#")
            except ValueError:
                malformed.append(without_userinfo(written))
                continue
            if not url and flaw_of(written):
                malformed.append(without_userinfo(written))
            if not url or url.endswith(_HIDDEN_MAIL):
                continue
            urls[url] = None
        if fragment and not (url == itself and fragment in anchors):
            fragments.append(f"{url}#{fragment}")
    if fragments and _needs_escaping("".join(fragments)):
        escaped = (join_url(link, link) if _needs_escaping(link) else link for link in fragments)
        fragments[:] = [link for link in escaped if link.partition("#")[2]]
    return found


def _shortcut_for(path: str) -> tuple[int, str] | None:
    """Where a path starts from and what follows, if that is the same on every page."""
    if len(path) > _LONGEST_PATH or path.endswith(_HIDDEN_MAIL):
        return None
    if plain := _PLAIN_PATH.fullmatch(path):
        start, rest = plain.groups()
        shortcut = _FROM_ROOT if start == "/" else start.count("..") if path else _FROM_ITSELF, rest
    elif path.startswith(WEB_SCHEMES) and path.isascii() and path[-1] > " ":
        try:
            shortcut = _FROM_NOWHERE, without_session_id(without_userinfo(join_url(path, path)))
        except ValueError:
            return None
    else:
        return None
    if len(_shortcuts) > _MOST_SHORTCUTS:
        _shortcuts.clear()
    _shortcuts[path] = shortcut
    return shortcut


@lru_cache(maxsize=8)  # a page's links, its assets and each link that is located share one base
def _starts_at(base: str) -> tuple[str, tuple[str, ...]]:
    """The base's own address, and all starts of shortcuts. Under <base href="file:///">, no shortcut holds."""
    itself = without_session_id(base.partition("#")[0])
    return itself, (*_starts_from(folder_of(base)), itself) if base.startswith(WEB_SCHEMES) else ()


@lru_cache(maxsize=1024)
def _starts_from(folder: str) -> tuple[str, ...]:
    """The folder and those above it, then the starts for `_FROM_ROOT` and `_FROM_NOWHERE`."""
    root = origin_of(folder) + "/"
    above = [folder]
    while above[-1] != root and len(above) <= _MOST_STEPS_UP:
        above.append(folder_of(above[-1][:-1]))
    return *above, *[root] * (_MOST_STEPS_UP + 2 - len(above)), ""
