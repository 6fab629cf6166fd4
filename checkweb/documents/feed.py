"""The links of an RSS or Atom feed. Any other XML has none."""

from collections.abc import Collection, Iterator
from contextlib import suppress

from checkweb.documents.body import Body, decode
from checkweb.documents.spans import Occurrence
from checkweb.documents.xml import Element, Xml
from checkweb.model.document import Document
from checkweb.model.urls import WEB_SCHEMES

ROOTS = ("rss", "feed", "RDF")
_ATTRIBUTES = {"link": "href", "enclosure": "url", "content": "src", "thumbnail": "url"}
# <comments> is left out, since it names where a comment could be written, and that page need not exist yet.
_TEXTS = ("link", "icon", "logo", "url")


def read(body: Body) -> Document:
    encoding, text = decode(body.content_type, body.data)
    with suppress(ValueError):
        if (xml := Xml(text)).root in ROOTS:
            return body.as_list("feed", "utf-8", text, [link for _, link in feed_links(xml)])
    return Document("feed", body.url, encoding)


def locate(source: str, document: Document, targets: Collection[str]) -> Iterator[Occurrence]:
    xml = Xml(source)
    return (xml.occurrence(element, link) for element, link in feed_links(xml))


def feed_links(xml: Xml) -> Iterator[tuple[Element, str]]:
    has_own_bases = any("xml:base" in element.attributes for element in xml.elements)
    for element in xml.elements:
        name, attributes = element.path[-1], element.attributes
        link = attributes.get(_ATTRIBUTES.get(name, ""), "")
        # Extensions reuse these names for other things: <media:link> need be no address.
        is_of_the_format = element.prefix == xml.elements[-1].prefix or not element.prefix
        if is_of_the_format and (name in _TEXTS or (name == "guid" and attributes.get("isPermaLink") == "true")):
            link = link or element.text
        if link and attributes.get("rel") != "hub" and (link.startswith(WEB_SCHEMES) or not has_own_bases):
            yield element, link
