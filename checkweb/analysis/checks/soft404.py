"""Whether a page sent as 200 is the one that the site shows for an address that cannot exist."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from checkweb.crawl.results import Probe, Results
from checkweb.documents import is_page
from checkweb.model.document import Document
from checkweb.model.redirects import is_deep
from checkweb.model.urls import path_of, target_of
from checkweb.patterns import regex
from checkweb.report import Finding

_CHANGES_EACH_TIME = regex(r"\b(?=[\w:.-]*\d)[\w:.-]{6,}")  # request ids and times


def find(results: Results) -> Iterator[Finding]:
    # An honest server has no such page, and an application's pages all come alike.
    probes = {site: probe for site, probe in results.probes.items() if probe.visit.location or _shows_a_page(probe)}
    gists = {site: _gist(page, probe.url) for site, probe in probes.items() if (page := probe.visit.document)}
    if probes:
        for link in results.tracker.depths:
            site, chain = results.scope.site_of(link), results.chain(link)
            if (
                not site
                or site not in probes
                or link == site.root
                or not is_deep(link[len(site.folder) :].partition("?")[0])
                or not results.works(link)
            ):
                continue
            probe = probes[site]
            is_alike = site in gists and _gist_if_alike(results, chain.urls[-1], probe) == gists[site]
            if is_alike or probe.visit.location in chain.urls[1:]:
                results.withdraw(link, "permanent-redirect")  # whose advice is to link the error page
                yield results.finding(link, "soft-404", chain)


def _shows_a_page(probe: Probe) -> bool:
    return (page := probe.visit.document) is not None and is_page(page) and not page.shell


def _gist_if_alike(results: Results, url: str, probe: Probe) -> tuple[list[str], int] | None:
    """An error page varies only by the address that it quotes."""
    visit = results.store.visit(url)
    if visit and abs(visit.size - probe.visit.size) <= 4 * len(url) + 200:
        document = results.document(url, with_source=True)
        if document and document.compressed_source and is_page(document):
            return _gist(document, url)
    return None


def _gist(document: Document, url: str) -> tuple[list[str], int]:
    from checkweb.documents.html.tree import parse_html, visible_text  # a repository may never need the parser

    tree = parse_html(document.final_source)
    elements = len(tree.tags("*"))
    title = " ".join(element.text() for element in tree.tags("title"))
    return _words(f"{title} {visible_text(tree)}", url), elements


def _words(text: str, url: str) -> list[str]:
    """A page's words, without what an error page may say about the request."""
    target = target_of(url)
    path = path_of(url)
    for quoted in url, target, path, path[1:], path.rstrip("/").rpartition("/")[2]:
        for spelling in {quoted, unquote(quoted)} - {""}:
            text = re.sub(rf"(?<!\w){re.escape(spelling)}(?!\w)", " ", text) if spelling in text else text
    return _CHANGES_EACH_TIME.sub(" ", text).split()
