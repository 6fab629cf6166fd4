"""Whether two pages are the same one, and whether a third has as good a claim. A wrong match is worse than none.

Much shared text is not enough, since the pages of a section may share a long sidebar or a form letter. So a match must
also hold against each *rival*: the text that sets a page apart from its rival must be found in its partner too.
"""

import re
from os.path import commonprefix

from checkweb.analysis.matching.corpus import Page
from checkweb.analysis.matching.shingles import likeness
from checkweb.model.urls import path_of

_ALIKE = 0.45
_ALIKE_FOR_NAMESAKES = 0.2
_LEAST_SHARED = 4  # shingles, which is eight words in a row
_FOUND_AGAIN = 0.3  # of the text that sets a page apart
_ENDING = re.compile(r"(/index)?\.(html?|php|aspx?)$|/$")


def are_alike(one: Page, other: Page) -> bool:
    """Pages with the same heading or the same name in their addresses may have been edited more."""
    least = _ALIKE_FOR_NAMESAKES if any(kinship(one, other)) else _ALIKE
    return likeness(one.shingles, other.shingles) >= least and len(one.shingles & other.shingles) >= _LEAST_SHARED


def beats(page: Page, rival: Page, partner: Page) -> bool:
    """Whether the partner, which is on the other site, clearly belongs to this page and not to its rival."""
    ours, theirs = _found_again(page, rival, partner), _found_again(rival, page, partner)
    if ours >= _FOUND_AGAIN and ours >= 2 * theirs:
        return True
    # A list of posts may have all of a post's text, and a copy has too. Then only the names can tell.
    return theirs < _FOUND_AGAIN and kinship(page, partner) > kinship(rival, partner)


def kinship(one: Page, other: Page) -> tuple[bool, int, bool]:
    """Whether their headings are the same, how many segments their paths end in alike, and whether all else does."""
    has_same_heading = bool(one.heading) and one.heading == other.heading
    same_segments = len(commonprefix([_segments_from_the_end(one.url), _segments_from_the_end(other.url)]))  # noqa: RUF071
    has_same_query = one.url.partition("?")[2] == other.url.partition("?")[2]
    return has_same_heading, same_segments, has_same_query and (has_same_heading or same_segments > 0)


def _found_again(page: Page, rival: Page, partner: Page) -> float:
    """Of the text that the page has and its rival lacks, the share that the partner has."""
    apart = page.shingles - rival.shingles
    found = len(apart & partner.shingles)
    return found / len(apart) if found >= _LEAST_SHARED else 0.0


def _segments_from_the_end(url: str) -> list[str]:
    return _ENDING.sub("", path_of(url).lower().replace("_", "-")).split("/")[:0:-1]
