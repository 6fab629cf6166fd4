"""Broken only when a visitor would find it broken."""

import asyncio
import errno
import gzip
import shutil
import socket
import ssl
import subprocess
import sys
import time
from itertools import cycle

import aiohttp
import pytest
from aiohttp import web

from checkweb.documents.html import reader
from checkweb.http import connections, responses, tls
from checkweb.model import addresses
from tests.conftest import check, faults, need
from tests.server import anchors, in_turn, raw, redirect, reply, silence


@pytest.mark.parametrize(
    ("route", "reason", "own", "elsewhere"),
    [
        (reply(404), "not-found", "broken", "broken"),
        (reply(410), "gone", "broken", "broken"),
        (reply(418), "client-error", "broken", "unverified"),
        (reply(502), "server-error", "broken", "unverified"),
        (reply(500), "server-error", "broken", "broken"),
        (reply(403), "forbidden", "broken", "unverified"),
        (reply(503), "unavailable", "broken", "unverified"),
        (raw(b""), "reset", "broken", "unverified"),
        (silence, "timeout", "broken", "unverified"),
        (reply(401), "login-required", "unverified", "unverified"),
        (reply(429), "rate-limited", "unverified", "unverified"),
        (reply(999), "bot-challenge", "unverified", "unverified"),
        (reply(403, cf_mitigated="challenge"), "bot-challenge", "unverified", "unverified"),
        (raw(b"Hello?\r\n\r\n"), "malformed-reply", "unverified", "unverified"),
    ],
)
def test_the_verdict_of_each_reply(site, other, route, reason, own, elsewhere):
    site["/"] = anchors("/x", other.url + "/y")
    site["/x"] = other["/y"] = route
    report = check(site.url, timeout=0.5, max_retries=1)
    assert faults(report, site) == {"/x": f"{own} {reason}", other.url + "/y": f"{elsewhere} {reason}"}
    assert report.exit_code == (1 if own == "broken" else 0 if reason == "login-required" else 3)


@pytest.mark.parametrize("failure", [reply(502), reply(503), reply(429), raw(b""), silence])
def test_a_passing_failure_is_no_finding(site, failure):
    site["/"], site["/x"] = anchors("/x"), in_turn(failure, failure, anchors("/lost"))
    assert list(faults(check(site.url, timeout=0.5), site)) == ["/lost"]


@pytest.mark.parametrize("retries", [0, 3])
def test_max_retries(site, retries):
    site["/"], site["/x"] = anchors("/x", "/lost"), reply(500)
    check(site.url, max_retries=retries)
    assert (len(site.methods("/x")), len(site.methods("/lost"))) == (
        1 + max(1, retries),
        2,
    )


@pytest.mark.parametrize("failure", [reply(405), reply(404), raw(b""), silence])
def test_a_failed_head_proves_nothing(site, other, failure):
    site["/"] = anchors(other.url + "/x")
    other["/x"] = lambda request: (failure if request.method == "HEAD" else reply())(request)
    assert not check(site.url, timeout=0.5, max_retries=0).findings


