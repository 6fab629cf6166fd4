"""Pages that a sitemap lists and no page links."""

from collections.abc import Iterator

from checkweb.crawl.results import Results
from checkweb.documents import is_page
from checkweb.report import Finding


def find(results: Results) -> Iterator[Finding]:
    sitemaps = filter(None, map(results.document, results.scope.readings))
    listed = {link for document in sitemaps if document.kind == "sitemap" for link in document.links}
    if not (listed and results.saw_everything):
        return
    linked = {url for site in results.scope.sites for url in (site.root, site.folder)}
    for url, document in results.documents():
        if is_page(document):
            linked.update(link for link in document.links if link != url)
    reached = {results.chain(link).urls[-1] for link in linked}
    for link in listed:
        chain = results.chain(link)
        if chain.end and chain.end.is_page and chain.end.was_read and chain.urls[-1] not in reached:
            yield results.finding(link, "orphan", chain)
