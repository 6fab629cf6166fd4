"""The faulty elements that pages have noted, and which of them come from one template."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from typing import NamedTuple
from urllib.parse import quote

from checkweb.analysis.sources import Sources
from checkweb.crawl.results import Results
from checkweb.documents.marks import Spot, spots_in
from checkweb.model.urls import without_userinfo
from checkweb.model.verdict import describe
from checkweb.report import Finding, Lazy, Source

_PAGES_OF_A_TEMPLATE = 3  # that have elements of one shape, though each leads elsewhere
_LONGEST_SHOWN = 100  # characters, since an image may be written out in its address
_CAUSES = {
    "missing-alt": "Images in the same place on several pages have no alt text, as with {subject}",
    "empty-link": "Links in the same place on several pages have no text or label, as with the one to {subject}",
    "empty-source": "Elements in the same place on several pages have an empty address, as on {subject}",
    "duplicate-id": 'Several pages repeat the id "{about}"',
}


class Fault(NamedTuple):
    reason: str
    about: str  # a URL, an id, or nothing
    subject: str


def find(results: Results, sources: Sources) -> Iterator[Finding]:
    shapes: defaultdict[Fault, dict[str, str]] = defaultdict(dict)  # on each page
    for page, document in results.documents():
        if document.proof:
            for reason, about, shape in document.proof.faults:
                subject = f"{page}#{quote(about, errors='replace')}" if reason == "duplicate-id" else about or page
                shapes[Fault(reason, about, subject)][page] = shape
    causes = _causes(shapes)
    spots = cache(partial(_spots_on, results, sources))
    for fault, pages in shapes.items():
        finding = Finding(fault.subject, "warning", fault.reason, None, describe(fault.reason, None), check="audit")
        finding.pages, finding.cause = sorted(pages), causes.get(fault)
        finding.sources = Lazy(partial(_sources_of, finding, fault, spots, results, sources))
        yield finding


def _causes(shapes: Mapping[Fault, dict[str, str]]) -> dict[Fault, str]:
    """A sentence for each fault that seems to come from a template, which repeats an id, a URL or an element."""
    groups = defaultdict[tuple[str, str], list[Fault]](list)
    for fault, pages in shapes.items():
        is_repeated_exactly = fault.reason == "duplicate-id" or len(pages) > 1
        groups[fault.reason, fault.about if is_repeated_exactly else min(pages.values())].append(fault)
    causes: dict[Fault, str] = {}
    for faults in groups.values():
        first = min(faults)
        has_own_addresses = first.about == first.subject and len(shapes[first]) == 1
        shown_on = {page for fault in faults for page in shapes[fault]}
        if len(shown_on) >= (_PAGES_OF_A_TEMPLATE if has_own_addresses else 2):
            sentence = _CAUSES[first.reason].format(about=first.about[:_LONGEST_SHOWN], subject=first.subject)
            causes |= dict.fromkeys(faults, sentence)
    return causes


def _spots_on(results: Results, sources: Sources, page: str) -> tuple[str, list[Spot]]:
    document = results.document(page, with_source=True)
    assert document is not None
    return document.base, spots_in(sources.text_of(page, document), document)


def _sources_of(
    finding: Finding,
    fault: Fault,
    spots_on: Callable[[str], tuple[str, list[Spot]]],
    results: Results,
    sources: Sources,
) -> Iterator[Source]:
    for page in finding.pages:
        base, spots = spots_on(page)
        spots = [spot for spot in spots if (spot.reason, spot.subject) == (fault.reason, fault.about)]
        site = results.scope.site_of(page)
        if site and fault.about == fault.subject and (tracer := sources.tracer(site)):
            traced = tracer.trace(page, base, fault.about, [(spot.written, "") for spot in spots])
            origins = [each.origin if each and without_userinfo(each.link) == each.link else None for each in traced]
        else:
            origins = [sources.own_origin(page, spot.place) for spot in spots]
        file, known = sources.file_of(page), page in finding.known_pages
        for spot, origin in zip(spots, origins, strict=True):
            written = without_userinfo(spot.written)[:_LONGEST_SHOWN]
            yield Source(page, file, spot.place and spot.place.line, "", written, None, known, origin, spot.element)
        if not spots:  # its file has changed meanwhile
            yield Source(page, file, None, "", "", known=known)
