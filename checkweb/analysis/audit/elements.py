"""The faulty elements that pages have noted, and which of them come from one template."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple
from urllib.parse import quote

from checkweb.analysis.sources import Sources
from checkweb.crawl.results import Results
from checkweb.documents.marks import Spot, spots_in
from checkweb.model.urls import without_userinfo
from checkweb.model.verdict import REASONS, describe
from checkweb.report import Finding, Lazy, Source

_PAGES_OF_A_TEMPLATE = 3  # that have elements of one shape, though each leads elsewhere
_LONGEST_SHOWN = 100  # characters, since an image may be written out in its address


class Fault(NamedTuple):
    reason: str
    about: str  # a URL, an id, or nothing
    subject: str


def find(results: Results, sources: Sources) -> Iterator[Finding]:
    shapes: defaultdict[Fault, dict[str, str]] = defaultdict(dict)  # on each page
    for page, document in results.documents():
        for reason, about, shape in document.proof.faults if document.proof else ():
            subject = f"{page}#{quote(about, errors='replace')}" if reason == "duplicate-id" else about or page
            shapes[Fault(reason, about, subject)][page] = shape
    kin = {fault: _kin_of(fault, pages) for fault, pages in shapes.items()}
    pages_of = defaultdict[str, set[str]](set)
    for fault, cause in kin.items():
        pages_of[cause].update(shapes[fault])
    spots = cache(partial(_spots_on, results, sources))
    for fault, pages in shapes.items():
        finding = Finding(fault.subject, "warning", fault.reason, None, describe(fault.reason, None), check="audit")
        finding.pages, finding.sources = (
            sorted(pages),
            Lazy(partial(_sources_of, finding, fault, spots, results, sources)),
        )
        least = _PAGES_OF_A_TEMPLATE if fault.about == fault.subject and len(pages) == 1 else 2
        finding.cause = kin[fault] if len(pages_of[kin[fault]]) >= least else None
        yield finding


def _kin_of(fault: Fault, shapes: dict[str, str]) -> str:
    """A template repeats an id, a URL, or at least the shape of an element."""
    if fault.reason == "duplicate-id":
        return f'Several pages repeat the id "{fault.about[:_LONGEST_SHOWN]}"'
    return f"{REASONS[fault.reason].sentence}: {fault.about if len(shapes) > 1 else min(shapes.values())}"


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
            origins = [spot.place and sources.own_origin(page, *spot.place) for spot in spots]
        file, known = sources.file_of(page), page in finding.known_pages
        for spot, origin in zip(spots, origins, strict=True):
            written = without_userinfo(spot.written)[:_LONGEST_SHOWN]
            yield Source(page, file, spot.place and spot.place[0], "", written, None, known, origin, spot.element)
        if not spots:  # its file has changed meanwhile
            yield Source(page, file, None, "", "", known=known)
