"""What an editor needs to find a source in a CMS: its page's title, where to edit it, and why the link repeats."""

from collections.abc import Callable, Iterator
from functools import cache, partial

from checkweb.analysis.repeats import Repeats
from checkweb.analysis.sources import Sources
from checkweb.crawl.results import Results
from checkweb.documents import HTML
from checkweb.report import Finding, Lazy, Source


def describe_sources(results: Results, sources: Sources) -> None:
    """Have every finding's sources filled in as they are read, whichever check made them."""
    repeats = Repeats(results, sources)
    facts_of = cache(partial(_title_and_edit_url, results, sources))

    def described(finding: Finding, plain: Callable[[], Iterator[Source]]) -> Iterator[Source]:
        for source in repeats.explain(finding, plain()):
            title, edit_url = facts_of(source.page)
            yield source._replace(title=title, edit_url=edit_url) if title or edit_url else source

    for finding in results.findings.values():
        plain = finding.sources
        examples = plain.examples if isinstance(plain, Lazy) else plain.__iter__
        finding.sources = Lazy(partial(described, finding, plain.__iter__), partial(described, finding, examples))


def _title_and_edit_url(results: Results, sources: Sources, page: str) -> tuple[str, str | None]:
    document = results.document(page, with_source=True)
    if document is None:  # such as a host's file of redirects
        return "", None
    if document.kind not in HTML.kinds:
        return document.title, None
    from checkweb.documents.html.editing import edit_url_of

    return document.title, edit_url_of(sources.text_of(page, document), document)
