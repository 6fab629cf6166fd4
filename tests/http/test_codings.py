"""Replies are read as a browser reads them, and one that breaks off never passes."""

import gzip
import random
import zlib

import brotli
import pytest
from hypothesis import given
from hypothesis import strategies as st

from checkweb.http.codings import CodingError, decoded, zstd
from tests.conftest import check, faults
from tests.server import anchors, raw

PAGE = anchors("/lost").encode()
PACK = {"gzip": gzip.compress, "deflate": zlib.compress, "br": brotli.compress, "zstd": zstd.compress}


def response(body, *headers, length=None):
    lines = ["HTTP/1.1 200 OK", *headers, f"Content-Length: {len(body) if length is None else length}", "", ""]
    return raw("\r\n".join(lines).encode() + body)


HTML = "Content-Type: text/html"
ODD_REPLIES = {
    "x-gzip": response(gzip.compress(PAGE), HTML, "Content-Encoding: x-gzip"),
    "twice": response(gzip.compress(gzip.compress(PAGE)), HTML, "Content-Encoding: gzip, gzip"),
    "two headers": response(
        brotli.compress(gzip.compress(PAGE)), HTML, "Content-Encoding: GZIP", "Content-Encoding: br"
    ),
    "no coding": response(PAGE, HTML, "Content-Encoding: UTF-8"),
    "raw deflate": response(zlib.compress(PAGE, wbits=-15), HTML, "Content-Encoding: deflate"),
    "junk after gzip": response(gzip.compress(PAGE) + b"<!-- cached -->", HTML, "Content-Encoding: gzip"),
    "two members": response(gzip.compress(b"<p>") + gzip.compress(PAGE), HTML, "Content-Encoding: gzip"),
    "untyped": response(gzip.compress(PAGE), "Content-Encoding: gzip"),
    "two types": response(PAGE, "Content-Type: text/plain", HTML),
    "types in one line": response(PAGE, "Content-Type: text/plain, text/html, */*"),
    "bytes after the length": response(PAGE + b"\n<!-- 0.2 s -->", HTML, length=len(PAGE)),
    "bytes after the last chunk": response(
        b"%x\r\n%s\r\n0\r\n\r\n0\r\n\r\n" % (len(PAGE), PAGE), HTML, "Transfer-Encoding: chunked"
    ),
    "a length beside chunks": response(
        b"%x\r\n%s\r\n0\r\n\r\n" % (len(PAGE), PAGE), HTML, "Transfer-Encoding: chunked"
    ),
}


@pytest.mark.parametrize("name", ODD_REPLIES)
def test_odd_replies_are_read(site, name):
    site["/"], site["/odd"] = anchors("/odd"), ODD_REPLIES[name]
    assert faults(check(site.url), site) == {"/lost": "broken not-found"}


@pytest.mark.parametrize("coding", PACK)
def test_a_compressed_page_that_breaks_off_is_broken(site, coding):
    packed = PACK[coding](random.Random(0).randbytes(3000))
    site["/"], site["/odd"] = anchors("/odd"), response(packed[:1500], HTML, f"Content-Encoding: {coding}")
    assert faults(check(site.url), site) == {"/odd": "broken cut-short"}


@given(st.binary(min_size=1, max_size=300), st.lists(st.sampled_from(sorted(PACK)), min_size=1, max_size=3))
def test_any_list_of_codings_is_undone(body, codings):
    packed = body
    for coding in codings:
        packed = PACK[coding](packed)
    assert decoded(packed, codings, 1000) == body


@pytest.mark.parametrize("coding", PACK)
def test_a_compressed_giant_is_refused(coding):
    with pytest.raises(CodingError, match="too-large"):
        decoded(PACK[coding](bytes(3_000_000)), [coding], 100_000)
