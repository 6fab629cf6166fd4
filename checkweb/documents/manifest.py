"""The links of a web application's manifest: its start, its icons, its screenshots and its shortcuts."""

import json
from collections.abc import Collection, Iterator
from contextlib import suppress

from checkweb.documents.body import Body, decode
from checkweb.documents.spans import Occurrence
from checkweb.model.document import Document
from checkweb.patterns import regex

_MEMBER = regex(r'"(?:src|url|start_url)"\s*:\s*("(?:[^"\\]|\\.)*")')


def read(body: Body) -> Document:
    text, links = decode(body.content_type, body.data)[1], []
    with suppress(ValueError, RecursionError):
        # A bundler's manifest.json is something else.
        if isinstance(members := json.loads(text), dict) and members.keys() & {"icons", "start_url", "short_name"}:
            links = [each.written for each in _occurrences(text)]
    return body.as_list("manifest", "utf-8", text, links)


def locate(source: str, document: Document, targets: Collection[str]) -> Iterator[Occurrence]:
    return _occurrences(source)


def _occurrences(source: str) -> Iterator[Occurrence]:
    return (Occurrence(json.loads(each[1]), (each.start(1) + 1, each.end(1) - 1)) for each in _MEMBER.finditer(source))
