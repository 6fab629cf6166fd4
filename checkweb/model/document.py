"""What reading a body yields: its links, its anchors and its source."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from cramjam import lz4

# A rendered page's source is the page as it came, then this, then the page as its scripts left it.
SCRIPTS_RAN = "\0scripts ran\0"

# Most anchors and fragments are looked at once or never, and one string is far cheaper to hold and send than many.
join_anchors = "\0".join  # no parser lets a NUL into an anchor
join_urls = " ".join  # no resolved URL has a space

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

    prose: str = ""  # each run of its text once, in any order
    code: str = ""  # likewise
    is_marked_foreign: bool = False
    title: str | None = None  # None if it needs none
    faults: Sequence[Sequence[str]] = ()  # each a reason, the URL or the id that it is about, and its element's shape


class PageText(NamedTuple):
    """What a page says, for comparing it with others."""

    runs: Sequence[str] = ()  # of text outside links
    labels: Sequence[str] = ()  # of its links
    nofollow: Container[str] = ()  # the links that it asks robots not to follow


class Document(NamedTuple):
    kind: str  # it names the reader
    base: str  # what its relative links resolve against
    encoding: str
    links: tuple[str, ...] = ()  # each once, without fragments
    joined_fragments: str = ""  # the links with a fragment that this very document does not answer
    insecure: tuple[str, ...] = ()  # the http links that an https document loads as resources
    joined_anchors: str = ""
    malformed: tuple[str, ...] = ()  # as written
    compressed_source: bytes = b""  # only the documents with findings are ever unpacked
    shell: bool = False  # it shows nothing until its scripts have run
    facts: Facts | None = None
    forwards_to: str | None = None  # it only sends the visitor on, fragment and all
    refresh: str | None = None  # where it sends the visitor, before there is time to read much
    refresh_delay: float = 0
    canonical: str | None = None
    assets: tuple[str, ...] = ()  # the links that it loads as images, scripts, styles and the like
    flaws: Sequence[tuple[str, str]] = ()  # the reasons for those malformed links whose own text does not tell
    ignored: str = ""  # a selector for the elements whose links were skipped
    fingerprint: int = 0  # the same for pages that may be copies of one
    is_gate: bool = False  # a login form or a challenge
    proof: Proof | None = None
    is_undisguised: bool = False  # no link has an escaped letter or a line break, so a search for its name finds it
    title: str = ""
    is_noindex: bool = False  # it asks search engines not to list it
    embedded: tuple[str, ...] = ()  # what else is loaded without a click: frames, previews, a style sheet's images
    alternates: tuple[str, ...] = ()  # the links that it names as other forms of itself, such as its feed
    actions: tuple[str, ...] = ()  # the links whose markup makes them no plain GET
    unwritten: tuple[str, ...] = ()  # the links that a wiki marks as leading to a page that nobody has written

    @property
    def fragments(self) -> tuple[str, ...]:
        return split_urls(self.joined_fragments)

    @property
    def anchors(self) -> set[str]:
        return set(self.joined_anchors.split("\0"))

    @property
    def source(self) -> str:
        """Empty if it was not kept."""
        return decompress(self.compressed_source)

    @property
    def final_source(self) -> str:
        return as_last_shown(self.source)

    @property
    def size(self) -> int:
        """In bytes, without its source, if it shares its URLs with other documents."""
        noted = len(self.proof.prose) + len(self.proof.code) if self.proof else 0
        urls = len(self.links) + len(self.assets)
        return 8 * urls + len(self.joined_fragments) + len(self.joined_anchors) + len(self.title) + noted

    def without_prose(self) -> "Document":
        """Once its words are counted, only a later run has a use for it."""
        return self._replace(proof=self.proof._replace(prose="", code="")) if self.proof else self

    def anchors_among(self, names: set[str]) -> set[str]:
        """Most documents have none of them, and a search tells that sooner than a split."""
        if len(names) <= _FEW and not any(map(self.joined_anchors.__contains__, names)):
            return set()
        return names.intersection(self.joined_anchors.split("\0")) - {""}


def split_urls(joined: str) -> tuple[str, ...]:
    return tuple(joined.split(" ")) if joined else ()


def compress(source: bytes) -> bytes:
    """Every page pays for this, so it is chosen for speed."""
    return bytes(lz4.compress_block(source))


def decompress(compressed: bytes) -> str:
    return str(lz4.decompress_block(compressed), "utf-8") if compressed else ""


def as_last_shown(source: str) -> str:
    """The page as its scripts left it, if they were run."""
    return source.rpartition(SCRIPTS_RAN)[2]
