"""Fetch the intermediate certificates that a server forgot to send, from where its own certificate points."""

import asyncio
import ssl
import warnings
from collections.abc import Awaitable, Callable
from contextlib import suppress
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, pkcs7
from cryptography.x509.oid import AuthorityInformationAccessOID
from cryptography.x509.verification import PolicyBuilder, Store, VerificationError

from checkweb.model.addresses import is_address
from checkweb.model.urls import resolve

_LONGEST_CHAIN = 3

Download = Callable[[str], Awaitable[bytes]]


async def missing_intermediates(host: str, address: str, port: int, trusted: ssl.SSLContext, download: Download) -> str:
    """As PEM, and only if they lead to a trusted root. What is downloaded is never trusted for its own sake."""
    subject = x509.IPAddress(ip_address(host)) if is_address(host) else x509.DNSName(host)
    with suppress(OSError, ValueError, x509.ExtensionNotFound):
        leaf = x509.load_der_x509_certificate(await _certificate_of(host, address, port))
        verifier = PolicyBuilder().store(Store(_roots_of(trusted))).build_server_verifier(subject)
        found: list[x509.Certificate] = []
        for _ in range(_LONGEST_CHAIN):
            found += _certificates_in(await download(_issuer_url(found[-1] if found else leaf)))
            with suppress(VerificationError):
                return "".join(each.public_bytes(Encoding.PEM).decode() for each in verifier.verify(leaf, found)[1:-1])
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


def _issuer_url(certificate: x509.Certificate) -> str:
    for entry in certificate.extensions.get_extension_for_class(x509.AuthorityInformationAccess).value:
        is_issuer = entry.access_method == AuthorityInformationAccessOID.CA_ISSUERS
        if is_issuer and (url := resolve(str(entry.access_location.value), "about:blank")) and url.startswith("http:"):
            return url.partition("#")[0]
    raise ValueError


def _certificates_in(data: bytes) -> list[x509.Certificate]:
    if b"-----BEGIN" in data:
        return x509.load_pem_x509_certificates(data)
    try:
        return [x509.load_der_x509_certificate(data)]
    except ValueError:
        return pkcs7.load_der_pkcs7_certificates(data)
