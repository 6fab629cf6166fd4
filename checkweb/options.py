"""Every option, defined once for the command line, the settings file, the library and the manual."""

import math
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from checkweb.errors import CheckError

FORMATS = ("text", "json", "csv", "junit", "sarif", "markdown", "github", "html")
FilePath = str | os.PathLike[str]
Check = Callable[[Any], Any]  # returns the value in its normal form, or raises ValueError with what it wants


def _number(kind: type, least: float, wanted: str) -> Check:
    def check(value: Any) -> Any:
        try:
            number = kind(str(value))
        except ValueError:
            number = math.nan
        if not least <= number < math.inf:
            raise ValueError(f"needs {wanted}, not {value!r}")
        return number

    return check


_count = _number(int, 1, "a whole number of 1 or more")
_whole = _number(int, 0, "a whole number of 0 or more")
_seconds = _number(float, 0, "a number of 0 or more")
_amount = _number(float, 1e-6, "a number above 0")


def _flag(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"needs true or false, not {value!r}")
    return value


def _text(value: Any) -> str:
    text = os.fspath(value) if isinstance(value, str | os.PathLike) else ""
    if not text.strip() or re.search(r"[\x00-\x08\x0a-\x1f\x7f\ud800-\udfff]", text):
        raise ValueError("needs one line of text")
    return str(text)


def _directory(value: Any) -> str:
    if not os.path.isdir(_text(value)):
        raise ValueError(f"needs a folder, and {value} is none")
    return _text(value)


def _one_of(*choices: str) -> Check:
    def check(value: Any) -> str:
        if str(value).lower() not in choices:
            raise ValueError(f"needs one of {', '.join(choices)}, not {value!r}")
        return str(value).lower()

    return check


def _shaped(pattern: str, wanted: str) -> Check:
    def check(value: Any) -> str:
        if not re.fullmatch(pattern, _text(value)):
            raise ValueError(f"needs the form {wanted}")  # the value may be a secret
        return str(value)

    return check


def _regex(value: Any) -> str:
    try:
        return re.compile(_text(value)).pattern
    except re.error as error:
        raise ValueError(f"needs a regular expression, and {value!r} is none: {error}") from None


def _domain(value: Any) -> str:
    from ada_url import idna

    domain = idna.encode(_text(value).strip().lstrip("*").strip(".").lower()).decode()
    if not re.fullmatch(r"[\w.-]+", domain):
        raise ValueError(f"needs a domain such as example.org or .gov, not {value!r}")
    return domain


def _duration(value: Any) -> float:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([smhdw]?)", str(value).strip().lower())
    if not match:
        raise ValueError(f"needs a duration such as 90m, 24h or 7d, not {value!r}")
    return float(match[1]) * {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}[match[2]]


_header = _shaped(r"[\w!#$%&'*+.^`|~-]+ *:.*", "'Name: value'")


def _selector(value: Any) -> str:
    from selectolax.lexbor import LexborHTMLParser, SelectolaxError

    try:
        LexborHTMLParser("").css(_text(value))
    except SelectolaxError:
        raise ValueError(f"needs a CSS selector, and {value!r} is none") from None
    return str(value)


def _rewrite(value: Any) -> str:
    pattern, replacement = _shaped(r"\s*\S+\s+\S+\s*|\S+ ", "'REGEX REPLACEMENT'")(value).lstrip().split(" ", 1)
    replacement = re.sub(r"\$(\d+)|\$\{(\w+)\}", r"\\g<\1\2>", replacement.strip())  # as other checkers write groups
    try:
        re.sub(_regex(pattern), replacement, "")
    except (re.error, IndexError) as error:
        raise ValueError(f"has a replacement that does not fit {pattern!r}: {error}") from None
    return f"{pattern} {replacement}"


class HostSettings(NamedTuple):
    accept: tuple[int, ...] = ()  # statuses that count as working
    header: tuple[str, ...] = ()
    rate: float | None = None
    concurrency: int | None = None


def host_settings(tables: Any) -> dict[str, HostSettings]:
    """By a host's name, with or without a port. Raises CheckError."""
    checks = {
        "accept": _number(int, 100, "a status such as 403"),
        "header": _header,
        "rate": _amount,
        "concurrency": _count,
    }
    if not (isinstance(tables, Mapping) and all(isinstance(each, Mapping | HostSettings) for each in tables.values())):
        raise CheckError('host needs a table for each host, as in [host."example.org"], with its name in quotes.')
    hosts = {}
    for name, table in tables.items():
        values: dict[str, Any] = {}
        host, port = re.split(r"(?=:\d+$)|$", name, maxsplit=1)
        key = "the name"
        try:
            host = host if host.startswith("[") else _domain(host)
            for key, value in () if isinstance(table, HostSettings) else table.items():
                if key not in checks:
                    raise ValueError(f"is no setting. Put the name in quotes, and choose from {', '.join(checks)}")
                many = value if isinstance(value, list | tuple) else [value]
                values[key] = tuple(map(checks[key], many)) if key in ("accept", "header") else checks[key](value)
        except ValueError as error:
            raise CheckError(f'[host."{name}"]: {key} {error}.') from None
        hosts[host + port] = table if isinstance(table, HostSettings) else HostSettings(**values)
    return hosts


