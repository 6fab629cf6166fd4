"""The reader for HTML."""

import re
from collections import defaultdict
from zlib import crc32

from checkweb.documents import media_type
from checkweb.documents.body import Body, Unreadable, decode
from checkweb.documents.html.elements import Role
from checkweb.documents.html.facts import facts_of
from checkweb.documents.html.locate import locate
from checkweb.documents.html.nesting import nests_deeper
from checkweb.documents.html.prefilter import prefilter
from checkweb.documents.html.tree import (
    base_url,
    contents_of,
    is_empty_shell,
    parse_html,
    refresh_of,
    xhtml_as_html,
)
from checkweb.model.document import Document, join_anchors, join_urls
from checkweb.model.gates import is_gate
from checkweb.model.urls import resolve_all
from checkweb.runtime.batches import Stages

__all__ = ["locate", "read"]

_TITLE = re.compile(r"<(?:title|TITLE)[^<>]*>([^<]{0,300})")
_TITLE_WITHIN = 20_000  # characters
_STUB_SIZE = 4000  # characters, of a page that a site generator has left for a moved one


def read(body: Body) -> Stages[Document]:
    url, options = body.url, body.options
    encoding, text = decode(body.content_type, body.data)
    if is_xhtml := media_type(body.content_type) == "application/xhtml+xml":
        text = xhtml_as_html(text)
    source = text.encode()
    if nests_deeper(source, options.max_nesting):
        raise Unreadable("too-nested")
    kept = body._replace(keeps_source=True) if is_xhtml else body  # its file no longer has this very text
    compressed = b"" if body.only_anchors else kept.packed(source)
    markup, shared = (source, None) if body.inventory else prefilter(source, url)
    yield

    tree = parse_html(markup)
    written, others, anchors, written_base = contents_of(tree, shared)
    if body.only_anchors:
        return Document("html", url, encoding, joined_anchors=join_anchors(anchors))
    base = base_url(written_base, url)
    shell = not written and is_empty_shell(parse_html(source))
    facts = facts_of(tree, text, base, encoding, options.term) if body.inventory else None
    del tree  # the next page's tree can use the same memory
    yield

    title = " ".join(match[1].split()) if (match := _TITLE.search(text, 0, _TITLE_WITHIN)) else ""
    gate = is_gate(title, len(written), text)
    by_role: defaultdict[Role, list[str]] = defaultdict(list)
    for link, role, _ in others:
        written[link] = True
        by_role[role].append(link)
    written_refresh = refresh_of(source) if "refresh" in by_role else None
    refresh = next(iter(resolve_all([written_refresh], base, encoding).urls), None) if written_refresh else None
    found = resolve_all(written, base, encoding, anchors if base == url else ())
    return Document(
        "html",
        base,
        encoding,
        joined_links=join_urls(found.urls),
        joined_fragments=join_urls(found.fragments),
        joined_insecure=body.insecure(by_role["asset"] + by_role["frame"], base, encoding),
        joined_anchors=join_anchors(anchors),
        malformed=tuple(found.malformed),
        compressed_source=compressed,
        shell=shell,
        facts=facts,
        forwards_to=refresh if refresh and len(text) < _STUB_SIZE and "location.hash" in text else None,
        refresh=refresh,
        # A challenge has a new token each time, but keeps its title and the number of its links.
        fingerprint=crc32(title.encode() or source, len(found.urls)) or 1,
        is_gate=gate,
    )
