"""Whether two pages are the same one, and whether a third has as good a claim. A wrong match is worse than none.

Much shared text is not enough, since the pages of a section may share a long sidebar or a form letter. So a match must
also hold against each *rival*: the text that sets a page apart from its rival must be found in its partner too.
"""

from collections import Counter
from os.path import commonprefix
from typing import NamedTuple

from checkweb.analysis.matching.corpus import Page
from checkweb.analysis.matching.shingles import likeness, words_of
from checkweb.model.urls import path_of
from checkweb.patterns import regex

_ALIKE = 0.45, 0.18, 0.08  # the least likeness of pages that have none, one or both of their names in common
_LEAST_SHARED = 4  # shingles, which is eight words in a row
_FOUND_AGAIN = 0.3  # of the text that sets a page apart
_A_CLOSE_CALL = 0.65  # a likeness below this
_KEPT = 0.8  # of a page's text
_MENTIONS = 3  # of a word, that make it a page's subject
_ENDING = regex(r"(/index)?\.(html?|php|aspx?)$|/$")


class Kinship(NamedTuple):
    """What two pages have in common besides their text. The greater is the closer."""

    has_same_heading: bool
    same_segments: int  # at the ends of their paths
    same_parts: float  # if there are any such, the share of all their segments that both have


def are_alike(one: Page, other: Page) -> bool:
    """Pages with the same heading, or the same name in their addresses, may have been edited more."""
    has_same_heading, same_segments, _ = kinship(one, other)
    names = has_same_heading + (same_segments > 0)
    if len(one.shingles & other.shingles) < _LEAST_SHARED:
        return False
    return likeness(one.shingles, other.shingles) >= _ALIKE[names]


def differ_in_subject(old: Page, new: Page, old_text: str, new_text: str) -> bool:
    """Whether a page keeps speaking of something in its heading, and the other hardly does.

    Pages on two models of a product, or two classes of a library, are often copies in which only a name was replaced.
    """
    mentions = Counter(words_of(old_text)), Counter(words_of(new_text))
    headings = set(old.heading.split()), set(new.heading.split())
    are_namesakes = kinship(old, new).same_segments > 0
    is_a_close_call = not are_namesakes and likeness(old.shingles, new.shingles) < _A_CLOSE_CALL
    times = _MENTIONS - 1 if is_a_close_call else _MENTIONS
    has_own_subject = [
        any(mentions[this][word] >= times * max(mentions[that][word], 1) for word in headings[this] - headings[that])
        for this, that in ((0, 1), (1, 0))
    ]
    if are_namesakes:
        return all(has_own_subject)
    # A page that has kept its text and grown may well have gained a subject.
    has_grown = len(old.shingles & new.shingles) >= _KEPT * len(old.shingles)
    return has_own_subject[0] or (has_own_subject[1] and not has_grown)


def beats(page: Page, rival: Page, partner: Page) -> bool:
    """Whether the partner, which is on the other site, clearly belongs to this page and not to its rival."""
    ours, theirs = _found_again(page, rival, partner), _found_again(rival, page, partner)
    if ours >= _FOUND_AGAIN and ours >= 2 * theirs:
        return True
    # A list of posts may have all of a post's text, and a copy has too. Then only the names can tell.
    return (theirs < _FOUND_AGAIN or theirs <= ours) and kinship(page, partner) > kinship(rival, partner)


def kinship(one: Page, other: Page) -> Kinship:
    has_same_heading = bool(one.heading) and one.heading == other.heading
    ours, theirs = _segments_from_the_end(one.url), _segments_from_the_end(other.url)
    same_segments = len(commonprefix([ours, theirs]))  # noqa: RUF071
    if not same_segments:
        return Kinship(has_same_heading, 0, 0.0)
    return Kinship(has_same_heading, same_segments, len({*ours} & {*theirs}) / len({*ours, *theirs}))


def _found_again(page: Page, rival: Page, partner: Page) -> float:
    """Of the text that the page has and its rival lacks, the share that the partner has."""
    apart = page.shingles - rival.shingles
    found = len(apart & partner.shingles)
    return found / len(apart) if found >= _LEAST_SHARED else 0.0


def _segments_from_the_end(url: str) -> list[str]:
    """A query counts as the last segment, since it is what names a page such as /index.php?id=7."""
    path, query = path_of(url).lower().replace("_", "-"), url.partition("?")[2]
    return list(filter(None, reversed([*_ENDING.sub("", path).split("/"), query])))
