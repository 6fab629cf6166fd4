"""Undoing a body's Content-Encoding, as browsers do it.

aiohttp can do this too, but it knows neither `x-gzip` nor a list of codings, refuses bytes after a stream's end, and
does not notice a stream that breaks off.
"""

import sys
import zlib
from collections.abc import Callable, Iterable
from typing import Any

import brotli

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_MOST_CODINGS = 10  # as in Chromium
_MOST_PARTS = 1000


class CodingError(Exception):
    """The arguments are a reason from the verdict table, and perhaps a detail."""


def codings_in(header_values: Iterable[str]) -> list[str]:
    """In the order in which they were applied. If one is unknown, such as "UTF-8", browsers take the body as it is."""
    names = [name.strip().lower() for value in header_values for name in value.split(",") if name.strip()]
    return names if _DECODERS.keys() >= set(names) else []


def decoded(body: bytes, codings: list[str], limit: int) -> bytes:
    """Raises CodingError. No more than `limit` bytes are ever unpacked."""
    if len(codings) > _MOST_CODINGS:
        raise CodingError("malformed-reply", "it is compressed too many times")
    if body:
        for coding in reversed(codings):
            try:
                body, is_whole = _DECODERS[coding](body, limit + 1)
            except (zlib.error, brotli.error, zstd.ZstdError):
                raise CodingError("malformed-reply", "its compression is damaged") from None
            if len(body) > limit:
                raise CodingError("too-large")
            if not is_whole:
                raise CodingError("cut-short")
    return body


# Each of these returns up to `most` bytes, and whether its stream came to its end.


def _gzip(data: bytes, most: int) -> tuple[bytes, bool]:
    return _in_parts(data, most, lambda: zlib.decompressobj(zlib.MAX_WBITS | 16), start=b"\x1f\x8b")


def _deflate(data: bytes, most: int) -> tuple[bytes, bool]:
    has_a_header = data[0] & 0x0F == zlib.DEFLATED and int.from_bytes(data[:2]) % 31 == 0  # some servers omit it
    stream = zlib.decompressobj(zlib.MAX_WBITS if has_a_header else -zlib.MAX_WBITS)
    return stream.decompress(data, most), stream.eof


def _brotli(data: bytes, most: int) -> tuple[bytes, bool]:
    stream = brotli.Decompressor()
    return stream.process(data, output_buffer_limit=most), stream.is_finished()


def _zstd(data: bytes, most: int) -> tuple[bytes, bool]:
    return _in_parts(data, most, zstd.ZstdDecompressor, start=b"\x28\xb5\x2f\xfd")


def _in_parts(data: bytes, most: int, new_stream: Callable[[], Any], start: bytes) -> tuple[bytes, bool]:
    """One stream may follow another, if it has this `start`. Any other bytes after a stream's end are ignored."""
    parts = []
    for _ in range(_MOST_PARTS):
        stream = new_stream()
        parts.append(stream.decompress(data, most))
        data, most = stream.unused_data, most - len(parts[-1])
        if most <= 0 or not (stream.eof and data.startswith(start)):
            return b"".join(parts), stream.eof
    raise CodingError("malformed-reply", "it is compressed in too many parts")


_DECODERS: dict[str, Callable[[bytes, int], tuple[bytes, bool]]] = {
    "gzip": _gzip,
    "x-gzip": _gzip,
    "deflate": _deflate,
    "br": _brotli,
    "zstd": _zstd,
}
