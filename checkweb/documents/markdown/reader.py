"""The reader for Markdown. A file's variant, which is a parameter of its type, says which program will show it.

github            links and anchors as GitHub has them
mkdocs            as MkDocs has them
mkdocs-extended   the same, but plug-ins make files and anchors, so they are judged as for `generated`
generated         only links to other Markdown files and to other sites are known without a build
"""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from urllib.parse import unquote

from checkweb.documents import names_of
from checkweb.documents.body import PLAIN_TEXT, Body, Unreadable, decode
from checkweb.documents.markdown.anchors import ATTRIBUTE_ID, anchors_for, heading_anchors, jupyter_slug
from checkweb.documents.markdown.locate import occurrences
from checkweb.documents.markdown.scan import Link, Scan
from checkweb.documents.spans import Occurrence
from checkweb.model.document import Document, join_anchors
from checkweb.model.urls import path_of, resolve_all

_IS_LOCAL = re.compile(r"(?![a-zA-Z][a-zA-Z0-9+.-]*:|//)")
_TO_MARKDOWN = re.compile(r"(?!/)([^#?@]*\.mdx?)?([#?].*)?", re.DOTALL)
_TO_A_FILE = re.compile(r"(?!/)([^#?]*\.[^#?/.]+)?([#?].*)?", re.DOTALL)
_PULLS_IN_TEXT = re.compile(
    r"(?m)^\s*(?::::(?: +\S|\w+\.\w)|--8<--|import\s.*\.mdx?\b|```\{(?:include|eval))|\{\{[<%#]|\{%|\{!"
)
_IS_A_TEMPLATE = re.compile(r"\{\{|\{%")


def read(body: Body) -> Document:
    text = text_of(body)
    variant = _parameter(body, "variant") or "github"
    is_mdx = body.url.lower().endswith(".mdx")
    return document_of(body, "mdx" if is_mdx else "mkdocs" if "mkdocs" in variant else "markdown", text, [text])


def locate(source: str, document: Document, targets: Collection[str]) -> Iterator[Occurrence]:
    scan = _scan_of(source, document.kind)
    wanted = (link for link in scan.links if any(name in targets for name in names_of(link.written, document)))
    return occurrences(source, scan, wanted)


def _scan_of(text: str, kind: str) -> Scan:
    return Scan(text, is_mkdocs=kind == "mkdocs", is_mdx=kind == "mdx")


def text_of(body: Body) -> str:
    text = decode(PLAIN_TEXT, body.data)[1]
    if "\0" in text:
        raise Unreadable("unreadable", "it is not text")
    return text


def document_of(body: Body, kind: str, source: str, parts: Sequence[str]) -> Document:
    """`parts` are texts that make one page."""
    variant, scans = _parameter(body, "variant") or "github", [_scan_of(part, kind) for part in parts]
    anchors = _anchors(scans, kind, variant, source)
    links, flaws, unresolved = [], {}, set()
    depth = path_of(body.url).count("/") - 1 - _parameter(body, "top").count("/")
    for link in (link for scan in scans for link in scan.links if not body.only_anchors):
        if link.form == "undefined":
            if variant in ("github", "mkdocs"):
                flaws[link.written] = "undefined-reference"
        elif _needs_a_build(link, variant):
            unresolved.add(link.written)
        elif link.written.count("..") > depth * (link.written[:1] != "/") and (
            above := _climbs_above(link.written, body, variant)
        ):
            if above == "docs":
                flaws[link.written] = "outside-docs"
        elif link.form != "bare" or variant != "mkdocs":
            links.append(link.written)
    found, proof = resolve_all(links, body.url, "utf-8", anchors), None
    if body.options.proofreads and not body.only_anchors:
        from checkweb.documents.markdown.proof import proof_of

        proof = proof_of(source, kind, body)
    return Document(
        kind,
        body.url,
        "utf-8",
        links=tuple(found.urls),
        fragments=tuple(found.fragments),
        joined_anchors=join_anchors(anchors),
        malformed=(*found.malformed, *flaws),
        compressed_source=b"" if body.only_anchors else body.packed(source.encode()),
        flaws=tuple(flaws.items()),
        unresolved=len(unresolved),
        has_unknown_anchors=variant != "github" and bool(_PULLS_IN_TEXT.search(source)),
        proof=proof,
    )


def _parameter(body: Body, name: str) -> str:
    return body.content_type.partition(f"; {name}=")[2].partition(";")[0]


def _needs_a_build(link: Link, variant: str) -> bool:
    if variant == "github":
        return False
    if _IS_A_TEMPLATE.search(link.written):
        return True
    known = _TO_A_FILE if variant == "mkdocs" else _TO_MARKDOWN
    is_local = bool(_IS_LOCAL.match(link.written))
    return is_local and ((link.form == "html" and link.written[:1] != "#") or not known.fullmatch(link.written))


def _climbs_above(written: str, body: Body, variant: str) -> str | None:
    """The repository, where the forge has pages of its own, or MkDocs's docs, where it has no files."""
    if not _IS_LOCAL.match(written):
        return None
    folder, path = posixpath.dirname(unquote(path_of(body.url))[1:]), unquote(re.split("[?#]", written)[0])
    target = posixpath.normpath(posixpath.join(folder, path).lstrip("/"))
    if variant == "mkdocs" and posixpath.relpath(f"/x/{target}", f"/x/{unquote(_parameter(body, 'top'))}").startswith(
        ".."
    ):
        return "docs"
    return "repository" if target.split("/")[0] == ".." else None


def _anchors(scans: list[Scan], kind: str, variant: str, source: str) -> set[str]:
    headings, ids = [each for scan in scans for each in scan.headings], {each for scan in scans for each in scan.ids}
    if variant == "github" and kind != "mdx":
        as_in_jupyter = anchors_for(headings, jupyter_slug) if kind == "notebook" else ()
        return {*heading_anchors(headings, variant), *as_in_jupyter, *ids, *map(str.lower, ids)}
    ids.update(ATTRIBUTE_ID.findall(source))
    ids.update(f"{start}:{name}" for name in re.findall(r"\[\^([^\]]+)\]:", source) for start in ("fn", "fnref"))
    headings += re.findall(r"(?m)^#{1,6}([^#\s].*)", source) if kind == "mkdocs" else []  # it needs no space
    anchors = {*ids, *heading_anchors(headings, "mkdocs", ids)}
    if variant != "mkdocs":
        anchors.update(heading_anchors(headings, "generated"), re.findall(r"(?m)^\((\S+)\)=", source))
    return anchors
