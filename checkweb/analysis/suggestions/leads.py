"""From the URLs that one piece of evidence points to, to advice."""

from collections.abc import Collection

from checkweb.report import NO_ADVICE, Advice

MISSING = ("not-found", "gone", "soft-404", "redirect-to-home")  # the reasons which say that a page is not there
MOST_CANDIDATES = 3


def proven(urls: Collection[str], evidence: str) -> Advice | None:
    """None if there are no URLs, so that weaker evidence gets its turn. A doubt is not settled by what is weaker."""
    advice = likely(urls, evidence)
    return advice._replace(is_proven=True) if advice and advice.suggestion else advice


def likely(urls: Collection[str], evidence: str) -> Advice | None:
    if len(set(urls)) == 1:
        return Advice(next(iter(urls)), evidence)
    return possible(urls)


def possible(urls: Collection[str]) -> Advice | None:
    if not urls:
        return None
    candidates = tuple(sorted(set(urls)))
    return Advice(candidates=candidates) if len(candidates) <= MOST_CANDIDATES else NO_ADVICE
