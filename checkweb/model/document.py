"""What reading a body yields: its links, its anchors and its source."""

from collections.abc import Sequence
from typing import NamedTuple

import lz4.block

# A rendered page's source is the page as it came, then this, then the page as its scripts left it.
SCRIPTS_RAN = "\0scripts ran\0"

# One string is far cheaper to hold, send and store than a list of them.
join_urls = " ".join  # no resolved URL has a space
join_anchors = "\0".join  # no parser lets a NUL into an anchor

_FEW = 4  # each costs a search, and about that many cost as much as a split


class Facts(NamedTuple):
    """What an inventory notes about a page."""

    title: str
    type: str
    images: list[str]
    controls: dict[str, int]
    terms: dict[str, int]
    lines: int


class Proof(NamedTuple):
    """What --spelling and --audit note about a page."""

    words: str = ""  # of its prose, each once, with their punctuation
    counts: str = ""  # a character for each of those words, whose code is the number of its uses
    code: str = ""  # likewise, the words of its code
    is_marked_foreign: bool = False
    title: str | None = None  # None if it needs none
    is_noindex: bool = False
    faults: Sequence[Sequence[str]] = ()  # each a reason, the URL or the id that it is about, and its element's shape


class Document(NamedTuple):
    kind: str  # it names the reader
    base: str  # what its relative links resolve against
    encoding: str
    joined_links: str = ""
    joined_fragments: str = ""
    joined_insecure: str = ""
    joined_anchors: str = ""
    malformed: tuple[str, ...] = ()  # as written
    compressed_source: bytes = b""  # only the documents with findings are ever unpacked
    shell: bool = False  # it shows nothing until its scripts have run
    facts: Facts | None = None
    forwards_to: str | None = None  # it only sends the visitor on, fragment and all
    refresh: str | None = None  # where it sends the visitor, before there is time to read much
    refresh_delay: float = 0
    canonical: str | None = None
    joined_assets: str = ""
    flaws: Sequence[tuple[str, str]] = ()  # the reasons for those malformed links whose own text does not tell
    unresolved: int = 0  # links that only a build can resolve
    has_unknown_anchors: bool = False  # a build will add more
    ignored: str = ""  # a selector for the elements whose links were skipped
    fingerprint: int = 0  # the same for pages that may be copies of one
    is_gate: bool = False  # a login form or a challenge
    proof: Proof | None = None

    @property
    def links(self) -> list[str]:
        """Each once, without fragments."""
        return _split(self.joined_links)

    @property
    def link_count(self) -> int:
        return self.joined_links.count(" ") + bool(self.joined_links) + len(self.malformed)

    @property
    def fragments(self) -> list[str]:
        """The links with a fragment that this very document does not answer."""
        return _split(self.joined_fragments)

    @property
    def insecure(self) -> list[str]:
        """The http links that an https document loads as resources."""
        return self.joined_insecure.split()

    @property
    def assets(self) -> list[str]:
        """The links that it loads as images, scripts, styles and the like."""
        return self.joined_assets.split()

    @property
    def anchors(self) -> set[str]:
        return set(self.joined_anchors.split("\0"))

    @property
    def source(self) -> str:
        """Empty if it was not kept."""
        return str(lz4.block.decompress(self.compressed_source), "utf-8") if self.compressed_source else ""

    @property
    def final_source(self) -> str:
        return self.source.rpartition(SCRIPTS_RAN)[2]

    @property
    def size(self) -> int:
        joined = self.joined_links, self.joined_fragments, self.joined_anchors
        noted = len(self.proof.words) + len(self.proof.counts) + len(self.proof.code) if self.proof else 0
        return sum(map(len, joined)) + len(self.compressed_source) + noted

    def links_among(self, urls: set[str]) -> set[str]:
        return _among(urls, self.joined_links, " ")

    def fragments_among(self, urls: set[str]) -> set[str]:
        return _among(urls, self.joined_fragments, " ")

    def anchors_among(self, names: set[str]) -> set[str]:
        return _among(names, self.joined_anchors, "\0")


def _among(wanted: set[str], joined: str, separator: str) -> set[str]:
    """Most documents have none of them, and a search tells that sooner than a split."""
    if not joined or (len(wanted) <= _FEW and not any(map(joined.__contains__, wanted))):
        return set()
    return wanted.intersection(joined.split(separator))


def _split(urls: str) -> list[str]:
    return urls.split(" ") if urls else []  # a third quicker than at any white space


def compress(source: bytes) -> bytes:
    """Every page pays for this, so it is chosen for speed."""
    return bytes(lz4.block.compress(source))
