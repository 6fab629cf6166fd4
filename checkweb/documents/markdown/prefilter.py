"""Spare the Markdown parser the blocks that can neither link nor name anything: up to half of its events.

No link or heading reaches across a blank line. So what stands between two blank lines may go, if it has none of their
signs, and if what follows is not indented and thus cannot belong to it.
"""

import re

_NO_SIGN = re.escape(bytes(set(range(256)) - set(b"\n[{<>#=`~/.-")))  # as [^…], the search takes a quarter longer
# No blank line, and no sign of a link, a template, a tag, an attribute, a heading, a fence or a bare URL.
_PLAIN = rb"(?>[%s]++|\n(?!\r?\n)|\.(?<!www\.)|`(?!``)|~(?!~~)|/(?<!:/)|-(?![ \t\r]*+\n))*+" % _NO_SIGN
_PLAIN_BLOCKS = re.compile(rb"\n\r?\n(?>(?![\r\n])%s\n\r?\n(?=\S))++" % _PLAIN)


def prefiltered(markdown: bytes) -> bytes:
    """It has the same links, headings and HTML, at the same offsets."""
    return _PLAIN_BLOCKS.sub(lambda blocks: b"\n" + b"\n".rjust(len(blocks[0]) - 1), markdown)
