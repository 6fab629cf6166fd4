"""What each thing that can happen to a link means.

A link is *broken* only if a visitor would find it broken. It is *unverified* if checkweb could not find out,
and a *warning* if it works but deserves attention. Other people's servers often turn away programs that they
would let in as browsers, so some failures count only on the site's own origin.
"""

from http import HTTPStatus
from typing import Literal, NamedTuple

from checkweb.model.visit import REDIRECTS, Visit

Verdict = Literal["broken", "unverified", "warning"]
VERDICTS: tuple[Verdict, ...] = ("broken", "unverified", "warning")  # worst first


class Reason(NamedTuple):
    own: Verdict  # on the site's own origin
    elsewhere: Verdict
    sentence: str
    way_out: str = ""  # set if, for a page below the root, this leaves the site not covered
    check: str = "links"


_B, _U, _W = VERDICTS

REASONS: dict[str, Reason] = {
    "not-found": Reason(_B, _B, "The page does not exist"),
    "gone": Reason(_B, _B, "The page has been removed for good"),
    "client-error": Reason(_B, _U, "The server rejected the request"),
    "server-error": Reason(_B, _U, "The server failed to produce the page"),
    "refused": Reason(_B, _B, "The server refused the connection"),
    "no-such-host": Reason(_B, _B, "No server has this name"),
    "certificate-expired": Reason(_B, _B, "The server's certificate has expired, or is not valid yet"),
    "certificate-self-signed": Reason(_B, _B, "The server's certificate is self-signed"),
    "certificate-wrong-name": Reason(_B, _B, "The server's certificate was made for another name"),
    "not-https": Reason(_B, _B, "The server does not speak https at this address"),
    "redirect-loop": Reason(_B, _B, "The redirects never end"),
    "redirect-to-nowhere": Reason(_B, _B, "The server redirects, but to no valid address"),
    "malformed-url": Reason(_B, _B, "This is not a valid address"),
    "local-file": Reason(_B, _B, "This names a file on its author's computer"),
    "mistyped-scheme": Reason(_B, _B, "The address starts with a mistyped http or https"),
    "lost-base-path": Reason(_B, _B, "The link has lost the path at which the site is published"),
    "outside-docs": Reason(_B, _B, "This file is outside the folder that MkDocs publishes"),
    "outside-repository": Reason(_B, _B, "The link climbs out of the repository"),
    "unknown-label": Reason(_B, _B, "No page of the project defines this label or term"),
    "not-published": Reason(_B, _B, "The file exists, but the site's generator does not publish it at this address"),
    "cut-short": Reason(_B, _B, "The page breaks off before its end"),
    "missing-fragment": Reason(_B, _B, "The page exists, but has no section with this name"),
    "forbidden": Reason(_B, _U, "The server denies access"),
    "unavailable": Reason(_B, _U, "The server says that it is unavailable"),
    "reset": Reason(_B, _U, "The server dropped the connection"),
    "timeout": Reason(_B, _U, "The server did not answer in time"),
    "login-required": Reason(_U, _U, "The page needs a login"),
    "proxy-failed": Reason(_U, _U, "The proxy did not pass the request on", "Check --proxy and the proxy variables."),
    "rate-limited": Reason(_U, _U, "The server keeps asking for fewer requests", "Try later, or with a low --rate."),
    "bot-challenge": Reason(
        _U, _U, "The server lets only browsers in", "Let checkweb through, for instance by a --header."
    ),
    "malformed-reply": Reason(_U, _U, "The server's reply could not be read", "Fix what the server sends."),
    "dns-failure": Reason(_U, _U, "The server's name could not be looked up just now", "Try again later."),
    "no-network": Reason(_U, _U, "This machine has no network that reaches the server", "Connect and try again."),
    "unreachable": Reason(_U, _U, "The server could not be reached", "Try again later."),
    "host-given-up": Reason(
        _U, _U, "Not requested, because the server had stopped answering", "Try later, or with a longer --timeout."
    ),
    "outage": Reason(_U, _U, "The server went down during the crawl", "Try later, or with a longer --outage-wait."),
    "shut-out": Reason(
        _U, _U, "The server began to ask for a login or a challenge", "Give --login, a fresh login, or a low --rate."
    ),
    "unsteady": Reason(
        _U, _U, "The whole server failed each time that this was requested", "Look at the server's log."
    ),
    "certificate-unknown-issuer": Reason(
        _U, _U, "The server's certificate comes from an unknown issuer", "Name the issuer with --cacert."
    ),
    "tls-failed": Reason(_U, _U, "No secure connection could be agreed with the server", "Check the server's TLS."),
    "too-large": Reason(_U, _U, "The page is past the size limit, --max-page-size", "Raise --max-page-size."),
    "too-nested": Reason(
        _U, _U, "The page's markup is nested too deeply to read", "Raise --max-nesting and --timeout."
    ),
    "unreadable": Reason(_U, _U, "The file could not be read", "Make it a readable file inside the folder."),
    "unreadable-pdf": Reason(_U, _U, "The PDF could not be searched for links"),
    "render-failed": Reason(_U, _U, "The page hung or crashed in the browser", "Raise --timeout, or --exclude it."),
    "internal-error": Reason(
        _U, _U, "checkweb failed on this address", "Please report this, with what --verbose shows."
    ),
    "scripted-fragment": Reason(_U, _U, "Scripts build this page, so its sections are unknown"),
    "robots": Reason(_U, _U, "Not requested, because robots.txt forbids it"),
    "sign-out": Reason(_U, _U, "Not requested, because it would end the login"),
    "permanent-redirect": Reason(_W, _W, "The page has moved for good"),
    "guessed-redirect": Reason(_W, _W, "WordPress has no page at this address, and may have guessed the wrong one"),
    "soft-404": Reason(_W, _W, "The server reports success, but shows its page for unknown addresses"),
    "says-missing": Reason(_W, _W, "The server reports success, but the page says of itself that it is missing"),
    "unwritten-page": Reason(_W, _W, "Nobody has written this page of the wiki"),
    "redirect-to-home": Reason(_W, _W, "The link leads to the home page, so its own page is probably gone"),
    "mixed-content": Reason(_W, _W, "An https page loads this over plain http, which browsers block or upgrade"),
    "certificate-expiring": Reason(_W, _W, "The server's certificate is about to expire"),
    "not-an-asset": Reason(_W, _W, "A page loads this as an image, a script or a style, but gets a web page"),
    "canonical-not-live": Reason(_W, _W, "This is a page's own canonical address, where it is not published yet"),
    "malformed-address": Reason(_W, _W, "This is not a mail address"),
    "outside-base-path": Reason(
        _W, _W, "This is on the site's host, but outside the path at which the site is published"
    ),
    "foreign-label": Reason(
        _W, _W, "No page of the project defines this name, so it works only if another project or a script does"
    ),
    "undefined-reference": Reason(_W, _W, "This reference has no definition, so it shows as plain text"),
    "orphan": Reason(_W, _W, "The sitemap lists this page, but no page links to it"),
    "private-address": Reason(
        _W,
        _W,
        "Not requested, because it is a private address",
        "Check the site's DNS records, or add --allow-private.",
    ),
    "lost-page": Reason(_B, _B, "The old address no longer reaches its page", check="compare"),
    "wrong-page": Reason(_B, _B, "The old address now has other content, and its own is elsewhere", check="compare"),
    "lost-anchor": Reason(_W, _W, "The page is there, but a heading's anchor has gone", check="compare"),
    "misspelling": Reason(_W, _W, "This word looks misspelt", check="spelling"),
    "missing-title": Reason(_W, _W, "The page has no title", check="audit"),
    "duplicate-title": Reason(_W, _W, "Another page has the same title", check="audit"),
    "missing-alt": Reason(_W, _W, "The image has no alt text", check="audit"),
    "empty-link": Reason(_W, _W, "The link has no text or label", check="audit"),
    "empty-source": Reason(_W, _W, "An element has an empty address, so it loads nothing", check="audit"),
    "duplicate-id": Reason(_W, _W, "Several elements of the page have this id", check="audit"),
    "heavy-image": Reason(_W, _W, "The image is over 1 MB", check="audit"),
    "redirect-chain": Reason(_W, _W, "The link passes through three redirects or more", check="audit"),
    "noindex-in-sitemap": Reason(
        _W, _W, "A sitemap lists this page, but the page asks not to be indexed", check="audit"
    ),
}

