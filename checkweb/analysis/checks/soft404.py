"""Whether a page sent as 200 is the one that the site shows for an address that cannot exist."""

import re
from urllib.parse import unquote

from checkweb.model.urls import path_of

_CHANGES_EACH_TIME = re.compile(r"\b(?=[\w:.-]*\d)[\w:.-]{6,}")  # request ids and times


def could_match(size: int, url: str, probe_size: int) -> bool:
    """An error page varies only by the address that it quotes."""
    return abs(size - probe_size) <= 4 * len(url) + 200


def gist(text: str, url: str) -> list[str]:
    """A page's words, without what an error page may say about the request."""
    target = url[url.index("/", 8) :]
    path = path_of(url)
    for quoted in url, target, path, path[1:], path.rstrip("/").rpartition("/")[2]:
        for spelling in {quoted, unquote(quoted)} - {""}:
            text = re.sub(rf"(?<!\w){re.escape(spelling)}(?!\w)", " ", text) if spelling in text else text
    return _CHANGES_EACH_TIME.sub(" ", text).split()
