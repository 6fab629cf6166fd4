"""The anchors of an old page's headings that its new page lacks."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from checkweb.analysis.matching.shingles import words_of
from checkweb.comparing.snapshot import Snapshot
from checkweb.documents.html.content import headings_of
from checkweb.model.fragments import indicates_a_part
from checkweb.patterns import regex

_NUMBERED = regex(r"(id|index-)\d+")  # a generator makes these up beside a heading's real anchor
_TIMES_TO_LOOK = 3
_MANY_PAGES = 3


class LostAnchor(NamedTuple):
    url: str  # of its page, on the new site
    anchor: str
    heading: str
    successor: str | None  # the anchor that the same heading has now


def lost_anchors(old: Snapshot, new: Snapshot, pages: Iterable[tuple[str, str, str]]) -> list[LostAnchor]:
    """`pages` has each old page that is still there: its URL on the new site, the old page, and the new page."""
    lost: list[LostAnchor] = []
    # A new theme takes ids off every page. Once those have proved to be no headings', the pages need not be parsed.
    times_no_heading: Counter[str] = Counter()
    headed: set[str] = set()
    compared = 0
    for url, page, new_page in pages:
        before, after = old.document(page), new.document(new_page)
        compared += 1
        if before is None or after is None or before.joined_anchors == after.joined_anchors:
            continue
        anchors = after.anchors
        gone = {name for name in before.anchors - anchors if not has_anchor(name, anchors)}
        if any(name in headed or times_no_heading[name] < _TIMES_TO_LOOK for name in gone):
            found = list(_of_headings(url, gone, old.source(page), new.source(new_page)))
            headed.update(each.anchor for each in found)
            times_no_heading.update(gone)
            lost += found
    # A heading that most pages had, and that none has now, was the theme's.
    dropped = Counter(each.anchor for each in lost if not each.successor)
    return [each for each in lost if dropped[each.anchor] < max(_MANY_PAGES, compared // 2 + 1)]


def has_anchor(name: str, anchors: set[str]) -> bool:
    return indicates_a_part(name, anchors) or f"user-content-{name}" in anchors


def _of_headings(url: str, gone: set[str], old_source: str, new_source: str) -> Iterator[LostAnchor]:
    headings = [heading for heading in headings_of(old_source) if not gone.isdisjoint(heading.anchors)]
    successors: dict[tuple[bytes, ...], list[str]] = {}
    if headings:
        for heading in headings_of(new_source):
            successors.setdefault(tuple(words_of(heading.text)), []).extend(heading.anchors[:1])
    for heading in headings:
        same = successors.get(tuple(words_of(heading.text)), [])
        text = " ".join(heading.text.split()).strip("¶#§ ")
        for anchor in dict.fromkeys(heading.anchors):
            if anchor in gone and not (len(heading.anchors) > 1 and _NUMBERED.fullmatch(anchor)):
                yield LostAnchor(url, anchor, text, same[0] if len(same) == 1 else None)