GIVEN_UP = ("host-given-up", "outage", "shut-out")  # for what was left of a host

_BY_STATUS = {
    401: "login-required",
    403: "forbidden",
    404: "not-found",
    407: "proxy-failed",
    410: "gone",
    429: "rate-limited",
    503: "unavailable",
    999: "bot-challenge",
}


def reason_for(visit: Visit) -> str | None:
    """What went wrong with one request, if anything did."""
    status = visit.status
    if visit.fault or status is None:
        return visit.fault
    if status < 400:
        return "redirect-to-nowhere" if status in REDIRECTS and visit.location is None else None
    if status in _BY_STATUS:
        return _BY_STATUS[status]
    return "client-error" if status < 500 else "server-error" if status < 600 else "malformed-reply"


def verdict_for(reason: str, own_origin: bool, status: int | None = None) -> Verdict:
    """A 500 comes from the page's own code. The other 5xx come from what stands before it, and often pass."""
    return REASONS[reason].own if own_origin or status == 500 else REASONS[reason].elsewhere


def at_least(verdict: Verdict, threshold: Verdict) -> bool:
    return VERDICTS.index(verdict) <= VERDICTS.index(threshold)


def describe(reason: str, status: int | None, detail: str = "") -> str:
    """The sentence for a finding, such as "The page does not exist (404)."."""
    if not detail and status is not None and status >= 300:
        detail = str(status)
        if reason in ("client-error", "server-error") and status in set(HTTPStatus):
            detail += f" {HTTPStatus(status).phrase}"
    return REASONS[reason].sentence + (f" ({detail})." if detail else ".")


def describe_root(url: str, reason: str, status: int | None, detail: str = "") -> str:
    """The sentence for a root that cannot be loaded."""
    if reason in ("not-found", "gone"):
        return f"The server has no page at {url} ({status})."
    cause = describe(reason, status, detail)
    way_out = _WAYS_IN.get(reason, REASONS[reason].way_out)
    return f"Cannot load {url}: {cause[0].lower()}{cause[1:]} {way_out}".rstrip()


_WAYS_IN = {
    "login-required": "Give one with --user, --header, --cookies or --login.",
    "certificate-self-signed": "Trust it with --cacert.",
}
