"""Which proxy serves an origin: --proxy, or else the usual variables."""

import os

from yarl import URL

from checkweb.errors import CheckError
from checkweb.http.dns import NoRoute


class Proxies:
    def __init__(self, chosen: str | None) -> None:
        self._variables: dict[str, str] = {}
        if any(name.lower().endswith("_proxy") for name in os.environ):  # spare most runs a slow import
            from urllib.request import getproxies_environment

            self._variables = getproxies_environment()
        self._chosen = chosen
        if chosen and not _parse(chosen):  # the address may hold a password: do not show it
            raise CheckError("--proxy needs the form http://host:port or https://host:port.")

    def for_origin(self, origin: URL) -> URL | None:
        """Raises NoRoute if a variable names a proxy that cannot be used, since going around it could be a leak."""
        if "no" in self._variables:
            from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

            if proxy_bypass_environment(f"{origin.host}:{origin.port}", self._variables):
                return None
        address = self._chosen or self._variables.get(origin.scheme) or self._variables.get("all")
        proxy = _parse(address) if address else None
        if address and proxy is None:
            raise NoRoute("proxy-failed", "only http and https proxies work")
        return proxy


def _parse(address: str) -> URL | None:
    try:
        proxy = URL(address if "://" in address else f"http://{address}")
    except ValueError:
        return None
    return proxy if proxy.scheme in ("http", "https") and proxy.host else None
