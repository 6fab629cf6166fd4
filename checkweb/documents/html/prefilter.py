"""Spare the HTML parser the markup that can neither link nor name anything.

Most of a page is text, end tags and tags such as <div class="x">, and building and searching their tree
would be most of a crawl's work. Most of the rest is as plain as <a href="x"> or <h2 id="x">, where the value is
just what stands between the quotes. Every other start tag is passed on as it is, for the parser to read.
The result is that of the whole page: where a cut is in doubt, the parser gets the whole page.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import filterfalse

from checkweb.documents.html.boilerplate import boilerplate_near
from checkweb.documents.html.elements import IGNORE_MARK
from checkweb.documents.html.pieces import CUT_SHORT, piece_pattern
from checkweb.documents.html.syntax import ESCAPED_LETTER
from checkweb.documents.html.tree import Contents, contents_of, parse_html
from checkweb.patterns import regex

_WORTH_FILTERING = 4_000  # characters; a smaller tree is as quick to build as to avoid
_NOT_AS_WRITTEN = "&\r\0\n\t"  # the parser changes these in a value, or a URL loses them
_ODD = regex("&(?!amp;|lt;|gt;)|[\r\0\n\t]")  # in an attribute, other escapes have rules of their own

_FORM, _BASE = regex("<(?i:form)"), regex(r"<(?i:base)[\s/>]")
_TAGS_IN_A_CELL = 16


def prefiltered_contents(html: str, url: str, with_outline: bool = False) -> Contents | None:
    """None if the page must be parsed whole, as one with an `IGNORE_MARK` must."""
    found = piece_pattern().findall(html) if len(html) >= _WORTH_FILTERING else None
    if not found or (found[-1][2] and html.endswith(found[-1][2])):  # a tag that is in doubt runs to the end
        return None
    hrefs, ids, tags = {}, {}, {}
    for href, anchor, tag in found:
        if href:
            hrefs[href] = True
        elif anchor:
            ids[anchor] = True
        elif tag:
            tags[tag] = True
    for start, values in ("a href", hrefs), ("p id", ids):
        for value in _take_escaped(values):
            tags[f'{start}="{value}">'] = True
    all_tags, boilerplate = list(tags), boilerplate_near(url)
    shared_tags = boilerplate.take_from(tags)
    contents = Contents(
        hrefs, [], set(ids), None, is_undisguised=True, outline=_outline_of(found) if with_outline else ""
    )
    if tags:
        if (own := _contents_of(tuple(tags))) is None:
            return None
        contents = contents.including(own)
    boilerplate.learn_from(all_tags)  # only now, so that no doubtful tag is ever shared
    if (shared := _contents_of(shared_tags)) is None:
        return None
    contents = contents.including(shared)
    has_rival_bases = contents.base is not None and len(_BASE.findall("<" + "<".join(all_tags))) > 1
    return None if has_rival_bases else contents  # only the first counts, and their order is lost


def _outline_of(pieces: list[tuple[str, str, str]]) -> str:
    """The page's ids and its tags that are not plain, repeats and all. It is far quicker to search than the page."""
    return "".join([f'<p id="{anchor}">' if anchor else f"<{tag}" for _, anchor, tag in pieces if anchor or tag])


def _take_escaped(values: dict[str, bool]) -> list[str]:
    """Undo the everyday escapes. The values that only the parser can read are removed and returned."""
    if not (marks := list(filter("".join(values).__contains__, _NOT_AS_WRITTEN))):
        return []
    escaped = [value for mark in marks for value in [each for each in values if mark in each] if values.pop(value)]
    odd = list(filter(_ODD.search, escaped))
    for value in filterfalse(_ODD.search, escaped):
        values[value.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")] = True
    return odd


@lru_cache(maxsize=48)
def _contents_of(tags: tuple[str, ...]) -> Contents | None:
    """None if one of the tags is in doubt."""
    markup = _as_markup(tags)
    if CUT_SHORT.search(markup) or IGNORE_MARK in markup:
        return None
    contents = contents_of(parse_html(markup))
    links = "".join([*contents.hrefs, *(link.written for link in contents.others)])
    is_disguised = "\\" in markup or re.search(ESCAPED_LETTER, markup) or re.search("[\t\n\r]", links)
    return contents._replace(is_undisguised=not is_disguised)


def _as_markup(tags: Sequence[str]) -> str:
    """The tags lack their "<" and their end tags.

    In a table, any tag may stand, and each cell closes what the one before left open.
    """
    cells = ["</a><".join(tags[start : start + _TAGS_IN_A_CELL]) for start in range(0, len(tags), _TAGS_IN_A_CELL)]
    return _FORM.sub("</form><form", "<table><td><" + "<td><".join(cells))