def test_a_page_cut_short_and_a_closed_port(site, other):
    other.stop()
    site["/"] = anchors("/cut", other.url + "/")
    site["/cut"] = raw(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 99\r\n\r\n<p>")
    assert faults(check(site.url), site) == {"/cut": "broken cut-short", other.url + "/": "broken refused"}


def test_each_certificate_fault_has_its_name(site, serve_https):
    expired, misnamed, expiring = serve_https(days=-1), serve_https("other.example"), serve_https(days=3)
    expiring.otherwise = reply()
    plain = site.url.replace("http:", "https:")
    site["/"] = anchors(expired.url, misnamed.url, expiring.url, expiring.url + "/more", plain)
    assert faults(check(site.url, cacert="ca.pem")) == {
        expired.url + "/": "broken certificate-expired",
        misnamed.url + "/": "broken certificate-wrong-name",
        expiring.url + "/": "warning certificate-expiring",
        plain + "/": "broken not-https",
    }
    site["/"] = anchors(expiring.url)
    assert list(faults(check(site.url)).values()) == ["unverified certificate-unknown-issuer"]
    assert not check(site.url, insecure=True).findings


@pytest.mark.slow
def test_a_self_signed_certificate(site, serve):
    need("openssl", shutil.which("openssl"))
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout key.pem -out own.pem"
    subprocess.run(make.split(), check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("own.pem", "key.pem")
    site["/"] = anchors(serve(context).url)
    assert list(faults(check(site.url)).values()) == ["broken certificate-self-signed"]


def test_mixed_content_names_only_the_pages_that_load_it(other, serve_https):
    secure, other["/i"] = serve_https(), reply(type="image/png")
    secure["/"], secure["/loads"] = anchors("/loads", other.url + "/i"), f"<img src={other.url}/i>"
    [finding] = check(secure.url, cacert="ca.pem").findings
    assert (finding.reason, finding.pages) == ("mixed-content", [secure.url + "/loads"])


def test_redirects_that_work_but_deserve_a_look(site):
    site["/"] = anchors("/old", "/temporary", "/2019/article", "/index.html")
    site.routes |= {"/old": redirect("/new", 308), "/new": redirect("/today"), "/today": "<p>"}
    site.routes |= {"/temporary": redirect("/today"), "/2019/article": redirect("/", 301), "/index.html": redirect("/")}
    report = check(site.url)
    assert faults(report, site) == {"/old": "warning permanent-redirect", "/2019/article": "warning redirect-to-home"}
    assert (report.findings[1].suggestion, report.exit_code) == (site.url + "/new", 0)
    assert check(site.url, fail_on="warning").exit_code == 1


@pytest.mark.parametrize("by_redirect", [False, True])
def test_an_error_page_sent_as_200(site, by_redirect):
    def sorry(request):
        return reply(body=f"<h1>Shop</h1><p>No {request.path} here. Request {len(site.log)}0f3a9")(request)

    site.routes |= {
        "/": anchors("/real", "/vanished/page"),
        "/real": "<h1>Shop</h1><p>No kettles here today.",
        "/sorry": sorry,
    }
    site.otherwise = redirect("/sorry") if by_redirect else sorry
    assert faults(check(site.url), site) == {"/vanished/page": "warning soft-404"}


async def endless(request):
    response = web.StreamResponse(headers={"Content-Type": request.query["type"]})
    await response.prepare(request)
    while True:
        await response.write(b" " * 65536)
        await asyncio.sleep(0)


def test_giants_end_and_are_named(site):
    site["/"] = anchors("/?type=text/html", "/?type=video/mp4", "/packed", "/nested", "/long")
    site["/?type=text/html"] = site["/?type=video/mp4"] = endless
    site["/packed"] = reply(body=gzip.compress(bytes(50_000_000), 1), Content_Encoding="gzip")
    site["/nested"] = "<div>" * 200_000 + "</div>" * 200_000
    site["/long"] = "<p>a<br><li>b" * 50_000 + anchors("/lost")
    report = check(site.url, max_page_size=5)
    assert faults(report, site) == {
        "/lost": "broken not-found",
        "/?type=text/html": "unverified too-large",
        "/nested": "unverified too-nested",
        "/packed": "unverified too-large",
    }
    assert ["--max-page-size" in gap.message for gap in report.gaps] == [True, False]


def test_a_fault_of_ours_costs_one_url_and_is_no_pass(site, monkeypatch):
    read = reader.read
    monkeypatch.setattr(reader, "read", lambda body: 1 / 0 if "bad" in body.url else read(body))
    site["/"], site["/bad"], site["/good"] = anchors("/bad", "/good"), "<p>", "<p>"
    report = check(site.url)
    assert (faults(report, site), report.summary.pages, report.exit_code) == (
        {"/bad": "unverified internal-error"},
        2,
        3,
    )


@pytest.fixture
def names(monkeypatch):
    """A stub resolver. 127.0.0.1 plays a public address, so that nothing but loopback is ever involved."""
    table, real, is_private = {}, socket.getaddrinfo, addresses.is_private

    def look_up(host, *arguments, **hints):
        answer = host if addresses.is_address(host) else table.get(host, socket.EAI_NONAME)
        if isinstance(answer, int):
            raise socket.gaierror(answer, "stub")
        return real(answer, *arguments, **hints)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    monkeypatch.setattr(addresses, "is_private", lambda address: address != "127.0.0.1" and is_private(address))
    return table


def test_a_public_site_cannot_lead_to_a_private_address(site, names):
    names["inside.example"] = "127.0.0.2"
    private = [f"http://{host}:{site.port}/" for host in ("inside.example", "127.0.0.2", "localhost", "[::1]")]
    site["/"], site["/via"] = anchors(*private, "/via"), redirect(f"http://0x7f.2:{site.port}/")
    assert faults(check(site.url), site) == dict.fromkeys([*private, "/via"], "warning private-address")


def test_a_name_is_broken_only_while_other_names_resolve(site, names):
    names["slow.example"] = socket.EAI_AGAIN
    site["/"] = anchors("http://gone.example/", "http://slow.example/")
    offline = check(site.url)
    assert set(faults(offline).values()) == {"unverified no-network"}
    assert len({finding.cause for finding in offline.findings}) == 1
    names["a.root-servers.net"] = "127.0.0.1"
    assert list(faults(check(site.url)).values()) == ["broken no-such-host", "unverified dns-failure"]


def test_a_root_moves_to_www(site, names):
    names["site.example"] = names["www.site.example"] = "127.0.0.1"
    moved = f"http://www.site.example:{site.port}/"
    site["/"] = lambda request: (reply(body=anchors("lost")) if "www" in request.host else redirect(moved))(request)
    assert list(faults(check(moved.replace("www.", "")))) == [moved + "lost"]


@pytest.mark.parametrize(
    "address",
    ["10.1.2.3", "169.254.169.254", "100.64.0.1", "0.0.0.0", "fe80::1", "fd00::1", "::ffff:10.0.0.1", "64:ff9b::a00:1"],
)
def test_which_addresses_are_private(address):
    assert addresses.exposure_of([address]) == "private"
    assert addresses.exposure_of([address, "9.9.9.9"]) == "mixed"


def test_odd_bytes_in_headers_harm_no_link(site):
    cookies = b'Set-Cookie: a=\xe9\r\nSet-Cookie: "=;,\r\n'
    head = b"HTTP/1.1 200 OK\r\n%sETag: \xe9\r\nContent-Type: text/html\xe9\r\n\r\n" % cookies
    site["/"], site["/a//b@2x"] = raw(head + anchors("/a//b@2x", "/lost").encode()), "<p>"
    assert faults(check(site.url, state="s.db"), site) == {"/lost": "broken not-found"}


def test_a_site_under_maintenance_is_given_up_and_is_no_pass(site):
    site["/"], site["/robots.txt"] = anchors(*(f"/{n}" for n in range(500))), reply(404)
    site.otherwise = reply(503, Retry_After="3600")
    report = check(site.url)
    assert len(site.log) < 50 and [gap.reason for gap in report.gaps] == ["host-given-up"]


@pytest.mark.slow
def test_an_internal_error_shows_its_frames_and_no_values(site):
    site["/"] = "<p>"
    script = (
        "from checkweb.documents.html import reader; reader.read = lambda body: {}['s3cret']; import checkweb.__main__"
    )
    log = subprocess.run([sys.executable, "-c", script, site.url, "--verbose"], capture_output=True, text=True).stderr
    assert "parse.py:" in log and "in <lambda>" in log and "s3cret" not in log


def test_one_url_may_have_several_warnings(other, serve_https):
    secure, other["/old"], other["/new"] = serve_https(), redirect("/new", 301), reply(type="image/png")
    secure["/"] = f"<img src={other.url}/old>"
    assert [each.reason for each in check(secure.url, cacert="ca.pem").findings] == [
        "mixed-content",
        "permanent-redirect",
    ]


def test_a_dropped_request_is_repeated_by_us_alone(site, other):
    site["/"], other["/x"] = anchors(other.url + "/x"), raw(b"")
    check(site.url, max_retries=0)
    assert other.methods("/x") == ["HEAD", "GET"]


def test_what_needs_no_request_is_said_without_one(serve_https, names):
    secure = serve_https()
    secure["/"] = "<script src=http://cdn.example/s.js></script>" + anchors("http://localhost:1/")
    assert faults(check(secure.url, cacert="ca.pem", no_external=True)) == {
        "http://cdn.example/s.js": "warning mixed-content",
        "http://localhost:1/": "warning private-address",
    }


def test_headers_that_browsers_send(site, other):
    site["/"] = anchors("/lost", other.url)
    check(site.url)
    assert {(asked.headers["Referer"], "Accept-Language" in asked.headers) for asked in site.log} == {
        (site.url + "/", True)
    }
    assert {("Referer" in asked.headers, "Accept-Language" in asked.headers) for asked in other.log} == {(False, True)}


def test_a_previews_canonical_address_and_a_home_page_with_a_query(site, other):
    canonical = f"<link rel=canonical href={other.url}/docs/{{}}>"
    site.otherwise = site["/"] = "<h1>Home</h1>" + anchors("/new.html", "/wrong.html", "/?from=nav")
    site["/new.html"], site["/wrong.html"] = canonical.format("new"), canonical.format("another")
    assert faults(check(site.url), other) == {
        "/docs/new": "warning canonical-not-live",
        "/docs/another": "broken not-found",
    }


@pytest.mark.parametrize(("lengths", "fault"), [((14, 14), "/lost"), ((14, 15), "/x")])
def test_a_repeated_length_is_read_if_it_is_equal(site, lengths, fault):
    head = b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\nContent-Type: text/html\r\ncontent-length: %d\r\n\r\n" % lengths
    site["/"], site["/x"] = anchors("/x"), raw(head + b"<a href=/lost>")
    assert list(faults(check(site.url), site)) == [fault]


@pytest.mark.parametrize(
    ("numbers", "reason"),
    [
        ((errno.ENETUNREACH, errno.ECONNREFUSED), "refused"),
        ((errno.ENETUNREACH, errno.EHOSTUNREACH), "unreachable"),
        ((errno.EADDRNOTAVAIL, errno.ENETUNREACH), "no-network"),
    ],
)
def test_a_host_whose_addresses_fail_in_different_ways(site, numbers, reason, monkeypatch):
    left = cycle(numbers)

    def fail(*_, **__):
        raise OSError(next(left), "stub")

    site["/"] = anchors("http://two.localhost:1/")
    connector = aiohttp.TCPConnector
    monkeypatch.setattr(
        connections, "TCPConnector",
        lambda **settings: connector(**settings, socket_factory=fail if settings["resolver"]._addresses[1:] else None),
    )  # fmt: skip
    assert [each.reason for each in check(site.url).findings] == [reason]


def test_a_refusal_on_windows():
    assert responses.name_connection_failure(OSError("[WinError 1225] refused"))[0] == "refused"


@pytest.mark.parametrize(("life", "left", "warns"), [(6, 4, False), (6, 0.5, True), (90, 20, False), (90, 10, True)])
def test_a_certificate_is_near_its_end_by_its_share(life, left, warns):
    dates = (
        time.strftime("%b %d %H:%M:%S %Y GMT", time.gmtime(time.time() + 86400 * days)) for days in (left - life, left)
    )
    assert bool(tls.expiry_if_near(*dates)) == warns
