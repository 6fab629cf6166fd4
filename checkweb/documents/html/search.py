"""The start tags of a page's source: all of them, or quickly those that may link certain targets."""

import re
from bisect import bisect
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache, partial
from itertools import pairwise

from checkweb.documents.html.syntax import ATTRIBUTES, BARE, COMMENT, ESCAPED_LETTER, RAW_TEXT, TAG
from checkweb.model.urls import WEB_SCHEMES
from checkweb.patterns import regex

START_TAG = regex(rf"<([a-zA-Z][^\s/>]*+)({ATTRIBUTES})(?:>|\Z)", re.ASCII)
_MARKUP = regex(rf"<(?!/|.{BARE})(?:{COMMENT}|{RAW_TEXT}|{TAG})", re.ASCII)
# Its first two letters rule out <span>.
_INERT = regex(rf"<(?=[!sStTiIxXnN][-cCtTiIeEfFmMoO])(?:{COMMENT}|{RAW_TEXT})", re.ASCII)
# Two searches for one first character each are several times as quick as one for either.
_ESCAPES_IN_CSS = [start + r"[^;{}<>)\\]{0,2000}+\\" for start in (r"\((?<=(?i:url|set)\()", "@(?i:import)")]
_ESCAPED_LETTER = regex(ESCAPED_LETTER)
_BETWEEN_LETTERS = r"{0}(?<=[a-zA-Z0-9_.-]{0})[\t\n\r]*+[a-zA-Z0-9_.-]"
_PLAIN_RUN = regex(r"(?<!%)(?<!%.)[\w.-]+", re.ASCII)
_FEW = 100  # targets; for more, one pass over all tags beats a search for each


def all_tags(source: str) -> list[int]:
    """Where the start tags are, outside comments and raw text. Bare ones may be left out."""
    return [match.start() for match in _MARKUP.finditer(source) if source[match.start() + 1] != "!"]


def end_of_raw_text(source: str, tag: re.Match[str]) -> int:
    end = re.compile(rf"</{tag[1]}[\s/>]", re.IGNORECASE).search(source, tag.end())
    return end.start() if end else len(source)


def tags_naming(source: str, targets: Collection[str], base: str, is_undisguised: bool = False) -> list[int] | None:
    """Those of `all_tags` that have the name of a target. None unless that is sure to include all that link one."""
    needles = _needles_for(targets, base)
    if "" in needles or (not is_undisguised and _may_be_disguised(needles, source)):
        return None
    starts = {start for needle in needles for start in _tags_before(partial(source.find, needle), source)}
    if not is_undisguised:  # an escaped letter may be part of any name
        starts.update(_tags_before(partial(_next_escaped_letter, source), source))
    if _any_may_be_inside_a_tag(source, starts):
        return None
    if len(starts) == 1 and START_TAG.match(source, *starts):  # the page has the link, so this is it
        return [*starts]
    end = max(starts, default=0) + 1
    inert = [match.span() for match in _INERT.finditer(source, 0, end)]
    if _any_may_be_inside_a_tag(source, [start for start, _ in inert]):
        return None
    edges = [edge for span in inert for edge in span]
    # What stands in raw text may be a link of the element that holds it, as in a style sheet.
    return sorted({edges[index - 1] if (index := bisect(edges, start)) % 2 else start for start in starts})


def _tags_before(find_from: Callable[[int], int], source: str) -> Iterator[int]:
    """The last "<" before each place that a search finds. Like `str.find`, the search gives -1 for none."""
    position = find_from(0)
    while position >= 0:
        yield max(0, source.rfind("<", 0, position))
        following = source.find("<", position)
        position = find_from(following) if following >= 0 else -1


def _next_escaped_letter(source: str, start: int) -> int:
    match = _ESCAPED_LETTER.search(source, start)
    return match.start() if match else -1


def selector_for(targets: Collection[str], base: str) -> str:
    """A CSS selector for a few elements, among which are all whose `href` or `src` is one of the targets."""
    needles = _needles_for(targets, base)
    tests = [""] if "" in needles else [f'*="{needle}"' for needle in needles]
    return f":is({','.join(f'[{name}{test}]' for name in ('href', 'src') for test in tests)})"


def _needles_for(targets: Collection[str], base: str) -> set[str]:
    return {_needle(target, base) for target in targets} if len(targets) <= _FEW else {""}


def _needle(target: str, base: str) -> str:
    """Text that every link to the target has, or nothing if it can be linked without a name, as by "../"."""
    url, _, fragment = target.partition("#")
    address = url.partition("?")[0]
    if not target.startswith(WEB_SCHEMES):  # a malformed link is its own target
        return _longest_run(target)
    if not fragment and base.startswith(address):
        return ""
    return _longest_run(fragment or "".join(address.rstrip("/").split("/")[3:][-1:]))


@lru_cache(maxsize=4096)
def _longest_run(name: str) -> str:
    runs: list[str] = _PLAIN_RUN.findall(name)
    return max(runs, key=len, default="")


def _may_be_disguised(needles: set[str], source: str) -> bool:
    """By an escape of CSS, or by a tab or a line break, which a URL may have anywhere."""
    if "\\" in source and any(re.search(escape, source) for escape in _ESCAPES_IN_CSS):
        return True
    names = " ".join(needles)
    for line_break in filter(source.__contains__, "\t\n\r"):
        for match in re.finditer(_BETWEEN_LETTERS.format(line_break), source):
            pair = source[match.start() - 1] + match[0][-1]
            if pair in names and any(pair in needle and _splits(match, needle) for needle in needles):
                return True
    return False


def _splits(line_break: re.Match[str], needle: str) -> bool:
    around = line_break.string[max(0, line_break.start() - len(needle)) : line_break.end() + 4 * len(needle)]
    return "".join(around.split()).count(needle) > around.count(needle)


def _any_may_be_inside_a_tag(source: str, positions: Collection[int]) -> bool:
    """Whether one follows a "<" that is still open, or a quote that opens a value. No text is searched twice."""
    for start, end in pairwise([0, *sorted(positions)]):
        if source.rfind("<", start, end) > source.rfind(">", start, end):
            return True
        quotes = source.rfind('"', start, end), source.rfind("'", start, end)
        if any(quote > 0 and source[max(0, quote - 80) : quote].rstrip().endswith("=") for quote in quotes):
            return True
    return False
