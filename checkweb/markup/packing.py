"""Compression for the page sources that a crawl keeps, chosen for speed."""

import sys
import threading

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# A rendered page is kept as it came, then this, then as its scripts left it.
SCRIPTS_RAN = "\0scripts ran\0"


class _Compressor(threading.local):
    """Setting one up costs more than packing a small page."""

    def __init__(self) -> None:
        self.zstd = zstd.ZstdCompressor(level=-1)


_compressor = _Compressor()


def pack(source: bytes) -> bytes:
    return _compressor.zstd.compress(source, zstd.ZstdCompressor.FLUSH_FRAME)


def unpack(packed: bytes) -> str:
    return zstd.decompress(packed).decode()


def final_source(packed: bytes) -> str:
    return unpack(packed).rpartition(SCRIPTS_RAN)[2]
