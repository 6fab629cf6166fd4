"""The reader's former way to `survey.py`."""

from selectolax.lexbor import LexborHTMLParser

from checkweb.documents.body import Body
from checkweb.documents.html import survey
from checkweb.model.document import Proof


def proof_of(tree: LexborHTMLParser, html: str, body: Body, base: str, encoding: str) -> Proof:
    return survey.proof_of(html, body, base, encoding)
