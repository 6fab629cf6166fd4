"""Which proxy serves an origin: --proxy, or else the usual variables."""

import os

from yarl import URL

from checkweb.errors import CheckError


class Proxies:
    def __init__(self, chosen: str | None) -> None:
        self._variables: dict[str, str] = {}
        if any(name.lower().endswith("_proxy") for name in os.environ):  # spare most runs a slow import
            from urllib.request import getproxies_environment

            self._variables = getproxies_environment()
        self._by_scheme = {
            scheme: _parse(address)
            for scheme in ("http", "https")
            if (address := chosen or self._variables.get(scheme) or self._variables.get("all"))
        }

    def for_origin(self, origin: URL) -> URL | None:
        if "no" in self._variables:
            from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

            if proxy_bypass_environment(f"{origin.host}:{origin.port}", self._variables):
                return None
        return self._by_scheme.get(origin.scheme)


def _parse(address: str) -> URL:
    try:
        proxy = URL(address if "://" in address else f"http://{address}")
    except ValueError:
        proxy = URL()
    if proxy.scheme not in ("http", "https") or not proxy.host:  # the address may hold a password: do not show it
        raise CheckError("The proxy (--proxy, or a *_proxy variable) needs the form http://host:port.")
    return proxy
