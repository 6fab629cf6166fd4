"""Servers that send their own certificate, and not its issuer's."""

import ssl
import sys
from pathlib import Path

import pytest
import trustme
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.serialization import pkcs7
from cryptography.x509.oid import AuthorityInformationAccessOID

from checkweb.http import tls
from checkweb.model import addresses
from tests.conftest import check, faults
from tests.server import anchors, redirect, reply

UNKNOWN = ["unverified certificate-unknown-issuer"]


def serve_leaf(serve, issuer, *issuer_urls):
    leaf = issuer.issue_cert("127.0.0.1")
    plain = x509.load_pem_x509_certificate(leaf.cert_chain_pems[0].bytes())
    where = [
        x509.AccessDescription(AuthorityInformationAccessOID.CA_ISSUERS, x509.UniformResourceIdentifier(url))
        for url in issuer_urls
    ]
    certificate = x509.CertificateBuilder(
        plain.issuer, plain.subject, plain.public_key(), 1, plain.not_valid_before_utc, plain.not_valid_after_utc,
        [x509.Extension(each.oid, each.oid.dotted_string == "2.5.29.19", each.value) for each in plain.extensions],
    ).add_extension(x509.AuthorityInformationAccess(where), False)  # fmt: skip
    signed = certificate.sign(serialization.load_pem_private_key(issuer.private_key_pem.bytes(), None), hashes.SHA256())
    Path("leaf.pem").write_bytes(leaf.private_key_pem.bytes() + signed.public_bytes(serialization.Encoding.PEM))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("leaf.pem")
    server = serve(context)
    server.otherwise = "<p>"
    return server


@pytest.fixture
def root():
    authority = trustme.CA()
    authority.cert_pem.write_to_path("root.pem")
    return authority


@pytest.mark.parametrize("issuer", ["trusted", "a stranger's", "itself a root"])
def test_an_issuer_is_fetched_and_counts_only_under_a_trusted_root(site, other, serve, root, issuer):
    authority = {"trusted": root.create_child_ca, "a stranger's": trustme.CA().create_child_ca}.get(
        issuer, trustme.CA
    )()
    other["/ca.der"] = reply(body=ssl.PEM_cert_to_DER_cert(authority.cert_pem.bytes().decode()), type="x/y")
    server = serve_leaf(serve, authority, other.url + "/ca.der")
    site["/"] = anchors(server.url + "/a", server.url + "/b")
    assert list(faults(check(site.url, cacert="root.pem")).values()) == UNKNOWN * 2 * (issuer != "trusted")
    assert other.methods("/ca.der") == ["GET"]


@pytest.mark.parametrize("paths", [["/moved"], ["/lost", "/circle", "/page", "/ca.pem"], ["/der.p7c"], ["/pem.p7c"]])
def test_an_issuer_is_found_however_it_is_published(site, other, serve, root, paths):
    authority = root.create_child_ca()
    bundle = [x509.load_pem_x509_certificate(authority.cert_pem.bytes())]
    other["/moved"], other["/circle"], other["/page"] = redirect("/ca.pem"), redirect("/circle"), "<p>Welcome"
    other["/ca.pem"] = reply(body=authority.cert_pem.bytes(), type="x/y")
    for name, encoding in ("der", serialization.Encoding.DER), ("pem", serialization.Encoding.PEM):
        other[f"/{name}.p7c"] = reply(body=pkcs7.serialize_certificates(bundle, encoding), type="x/y")
    site["/"] = anchors(serve_leaf(serve, authority, *(other.url + path for path in paths)).url)
    assert not check(site.url, cacert="root.pem").findings


@pytest.mark.parametrize("by_redirect", [False, True])
def test_a_public_server_cannot_point_to_a_private_issuer(site, other, serve, root, monkeypatch, by_redirect):
    monkeypatch.setattr(addresses, "is_private", lambda address: address != "127.0.0.1")
    private = f"http://localhost:{other.port}/ca.der"
    site["/ca.der"] = redirect(private)
    site["/"] = anchors(serve_leaf(serve, root.create_child_ca(), site.url + "/ca.der" if by_redirect else private).url)
    assert (list(faults(check(site.url, cacert="root.pem")).values()), other.log) == (UNKNOWN, [])


def test_cacert_may_name_an_intermediate(site, other, serve, root):
    (authority := root.create_child_ca()).cert_pem.write_to_path("issuer.pem")
    site["/"] = anchors(serve_leaf(serve, authority, other.url).url)
    assert not check(site.url, cacert="issuer.pem").findings


def test_the_systems_store_is_asked_where_it_is_no_file(site, serve_https, monkeypatch):
    truststore = pytest.importorskip("truststore")
    monkeypatch.setattr(tls, "sys", type(sys)("sys"))
    tls.sys.platform = "darwin"
    secure = serve_https()
    secure["/"] = "<p>"
    assert isinstance(tls._system_context(), truststore.SSLContext) and check(secure.url, cacert="ca.pem").complete
