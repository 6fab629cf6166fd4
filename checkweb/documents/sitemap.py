"""The entries of a sitemap or a sitemap index (sitemaps.org)."""

from typing import Literal
from xml.parsers import expat

_KINDS: dict[str, Literal["sitemap", "sitemap-index"]] = {"urlset": "sitemap", "sitemapindex": "sitemap-index"}


def sitemap_entries(text: str) -> tuple[Literal["sitemap", "sitemap-index"], list[tuple[str, int]]]:
    """The kind of sitemap, and each entry with its line. Raises ValueError for anything else."""
    xml = text.lstrip()  # templates often leave blank lines before the declaration
    skipped_lines = text.count("\n", 0, len(text) - len(xml))
    parser = expat.ParserCreate()
    names: list[str] = []
    pieces: list[str] = []
    entries: list[tuple[str, int]] = []
    kinds = []

    def start(name: str, attributes: object) -> None:
        names.append(name.rpartition(":")[2])
        pieces.clear()
        if len(names) == 1:
            if names[0] not in _KINDS:
                raise ValueError("it is not a sitemap")
            kinds.append(_KINDS[names[0]])

    def end(name: str) -> None:
        if names.pop() == "loc" and len(names) == 2:  # a deeper <loc> belongs to an image or a video
            value = "".join(pieces).lstrip()
            entries.append((value.rstrip(), skipped_lines + parser.CurrentLineNumber - value.count("\n")))

    def refuse_entity(*_: object) -> None:
        raise ValueError("it declares entities")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.EntityDeclHandler = pieces.append, refuse_entity
    try:
        parser.Parse(xml, True)
    except expat.ExpatError as error:
        raise ValueError(f"it is not a sitemap: {error}") from None
    return kinds[0], entries
