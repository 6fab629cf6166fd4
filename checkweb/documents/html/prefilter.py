"""Spare the HTML parser the markup that can neither link nor name anything.

Most of a page is text, end tags and tags such as <div class="x">, and building and searching their tree
would be most of a crawl's work. The other start tags are passed on byte for byte, so it is still the parser that
reads each link. It finds what it would in the whole page: where a cut is in doubt, it gets the whole page.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from checkweb.documents.html.boilerplate import boilerplate_near
from checkweb.documents.html.elements import IGNORE_MARK
from checkweb.documents.html.syntax import ATTRIBUTES, COMMENT
from checkweb.documents.html.tree import Contents, contents_of, parse_html

_WORTH_FILTERING = 4_000  # bytes; a smaller tree is as quick to build as to avoid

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
_CLASSES = "[ !#-;=-~]*+"  # no quote and no "<". As ranges, since [^"<] makes the whole search a fifth slower
_BARE = rf'(?:iv|ode|pan|br|ection|[a-z1-6]|)(?:>| class="{_CLASSES}">)'  # div, code, span, wbr, section, li, p…
_IDLE = f'{_BARE}|eta name="(?:keywords|description)" content="{_CLASSES}">'  # these differ from page to page
# No name in the lists above starts with one of these letters, or goes on like meta, section, span, input, h2…
_ORDINARY = "(?:(?<=[adeloquv])|(?<=[a-z])(?:eta|ection|pan|nput|utton|[1-6]|re|trong))"
# A double quote that opens no value leaves none open, so a ">" after it ends the tag without a closer look…
_TO_A_QUOTED_END = r"""[^>]*+(?<=[^=\s]")>"""
_REST_OF_TAG = rf"""(?:{_TO_A_QUOTED_END}|[^\s/>]*+{ATTRIBUTES}(?:>|\Z))"""
# …unless both are inside single quotes.
_CUT_SHORT = re.compile(rb"""'(?<=[=\s]')[^'>]*+(?<=")>""")

_FORM = re.compile(rb"<(?i:form)")
_TAGS_IN_A_CELL = 16
_END = b"\0"


def prefilter(html: bytes, url: str) -> tuple[bytes, Contents | None]:
    """The markup that is left to parse, and the contents of what the page shares with its neighbours.

    With the whole page, such as one that has an `IGNORE_MARK`, there are no such contents.
    """
    found = _piece().findall(html + _END) if len(html) >= _WORTH_FILTERING else None
    if not found or found[-1].endswith(_END):
        return html, None
    pieces, boilerplate = dict.fromkeys(found, True), boilerplate_near(url)
    shared = boilerplate.take_from(pieces)
    markup = _as_markup(list(pieces))
    if _CUT_SHORT.search(markup) or IGNORE_MARK.encode() in markup:
        return html, None
    boilerplate.learn_from(found)  # only now, so that no doubtful piece is ever shared
    return markup, _contents_of_shared(shared)


@lru_cache(maxsize=32)
def _contents_of_shared(pieces: tuple[bytes, ...]) -> Contents:
    return contents_of(parse_html(_as_markup(pieces)))


def _as_markup(pieces: Sequence[bytes]) -> bytes:
    """The end tags are gone. In a table, any tag may stand, and each cell closes what the one before left open."""
    cells = [b"</a>".join(pieces[start : start + _TAGS_IN_A_CELL]) for start in range(0, len(pieces), _TAGS_IN_A_CELL)]
    return _FORM.sub(b"</form><form", b"<table><td>" + b"<td>".join(cells))


@cache
def _piece() -> re.Pattern[bytes]:
    """What is kept. A piece that cannot be cut out with certainty runs to the end of the page."""
    whole = "|".join(map(_whole_element, _KEPT_WHOLE))
    misplaced = f"{_named(*_NEED_THEIR_PLACE)}(?={_LINKS_OR_NAMES})|{_named('form')}(?={_HOLDS_A_FORM})"
    misplaced += f"|{_named('base')}(?=.*?<(?i:base)[\\s/>])"  # only the first counts
    kinds = (
        _ORDINARY + _REST_OF_TAG,
        "(?<=!)" + COMMENT.removeprefix("!"),
        "(?<=[!?])(?:[^<>]*+>|.*)",  # a doctype, or what browsers take for a comment
        f"(?<=[a-zA-Z])(?:{_named(*_KEPT_WHOLE, *_ORDER_MATTERS)}(?:{whole}|.*)|(?:{misplaced}).*|{_REST_OF_TAG})",
        f"(?<=/){_LEFT_OPEN}.*",
    )
    link = f"a {_TO_A_QUOTED_END}"  # most pieces are such, and need none of the other tests
    return re.compile(f"<(?!{_END_TAG})(?:{link}|.(?!{_IDLE})(?:{'|'.join(kinds)}))".encode(), re.DOTALL)


def _named(*names: str) -> str:
    return rf"(?<=(?=(?i:{'|'.join(names)})[\s/>]).)"


def _whole_element(name: str) -> str:
    """Up to its end tag, unless that may be another element's, or only part of some raw text."""
    doubts = {name} if name in _RAW_TEXT else {name, *_RAW_TEXT, *_ORDER_MATTERS} - _AT_HOME_IN.get(name, set())
    # Unless it is raw text, its own tag may close it, and an end tag that is left open may swallow its end.
    is_open, swallows = ("", "") if name in _RAW_TEXT else ("(?![^<>]*/>)", f"/{_LEFT_OPEN}|")
    content = rf"[^<]*+(?><(?:{COMMENT}|(?!{swallows}(?i:/{name}|{'|'.join(sorted(doubts))})[\s/>]))[^<]*+)*+"
    return rf"{_named(name)}{is_open}{content}</[a-zA-Z]++\s*+>"
