"""The reader for HTML."""

from checkweb.documents import media_type
from checkweb.documents.body import Body, Unreadable, decode
from checkweb.documents.html.facts import facts_of
from checkweb.documents.html.locate import locate
from checkweb.documents.html.nesting import nests_deeper
from checkweb.documents.html.prefilter import prefilter
from checkweb.documents.html.tree import (
    base_url,
    contents_of,
    forwarding_address,
    is_empty_shell,
    parse_html,
    xhtml_as_html,
)
from checkweb.model.document import Document, join_anchors, join_urls
from checkweb.model.urls import resolve_all
from checkweb.runtime.batches import Stages

__all__ = ["locate", "read"]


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
    markup = source if body.inventory else prefilter(source)
    yield

    tree = parse_html(markup)
    written, others, anchors, written_base = contents_of(tree)
    if body.only_anchors:
        return Document("html", url, encoding, joined_anchors=join_anchors(anchors))
    base = base_url(written_base, url)
    shell = not written and is_empty_shell(parse_html(source))
    facts = facts_of(tree, text, base, encoding, options.term) if body.inventory else None
    del tree  # the next page's tree can use the same memory
    yield

    written.update({link.written: True for link in others})
    found = resolve_all(written, base, encoding, anchors if base == url else ())
    return Document(
        "html",
        base,
        encoding,
        joined_links=join_urls(found.urls),
        joined_fragments=join_urls(found.fragments),
        joined_insecure=body.insecure([link.written for link in others if link.loaded], base, encoding),
        joined_anchors=join_anchors(anchors),
        malformed=tuple(found.malformed),
        compressed_source=compressed,
        shell=shell,
        facts=facts,
        forwards_to=forwarding_address(text, base),
    )
