"""Spare the HTML parser the markup that can neither link nor name anything.

Most of a page is text, end tags and tags such as <div class="x">, and building and searching their tree
would be most of a crawl's work. Most of the rest is as plain as <a href="x"> or <h2 id="x">, where the value is
just what stands between the quotes. Every other start tag is passed on as it is, for the parser to read.
The result is that of the whole page: where a cut is in doubt, the parser gets the whole page.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import filterfalse

from checkweb.documents.html.boilerplate import boilerplate_near
from checkweb.documents.html.elements import IGNORE_MARK, NEIGHBOURS
from checkweb.documents.html.syntax import ATTRIBUTES, BARE, COMMENT, ESCAPED_LETTER
from checkweb.documents.html.tree import Contents, contents_of, parse_html

_WORTH_FILTERING = 4_000  # characters; a smaller tree is as quick to build as to avoid

# What these elements hold is read by rules of their own, so each is kept whole.
_RAW_TEXT = "script", "style", "title", "textarea", "iframe"
_KEPT_WHOLE = *_RAW_TEXT, "select", "template", "svg", "math"
_AT_HOME_IN = {"svg": {"title", "style", "image"}}  # where they are ordinary elements
# With these, it matters where on the page a tag stands.
_ORDER_MATTERS = "image", "frameset", "noframes", "noembed", "xmp", "plaintext"
# The parser ignores these outside their place, which matters if they link or name something.
_NEED_THEIR_PLACE = "t[dhr]", "tbody", "thead", "tfoot", "caption", "col", "colgroup", "frame", "head"
_LINKS_OR_NAMES = r"""(?>=\s*+(?:"[^"(]*+"|'[^'(]*+')|[^>])*?(?:\(|\b(?i:id|background|src)\s*=)"""
_HOLDS_A_FORM = "[^<]*+(?><(?!/?(?i:form))[^<]*+)*+<(?i:form)"

# Ruling out end tags first makes the search much quicker. So the patterns below start after a name's first letter.
_END_TAG = "/[a-zA-Z0-9]*+>"
_LEFT_OPEN = "[^<>]*+<"  # such an end tag swallows the tag that follows
# No name in the lists above starts with one of these letters, or goes on like meta, section, span, input, h2…
_ORDINARY = "(?:(?<=[adeloquv])|(?<=[a-z])(?:eta|ection|pan|nput|utton|[1-6]|re|trong))"
# A double quote that opens no value leaves none open, so a ">" after it ends the tag without a closer look…
_TO_A_QUOTED_END = r"""[^>]*+(?<=[^=\s]")>"""
_REST_OF_TAG = rf"""(?:{_TO_A_QUOTED_END}|[^\s/>]*+{ATTRIBUTES}(?:>|\Z))"""
# …unless both are inside single quotes.
_CUT_SHORT = re.compile(r"""'(?<=[=\s]')[^'>]*+(?<=")>""")

# In a plain tag, names are in lower case and values in double quotes, and only one value links or names anything.
_PLAIN_NAMES = (
    "div|section|span|code|h[1-6]|li|d[tdl]|[uo]l|pre|p|button|nav|main|article|aside|header|footer|blockquote|strong"
    "|table|cite|sup|sub|kbd|acronym|abbr|a"
)
_SPACE = r"[ \t\n\r]"
_MEANINGFUL = f"id=|style=|href=|src=|name=|imagesrcset=|background=|{IGNORE_MARK}"
_INERT = rf'(?>{_SPACE}++(?:title|class|(?!{_MEANINGFUL})[a-z-]++)="[^"]*+")*+'
_LINKING = f'a(?: |{_INERT}{_SPACE}++)|link rel="(?:{"|".join(NEIGHBOURS)})"(?: title="[^"]*+"|) '
_PLAIN_LINK = rf'(?:{_LINKING})href="([^"]++)"(?:>|{_INERT}{_SPACE}*+/?>)'
_PLAIN_TAG = rf'(?:{_PLAIN_NAMES})(?=[\s>])(?:>|{_INERT}{_SPACE}*+(?:id="([^"]++)"{_INERT}{_SPACE}*+|)>)'
# These are plain only if they name nothing, since the parser ignores some of them outside their place.
_PLAIN_PART = rf"(?:t[dhr]|tbody|thead|col|[bh]r|head|html|body){_INERT}{_SPACE}*+/?>"
_PLAIN_META = r'meta (?:name|property)="(?![^"]*(?i:image)|[^"]*&)[^"]*+" content="[^"]*+" ?/?>'
_PLAIN_TEXT = rf"title>[^<]*+</title>|script{_INERT}>[^<]*+</script>"
_NOT_AS_WRITTEN = "&\r\0\n\t"  # the parser changes these in a value, or a URL loses them
_ODD = re.compile("&(?!amp;|lt;|gt;)|[\r\0\n\t]")  # in an attribute, other escapes have rules of their own

_FORM, _BASE = re.compile("<(?i:form)"), re.compile(r"<(?i:base)[\s/>]")
_TAGS_IN_A_CELL = 16
_END = "\0"


def prefiltered_contents(html: str, url: str) -> Contents | None:
    """None if the page must be parsed whole, as one with an `IGNORE_MARK` must."""
    found = _piece().findall(html + _END) if len(html) >= _WORTH_FILTERING else None
    if not found or found[-1][2].endswith(_END):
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
    contents = Contents(hrefs, [], set(ids), None, is_undisguised=True)
    if tags:
        markup = _as_markup(list(tags))
        if _CUT_SHORT.search(markup) or IGNORE_MARK in markup:
            return None
        contents = contents.including(_contents_of(markup))
    boilerplate.learn_from(all_tags)  # only now, so that no doubtful tag is ever shared
    contents = contents.including(_contents_of_shared(shared_tags))
    has_rival_bases = contents.base is not None and len(_BASE.findall("<" + "<".join(all_tags))) > 1
    return None if has_rival_bases else contents  # only the first counts, and their order is lost


def _take_escaped(values: dict[str, bool]) -> list[str]:
    """Undo the everyday escapes. The values that only the parser can read are removed and returned."""
    if not (marks := list(filter("".join(values).__contains__, _NOT_AS_WRITTEN))):
        return []
    escaped = [value for mark in marks for value in [each for each in values if mark in each] if values.pop(value)]
    odd = list(filter(_ODD.search, escaped))
    for value in filterfalse(_ODD.search, escaped):
        values[value.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")] = True
    return odd


@lru_cache(maxsize=32)
def _contents_of_shared(tags: tuple[str, ...]) -> Contents:
    return _contents_of(_as_markup(tags))


def _contents_of(markup: str) -> Contents:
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


@cache
def _piece() -> re.Pattern[str]:
    """A plain link's href, a plain anchor's id, or a tag. One that is in doubt runs to the end of the page."""
    whole = "|".join(map(_whole_element, _KEPT_WHOLE))
    misplaced = f"{_named(*_NEED_THEIR_PLACE)}(?={_LINKS_OR_NAMES})|{_named('form')}(?={_HOLDS_A_FORM})"
    kinds = (
        _ORDINARY + _REST_OF_TAG,
        "(?<=s)cript[ >][^<]*+</script>",
        "(?<=[!?])(?:[^<>]*+>|.*)",  # a doctype, or what browsers take for a comment
        f"(?<=[a-zA-Z])(?:{_named(*_KEPT_WHOLE, *_ORDER_MATTERS)}(?:{whole}|.*)|(?:{misplaced}).*|{_REST_OF_TAG})",
        f"(?<=/){_LEFT_OPEN}.*",
    )
    inert = f"{COMMENT}|{_PLAIN_PART}|{_PLAIN_META}|{_PLAIN_TEXT}"
    tag = f"(?!.(?:{BARE}))(?:{_PLAIN_TAG}|{inert}|(.(?:{'|'.join(kinds)})))"
    return re.compile(f"<(?!{_END_TAG})(?:{_PLAIN_LINK}|{tag})", re.DOTALL | re.ASCII)


def _named(*names: str) -> str:
    return rf"(?<=(?=(?i:{'|'.join(names)})[\s/>]).)"


def _whole_element(name: str) -> str:
    """Up to its end tag, unless that may be another element's, or only part of some raw text."""
    doubts = {name} if name in _RAW_TEXT else {name, *_RAW_TEXT, *_ORDER_MATTERS} - _AT_HOME_IN.get(name, set())
    # Unless it is raw text, its own tag may close it, and an end tag that is left open may swallow its end.
    is_open, swallows = ("", "") if name in _RAW_TEXT else ("(?![^<>]*/>)", f"/{_LEFT_OPEN}|")
    content = rf"[^<]*+(?><(?:{COMMENT}|(?!{swallows}(?i:/{name}|{'|'.join(sorted(doubts))})[\s/>]))[^<]*+)*+"
    return rf"{_named(name)}{is_open}{content}</[a-zA-Z]++\s*+>"
