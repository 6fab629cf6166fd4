"""Which dead links may be told to somebody else: none on a private host, and none that may hold a secret."""

from collections.abc import Awaitable, Callable, Sequence
from urllib.parse import parse_qsl, unquote

from checkweb.model.addresses import is_address, is_private
from checkweb.model.urls import host_of, path_of
from checkweb.patterns import regex

AddressesOf = Callable[[str], Awaitable[Sequence[str]]]  # a host's, or none if its name is not known

# Any other top-level name that cannot be looked up may be an organisation's own, as .corp and .lan are.
_PUBLIC_TOP = regex(r"[a-z]{2}|com|org|net|edu|gov|int|info|biz|name|dev|app|xyz|blog|tech|site|example")
_PRIVATE_LABEL = regex(r"\b(internal|intranet|intra|corp|lan|local|localhost|private|staging|vpn)\b")
# The keys of a query that only say which page is wanted.
_PLAIN_KEYS = frozenset({"id", "p", "page", "page_id", "pageid", "title", "topic", "t", "v", "lang", "hl", "view"})
_LIKE_A_TOKEN = regex(r"(?=[a-zA-Z]*\d)(?=\d*[a-zA-Z])[a-zA-Z\d]{16,}|[\da-fA-F]{8}(-[\da-fA-F]{4}){3}|[@;]")
_BEFORE_A_TOKEN = regex(r"(?i)/(tokens?|secrets?|keys?|invite|share|reset|private|webhooks?|hooks)/.")


def may_hold_a_secret(url: str) -> bool:
    path, query = unquote(path_of(url)), url.partition("#")[0].partition("?")[2]
    pairs = parse_qsl(query, keep_blank_values=True)
    if any(key.lower() not in _PLAIN_KEYS or _LIKE_A_TOKEN.search(value) for key, value in pairs):
        return True
    return bool(_LIKE_A_TOKEN.search(path) or _BEFORE_A_TOKEN.search(path))


async def may_be_private(url: str, addresses_of: AddressesOf) -> bool:
    """Whether a URL's host may be one that only an organisation's own network knows."""
    host = host_of(url).rstrip(".")
    if is_address(host):
        return is_private(host)
    labels = host.split(".")
    if len(labels) == 1 or _PRIVATE_LABEL.search(host):
        return True
    if addresses := await addresses_of(host):
        return any(map(is_private, addresses))
    if not _PUBLIC_TOP.fullmatch(labels[-1]):
        return True
    # A name that is not known below a domain that is may be known inside, as wiki.company.com often is.
    if labels[0] == "www":
        del labels[0]
    for start in range(1, len(labels) - 1):
        if await addresses_of(".".join(labels[start:])):
            return True
    return False
