"""What --spelling and --audit note about a page while it is read. They judge it once the whole site is known.

A tree for every page would treble the time of a crawl. So `runs.py` gathers a page's words by patterns, and
`marks.py` later looks at the few suspects in a real tree. Likewise only a page that may have a fault is parsed.
"""

import re
from functools import lru_cache

from checkweb.documents.body import Body
from checkweb.documents.html.faults import LOADERS, faults_in, shape_of, subject_of, title_of
from checkweb.documents.html.prose import is_english_tag, is_marked_foreign
from checkweb.documents.html.runs import runs_of, unescaped
from checkweb.documents.html.syntax import ATTRIBUTES, TO_A_QUOTED_END, any_of
from checkweb.documents.html.tree import parse_html
from checkweb.model.document import Proof
from checkweb.patterns import regex

_LANGUAGE = regex(r"""lang(?<=[\s:]lang)\s*=\s*["']?([\w-]*)""")

_QUICK_END = f"(?>{TO_A_QUOTED_END}|{ATTRIBUTES}>?)"
_LINK_WITH_NO_TEXT_YET = regex(rf"<a\s{_QUICK_END}(?![a-zA-Z])(?>\s|<(?!/?[aA][\s>])/?[a-zA-Z][^>]*+>)*+(?![^<&])")
_JUDGED_ALONE = regex(rf"<(?:{any_of(*LOADERS, 'area', 'input')}){ATTRIBUTES}>?")
_ID = regex(r"""=(?:(?<=[\s"'][iI][dD]=)|(?<=[iI][dD]\s=))\s*+["']?+([^"'\s>]*+)""")
_PLAIN_TITLE = regex(
    r"(?>[^<]++|<(?:!doctype|html|head|meta|link)\b[^<>]*+>|<!--[^<>]*+-->)*+<title>([^<]*+)</title>", re.I
)


def proof_of(html: str, body: Body, base: str, encoding: str, outline: str = "") -> Proof:
    """If the prefilter has made an outline, tags and ids are sought in that."""
    outline = outline or html
    proof = _audited(html, outline, base, encoding) if body.options.audit else Proof()
    return _with_words(proof, html, outline, body.url) if body.options.spelling else proof


def _with_words(proof: Proof, html: str, outline: str, url: str) -> Proof:
    if not all(map(is_english_tag, _LANGUAGE.findall(outline))):
        tree = parse_html(html)
        for element in filter(is_marked_foreign, tree.css("[lang], [xml\\:lang]")):
            if element.tag in ("html", "body"):
                return proof._replace(is_marked_foreign=True)
            element.remove(recursive=False)
        html = tree.html or ""
    prose, code = runs_of(html)
    return proof._replace(prose=prose, code=code)


def _audited(html: str, outline: str, base: str, encoding: str) -> Proof:
    if (title := _PLAIN_TITLE.match(html)) and not may_have_faults(html, outline):
        return Proof(title=" ".join(unescaped(title[1]).split()))
    tree = parse_html(html)
    shapes = {(each.reason, subject_of(each, base, encoding)): shape_of(each.element) for each in faults_in(tree)}
    faults = [(*fault, shape) for fault, shape in shapes.items()]
    return Proof(title=title_of(tree), faults=faults)


def may_have_faults(html: str, outline: str) -> bool:
    # A search for two fixed letters is the quickest.
    links = _LINK_WITH_NO_TEXT_YET.findall(html.replace("<A", "<a") if "<A" in outline else html)
    ids, suspects = _ID.findall(outline), {*_JUDGED_ALONE.findall(outline), *links}
    return len(set(ids)) < len(ids) or any(map(_is_faulty, suspects))


@lru_cache(maxsize=1024)  # every page of a site has the same scripts and icons
def _is_faulty(markup: str) -> bool:
    return any(faults_in(parse_html(markup)))
