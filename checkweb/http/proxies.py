"""Which proxy serves an origin: --proxy, or else the usual variables."""

import os
from base64 import b64encode
from contextlib import suppress
from ipaddress import ip_address, ip_network
from urllib.parse import unquote_to_bytes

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
        if any(_exempts(entry, origin) for entry in self._variables.get("no", "").lower().replace(",", " ").split()):
            return None
        address = self._chosen or self._variables.get(origin.scheme) or self._variables.get("all")
        proxy = _parse(address) if address else None
        if address and proxy is None:
            raise NoRoute("proxy-failed", "only http and https proxies work")
        return proxy


def login_for(proxy: URL) -> dict[str, str]:
    """The header for the name and password in its address. Their bytes go as they are, where aiohttp wants Latin-1."""
    if not (proxy.raw_user or proxy.raw_password):
        return {}
    login = unquote_to_bytes(f"{proxy.raw_user or ''}:{proxy.raw_password or ''}")
    return {"Proxy-Authorization": f"Basic {b64encode(login).decode()}"}


def _exempts(entry: str, origin: URL) -> bool:
    """An entry of no_proxy, as curl reads it: *, a domain with its subdomains, an address or a range of them."""
    host = (origin.raw_host or "").rstrip(".")
    with suppress(ValueError):
        return ip_address(host) in ip_network(entry.strip("[]"), strict=False)
    return entry == "*" or any(f".{name}".endswith(f".{entry.strip('.')}") for name in (host, f"{host}:{origin.port}"))


def _parse(address: str) -> URL | None:
    try:
        proxy = URL(address if "://" in address else f"http://{address}")
    except ValueError:
        return None
    return proxy if proxy.scheme in ("http", "https") and proxy.host else None
