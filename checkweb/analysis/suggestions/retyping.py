"""A link that holds more or less than an address: stray quotes or punctuation, or no scheme."""

import re
from collections.abc import Container
from urllib.parse import unquote

from checkweb.analysis.restyle import STRAY
from checkweb.model.urls import WEB_SCHEMES, resolve
from checkweb.report import Advice

_EMAIL = re.compile(r"[\w.+-]+@[\w-]+(\.[\w-]+)*\.[a-z]{2,}", re.IGNORECASE)
_FILE = re.compile(r"\.(html?|php|png|jpe?g|gif|svg|webp|avif|ico|css|js|json|pdf|txt|md|xml|zip|gz)$", re.IGNORECASE)
_BARE_HOST = re.compile(r"(www\.[\w-]+(\.[\w-]+)+|([\w-]+\.)+(com|org|net|edu|gov|io))(?=[/?#]|$)", re.IGNORECASE)


# A sign in the resolved URL, which spares a look into the page for how most links were written.
MAY_BE_MISTYPED = re.compile(
    r"@|/www\.|/[^/]+/.*\.(com|org|net|edu|gov|io)(/|\?|$)|%22|%27|%3[CE]|%E2%8[01]|%EF%BB%BF|%20|['()\[\]]|[.,;:!]$"
)


def retyped(written: str, base: str, working: Container[str]) -> Advice | None:
    """The link without stray quotes or punctuation, or with a forgotten mailto: or https://."""
    link = unquote(written).lstrip(STRAY).rstrip(STRAY + ".,;:!")
    try:
        url = resolve(link, base) if link and link != written else None
    except ValueError:
        url = None
    if url and url in working:
        return _mistyped(url)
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


def _mistyped(meant: str | None) -> Advice:
    return Advice(meant, "the link looks mistyped", is_proven=True)
