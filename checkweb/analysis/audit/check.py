"""The faults that hurt a visitor though every link works."""

from collections.abc import Iterator

from checkweb.analysis.audit import elements, titles
from checkweb.analysis.sources import Sources
from checkweb.crawl.results import Results
from checkweb.model.redirects import visible_hops
from checkweb.model.verdict import REASONS
from checkweb.model.visit import HEAVY_IMAGE
from checkweb.report import Finding

_CHAIN = 3  # redirects


def find(results: Results, sources: Sources) -> Iterator[Finding]:
    yield from titles.find(results, sources)
    yield from elements.find(results, sources)
    yield from _heavy_images(results)
    yield from _redirect_chains(results)
    yield from _unindexed_in_sitemaps(results)


def _heavy_images(results: Results) -> Iterator[Finding]:
    """A link to a large picture is its reader's choice. Only what a page or a style sheet loads counts."""
    visits = {url: results.store.visit(results.chain(url).urls[-1]) for url in _working_files(results)}
    images = {url: visit.size for url, visit in visits.items() if visit and visit.content_type.startswith("image/")}
    heavy = {url for url, size in images.items() if size > HEAVY_IMAGE}
    loaders = results.pages_by(lambda each: heavy.intersection(each.links if each.kind == "css" else each.assets))
    for url, pages in loaders.items():
        finding = results.finding(url, "heavy-image", detail=f"{images[url] / 1e6:.1f} MB")
        finding.pages = pages
        yield finding


def _working_files(results: Results) -> Iterator[str]:
    return (url for url, outcome in results.outcomes.items() if not outcome.is_page and results.works(url))


def _redirect_chains(results: Results) -> Iterator[Finding]:
    """A chain that fails has its finding already."""
    chains = {url: results.chain(url) for url, outcome in results.outcomes.items() if outcome.location}
    for url, chain in chains.items():
        hops = len(visible_hops(chain, results.outcomes))
        if hops >= _CHAIN and chain.end and chain.end.reason not in REASONS:
            yield results.finding(url, "redirect-chain", chain, detail=f"{hops} hops")


def _unindexed_in_sitemaps(results: Results) -> Iterator[Finding]:
    listing = results.pages_by(lambda document: document.links if document.kind == "sitemap" else ())
    for url, sitemaps in listing.items():
        if (page := results.document(results.chain(url).urls[-1])) and page.is_noindex:
            finding = results.finding(url, "noindex-in-sitemap")
            finding.pages = sitemaps
            yield finding
