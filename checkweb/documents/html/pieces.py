"""The pattern that cuts a page into the pieces that can link or name something. `prefilter.py` says why."""

import re
from functools import cache

from checkweb.documents.html.elements import ACTION_ATTRIBUTES, IGNORE_MARK, NEIGHBOURS
from checkweb.documents.html.syntax import ATTRIBUTES, BARE, COMMENT, TO_A_QUOTED_END
from checkweb.patterns import regex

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

# Ruling out end tags and bare tags first makes the search much quicker.
_END_TAG = "/[a-zA-Z0-9]*+>"
_LEFT_OPEN = "[^<>]*+<"  # such an end tag swallows the tag that follows
# This and what follows start after a name's first letter.
# No name in the lists above starts with one of these letters, or goes on like meta, section, span, input, h2…
_ORDINARY = "(?:(?<=[adeloquv])|(?<=[a-z])(?:eta|ection|pan|nput|utton|[1-6]|re|trong))"
_REST_OF_TAG = rf"""(?:{TO_A_QUOTED_END}|[^\s/>]*+{ATTRIBUTES}(?:>|\Z))"""
# That quick end comes too early if the quote and the ">" are both inside single quotes.
CUT_SHORT = regex(r"""'(?<=[=\s]')[^'>]*+(?<=")>""")

# In a plain tag, names are in lower case and values in double quotes, and only one value links or names anything.
# Nor does it mark another language or speak to robots, which proofreading asks about.
_PLAIN_NAMES = (
    "div|section|span|code|h[1-6]|li|d[tdl]|[uo]l|pre|p|button|nav|main|article|aside|header|footer|blockquote|strong"
    "|table|cite|sup|sub|kbd|acronym|abbr|a"
)
_SPACE = r"[ \t\n\r]"
_MEANINGFUL = f'id=|style=|href=|src=|name=|imagesrcset=|background=|lang=(?!"en["-])|{IGNORE_MARK}'
_ATTRIBUTES_BUT = rf'(?>{_SPACE}++(?:title|class|(?!%s)[a-z-]++)="[^"]*+")*+'
_INERT = _ATTRIBUTES_BUT % _MEANINGFUL
_INERT_ON_A_LINK = _ATTRIBUTES_BUT % "|".join([_MEANINGFUL, *ACTION_ATTRIBUTES])
_LINKING = f'a(?: |{_INERT_ON_A_LINK}{_SPACE}++)|link rel="(?:{"|".join(NEIGHBOURS)})"(?: title="[^"]*+"|) '
_PLAIN_LINK = rf'(?:{_LINKING})href="([^"]++)"(?:>|{_INERT_ON_A_LINK}{_SPACE}*+/?>)'
_PLAIN_TAG = rf'(?:{_PLAIN_NAMES})(?=[\s>])(?:>|{_INERT}{_SPACE}*+(?:id="([^"]++)"{_INERT}{_SPACE}*+|)>)'
# These are plain only if they name nothing, since the parser ignores some of them outside their place.
_PLAIN_PART = rf"(?:t[dhr]|tbody|thead|col|[bh]r|head|html|body){_INERT}{_SPACE}*+/?>"
_PLAIN_META = r'meta (?:name|property)="(?![^"]*(?i:image|bot)|[^"]*&)[^"]*+" content="[^"]*+" ?/?>'
_PLAIN_TEXT = rf"title>[^<]*+</title>|script{_INERT}>[^<]*+</script>"


@cache
def piece_pattern() -> re.Pattern[str]:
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
