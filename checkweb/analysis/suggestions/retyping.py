"""Slips in how a link is written: stray quotes or punctuation, backslashes, no scheme, or a wrong start."""

import re
from collections.abc import Container
from urllib.parse import unquote

from checkweb.analysis.restyle import STRAY
from checkweb.model.urls import WEB_SCHEMES, folders_down_to, resolve
from checkweb.patterns import regex
from checkweb.report import Advice

_EMAIL = regex(r"[\w.+-]+@[\w-]+(\.[\w-]+)*\.[a-z]{2,}", re.IGNORECASE)
_FILE = regex(r"\.(html?|php|png|jpe?g|gif|svg|webp|avif|ico|css|js|json|pdf|txt|md|xml|zip|gz)$", re.IGNORECASE)
_BARE_HOST = regex(r"(www\.[\w-]+(\.[\w-]+)+|([\w-]+\.)+(com|org|net|edu|gov|io))(?=[/?#]|$)", re.IGNORECASE)

_MORE_THAN_AN_ADDRESS = regex(r"""[\s"<>()\[\]]""")
_PATH_WITH_A_FOLDER = regex(r"(?:\.\.?/)*+([^/:#?]+/[^#?]+)")

# A sign in the resolved URL, which spares a look into the page for how most links were written.
MAY_BE_MISTYPED = regex(
    r"@|/www\.|/[^/]+/.*\.(com|org|net|edu|gov|io)(/|\?|$)|%22|%27|%3[CE]|%5C|%E2%8[01]|%EF%BB%BF|%20|['()\[\]]|[.,;:!]$"
)


def retyped(written: str, base: str, working: Container[str]) -> Advice | None:
    """The link without stray quotes or punctuation, or with a forgotten mailto: or https://."""
    link = unquote(written).lstrip(STRAY).rstrip(STRAY + ".,;:!").replace("\\", "/")
    try:
        url = resolve(link, base) if link and link != written else None
    except ValueError:
        url = None
    if url and url.partition("#")[0] in working:
        return _mistyped(url.partition("#")[0])
    if _MORE_THAN_AN_ADDRESS.search(written.strip(STRAY)):  # what follows is not seen to work, so it must be plain
        return None
    if url and link.startswith(WEB_SCHEMES) and not written.strip().startswith(WEB_SCHEMES):
        return _mistyped(resolve(written.strip(STRAY), base))
    if _EMAIL.fullmatch(link) and not _FILE.search(link):
        return _mistyped(f"mailto:{link}")
    host = _BARE_HOST.match(link)
    if host and not _FILE.search(host[0]):
        # Without www, a name such as socket.io or ASP.NET may as well be a missing folder's.
        is_plainly_a_host = host[0].lower().startswith("www.") or host[0].endswith((".com", ".org", ".edu", ".gov"))
        return _mistyped(f"https://{written.strip(STRAY)}")._replace(is_proven=is_plainly_a_host)
    return None


def from_other_starts(written: str, page: str, working: Container[str]) -> list[str]:
    """The working URLs that a relative path names from the page's own folder and from those above it.

    The path must name a folder too, since a file's name alone would find any namesake. A folder that has the page's
    own twin is passed over: it is the original of a translation or of a copy, whose links are to stay in it.
    """
    match = _PATH_WITH_A_FOLDER.match(written)
    if not match:
        return []
    found, folders = [], folders_down_to(page)
    for index, folder in enumerate(folders):
        url = resolve(f"./{match[1]}", folder) or ""
        if url in working:
            has_a_twin = any(folder + page.removeprefix(below) in working for below in folders[index + 1 :])
            if url.startswith(folders[-1]) or not has_a_twin:
                found.append(url)
    return found


def _mistyped(meant: str | None) -> Advice:
    return Advice(meant, "the link looks mistyped", is_proven=True)
