"""The anchors of an MkDocs page that come from no plain heading. Only a fragment that seems missing is asked about."""

import re

from checkweb.documents.markdown.rewrites import outside_code
from checkweb.patterns import regex
from checkweb.publishers.slugs import ascii_slug, unicode_slug

# Footnotes, tabs and lines of code, and the marks by which Material's styles choose an image.
_NUMBERED = regex(r"fn(?:ref\d*)?:|__(?:tabbed|codelineno|span)|only-(?:light|dark)$")
_TIGHT_HEADING = r"^#{1,6}([^#\s].*?)#*\s*$"  # Python-Markdown needs no space after the signs
_HEADING = r"^#{1,6} (.*)"
_ICON = regex(r":[\w+-]+:(?:\{[^{}]*\})?")
_COMMENT = r"<!--(.*?)-->"
_TAB = r'''^[ \t]*===[+!]* +"([^"\n]*)"'''
_DOCUMENTED_OBJECT = r"^[ \t]*::: *([\w.:/-]+)"
_UNKNOWN_TEXT = r"-8<-+ *$|\{%-? *(?:include|for|import)|\{!|\{\{ *[\w.]+\(|^\{\{ *[\w.]+ *\}\} *$|^#+ .*\{\{"


class FurtherAnchors:
    """A page's text is searched once, however many of its anchors seem missing."""

    def __init__(self, text: str) -> None:
        with_icons = [title for title in _first_groups(_HEADING, text) if _ICON.search(title)]
        self._of_headings = _slugs_of([*_first_groups(_TIGHT_HEADING, text), *with_icons])
        self._has_unknown_text = any(outside_code(_UNKNOWN_TEXT, text))
        self._of_tabs = tuple(_slugs_of(_first_groups(_TAB, text)))
        self._in_comments = {word for comment in _first_groups(_COMMENT, text) for word in comment.split()}
        self._objects = _first_groups(_DOCUMENTED_OBJECT, text)

    def include(self, fragment: str) -> bool:
        """Whether an extension is sure to make this anchor."""
        return bool(_NUMBERED.match(fragment)) or fragment.strip("-") in self._of_headings

    def may_include(self, fragment: str) -> bool:
        """Whether a plug-in, a hook, a macro or a named tab may give the page this anchor."""
        return (
            self._has_unknown_text
            or re.sub(r"_\d+$", "", fragment).endswith(self._of_tabs)
            or fragment.strip("+") in self._in_comments  # for a hook
            or any(_may_document(name, fragment) for name in self._objects)
        )


def _may_document(name: str, fragment: str) -> bool:
    """mkdocstrings starts each anchor for a Python object with its package's name. Other such blocks may make any."""
    package = re.fullmatch(r"(\w+)(?:\.\w+)*", name)
    return package is None or fragment.startswith(package[1]) or "." in fragment


def _slugs_of(titles: list[str]) -> set[str]:
    plain = (_ICON.sub("", title) for title in titles)
    return {slug(title) for title in plain for slug in (ascii_slug, unicode_slug)} - {""}


def _first_groups(pattern: str, text: str) -> list[str]:
    return [match[1] for match in outside_code(pattern, text)]
