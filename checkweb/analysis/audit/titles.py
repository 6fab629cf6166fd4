"""Pages without a title, and different pages with the same one."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from checkweb.analysis.sources import Sources
from checkweb.crawl.results import Results
from checkweb.documents.spans import position_of
from checkweb.model.document import SCRIPTS_RAN
from checkweb.model.verdict import REASONS
from checkweb.report import Finding, Lazy, Source

_ANOTHER_NAME = re.compile(r"(/index\.\w+|/)?(?=\?|$)")
_LONGEST_SHOWN = 100  # characters


def find(results: Results, sources: Sources) -> Iterator[Finding]:
    error_pages = {each.url for each in results.findings.values() if each.reason == "soft-404"}
    by_title: defaultdict[str, dict[str, str | None]] = defaultdict(dict)  # each page, with its canonical
    for page, document in results.documents():
        proof = document.proof
        is_shown = not (document.refresh and document.refresh != page) and page not in error_pages
        if proof and proof.title is not None and is_shown and not (proof.title and document.is_noindex):
            by_title[proof.title][page] = document.canonical
    for title, pages in by_title.items():
        if title and (len(pages) == 1 or len({_address_of(*page, results) for page in pages.items()}) == 1):
            continue
        reason, shown = ("duplicate-title", f'"{title[:_LONGEST_SHOWN]}"') if title else ("missing-title", "")
        for page in pages:
            finding = results.finding(page, reason, detail=shown)
            if len(pages) > 1:
                finding.cause = f"Several pages have the title {shown}" if title else REASONS[reason].sentence
            finding.pages, finding.sources = [page], Lazy(partial(_source_of, finding, title, results, sources))
            yield finding


def _address_of(page: str, canonical: str | None, results: Results) -> str:
    """The one that a page stands for."""
    return _ANOTHER_NAME.sub("", results.chain(canonical).urls[-1] if canonical else page)


def _source_of(finding: Finding, title: str, results: Results, sources: Sources) -> Iterator[Source]:
    page, document = finding.url, results.document(finding.url, with_source=True)
    text = sources.text_of(page, document).partition(SCRIPTS_RAN)[0] if document else ""
    tag = re.search(r"<title\b", text, re.IGNORECASE) or re.search(r"<\w+", text)
    line, column = position_of(tag.start() if tag else 0, text)
    origin = sources.own_origin(page, line, column, tag[0]) if tag else None
    known = page in finding.known_pages
    yield Source(page, sources.file_of(page), line, title[:_LONGEST_SHOWN], "", None, known, origin, "<title>")
