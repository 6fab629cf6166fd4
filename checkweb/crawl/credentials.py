"""The headers that say who is asking. They live with the engine, so every back end shares one login."""

import base64
import os
import re
import time
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from checkweb.crawl.scope import Scope
from checkweb.errors import CheckError
from checkweb.files import read_text
from checkweb.model.addresses import is_loopback
from checkweb.model.sites import Site
from checkweb.model.urls import host_of, origin_of
from checkweb.model.visit import Headers
from checkweb.options import FilePath, Options

if TYPE_CHECKING:
    from aiohttp import CookieJar


class Credentials:
    def __init__(self, scope: Scope, options: Options) -> None:
        self._scope = scope
        self._user = options.user
        self._base_origin = Site(options.base_url).origin if options.base_url else None
        self._headers, self._has_hosts = _parsed(options.header), bool(options.host)
        self._from_file: defaultdict[str, list[tuple[str, tuple[str]]]] = defaultdict(list)  # by domain
        self._has_login = bool(self._user or self._headers or any(site.login for site in scope.sites))
        self._jar: CookieJar | None = None  # most crawls never see a cookie
        if options.cookies:
            self._load_cookies(options.cookies)

    def headers_for(self, url: str) -> Headers:
        headers = {}
        if self._has_login and (site := self._named_site_near(url)):
            if login := site.login or self._user:
                headers["Authorization"] = "Basic " + base64.b64encode(login.encode()).decode()
            headers.update(self._headers)
        if self._has_hosts:
            headers.update(_parsed(self._scope.settings_for(url).header))
        if self._from_file:
            self._take_cookies_for(host_of(url))
        if self._jar is not None:
            from yarl import URL

            given = [pair.strip() for pair in headers.get("Cookie", "").split(";") if pair.strip()]
            kept = self._jar.filter_cookies(URL(_as_browsers_see(url), encoded=True))
            pairs = [pair for pair in given if pair.partition("=")[0] not in kept]
            if pairs := pairs + [f"{name}={cookie.coded_value}" for name, cookie in kept.items()]:
                headers["Cookie"] = "; ".join(pairs)
        return tuple(headers.items())

    def _named_site_near(self, url: str) -> Site | None:
        """The site on a URL's origin, if the user named that origin. A build's own word for its address is no proof."""
        site = self._scope.site_near(url)
        if site is None or site.directory is None or site.origin == self._base_origin:
            return site
        on_the_web = (each for each in self._scope.sites if each.directory is None)
        return next((each for each in on_the_web if each.origin == origin_of(url)), None)

    def keep_cookies(self, url: str, set_cookie: tuple[str, ...]) -> None:
        from yarl import URL

        # Bytes that are not UTF-8 could not be sent back, and would fail each later request.
        readable = [header for header in set_cookie if header.isprintable()]
        self._open_jar().update_cookies_from_headers(readable, URL(url, encoded=True))

    def _take_cookies_for(self, host: str) -> None:
        """A browser's export has more cookies than the jar will hold, so it gets only those of the hosts asked."""
        labels = host.split(".")
        for start in range(len(labels)):
            for url, header in self._from_file.pop(".".join(labels[start:]), ()):
                self.keep_cookies(url, header)

    def _open_jar(self) -> "CookieJar":
        from aiohttp import CookieJar

        if self._jar is None:
            self._jar = CookieJar(unsafe=True, quote_cookie=False)  # "unsafe" admits hosts that are IP addresses
        return self._jar

    def _load_cookies(self, path: FilePath) -> None:
        if "=" in str(path) and not os.path.exists(path):  # this is a cookie, which must not be printed
            raise CheckError("--cookies needs a file. To send one cookie, use --header 'Cookie: NAME=VALUE'.")
        for number, line in enumerate(read_text(path, "cookie file").splitlines(), 1):
            line = line.lstrip().removeprefix("#HttpOnly_")
            if line.strip() and not line.startswith("#"):
                try:
                    url, header = _as_set_cookie(line)
                    self._from_file[host_of(url)].append((url, header))
                except (ValueError, OverflowError):
                    raise CheckError(
                        f"Line {number} of {path} is not in the Netscape cookie format: "
                        "domain, TRUE or FALSE, path, TRUE or FALSE, expiry, name and value, between tabs."
                    ) from None


def _parsed(headers: Sequence[str]) -> dict[str, str]:
    return {name.strip().title(): value.strip() for name, value in (line.split(":", 1) for line in headers)}


def _as_browsers_see(url: str) -> str:
    """Browsers send Secure cookies to localhost even without TLS."""
    return url.replace("http:", "https:", 1) if url.startswith("http:") and is_loopback(host_of(url)) else url


def _as_set_cookie(line: str) -> tuple[str, tuple[str]]:
    """The URL and the Set-Cookie header that would have stored this line's cookie."""
    fields = line.split("\t") if "\t" in line else line.split(maxsplit=6)
    domain, subdomains, path, secure, expiry, name, value = (field.strip() for field in [*fields, ""][:7])
    if not {subdomains.upper(), secure.upper()} <= {"TRUE", "FALSE"}:
        raise ValueError(line)
    host = re.sub(r"^\.|:\d+$", "", domain.lower())
    header = f"{name}={value}; Path={path}"
    if subdomains.upper() == "TRUE":
        header += f"; Domain={host}"
    if secure.upper() == "TRUE":
        header += "; Secure"
    if float(expiry or 0) > 0:
        header += f"; Max-Age={int(float(expiry) - time.time())}"
    return f"https://{host}/", (header,)
