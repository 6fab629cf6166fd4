"""What an editor needs to find a source in a CMS: its page's title, where to edit it, and why the link repeats."""

from collections.abc import Callable, Iterator
from functools import cache, partial

from checkweb.analysis.repeats import Repeats
from checkweb.analysis.sources import Sources
from checkweb.crawl.results import Results
from checkweb.documents import HTML
from checkweb.report import Finding, Lazy, Source

# A dead link in a footer would have every page of the site unpacked and searched, though none is the place to edit it.
_PAGES_SEARCHED_IN_VAIN = 50


def describe_sources(results: Results, sources: Sources) -> None:
    """Have every finding's sources filled in as they are read, whichever check made them."""
    repeats = Repeats(results, sources)
    title_of, edit_url_of = cache(partial(_title_of, results)), cache(partial(_edit_url_of, results, sources))

    def described(finding: Finding, plain: Callable[[], Iterator[Source]]) -> Iterator[Source]:
        pages_without = 0  # in a row, that have this finding in a menu or the like and cannot be edited
        for source in repeats.explain(finding, plain()):
            title, edit_url = title_of(source.page), None
            if not source.region or pages_without < _PAGES_SEARCHED_IN_VAIN:
                edit_url = edit_url_of(source.page)
                pages_without = 0 if edit_url else pages_without + bool(source.region)
            yield source._replace(title=title, edit_url=edit_url) if title or edit_url else source

    for finding in results.findings.values():
        plain = finding.sources
        examples = plain.examples if isinstance(plain, Lazy) else plain.__iter__
        finding.sources = Lazy(partial(described, finding, plain.__iter__), partial(described, finding, examples))


def _title_of(results: Results, page: str) -> str:
    document = results.document(page)
    return document.title if document else ""  # a host's file of redirects is no document


def _edit_url_of(results: Results, sources: Sources, page: str) -> str | None:
    document = results.document(page, with_source=True)
    if document is None or document.kind not in HTML.kinds:
        return None
    from checkweb.documents.html.editing import edit_url_of

    return edit_url_of(sources.text_of(page, document), document)
