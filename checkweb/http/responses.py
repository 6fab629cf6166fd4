"""What a reply's headers say, and what a failure to get one is called."""

import errno
import re
import ssl
import time
from collections.abc import Mapping, Sequence
from email.utils import mktime_tz, parsedate_tz

import aiohttp
from aiohttp.http_exceptions import HttpProcessingError

from checkweb.http.tls import name_failure
from checkweb.model.urls import path_of, resolve
from checkweb.model.visit import Headers
from checkweb.patterns import regex

_UP_TO_A_COMMA = regex(r'(?:[^,"]|"[^"]*"?)+')
_ESSENCE = regex(r"\s*([\w.+-]+/[\w.+-]+)\s*(?:;|$)")
_BY_ERRNO = {
    errno.ECONNREFUSED: "refused",
    errno.ENETUNREACH: "no-network",
    errno.ENETDOWN: "no-network",
    errno.ETIMEDOUT: "timeout",
    errno.ECONNRESET: "reset",
    errno.ECONNABORTED: "reset",
    errno.EPIPE: "reset",
    errno.EADDRNOTAVAIL: "no-network",
    errno.EAFNOSUPPORT: "no-network",
    1225: "refused",  # these two are from Windows
    1231: "no-network",
}


def name_error(error: Exception) -> tuple[str, str]:
    """A reason from the verdict table, and a detail. Messages may quote a request's secrets, so none is passed on.

    An error that is no failure of the network is raised again.
    """
    match error:
        case TimeoutError():
            return "timeout", ""
        case aiohttp.ClientHttpProxyError():
            return "proxy-failed", f"it answered {error.status}"
        case aiohttp.ClientProxyConnectionError():
            return "proxy-failed", "no connection to it"
        case aiohttp.ClientConnectorCertificateError(certificate_error=ssl.SSLError() as cause):
            return name_failure(cause)
        case aiohttp.ClientConnectionError(__cause__=ssl.SSLError() as cause):
            return name_failure(cause)
        case aiohttp.ClientPayloadError():
            return "cut-short", ""
        case aiohttp.ClientResponseError() | HttpProcessingError():  # with a status 400 that no server has sent
            return "malformed-reply", ""
        case aiohttp.ClientConnectorError(os_error=cause):
            return name_connection_failure(cause)
        case aiohttp.ClientConnectionError() | OSError():
            return "reset", ""
        case aiohttp.InvalidURL():
            return "malformed-url", ""
    raise error


def name_connection_failure(error: OSError) -> tuple[str, str]:
    """Where a host's addresses fail in different ways, their numbers survive only in the message."""
    numbers = [int(number) for number in re.findall(r"\[(?:Errno|WinError) (\d+)\]", str(error))]
    numbers = numbers or [getattr(error, "winerror", None) or error.errno or 0]
    # A kind of address that this machine cannot use says nothing of the host.
    telling = [number for number in numbers if _BY_ERRNO.get(number) != "no-network"] or numbers
    number = next((number for number in telling if _BY_ERRNO.get(number) != "refused"), telling[0])
    reason = "reset" if isinstance(error, ConnectionResetError) else _BY_ERRNO.get(number, "unreachable")
    return reason, errno.errorcode.get(number, "") if reason == "unreachable" else ""


def content_type(values: Sequence[str]) -> str:
    """The last valid one of several counts, as the Fetch standard says, and it may inherit an earlier charset."""
    if len(values) == 1 and "," not in values[0]:
        return values[0]
    chosen = essence = ""
    for candidate in _UP_TO_A_COMMA.findall(", ".join(values)):
        match = _ESSENCE.match(candidate)
        if match and (match[1].lower() != essence or "charset" in candidate.lower()):
            chosen, essence = candidate.strip(), match[1].lower()
    return chosen


def is_challenge(status: int, headers: Mapping[str, str]) -> bool:
    """The marks of the bot walls of Cloudflare, AWS, Vercel and DataDome."""
    return status != 200 and (
        headers.get("cf-mitigated", "").lower() == "challenge"
        or headers.get("x-amzn-waf-action", "").lower() in ("challenge", "captcha")
        or headers.get("x-vercel-mitigated", "").lower() == "challenge"
        or (status == 403 and "x-datadome" in headers)
    )


def redirect_target(url: str, location: str) -> str | None:
    """None for another scheme, such as mailto:. Raises ValueError if the location is malformed."""
    raw = location.encode("utf-8", "surrogateescape")  # browsers escape its bytes, whatever their encoding
    return resolve(re.sub(rb"[\x80-\xff]", lambda byte: b"%%%02X" % byte[0][0], raw).decode(), url)


def retry_after(headers: Mapping[str, str]) -> float | None:
    value = headers.get("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", value):
        return float(value)
    moment = _timestamp(value)
    # By the server's own clock, which may differ from ours.
    return None if moment is None else max(0.0, moment - (_timestamp(headers.get("Date", "")) or time.time()))


def validator(headers: Mapping[str, str]) -> Headers:
    """The header with which a later run can ask whether this reply has changed."""
    if (tag := headers.get("ETag")) and tag.isascii():
        return (("If-None-Match", tag),)
    # A page sent within the second in which it was written may change again without a new date.
    if (modified := headers.get("Last-Modified")) and modified.isascii() and modified != headers.get("Date"):
        return (("If-Modified-Since", modified),)
    return ()


def _timestamp(date: str) -> float | None:
    try:
        parts = parsedate_tz(date)
        return mktime_tz(parts) if parts else None
    except (ValueError, OverflowError):
        return None


def may_be_a_guess(url: str, location: str, headers: Mapping[str, str]) -> bool:
    """For a post that it does not have, WordPress redirects to any whose name starts with the missing one's.

    It answers in the same way for a post that was given a longer name, so the answer alone does not tell which.
    """
    if headers.get("X-Redirect-By") != "WordPress":
        return False
    asked, given = (path_of(each).lower().rstrip("/").rpartition("/")[2] for each in (url, location))
    return bool(asked) and given.startswith(asked) and given.removesuffix(".html") != asked
