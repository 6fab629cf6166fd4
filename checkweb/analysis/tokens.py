"""Keep anti-forgery tokens out of a report. Whoever has one, and a way to its owner's browser, can act as them."""

from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import replace

from checkweb.model.actions import has_token, without_tokens
from checkweb.report import NO_ADVICE, Changes, Finding, Inventory, Lazy, Page, Report, Source


def hide_tokens(report: Report, loaded: Container[str], pages_may_have_tokens: bool) -> None:
    """The address of an image or the like, which is among the `loaded`, is signed for anybody to see, and stays."""

    def shown(url: str) -> str:
        return url if url in loaded else without_tokens(url)

    def shown_changes(changes: Changes | None) -> Changes | None:
        return changes and changes._replace(new=list(map(shown, changes.new)), fixed=list(map(shown, changes.fixed)))

    def needs_hiding(finding: Finding) -> bool:
        is_a_link_with_one = finding.url not in loaded and any(map(has_token, (finding.url, *finding.redirects)))
        return is_a_link_with_one or (pages_may_have_tokens and any(map(has_token, finding.pages)))

    report.findings = [_without_its_tokens(each) if needs_hiding(each) else each for each in report.findings]
    report.gaps = [
        gap._replace(message=without_tokens(gap.message), urls=list(map(shown, gap.urls))) for gap in report.gaps
    ]
    report.fixed = [
        each._replace(subject=shown(each.subject), pages=list(map(shown, each.pages))) for each in report.fixed
    ]
    if report.inventory:
        pages, statistics = report.inventory
        slowest = [(shown(url), seconds) for url, seconds in statistics.slowest]
        report.inventory = Inventory(_PagesWithoutTokens(pages, shown), statistics._replace(slowest=slowest))
    report.notes = list(map(without_tokens, report.notes))
    report.since_baseline = shown_changes(report.since_baseline)
    report.since_last_run = shown_changes(report.since_last_run)


class _PagesWithoutTokens:
    """An inventory's pages are read from disk each time that a format asks for them."""

    def __init__(self, pages: Iterable[Page], shown: Callable[[str], str]) -> None:
        self._pages, self._shown = pages, shown

    def __iter__(self) -> Iterator[Page]:
        for page in self._pages:
            has_queries = "=" in "".join((page.url, *page.links))
            yield (
                page._replace(url=self._shown(page.url), links=list(map(self._shown, page.links)))
                if has_queries
                else page
            )


def _without_its_tokens(finding: Finding) -> Finding:
    """A copy. It offers no fix, which would have to spell the token out."""

    def sources() -> Iterator[Source]:
        for source in finding.sources:
            page, text, written = map(without_tokens, (source.page, source.text, source.written))
            quoted_from = source.quoted_from and without_tokens(source.quoted_from)
            yield source._replace(page=page, text=text, written=written, fix=None, origin=None, quoted_from=quoted_from)

    return replace(
        finding,
        url=without_tokens(finding.url),
        subject=without_tokens(finding.subject),
        redirects=tuple(map(without_tokens, finding.redirects)),
        pages=list(map(without_tokens, finding.pages)),
        known_pages=set(map(without_tokens, finding.known_pages)),
        sources=Lazy(sources),
        advice=NO_ADVICE,
    )
