"""Pages whose status misleads: those that say of themselves that they are missing, and those that only seem to be."""

import re
from collections.abc import Iterable

from checkweb.model.document import Document
from checkweb.model.urls import target_of
from checkweb.patterns import regex

_THING = r"(?:(?:the |this |that |requested )*(?:page|post|article|product|item|file|topic|content|document|resource) )"
_IS_MISSING = (
    rf"{_THING}?not found|nothing (?:was )?found|no such page"
    rf"|{_THING}(?:you.{{0,25}} (?:for|requested) )?(?:(?:was|is) not found|(?:could ?n.?t|can(?: ?no|.)t) be found"
    r"|does ?n.?t exist(?: yet)?|(?:is )?no longer (?:exists|available))"
    r"|(?:seite )?(?:wurde )?nicht gefunden|page (?:non trouvée|introuvable)|p[aá]gina (?:no|não) encontrada"
    r"|pagina (?:non trovata|niet gevonden)|страница не найдена|ページが見つかりません|页面(?:未找到|不存在)"
)
# A title is worth a closer look if it has one of these. They are far quicker to find than the whole phrases.
_HINT = regex(
    r"404|found\b|exists?\b|such page|longer|error(?<!.error)\b|oops\b|sorry\b"
    r"|funden|trouv|contrad|trovata|vonden|найден|見つ|页面"
)
_WHOLE_PHRASE = regex(
    rf"(?:(?:oops|sorry|error|http)\W*)*(?:404(?: error)?\W*(?:{_IS_MISSING})?|{_IS_MISSING})\W*(?:404\W*)?",
    re.IGNORECASE,
)
_SEPARATOR = regex(r"\s+[-|–—·•»/:]+\s+")
# MediaWiki answers 404 for a list that is empty, though it shows the list's page as usual.
_EMPTY_LIST = regex(rb'<body class="[^"]*\bmw-special-(?:Recentchanges(?:linked)?|Whatlinkshere)[ "]')
_NAMESPACE = regex(r"(?i)(?:/|title=)[^/?&=:]+(?::|%3a)")
_TITLES_REMEMBERED = 20_000


class Suspects:
    """The pages whose text is worth a look. An error page has a telling title, or none of its own."""

    def __init__(self) -> None:
        self.urls: set[str] = set()
        self._first_with_title: dict[str, str] = {}

    def consider(self, url: str, page: Document) -> None:
        if len(self._first_with_title) > _TITLES_REMEMBERED:
            self._first_with_title.clear()
        first = self._first_with_title.setdefault(page.title, url)
        if first != url or page.is_noindex or not page.title or _HINT.search(page.title.lower()):
            self.urls.update((first, url))


def says_it_is_missing(title: str, headings: Iterable[str]) -> bool:
    """A whole heading, or a whole part of the title, must say so. An article about such pages has more words."""
    names = [name for name in (*_SEPARATOR.split(title), *headings) if _HINT.search(name.lower())]
    return any(_WHOLE_PHRASE.fullmatch(name) for name in names)


def may_be_an_empty_list(url: str) -> bool:
    """Whether the body of a 404 is worth reading. A wiki's lists have a namespace, as in Special:WhatLinksHere."""
    return bool(_NAMESPACE.search(target_of(url)))


def is_an_empty_list(html: bytes) -> bool:
    return bool(_EMPTY_LIST.search(html))
