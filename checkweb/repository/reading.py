"""Read a repository's files."""

import pickle
from collections.abc import Iterator
from typing import Any, NamedTuple

from checkweb.documents.body import Body, Unreadable
from checkweb.documents.markup import Heading, Link, Markup
from checkweb.model.document import Proof
from checkweb.model.visit import Visit, crashed
from checkweb.options import Options
from checkweb.publishers.repository import Repository
from checkweb.runtime.forks import cores, map_in_forks

_FILES_FOR_A_FORK = 100


class Skimmed(NamedTuple):
    markup: Markup
    size: int = 0
    proof: Proof | None = None
    failure: Visit | None = None  # if it could not be read


def skim_all(site: Repository, files: list[str], options: Options) -> Iterator[tuple[str, Skimmed]]:
    """Skim the files, in any order, and hand each to its publisher, which will need it for routes and anchors."""
    processes = options.processes or min(cores(), 1 + len(files) // _FILES_FOR_A_FORK)
    for file, packed in map_in_forks(lambda file: _packed(skim(site, file, options)), files, processes):
        skimmed = _unpacked(packed)
        site.publisher_of(file).markups[file] = skimmed.markup
        yield file, skimmed


def skim(site: Repository, file: str, options: Options) -> Skimmed:
    syntax = site.syntax_of(file)
    assert syntax is not None
    try:
        text = site.files.read(file)
        proof = _proof_of(syntax.as_html(text), site.url_of(file), options) if options.proofreads else None
        return Skimmed(syntax.skim(text), len(text), proof)
    except Unreadable as failure:
        return Skimmed(Markup(has_hidden_anchors=True), failure=Visit(200, *failure.args))
    except Exception as error:  # one file must never end the run
        return Skimmed(Markup(has_hidden_anchors=True), failure=crashed(error))


def _proof_of(page: str, url: str, options: Options) -> Proof | None:
    from checkweb.documents.html.survey import proof_of

    return proof_of(page, Body(url, "", b"", options), url, "utf-8")._replace(title=None) if page else None


def _packed(skimmed: Skimmed) -> tuple[Any, ...]:
    """As plain values, which cross from a fork several times as fast as named tuples."""
    (links, headings, ids, *rest), size, proof, failure = skimmed
    rare = pickle.dumps((proof, failure)) if proof or failure else None
    return list(map(tuple, links)), list(map(tuple, headings)), (set(ids), *rest), size, rare


def _unpacked(packed: tuple[Any, ...]) -> Skimmed:
    links, headings, rest, size, rare = packed
    markup = Markup(list(map(Link._make, links)), list(map(Heading._make, headings)), *rest)
    return Skimmed(markup, size, *(pickle.loads(rare) if rare else ()))
