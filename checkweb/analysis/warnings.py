"""The warnings that can only be given once the whole site has been seen."""

import time
from collections.abc import Mapping

from checkweb.analysis.checks import soft404
from checkweb.crawl.errands import Step
from checkweb.crawl.results import Results
from checkweb.documents.html.tree import parse_html, visible_text
from checkweb.model.compression import final_source
from checkweb.model.redirects import is_deep
from checkweb.model.sites import Site
from checkweb.model.urls import origin_of
from checkweb.model.visit import PAGE_KINDS, Document

_NEAR_EXPIRY = 14 * 86400


def add_warnings(results: Results, probes: Mapping[Site, Step], saw_everything: bool) -> None:
    for site, probe in probes.items():
        _soft_404s(results, site, probe)
    for url in results.insecure:
        if results.works(url):
            results.add(url, "mixed-content", results.chain(url))
    _expiring_certificates(results)
    if saw_everything:
        _orphans(results)


def _soft_404s(results: Results, site: Site, probe: Step) -> None:
    unknown, error_page = probe.visit.document, probe.visit.location
    if error_page is None and (unknown is None or unknown.kind not in PAGE_KINDS or unknown.shell):
        return  # an honest server, or an application whose pages all come alike
    wanted = _gist(unknown, probe.url) if unknown else None
    for link in results.depths:
        if link == site.root or not site.contains(link) or not is_deep(link[len(site.folder) :]):
            continue
        chain = results.chain(link)
        if chain.end is None or chain.end.reason:
            continue
        if error_page in chain.urls[1:] or (wanted and _gist_if_alike(results, chain.urls[-1], probe) == wanted):
            results.add(link, "soft-404", chain)


def _gist_if_alike(results: Results, url: str, probe: Step) -> tuple[list[str], int] | None:
    visit = results.store.visit(url)
    if visit and soft404.could_match(visit.size, url, probe.visit.size):
        document = results.store.document(url, with_source=True)
        if document and document.source and document.kind in PAGE_KINDS:
            return _gist(document, url)
    return None


def _gist(document: Document, url: str) -> tuple[list[str], int]:
    tree = parse_html(final_source(document.source))
    elements = len(tree.tags("*"))
    title = " ".join(element.text() for element in tree.tags("title"))
    return soft404.gist(f"{title} {visible_text(tree)}", url), elements


def _expiring_certificates(results: Results) -> None:
    """One warning for each origin, on its shortest link, since the fault is not any one link's."""
    soon = {origin: at for origin, at in results.certificates.items() if at < time.time() + _NEAR_EXPIRY}
    if not soon:
        return
    links = sorted((link for link in results.depths if origin_of(link) in soon), key=lambda link: (len(link), link))
    for link in links:
        if origin_of(link) in soon and link not in results.findings and results.works(link):
            day = time.strftime("%Y-%m-%d", time.gmtime(soon.pop(origin_of(link))))
            results.add(link, "certificate-expiring", results.chain(link), f"on {day}")


def _orphans(results: Results) -> None:
    sitemaps = (results.chain(start).urls[-1] for start in results.starts if not results.scope.is_on_disk(start))
    documents = filter(None, (results.store.document(url) for url in sitemaps if results.was_read(url)))
    listed = {link for document in documents if document.kind == "sitemap" for link in document.links.split()}
    if not listed:
        return
    linked = {site.root for site in results.scope.sites} | {site.folder for site in results.scope.sites}
    for url, document in results.documents():
        if document.kind in PAGE_KINDS:
            linked.update(link for link in document.links.split() if link != url)
    reached = {results.chain(link).urls[-1] for link in linked}
    for link in listed:
        chain = results.chain(link)
        if chain.end and chain.end.is_html and chain.end.was_read and chain.urls[-1] not in reached:
            results.add(link, "orphan", chain)
