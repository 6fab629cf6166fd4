"""Visits and documents as rows of the tables in `schema.py`."""

import json
from typing import NamedTuple, Self

from checkweb.model.document import Document, Facts, Proof, join_urls, split_urls
from checkweb.model.verdict import reason_for
from checkweb.model.visit import Headers, Method, Visit

_TRAITS = Document._fields[Document._fields.index("forwards_to") + 1 :]
_RETIRED_TRAITS = "unresolved", "has_unknown_anchors"  # the states of releases up to 0.3 may have these
_LISTS_OF_URLS = frozenset({"embedded", "alternates", "actions", "unwritten"})  # JSON has no tuples


class Revalidable(NamedTuple):
    """What it takes to ask whether a response has changed, and what a 304 does not say again."""

    validator: str
    variant: str
    status: int
    content_type: str
    size: int


class VisitRow(NamedTuple):
    id: int
    url: str
    run: int
    checked_at: float
    method: Method
    status: int | None
    fault: str | None
    detail: str
    location: str | None
    content_type: str
    size: int
    seconds: float
    validator: str | None
    certificate_expires: float | None
    variant: str
    worked_at: float | None  # in this run or an earlier one

    @classmethod
    def of(
        cls, visit: Visit, key: int, url: str, method: Method, run: int, now: float, worked_at: float | None
    ) -> Self:
        validator = ": ".join(visit.validator[0]) if visit.validator else None
        return cls(
            key, url, run, now, method, visit.status, visit.fault, visit.detail, visit.location, visit.content_type,
            visit.size, visit.seconds, validator, visit.certificate_expires, visit.variant,
            worked_at if visit.location or reason_for(visit) else now,
        )  # fmt: skip

    @property
    def visit(self) -> Visit:
        """The row's visit, without its document."""
        return Visit(
            self.status, self.fault, self.detail, location=self.location, content_type=self.content_type,
            size=self.size, seconds=self.seconds, validator=as_headers(self.validator),
            certificate_expires=self.certificate_expires, variant=self.variant,
        )  # fmt: skip


class DocumentRow(NamedTuple):
    id: int
    url: str
    anchors: str
    kind: str
    base: str
    encoding: str
    links: str
    fragments: str
    insecure: str
    malformed: str | None
    shell: bool
    facts: str | None
    forwards_to: str | None
    traits: str | None  # the fields of a Document that have no column, as JSON
    source: bytes = b""

    @classmethod
    def of(cls, document: Document, key: int, url: str) -> Self:
        traits = {name: value for name in _TRAITS if (value := getattr(document, name))}
        if assets := traits.pop("assets", None):
            traits["joined_assets"] = join_urls(assets)
        return cls(
            id=key, url=url, anchors=document.joined_anchors, kind=document.kind, base=document.base,
            encoding=document.encoding, links=join_urls(document.links), fragments=document.joined_fragments,
            insecure=join_urls(document.insecure),
            malformed=json.dumps(document.malformed) if document.malformed else None,
            shell=document.shell, facts=document.facts and json.dumps(document.facts), forwards_to=document.forwards_to,
            traits=json.dumps(traits), source=document.compressed_source,
        )  # fmt: skip

    @property
    def document(self) -> Document:
        traits = json.loads(self.traits or "{}")
        for name in _RETIRED_TRAITS:
            traits.pop(name, None)
        for name in _LISTS_OF_URLS.intersection(traits):
            traits[name] = tuple(traits[name])
        if "proof" in traits:
            traits["proof"] = Proof(*traits["proof"])
        return Document(
            self.kind, self.base, self.encoding, links=split_urls(self.links), joined_fragments=self.fragments,
            insecure=split_urls(self.insecure), joined_anchors=self.anchors, compressed_source=self.source,
            malformed=tuple(json.loads(self.malformed)) if self.malformed else (), shell=bool(self.shell),
            facts=Facts(*json.loads(self.facts)) if self.facts else None, forwards_to=self.forwards_to,
            assets=split_urls(traits.pop("joined_assets", "")), **traits,
        )  # fmt: skip


def as_headers(validator: str | None) -> Headers:
    name, _, value = (validator or "").partition(": ")
    return ((name, value),) if name else ()
