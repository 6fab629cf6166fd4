"""Pages that are sent as 200, but say of themselves that they are missing."""

import re
from collections import Counter
from collections.abc import Iterator

from checkweb.crawl.results import Key, Results
from checkweb.model.document import Document
from checkweb.model.urls import target_of
from checkweb.report import Finding

_THING = r"(?:(?:the |this |that |requested )*(?:page|post|article|product|item|file|topic|content|document|resource) )"
_IS_MISSING = (
    rf"{_THING}?not found|nothing (?:was )?found|no such page"
    rf"|{_THING}(?:you.{{0,25}} (?:for|requested) )?(?:(?:was|is) not found|(?:could ?n.?t|can(?: ?no|.)t) be found"
    r"|does ?n.?t exist(?: yet)?|(?:is )?no longer (?:exists|available))"
    r"|(?:seite )?(?:wurde )?nicht gefunden|page (?:non trouvée|introuvable)|p[aá]gina (?:no|não) encontrada"
    r"|pagina (?:non trovata|niet gevonden)|страница не найдена|ページが見つかりません|页面(?:未找到|不存在)"
)
# A whole title, or a whole part of one. An article about such pages has more words.
_SAYS_SO = re.compile(
    rf"(?:(?:oops|sorry|error|http)\W*)*(?:404(?: error)?\W*(?:{_IS_MISSING})?|{_IS_MISSING})\W*(?:404\W*)?",
    re.IGNORECASE,
)
_HINT = re.compile(r"404|found|exist|such|longer|error|oops|sorry|funden|trouv|contrad|trova|vonden|найден|見つ|页面")
_SEPARATOR = re.compile(r"\s+[-|–—·•»/:]+\s+")
_IS_ITS_SUBJECT = re.compile(r"(?<!\d)404(?!\d)|not[-_]?found", re.IGNORECASE)
_SHORT = 1500  # characters of text, without that of links


def find(results: Results) -> Iterator[Finding]:
    titles = Counter(document.title for _, document in results.documents())
    missing = {
        url
        for url, document in results.documents()
        if _is_suspect(document, titles) and not results.scope.is_on_disk(url) and _says_it_is_missing(results, url)
    }
    for url in sorted(missing):
        for link in results.tracker.links_through(url):
            if not _IS_ITS_SUBJECT.search(target_of(link)) and Key("links", link, "soft-404") not in results.findings:
                results.withdraw(link, "permanent-redirect")  # whose advice is to link the error page
                yield results.finding(link, "says-missing")


def _is_suspect(page: Document, titles: Counter[str]) -> bool:
    """Only these are worth a look at their text: an error page has a telling title, or none of its own."""
    has_no_title_of_its_own = titles[page.title] > 1 or not page.title
    return page.kind in ("html", "rendered") and bool(
        page.is_noindex or has_no_title_of_its_own or _HINT.search(page.title.lower())
    )


def _says_it_is_missing(results: Results, url: str) -> bool:
    from checkweb.documents.html.text import first_headings, text_of

    page = results.document(url, with_source=True)
    if page is None:
        return False
    names = [*_SEPARATOR.split(page.title), *first_headings(page)]
    return any(map(_SAYS_SO.fullmatch, names)) and sum(map(len, text_of(page).runs)) < _SHORT
