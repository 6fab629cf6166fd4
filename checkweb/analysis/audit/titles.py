"""Pages without a title, and different pages with the same one."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import partial

from checkweb.analysis.sources import Sources
from checkweb.crawl.results import Results
from checkweb.documents.spans import place_of
from checkweb.model.actions import without_tokens
from checkweb.model.document import SCRIPTS_RAN
from checkweb.patterns import regex
from checkweb.report import Finding, Lazy, Source

_ANOTHER_NAME = regex(r"(/index\.\w+|/)?(?=\?|$)")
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
        findings = _duplicates(title, pages, results) if title else _untitled(pages, results)
        for finding in findings:
            page = finding.url
            finding.pages, finding.sources = [page], Lazy(partial(_source_of, finding, title, results, sources))
            yield finding


def _untitled(pages: Collection[str], results: Results) -> Iterator[Finding]:
    for page in pages:
        finding = results.finding(page, "missing-title")
        finding.cause = "Several pages have no title" if len(pages) > 1 else None
        yield finding


def _duplicates(title: str, canonicals: Mapping[str, str | None], results: Results) -> Iterator[Finding]:
    """Each names a different page with its title, which is never just another address of itself."""
    addresses = {page: _address_of(page, canonicals[page], results) for page in sorted(canonicals)}
    first = next(iter(addresses))
    second = next(page for page in addresses if addresses[page] != addresses[first])
    shown = f'"{title[:_LONGEST_SHOWN]}"'
    for page, address in addresses.items():
        other = second if address == addresses[first] else first
        finding = results.finding(page, "duplicate-title", detail=shown)
        finding.message += f" It is {without_tokens(other)}"
        finding.cause = f"Several pages have the title {shown}"
        yield finding


def _address_of(page: str, canonical: str | None, results: Results) -> str:
    """The one that a page stands for."""
    return _ANOTHER_NAME.sub("", results.chain(canonical).urls[-1] if canonical else page)


def _source_of(finding: Finding, title: str, results: Results, sources: Sources) -> Iterator[Source]:
    page, document = finding.url, results.document(finding.url, with_source=True)
    text = sources.text_of(page, document).partition(SCRIPTS_RAN)[0] if document else ""
    tag = re.search(r"<title\b", text, re.IGNORECASE) or re.search(r"<\w+", text)
    place = place_of(tag.span() if tag else (0, 0), text)
    origin = sources.own_origin(page, place)
    known = page in finding.known_pages
    yield Source(page, sources.file_of(page), place.line, title[:_LONGEST_SHOWN], "", None, known, origin, "<title>")
