"""Every option, defined once for the command line, the settings file, the library and the manual."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from checkweb.errors import CheckError
from checkweb.values import (
    Check,
    amount,
    count,
    directory,
    distinct_terms,
    domain_name,
    duration,
    flag,
    header_line,
    host_settings,
    one_of,
    regex,
    rewrite_rule,
    seconds,
    selector,
    shaped,
    text_line,
    whole,
)

FORMATS = ("text", "json", "csv", "junit", "sarif", "markdown", "github", "html")
FilePath = str | os.PathLike[str]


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
    return _option(False, group, "", flag, help)


_NEEDS = {"update_baseline": "baseline", "resume": "state", "trust_for": "state", "grace": "state"}
SCOPE, PACE, LIMITS, ACCESS = "What to check", "Pace", "Limits", "Access"
PROOFREADING = "Proofreading"
REPORTS, MEMORY, INVENTORY, BACK_ENDS = "Reports", "Remembering a crawl", "Inventory", "Back ends"


# fmt: off
@dataclass(frozen=True, kw_only=True)
class Options:
    """How to crawl. Each field is a command-line option, with `_` for `-`. A bad value raises CheckError."""

    roots: FilePath | None = _option(None, SCOPE, "FILE", text_line, "also check the roots in this file; - is stdin")
    exclude: Sequence[str] = _option((), SCOPE, "REGEX", regex, "never request URLs in which this is found")
    ban_domain: Sequence[str] = _option((), SCOPE, "DOMAIN", domain_name, "never request this domain or its subdomains")
    no_external: bool = _switch(SCOPE, "never request other origins")
    no_fragments: bool = _switch(SCOPE, "do not check #fragments")
    external_fragments: bool = _switch(SCOPE, "also load pages elsewhere, to check their #fragments")
    sitemap: bool = _switch(SCOPE, "also start from the site's sitemaps")
    ignore_robots: bool = _switch(SCOPE, "do not obey the site's robots.txt")
    ignore_selector: Sequence[str] = _option((), SCOPE, "CSS", selector, "skip the links in these elements")
    no_follow: Sequence[str] = _option((), SCOPE, "REGEX", regex, "check these pages, but not their links")
    follow: Sequence[str] = _option((), SCOPE, "REGEX", regex, "request these links though they may change something")
    exhaustive: bool = _switch(SCOPE, "request every view of a page, such as its history, and not a sample")
    rewrite: Sequence[str] = _option(
        (), SCOPE, "'REGEX REPLACEMENT'", rewrite_rule, "request the rewritten URL instead")
    allow_private: bool = _switch(SCOPE, "also request private addresses that a public site or a file links")
    base_url: str | None = _option(None, SCOPE, "URL", text_line, "where a folder or a preview will be published")
    as_: str | None = _option(None, SCOPE, "KIND", one_of("repository", "site"), "a folder is a repository, or a site")
    changed: str | None = _option(
        None, SCOPE, "REF", text_line, "request outside links only from files changed since this")
    sources: Sequence[FilePath] = _option((), SCOPE, "DIR", directory, "the files that the pages are built from")

    spelling: bool = _switch(PROOFREADING, "also look for misspelt words in English prose")
    words: Sequence[FilePath] = _option((), PROOFREADING, "FILE", text_line, "accept these words, one a line")
    audit: bool = _switch(PROOFREADING, "also look for faults of pages, such as missing titles and alt text")
    pdf: bool = _switch(PROOFREADING, "also check the links in PDFs, and the links to their pages")

    concurrency: int | None = _option(
        None, PACE, "N", count, "most requests in flight, in all (built in: 64 to the site, 400 elsewhere)")
    host_concurrency: int = _option(4, PACE, "N", count, "most requests in flight to each other host")
    rate: float | None = _option(None, PACE, "N", amount, "most requests a second to any one host")
    timeout: float = _option(20, PACE, "SECONDS", amount, "time allowed for one request")
    max_retries: int = _option(2, PACE, "N", whole, "further tries after a failure that may pass")
    outage_wait: float = _option(60, PACE, "SECONDS", seconds, "time to wait for a site that goes down")

    max_urls: int | None = _option(None, LIMITS, "N", count, "request no more URLs than this")
    max_depth: int | None = _option(None, LIMITS, "N", whole, "go no more links from the root (built in: 10000)")
    max_broken: int | None = _option(None, LIMITS, "N", count, "stop at this many broken links")
    max_page_size: float = _option(50, LIMITS, "MB", amount, "largest page to read, unpacked")
    max_queries: int = _option(100_000, LIMITS, "N", count, "most query strings for one path")
    max_repeats: int = _option(5, LIMITS, "N", count, "most times that one segment may occur in a path")
    max_nesting: int = _option(10_000, LIMITS, "N", count, "deepest markup to read")

    header: Sequence[str] = _option(
        (), ACCESS, "'NAME: VALUE'", header_line, "send this header to the root's origin")
    user: str | None = _option(
        None, ACCESS, "NAME:PASSWORD", shaped(r".*:.*", "NAME:PASSWORD"), "log in to the root's origin (Basic)")
    cookies: FilePath | None = _option(None, ACCESS, "FILE", text_line, "send the cookies of this Netscape cookie file")
    login: str | None = _option(None, ACCESS, "URL", text_line, "log in by this page's form")
    login_field: Sequence[str] = _option(
        (), ACCESS, "NAME=VALUE", shaped(r"[^=]+=.*", "NAME=VALUE"), "fill in this field of the login form")
    proxy: str | None = _option(None, ACCESS, "URL", text_line, "use this proxy, in place of the proxy variables")
    cacert: FilePath | None = _option(None, ACCESS, "FILE", text_line, "also trust the certificates in this PEM file")
    insecure: bool = _switch(ACCESS, "do not verify certificates")
    user_agent: str | None = _option(None, ACCESS, "TEXT", text_line, "send this User-Agent")

    format: str = _option("text", REPORTS, "FORMAT", one_of(*FORMATS), f"for stdout: {', '.join(FORMATS)}")
    output: Sequence[FilePath] = _option(
        (), REPORTS, "FILE", text_line, "also write a report, in its extension's format")
    all: bool = _switch(REPORTS, "list every finding and source in the text report")
    quiet: bool = _switch(REPORTS, "show no progress")
    verbose: bool = _switch(REPORTS, "log every request")
    fail_on: str = _option(
        "broken", REPORTS, "VERDICT", one_of("broken", "unverified", "warning"),
        "exit 1 on this or worse: broken, unverified, warning")
    archive: bool = _switch(REPORTS, "ask the Wayback Machine for copies of dead outside links")
    baseline: FilePath | None = _option(None, REPORTS, "FILE", text_line, "tolerate the faults recorded in this file")
    update_baseline: bool = _switch(REPORTS, "record today's faults in the baseline, and exit 0")

    state: FilePath | None = _option(None, MEMORY, "FILE", text_line, "keep the crawl in this SQLite file")
    resume: bool = _switch(MEMORY, "continue the state's unfinished crawl")
    trust_for: float | str | None = _option(
        None, MEMORY, "DURATION", duration, "skip links elsewhere that worked this recently, such as 24h")
    grace: float | str | None = _option(
        None, MEMORY, "DURATION", duration, "do not fail on links elsewhere that worked this recently, such as 7d")

    term: Sequence[str] = _option((), INVENTORY, "WORD", text_line, "count this word in each page's visible text")
    warc: FilePath | None = _option(None, INVENTORY, "FILE", text_line, "keep the pages' content in this WARC file")

    processes: int | None = _option(
        None, BACK_ENDS, "N", count, "use exactly this many processes (by default, more as the work needs them)")
    render: bool = _switch(BACK_ENDS, "run pages in a browser, to see what their scripts add")
    browser: FilePath | None = _option(None, BACK_ENDS, "FILE", text_line, "the Chromium or Chrome for --render")
    cluster: str | None = _option(
        None, BACK_ENDS, "ADDRESS", text_line, "spread the work over this Ray cluster, or local")
    # fmt: on

    host: Mapping[str, Any] = field(default_factory=dict, repr=False)  # name -> its accept, header, rate, concurrency
    fixing: bool = field(default=False, repr=False)  # the run is `checkweb fix`, which looks further back in git
    distrusted: bool = field(default=False, repr=False)  # the roots or the base URL are from a file that was found

    def __post_init__(self) -> None:
        for name, spec in SPECS.items():
            object.__setattr__(self, name, spec.normal(name, getattr(self, name)))
        object.__setattr__(self, "term", distinct_terms(self.term))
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
    def proofreads(self) -> bool:
        return self.spelling or self.audit

    @property
    def keeps_bodies(self) -> bool:
        return bool(self.warc or self.render)


# The options that mean nothing to `checkweb compare`.
NOT_FOR_A_COMPARISON = (
    "roots", "as_", "changed", "sources", "external_fragments", "spelling", "words", "audit", "pdf", "archive",
    "max_broken", "state", "resume", "trust_for", "grace", "term", "warc",
)  # fmt: skip

SPECS: dict[str, Spec] = {each.name: each.metadata["spec"] for each in fields(Options) if each.metadata}


def flag_of(name: str) -> str:
    return "--" + name.rstrip("_").replace("_", "-")
