"""What --spelling and --audit note about a page while it is read. They judge it once the whole site is known."""

import re
import sys
from collections import Counter
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser

from checkweb.documents.body import Body
from checkweb.documents.html.faults import Fault, faults_in, shape_of, title_of
from checkweb.documents.html.prose import text_of, tree_for_prose
from checkweb.model.document import Proof
from checkweb.model.urls import resolve_all

_NOINDEX = re.compile(r"(?i)(?:^|,|bot:)\s*(?:noindex|none)\s*(?:,|;|\s|$)")


def proof_of(tree: LexborHTMLParser, html: str, body: Body, base: str, encoding: str) -> Proof:
    """This takes the tree apart."""
    proof = Proof()
    if body.options.audit:
        faults = {(each.reason, subject_of(each, base, encoding)): shape_of(each.element) for each in faults_in(tree)}
        is_noindex = any(map(_NOINDEX.search, _robots_rules(tree, body)))
        proof = Proof(
            title=title_of(tree), is_noindex=is_noindex, faults=[(*fault, shape) for fault, shape in faults.items()]
        )
    if body.options.spelling:
        prose, code, is_marked_foreign = text_of(tree_for_prose(html, tree))
        uses = Counter(prose.split())
        counts = uses.values() if len(prose) <= sys.maxunicode else (min(n, sys.maxunicode) for n in uses.values())
        proof = proof._replace(
            words=" ".join(uses),
            counts="".join(map(chr, counts)),
            code=" ".join(set(code.split())),
            is_marked_foreign=is_marked_foreign,
        )
    return proof


def subject_of(fault: Fault, base: str, encoding: str) -> str:
    """An id, or the URL of an image or a link. It is empty where that is the page itself, or no web address."""
    if fault.reason == "duplicate-id":
        return fault.about
    is_elsewhere = fault.about.strip() and not fault.about.startswith("#")
    return next(iter(resolve_all([fault.about], base, encoding).urls), "") if is_elsewhere else ""


def _robots_rules(tree: LexborHTMLParser, body: Body) -> Iterator[str]:
    yield from (value for name, value in body.headers if name.lower() == "x-robots-tag")
    for meta in tree.tags("meta"):
        if meta.attrs.sget("name").lower() in ("robots", "googlebot", "bingbot"):
            yield meta.attrs.sget("content")