class Spec(NamedTuple):
    default: Any  # () for an option that may repeat
    group: str
    placeholder: str  # empty for a flag
    check: Check
    help: str

    def normal(self, name: str, value: Any) -> Any:
        try:
            if self.default == ():
                return tuple(map(self.check, value if isinstance(value, list | tuple) else [value]))
            return value if value is self.default else self.check(value)
        except ValueError as error:
            raise CheckError(f"{flag_of(name)} {error}.") from None


def _option(default: Any, group: str, placeholder: str, check: Check, help: str) -> Any:
    spec = Spec(default, group, placeholder, check, help)
    return field(default=default, repr=group != ACCESS, metadata={"spec": spec})


def _switch(group: str, help: str) -> Any:
    return _option(False, group, "", _flag, help)


_NEEDS = {"update_baseline": "baseline", "resume": "state", "trust_for": "state", "grace": "state"}
SCOPE, PACE, LIMITS, ACCESS = "What to check", "Pace", "Limits", "Access"
REPORTS, MEMORY, INVENTORY, BACK_ENDS = "Reports", "Remembering a crawl", "Inventory", "Back ends"


# fmt: off
@dataclass(frozen=True, kw_only=True)
class Options:
    """How to crawl. Each field is a command-line option, with `_` for `-`. A bad value raises CheckError."""

    roots: FilePath | None = _option(None, SCOPE, "FILE", _text, "also check the roots in this file; - is stdin")
    exclude: Sequence[str] = _option((), SCOPE, "REGEX", _regex, "never request URLs in which this is found")
    ban_domain: Sequence[str] = _option((), SCOPE, "DOMAIN", _domain, "never request this domain or its subdomains")
    no_external: bool = _switch(SCOPE, "never request other origins")
    no_fragments: bool = _switch(SCOPE, "do not check #fragments")
    external_fragments: bool = _switch(SCOPE, "also load pages elsewhere, to check their #fragments")
    sitemap: bool = _switch(SCOPE, "also start from the site's sitemaps")
    ignore_robots: bool = _switch(SCOPE, "do not obey the site's robots.txt")
    ignore_selector: Sequence[str] = _option((), SCOPE, "CSS", _selector, "skip the links in these elements")
    no_follow: Sequence[str] = _option((), SCOPE, "REGEX", _regex, "check these pages, but not their links")
    rewrite: Sequence[str] = _option((), SCOPE, "'REGEX REPLACEMENT'", _rewrite, "request the rewritten URL instead")
    allow_private: bool = _switch(SCOPE, "also request private addresses that a public site or a file links")
    base_url: str | None = _option(None, SCOPE, "URL", _text, "where a folder or a preview will be published")
    as_: str | None = _option(None, SCOPE, "KIND", _one_of("repository", "site"), "a folder is a repository, or a site")
    changed: str | None = _option(None, SCOPE, "REF", _text, "request outside links only from files changed since this")
    sources: Sequence[FilePath] = _option((), SCOPE, "DIR", _directory, "the files that the pages are built from")

    concurrency: int = _option(64, PACE, "N", _count, "most requests in flight, in all")
    host_concurrency: int = _option(4, PACE, "N", _count, "most requests in flight to each other host")
    rate: float | None = _option(None, PACE, "N", _amount, "most requests a second to any one host")
    timeout: float = _option(20, PACE, "SECONDS", _amount, "time allowed for one request")
    max_retries: int = _option(2, PACE, "N", _whole, "further tries after a failure that may pass")
    outage_wait: float = _option(60, PACE, "SECONDS", _seconds, "time to wait for a site that goes down")

    max_urls: int | None = _option(None, LIMITS, "N", _count, "request no more URLs than this")
    max_depth: int | None = _option(None, LIMITS, "N", _whole, "go no more links from the root (built in: 10000)")
    max_broken: int | None = _option(None, LIMITS, "N", _count, "stop at this many broken links")
    max_page_size: float = _option(50, LIMITS, "MB", _amount, "largest page to read, unpacked")
    max_queries: int = _option(100_000, LIMITS, "N", _count, "most query strings for one path")
    max_repeats: int = _option(5, LIMITS, "N", _count, "most times that one segment may occur in a path")
    max_nesting: int = _option(10_000, LIMITS, "N", _count, "deepest markup to read")

    header: Sequence[str] = _option(
        (), ACCESS, "'NAME: VALUE'", _header, "send this header to the root's origin")
    user: str | None = _option(
        None, ACCESS, "NAME:PASSWORD", _shaped(r".*:.*", "NAME:PASSWORD"), "log in to the root's origin (Basic)")
    cookies: FilePath | None = _option(None, ACCESS, "FILE", _text, "send the cookies of this Netscape cookie file")
    login: str | None = _option(None, ACCESS, "URL", _text, "log in by this page's form")
    login_field: Sequence[str] = _option(
        (), ACCESS, "NAME=VALUE", _shaped(r"[^=]+=.*", "NAME=VALUE"), "fill in this field of the login form")
    proxy: str | None = _option(None, ACCESS, "URL", _text, "use this proxy, in place of the proxy variables")
    cacert: FilePath | None = _option(None, ACCESS, "FILE", _text, "also trust the certificates in this PEM file")
    insecure: bool = _switch(ACCESS, "do not verify certificates")
    user_agent: str | None = _option(None, ACCESS, "TEXT", _text, "send this User-Agent")

    format: str = _option("text", REPORTS, "FORMAT", _one_of(*FORMATS), f"for stdout: {', '.join(FORMATS)}")
    output: Sequence[FilePath] = _option((), REPORTS, "FILE", _text, "also write a report, in its extension's format")
    all: bool = _switch(REPORTS, "list every finding and source in the text report")
    quiet: bool = _switch(REPORTS, "show no progress")
    verbose: bool = _switch(REPORTS, "log every request")
    fail_on: str = _option(
        "broken", REPORTS, "VERDICT", _one_of("broken", "unverified", "warning"),
        "exit 1 on this or worse: broken, unverified, warning")
    archive: bool = _switch(REPORTS, "ask the Wayback Machine for copies of dead outside links")
    baseline: FilePath | None = _option(None, REPORTS, "FILE", _text, "tolerate the faults recorded in this file")
    update_baseline: bool = _switch(REPORTS, "record today's faults in the baseline, and exit 0")

    state: FilePath | None = _option(None, MEMORY, "FILE", _text, "keep the crawl in this SQLite file")
    resume: bool = _switch(MEMORY, "continue the state's unfinished crawl")
    trust_for: float | str | None = _option(
        None, MEMORY, "DURATION", _duration, "skip links elsewhere that worked this recently, such as 24h")
    grace: float | str | None = _option(
        None, MEMORY, "DURATION", _duration, "do not fail on links elsewhere that worked this recently, such as 7d")

    term: Sequence[str] = _option((), INVENTORY, "WORD", _text, "count this word in each page's visible text")
    warc: FilePath | None = _option(None, INVENTORY, "FILE", _text, "keep the pages' content in this WARC file")

    processes: int | None = _option(
        None, BACK_ENDS, "N", _count, "use exactly this many processes (by default, more as the work needs them)")
    render: bool = _switch(BACK_ENDS, "run pages in a browser, to see what their scripts add")
    browser: FilePath | None = _option(None, BACK_ENDS, "FILE", _text, "the Chromium or Chrome for --render")
    cluster: str | None = _option(None, BACK_ENDS, "ADDRESS", _text, "spread the work over this Ray cluster, or local")
    # fmt: on

    host: Mapping[str, Any] = field(default_factory=dict, repr=False)  # name -> its accept, header, rate, concurrency
    fixing: bool = field(default=False, repr=False)  # the run is `checkweb fix`, which looks further back in git
    distrusted: bool = field(default=False, repr=False)  # the roots or the base URL are from a file that was found

    def __post_init__(self) -> None:
        for name, spec in SPECS.items():
            object.__setattr__(self, name, spec.normal(name, getattr(self, name)))
        object.__setattr__(self, "host", host_settings(self.host))
        for name, needed in _NEEDS.items():
            if getattr(self, name) and not getattr(self, needed):
                raise CheckError(f"{flag_of(name)} needs {flag_of(needed)} FILE.")
        if self.login and not self.login_field:
            raise CheckError("--login needs the form's values: add --login-field NAME=VALUE for each.")
        if self.resume and self.warc:
            raise CheckError("--warc cannot go with --resume: the archive would lack the pages already visited.")

    @property
    def has_credentials(self) -> bool:
        return bool(self.header or self.user or self.cookies or self.login or any(h.header for h in self.host.values()))

    @property
    def size_limit(self) -> int:
        return int(self.max_page_size * 1_000_000)

    @property
    def keeps_bodies(self) -> bool:
        return bool(self.warc or self.render)


SPECS: dict[str, Spec] = {each.name: each.metadata["spec"] for each in fields(Options) if each.metadata}


def flag_of(name: str) -> str:
    return "--" + name.rstrip("_").replace("_", "-")
