"""What --spelling and --audit note about a page while it is read. They judge it once the whole site is known.

A tree for every page would treble the time of a crawl. So patterns gather a page's words, erring towards prose, and
`marks.py` later looks at the few suspects in a real tree. Likewise only a page that may have a fault is parsed.
"""

import re
import sys
from collections import Counter
from functools import lru_cache
from html import unescape

from checkweb.documents.body import Body
from checkweb.documents.html.faults import LOADERS, faults_in, is_noindex, says_noindex, shape_of, subject_of, title_of
from checkweb.documents.html.prose import CODE, INLINE, UNREAD, is_english_tag, is_marked_foreign
from checkweb.documents.html.syntax import ATTRIBUTES, COMMENT
from checkweb.documents.html.tree import parse_html
from checkweb.model.document import Proof


def _any_of(*names: str) -> str:
    """One letter rules out most tags."""
    initials = "".join(sorted({letter for name in names for letter in (name[0], name[0].upper())}))
    return rf"(?=[{initials}])(?i:{'|'.join(names)})(?=[\s/>])"


def _whole(name: str) -> str:
    return rf"(?i:{name})(?=[\s/>])[^<]*+(?><(?!/(?i:{name}))[^<]*+)*+"


_OTHER_TAGS = rf"(?><(?:/|(?!{_any_of(*CODE, *UNREAD)})[a-zA-Z])[^>]*+>?\s*+)*+"
_INLINE_TAGS = rf"(?!</a><a\b|</span><span\b)(?></?{_any_of(*INLINE)}[^<>]*+>|<!-- ?-->)++"
_INSIDE_A_WORD = rf"(?<=[a-zA-Z])(?=(?><[^<>]*+>){{1,4}}+[a-z]){_INLINE_TAGS}(?=[a-z])"
_TEXT = rf"[^<]++(?>{_INSIDE_A_WORD}[^<]++)*+"
_UNREAD = rf"<(?:{COMMENT}|(?:svg|math)[^<>]*/>|{'|'.join(map(_whole, UNREAD))}|[!?][^>]*+>?|)"
# A run of text or an element of code, which starts with "<". What is neither gives an empty string.
_PIECE = re.compile(rf"{_OTHER_TAGS}(?:({_TEXT}|<(?:{'|'.join(map(_whole, CODE))}))|{_UNREAD}|\Z)", re.ASCII)
_TAG = re.compile(r"<[^<>]*+>")
_AFTER_A_TAG = re.compile(r">([^<]++)")
_ENDLESS_ESCAPE = re.compile(r"&#\d{100,}")  # Python refuses to convert so long a number
_LANGUAGE = re.compile(r"""lang(?<=[\s:]lang)\s*=\s*["']?([\w-]*)""")

_QUICK_END = rf"""(?>[^>]*+(?<=[^=\s]")>|{ATTRIBUTES}>?)"""
_LINK_WITH_NO_TEXT_YET = re.compile(
    rf"<[aA]\s{_QUICK_END}(?![a-zA-Z])(?>\s|<(?!/?[aA][\s>])/?[a-zA-Z][^>]*+>)*+(?![^<&])"
)
_JUDGED_ALONE = re.compile(rf"<(?:{_any_of(*LOADERS, 'area', 'input')}|(?i:meta)(?=[^<>]*(?i:bot))){ATTRIBUTES}>?")
_ID = re.compile(r"""=(?:(?<=[\s"'][iI][dD]=)|(?<=[iI][dD]\s=))\s*+["']?+([^"'\s>]*+)""")
_PLAIN_TITLE = re.compile(
    r"(?>[^<]++|<(?:!doctype|html|head|meta|link)\b[^<>]*+>|<!--[^<>]*+-->)*+<title>([^<]*+)</title>", re.I
)


def proof_of(html: str, body: Body, base: str, encoding: str, outline: str | None = None) -> Proof:
    """`outline` is the prefilter's."""
    outline = outline or html
    proof = _audited(html, outline, body, base, encoding) if body.options.audit else Proof()
    return _with_words(proof, html, outline) if body.options.spelling else proof


def _with_words(proof: Proof, html: str, outline: str) -> Proof:
    if not all(map(is_english_tag, _LANGUAGE.findall(outline))):
        tree = parse_html(html)
        for element in filter(is_marked_foreign, tree.css("[lang], [xml\\:lang]")):
            if element.tag in ("html", "body"):
                return proof._replace(is_marked_foreign=True)
            element.remove(recursive=False)
        html = tree.html or ""
    pieces = set(_PIECE.findall(html))
    pieces.discard("")
    code = [piece for piece in pieces if piece[0] == "<"]
    prose = _unescaped(_TAG.sub("", " ".join(pieces.difference(code)))).replace("\xad", "")
    uses = Counter(prose.split())
    counts = uses.values() if len(html) <= sys.maxunicode else (min(n, sys.maxunicode) for n in uses.values())
    return proof._replace(
        words=" ".join(uses),
        counts="".join(map(chr, counts)),
        code=" ".join(set(_AFTER_A_TAG.findall("".join(code)))),
    )


def _unescaped(text: str) -> str:
    return unescape(_ENDLESS_ESCAPE.sub(" ", text))


def _audited(html: str, outline: str, body: Body, base: str, encoding: str) -> Proof:
    by_header = any(says_noindex(value) for name, value in body.headers if name.lower() == "x-robots-tag")
    if (title := _PLAIN_TITLE.match(html)) and not may_have_faults(html, outline):
        return Proof(title=" ".join(_unescaped(title[1]).split()), is_noindex=by_header)
    tree = parse_html(html)
    shapes = {(each.reason, subject_of(each, base, encoding)): shape_of(each.element) for each in faults_in(tree)}
    faults = [(*fault, shape) for fault, shape in shapes.items()]
    return Proof(title=title_of(tree), is_noindex=by_header or is_noindex(tree), faults=faults)


def may_have_faults(html: str, outline: str) -> bool:
    ids, suspects = _ID.findall(outline), {*_JUDGED_ALONE.findall(outline), *_LINK_WITH_NO_TEXT_YET.findall(html)}
    return len(set(ids)) < len(ids) or any(map(_is_faulty, suspects))


@lru_cache(maxsize=1024)  # every page of a site has the same scripts and icons
def _is_faulty(markup: str) -> bool:
    tree = parse_html(markup)
    return is_noindex(tree) or any(faults_in(tree))
