"""Which addresses belong to the user's own machine or network."""

from collections.abc import Sequence
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from checkweb.model.visit import Exposure

_NAT64 = ip_network("64:ff9b::/96")


@lru_cache(maxsize=1024)
def is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def literal_addresses(host: str) -> list[str]:
    """Those that need no look-up. As in browsers, localhost is this machine whatever the resolver thinks."""
    return ["127.0.0.1", "::1"] if f".{host.rstrip('.')}".endswith(".localhost") else [host] if is_address(host) else []


@lru_cache(maxsize=1024)
def is_loopback(host: str) -> bool:
    return any(ip_address(address).is_loopback for address in literal_addresses(host))


def is_private(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):  # some of these only wrap an IPv4 address
        ip = ip.ipv4_mapped or ip.sixtofour or (IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip)
    return not ip.is_global or ip.is_multicast


def exposure_of(addresses: Sequence[str]) -> Exposure:
    """A host whose addresses are unknown counts as public."""
    private = sum(map(is_private, addresses))
    return "public" if not private else "private" if private == len(addresses) else "mixed"
