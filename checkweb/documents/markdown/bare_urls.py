"""URLs in running text, found as GitHub finds them: in the source, before any emphasis is taken out."""

from collections.abc import Iterator

from checkweb.documents.markup import Link
from checkweb.patterns import regex

_STARTS = regex(r"http(?<![a-zA-Z]http)s?://(?=[\w-])"), regex(r"www\.(?<![^\s*_~(|>]www\.)(?=[\w-])")
_REST = regex(r"[^\s<]*+")
_REST_IN_A_CELL = regex(r"(?>\\\||[^\s<|])*+")
_ESCAPE = regex(r"\\([!-/:-@\[-`{-~])")
_ENTITY_AT_END = regex(r"&[a-zA-Z]+;$")
_OPENERS = {")": "(", "]": "["}


def bare_urls(text: str, start: int, end: int, in_table: bool) -> Iterator[Link]:
    """Those that start between two offsets. One may go on past the end, as /__init__.py does past its text."""
    for offset in sorted(match.start() for pattern in _STARTS for match in pattern.finditer(text, start, end)):
        rest = (_REST_IN_A_CELL if in_table else _REST).match(text, offset) if offset >= start else None
        if rest is None:  # it lies inside the one before
            continue
        url = trimmed(rest[0].partition("](")[0])
        written = _ESCAPE.sub(r"\1", url).replace("&amp;", "&")
        if url.startswith("www."):
            written = f"http://{written}"
        yield Link(written, "bare", (offset, offset + len(url)))
        start = rest.end()


def trimmed(url: str) -> str:
    """Return a URL without the punctuation of the sentence around it."""
    if url.endswith(";"):
        url = _ENTITY_AT_END.sub("", url)
    unmatched = {closer: url.count(closer) - url.count(opener) for closer, opener in _OPENERS.items()}
    end = len(url)
    while end and (url[end - 1] in "?!.,:;*_~'\"\\" or unmatched.get(url[end - 1], 0) > 0):
        end -= 1
        if url[end] in unmatched:
            unmatched[url[end]] -= 1
    return url[:end]
