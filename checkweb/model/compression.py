"""Compression for the page sources that a crawl keeps. Every page pays for it, so it is chosen for speed."""

import lz4.block

# A rendered page is kept as it came, then this, then as its scripts left it.
SCRIPTS_RAN = "\0scripts ran\0"


def compress(source: bytes) -> bytes:
    return bytes(lz4.block.compress(source))


def decompress(packed: bytes) -> str:
    return str(lz4.block.decompress(packed), "utf-8")


def final_source(packed: bytes) -> str:
    return decompress(packed).rpartition(SCRIPTS_RAN)[2]
