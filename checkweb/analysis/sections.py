"""What a section has become from one version of its page to the next."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

Sections = dict[str, frozenset[str]]  # each anchor in order, with the words below its heading

_HEADING = re.compile(
    r"""<(?:h[1-6]|section)\b[^<>]*?\sid=["']?([^"'\s>]+)[^<>]*>(?:.{0,300}?</h[1-6]>)?""", re.I | re.S
)
_ALIKE, _SOMEWHAT_ALIKE = 0.7, 0.4


def sections_of(text: str, variant: str) -> Sections:
    """`variant` is "html", or that of a Markdown file."""
    if variant == "html":
        parts = _HEADING.split(text)
        bodies = (re.sub(r"<[^<>]*>", " ", body) for body in parts[2::2])
        return {anchor: _words(body) for anchor, body in zip(parts[1::2], bodies, strict=True)}
    from checkweb.documents.markdown.anchors import heading_anchors
    from checkweb.documents.markdown.scan import Scan

    scan = Scan(text, is_mkdocs="mkdocs" in variant)
    ends = [start for start, _ in scan.heading_spans[1:]] + [len(scan.data)]
    bodies = (scan.data[start:end].decode() for (_, start), end in zip(scan.heading_spans, ends, strict=False))
    return dict(zip(heading_anchors(scan.headings, variant), map(_words, bodies), strict=True))


def descendant(anchor: str, versions: Iterable[Sections]) -> str | None:
    """`versions` start with today's and go back. The anchor is followed from the latest that had it."""
    later: list[Sections] = []
    for sections in versions:
        if anchor in sections and later:
            name: str | None = anchor
            for newer in reversed(later):
                name, sections = name and _successor(name, sections, newer), newer
            return name
        later.append(sections)
    return None


def _successor(anchor: str, before: Sections, after: Sections) -> str | None:
    if anchor in after:
        return anchor
    scores = {name: _likeness(before[anchor], words) for name, words in after.items() if name not in before}
    alike = [name for name, score in scores.items() if score >= _ALIKE and before[anchor]]
    if len(alike) == 1:
        return alike[0]
    old, new = list(before), list(after)
    for change, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if change == "replace" and end - start == new_end - new_start and anchor in old[start:end]:
            name = new[new_start + old.index(anchor) - start]
            return name if name in scores and is_alike(before[anchor], after[name]) else None
    return None


def is_alike(one: frozenset[str], other: frozenset[str]) -> bool:
    """Enough for two sections that something else already connects."""
    return _likeness(one, other) >= _SOMEWHAT_ALIKE


def _words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text.lower()))


def _likeness(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / len(one | other) if one or other else 1.0
