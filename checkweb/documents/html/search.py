"""The start tags of a page's source: all of them, or quickly those that may link certain targets."""

import re
from bisect import bisect
from collections.abc import Collection
from functools import lru_cache
from itertools import product

from checkweb.documents.html.syntax import ATTRIBUTES, COMMENT, RAW_TEXT, TAG
from checkweb.model.urls import WEB_SCHEMES

START_TAG = re.compile(rf"<([a-zA-Z][^\s/>]*+)({ATTRIBUTES})(?:>|\Z)", re.ASCII)
# These are slow to compile, and most runs need none.
_MARKUP = rf"(?a)<(?:{COMMENT}|{RAW_TEXT}|(?!/){TAG})"
_INERT = rf"(?a)<(?=[!sStTiIxXnN])(?:{COMMENT}|{RAW_TEXT})"
_ESCAPED_LETTER = (
    r"&(?:#0*(?:4[5689]|5[0-7]|6[5-9]|[78]\d|9[05789]|1[01]\d|12[0-2])(?!\d)"
    r"|#[xX]0*(?:2[dDeE]|3\d|[4-7][\da-fA-F])(?![\da-fA-F])|period|lowbar|UnderBar|fjlig)"
)
_ESCAPE_IN_CSS = r"(?:\((?<=(?i:url|set)\()|@(?i:import))[^;{}<>)\\]{0,2000}+\\"
_PLAIN_RUN = re.compile(r"(?<!%)(?<!%.)[\w.-]+", re.ASCII)
_FEW = 100  # targets; for more, one pass over all tags beats a search for each


def all_tags(source: str) -> list[int]:
    """Where the start tags are, outside comments and raw text."""
    return [match.start() for match in re.finditer(_MARKUP, source) if source[match.start() + 1] != "!"]


def end_of_raw_text(source: str, tag: re.Match[str]) -> int:
    end = re.compile(rf"</{tag[1]}[\s/>]", re.IGNORECASE).search(source, tag.end())
    return end.start() if end else len(source)


def tags_naming(source: str, targets: Collection[str], base: str) -> list[int] | None:
    """Those of `all_tags` that have the name of a target. None unless that is sure to include all that link one."""
    needles = {_needle(target, base) for target in targets} if len(targets) <= _FEW else {""}
    if "" in needles or _may_be_disguised(needles, source):
        return None
    starts = set()
    for needle in needles:
        position = source.find(needle)
        while position >= 0:
            start = max(0, source.rfind("<", 0, position))
            if _may_be_inside_a_tag(source, start):
                return None
            starts.add(start)
            following = source.find("<", position)
            position = source.find(needle, following) if following >= 0 else -1
    if len(starts) == 1 and START_TAG.match(source, *starts):  # the page has the link, so this is it
        return [*starts]
    inert = [match.span() for match in re.finditer(_INERT, source)]
    if any(_may_be_inside_a_tag(source, start) for start, _ in inert):
        return None
    edges = [edge for span in inert for edge in span]
    # What stands in raw text may be a link of the element that holds it, as in a style sheet.
    return sorted({edges[index - 1] if (index := bisect(edges, start)) % 2 else start for start in starts})


def _needle(target: str, base: str) -> str:
    """Text that every link to the target has, or nothing if it can be linked without a name, as by "../"."""
    url, _, fragment = target.partition("#")
    address = url.partition("?")[0]
    if target.startswith(WEB_SCHEMES) and not fragment and base.startswith(address):
        return ""
    return _longest_run(fragment or "".join(address.rstrip("/").split("/")[3:][-1:]))


@lru_cache(maxsize=4096)
def _longest_run(name: str) -> str:
    runs: list[str] = _PLAIN_RUN.findall(name)
    return max(runs, key=len, default="")


def _may_be_disguised(needles: set[str], source: str) -> bool:
    """By an escape, or by a tab or a line break, which a URL may have anywhere."""
    if re.search(_ESCAPED_LETTER, source):
        return True
    if "\\" in source and re.search(_ESCAPE_IN_CSS, source):
        return True
    for needle, line_break in product(needles, filter(source.__contains__, "\t\n\r")):
        for match in _break_between_letters(needle, line_break).finditer(source):
            around = source[max(0, match.start() - len(needle)) : match.end() + 4 * len(needle)]
            if "".join(around.split()).count(needle) > around.count(needle):
                return True
    return False


@lru_cache(maxsize=512)
def _break_between_letters(needle: str, line_break: str) -> re.Pattern[str]:
    letter = f"[{re.escape(needle)}]"
    return re.compile(rf"{line_break}(?<={letter}{line_break})[\t\n\r]*+{letter}")


def _may_be_inside_a_tag(source: str, position: int) -> bool:
    if source.rfind("<", 0, position) > source.rfind(">", 0, position):
        return True
    quotes = source.rfind('"', 0, position), source.rfind("'", 0, position)
    return any(quote > 0 and source[max(0, quote - 80) : quote].rstrip().endswith("=") for quote in quotes)
