"""The tables of readers and of syntaxes. A new kind of document is one module and one row.

What a server or a build has is read by a *reader*. What people write in a repository has a *syntax* (see `markup.py`).

A reader's module has two functions:

    read(body) -> Document                              fast, for every document of a crawl
    locate(source, document, targets) -> occurrences    exact, and only for documents with findings

`read` may be a generator that yields between its stages (see runtime/batches.py). `locate` must give every
occurrence of the targets, and may give those of other links too.
"""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from importlib import import_module
from itertools import chain
from types import ModuleType
from typing import NamedTuple

from checkweb.documents.markup import Syntax
from checkweb.documents.spans import Occurrence
from checkweb.model.document import Document
from checkweb.model.urls import path_of, resolve_all
from checkweb.model.visit import Reading
from checkweb.patterns import regex


class Reader(NamedTuple):
    module: str  # imported when it is first needed
    kinds: tuple[str, ...]  # of the documents that it makes
    types: dict[str, tuple[str, ...]]  # the media types that it reads, each with its files' extensions
    is_page: bool = False  # it has anchors, and counts as a page
    quick_size: int = 200_000  # bytes; even the worst body of this size cannot stall the event loop for long
    names: tuple[str, ...] = ()  # the ends of the paths that it reads though their type is a general one

    def load(self) -> ModuleType:
        return _module(self.module)


HTML = Reader(
    "html.reader", ("html", "rendered"), {"text/html": (".html", ".htm"), "application/xhtml+xml": (".xhtml",)}, True
)
SITEMAP = Reader("sitemap", ("sitemap", "sitemap-index"), {})  # known by who names it, whatever its type
PDF = Reader("pdf.reader", ("pdf",), {"application/pdf": (".pdf",)}, quick_size=0, names=(".pdf", ".PDF"))
READERS = (
    HTML,
    Reader("css", ("css",), {"text/css": (".css",)}, quick_size=30_000),
    Reader("svg", ("svg",), {"image/svg+xml": (".svg",)}),
    Reader(
        "feed",
        ("feed",),
        {
            "application/rss+xml": (".rss",),
            "application/atom+xml": (".atom",),
            "application/xml": (".xml",),
            "text/xml": (),
        },
    ),
    Reader(
        "manifest",
        ("manifest",),
        {"application/manifest+json": (".webmanifest",)},
        names=("/manifest.json", ".webmanifest"),
    ),
    SITEMAP,
    PDF,
)
# The syntax of a repository's file, by its ending, unless its publisher has its own.
SYNTAXES = {
    **dict.fromkeys((".md", ".markdown", ".qmd", ".rmd"), "markdown.dialect.MARKDOWN"),
    **dict.fromkeys((".adoc", ".asciidoc"), "asciidoc.ASCIIDOC"),
    ".mdx": "markdown.dialect.MDX",
    ".ipynb": "markdown.notebook.NOTEBOOK",
    ".rst": "rst.syntax.RESTRUCTURED_TEXT",
}
# Documents that no syntax reads. A report counts them, so that they do not pass unseen.
UNREAD_KINDS = {
    ".org": "Org",
    ".textile": "Textile",
    ".mediawiki": "wikitext",
    ".pod": "Pod",
    ".rdoc": "RDoc",
    ".mdoc": "Markdoc",
}

_BY_KIND = {kind: reader for reader in READERS for kind in reader.kinds}
_NO_PAGES = {"text", *(kind for kind, reader in _BY_KIND.items() if not reader.is_page)}
_BY_TYPE = {name: reader for reader in READERS for name in reader.types}
_NAMES = tuple(name for reader in READERS for name in reader.names)
_BY_EXTENSION = {ending: name for reader in READERS for name, endings in reader.types.items() for ending in endings}

UNTYPED = ("", "unknown/unknown", "application/unknown", "*/*")
SNIFF_SIZE = 1445
# The WHATWG MIME Sniffing standard's patterns for HTML.
_HTML_START = regex(
    rb"[\t\n\f\r ]*<(!doctype html|html|head|script|iframe|h1|div|font|table|a|style|title|b|body|br|p|!--)[ >]", re.I
)
_MEDIA_TYPE = regex(r"\s*([\w.+*-]+/[\w.+*-]+)", re.ASCII)


def reader_for(reading: Reading, media_type: str, url: str, with_pdf: bool = False) -> Reader | None:
    """None if such a body is not read."""
    if reading == "sitemap":
        return SITEMAP
    reader = _BY_TYPE.get(media_type) or _reader_named(path_of(url))
    if reader is PDF:
        return PDF if with_pdf and reading in ("links", "anchors") else None
    return reader if reader and (reading == "links" or (reading == "anchors" and reader.is_page)) else None


def _reader_named(path: str) -> Reader | None:
    return next(each for each in READERS if path.endswith(each.names)) if path.endswith(_NAMES) else None


def is_page(document: Document | None) -> bool:
    return document is not None and document.kind not in _NO_PAGES


def locate(source: str, document: Document, targets: Collection[str]) -> Iterator[tuple[str, Occurrence]]:
    """Each occurrence of a target, which is a URL, a URL with a fragment, or a malformed link."""
    reader = _BY_KIND.get(document.kind)
    if reader:
        for occurrence in reader.load().locate(source, document, targets):
            for name in names_of(occurrence.written, document):
                if name in targets:
                    yield name, occurrence


def names_of(written: str, document: Document) -> Iterator[str]:
    """The targets that a link stands for."""
    return chain.from_iterable(resolve_all([written], document.base, document.encoding))


@lru_cache(maxsize=64)
def media_type(content_type: str) -> str:
    match = _MEDIA_TYPE.match(content_type)
    return match[1].lower() if match else ""


def type_of_file(name: str) -> str:
    """The media type of a build's file. It is empty unless a reader reads that type."""
    return _BY_EXTENSION.get(name[name.rfind(".") :].lower(), "")


def type_of_source(name: str) -> bool:
    """Whether a repository's file of this name is a page."""
    return name[name.rfind(".") :].lower() in SYNTAXES


def default_syntax(name: str) -> Syntax | None:
    row = SYNTAXES.get(name[name.rfind(".") :].lower())
    return _syntax(row) if row else None


@lru_cache
def _syntax(row: str) -> Syntax:
    module, _, name = row.rpartition(".")
    syntax: Syntax = getattr(_module(module), name)
    return syntax


def sniff(start: bytes) -> str:
    """The type of an untyped response."""
    if start.startswith(b"%PDF-"):
        return "application/pdf"
    return "text/html" if _HTML_START.match(start.removeprefix(b"\xef\xbb\xbf")) else "application/octet-stream"


@lru_cache
def _module(name: str) -> ModuleType:
    return import_module(f"{__name__}.{name}")
