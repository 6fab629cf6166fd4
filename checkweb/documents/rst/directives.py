"""What the directives of docutils, Sphinx and the usual extensions hold. MyST has the same ones."""

from enum import Enum, auto
from functools import lru_cache

from checkweb.patterns import regex


class Holds(Enum):
    TEXT = auto()  # in its argument and its content
    TEXT_BELOW = auto()  # in its content only
    OBJECT = auto()  # a signature, which gets an anchor, and text below it
    IMAGE = auto()  # a path, and a caption below it
    CODE = auto()  # or anything else that is not markup
    UNKNOWN = auto()  # perhaps text, perhaps code; and it may make anchors


_NAMES = {
    Holds.TEXT: (
        "admonition attention caution danger error hint important note tip warning seealso todo versionadded"
        " versionchanged versionremoved version-added version-changed version-removed version-deprecated deprecated"
        " topic sidebar rubric epigraph highlights pull-quote compound centered hlist acks table list-table glossary"
        " header footer replace parsed-literal line-block contents margin dropdown card grid-item-card grid-item"
        " tabs tab group-tab tab-set tab-item toggle collapse details"
    ),
    Holds.TEXT_BELOW: (
        "only ifconfig container rst-class cssclass div grid card-carousel button-link button-ref figure-md"
    ),
    Holds.OBJECT: (
        "function method classmethod staticmethod attribute property data exception decorator decoratormethod module"
        " class type option cmdoption envvar confval describe object"
    ),
    Holds.IMAGE: "image figure",
    Holds.CODE: (
        "include literalinclude toctree raw math highlight index meta title role default-role default-domain sectnum"
        " target-notes unicode date currentmodule program sectionauthor moduleauthor codeauthor tabularcolumns"
        " csv-table doctest testsetup testcleanup testoutput graphviz graph digraph mermaid uml plot ipython prompt"
        " console jupyter-execute inheritance-diagram youtube spelling spelling:word-list autosummary"
        " program-output command-output video vimeo asciinema testcode jupyter-input jupyter-output tikz drawio-image"
    ),
}
_HOLDS = {name: holds for holds, names in _NAMES.items() for name in names.split()}
_OF_A_DOMAIN = regex(r"(?:py|c|cpp|js|rst|std|http):|auto(?:module|class|function|method|attribute|data|exception)")


@lru_cache(maxsize=1024)
def what_it_holds(name: str) -> Holds:
    if name in _HOLDS:
        return _HOLDS[name]
    if _OF_A_DOMAIN.match(name):
        return Holds.OBJECT
    return Holds.CODE if "code" in name or name.endswith("-example") else Holds.UNKNOWN
