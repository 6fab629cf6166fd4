"""Fetch the intermediate certificates that a server forgot to send, from where its own certificate points."""

import asyncio
import ssl
import warnings
from collections.abc import Awaitable, Callable
from contextlib import suppress
from ipaddress import ip_address

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.serialization import Encoding, pkcs7
from cryptography.x509.oid import AuthorityInformationAccessOID
from cryptography.x509.verification import PolicyBuilder, Store, VerificationError

from checkweb.model.addresses import is_address
from checkweb.model.urls import WEB_SCHEMES, resolve
from checkweb.model.visit import Visit

_MOST_ADDRESSES = 6  # for one server's whole chain
_MOST_REDIRECTS = 5

Fetch = Callable[[str], Awaitable[Visit]]


async def missing_intermediates(host: str, address: str, port: int, trusted: ssl.SSLContext, fetch: Fetch) -> str:
    """As PEM, and only if they lead to a trusted root. What is downloaded is never trusted for its own sake."""
    subject = x509.IPAddress(ip_address(host)) if is_address(host) else x509.DNSName(host)
    with suppress(OSError, ValueError):
        leaf = x509.load_der_x509_certificate(await _certificate_of(host, address, port))
        verifier = PolicyBuilder().store(Store(_roots_of(trusted))).build_server_verifier(subject)
        found: list[x509.Certificate] = []
        addresses = _issuer_urls(leaf)
        asked: set[str] = set()
        while addresses and len(asked) < _MOST_ADDRESSES:
            if (url := addresses.pop(0)) in asked:
                continue
            asked.add(url)
            issuers = _certificates_in(await _download(url, fetch))
            found += issuers
            with suppress(VerificationError):
                return "".join(each.public_bytes(Encoding.PEM).decode() for each in verifier.verify(leaf, found)[1:-1])
            addresses += (url for issuer in issuers for url in _issuer_urls(issuer))
    return ""


async def _certificate_of(host: str, address: str, port: int) -> bytes:
    """Nothing is sent on this connection."""
    unverified = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    unverified.check_hostname, unverified.verify_mode = False, ssl.CERT_NONE
    _, writer = await asyncio.open_connection(address, port, ssl=unverified, server_hostname=host)
    certificate = bytes(writer.get_extra_info("ssl_object").getpeercert(binary_form=True))
    writer.transport.abort()
    return certificate


def _roots_of(context: ssl.SSLContext) -> list[x509.Certificate]:
    roots = []
    with warnings.catch_warnings(action="ignore"):  # some old roots break today's rules
        for der in context.get_ca_certs(binary_form=True):
            with suppress(ValueError):
                roots.append(x509.load_der_x509_certificate(der))
    return roots


def _issuer_urls(certificate: x509.Certificate) -> list[str]:
    """Where its issuer's certificate is published. Browsers follow only the addresses with plain http."""
    try:
        entries = certificate.extensions.get_extension_for_class(x509.AuthorityInformationAccess).value
    except x509.ExtensionNotFound:
        return []
    urls = []
    for entry in entries:
        with suppress(ValueError):
            is_issuer = entry.access_method == AuthorityInformationAccessOID.CA_ISSUERS
            url = resolve(str(entry.access_location.value), "about:blank")
            if is_issuer and url and url.startswith("http:"):
                urls.append(url.partition("#")[0])
    return urls


async def _download(url: str, fetch: Fetch) -> bytes:
    for _ in range(1 + _MOST_REDIRECTS):
        visit = await fetch(url)
        if not (visit.location and visit.location.startswith(WEB_SCHEMES)):
            return visit.raw.body if visit.raw else b""
        url = visit.location.partition("#")[0]
    return b""


def _certificates_in(data: bytes) -> list[x509.Certificate]:
    """Authorities publish a lone certificate or a PKCS #7 bundle, and either as DER or as PEM."""
    with suppress(ValueError):
        return [x509.load_der_x509_certificate(data)]
    for load in (
        x509.load_pem_x509_certificates,
        pkcs7.load_der_pkcs7_certificates,
        pkcs7.load_pem_pkcs7_certificates,
    ):
        with suppress(ValueError, UnsupportedAlgorithm):
            return load(data)
    return []
