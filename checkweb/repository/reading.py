"""Read a repository's files."""

from typing import Any, NamedTuple

from checkweb.documents.body import Body, Unreadable
from checkweb.documents.markup import Heading, Link, Markup
from checkweb.model.document import Proof
from checkweb.model.visit import Visit, crashed
from checkweb.options import Options
from checkweb.publishers.publisher import Anchors
from checkweb.publishers.repository import Repository
from checkweb.runtime.forks import map_in_forks


class Skimmed(NamedTuple):
    markup: Markup
    anchors: Anchors
    title: str = ""
    size: int = 0
    proof: Proof | None = None
    failure: Visit | None = None  # if it could not be read


_UNREAD = Skimmed(Markup(has_hidden_anchors=True), Anchors((), is_complete=False))


def skim_all(site: Repository, files: list[str], options: Options, processes: int) -> dict[str, Skimmed]:
    """Skim the files on all cores. Each publisher is told what its files hold, which it needs to resolve links."""
    skimmed = dict(map_in_forks(lambda file: _skim(site, file, options), files, processes, _packed, _unpacked))
    for file, each in skimmed.items():
        site.publisher_of(file).learn(file, each.markup, each.anchors)
    return skimmed


def _skim(site: Repository, file: str, options: Options) -> Skimmed:
    syntax, publisher = site.syntax_of(file), site.publisher_of(file)
    assert syntax is not None
    try:
        text = site.files.read(file)
        markup = syntax.skim(text)
        publisher.learn(file, markup)
        proof = _proof_of(syntax.as_html(text), site.url_of(file), options) if options.proofreads else None
        return Skimmed(markup, publisher.anchors_of(file), publisher.title_of(file), len(text), proof)
    except Unreadable as failure:
        return _UNREAD._replace(failure=Visit(200, *failure.args))
    except Exception as error:  # one file must never end the run
        return _UNREAD._replace(failure=crashed(error))


def _proof_of(page: str, url: str, options: Options) -> Proof | None:
    from checkweb.documents.html.survey import proof_of

    return proof_of(page, Body(url, "", b"", options), url, "utf-8")._replace(title=None) if page else None


def _packed(skimmed: Skimmed) -> tuple[Any, ...]:
    """As plain values, which cross from a fork several times as fast as named tuples."""
    (links, headings, ids, *rest), (anchors, is_complete), title, size, proof, failure = skimmed
    markup = list(map(tuple, links)), list(map(tuple, headings)), set(ids), *rest
    return markup, set(anchors), is_complete, title, size, _pickled(proof, failure) if proof or failure else None


def _unpacked(packed: tuple[Any, ...]) -> Skimmed:
    (links, headings, *rest), anchors, is_complete, title, size, pickled = packed
    markup = Markup(list(map(Link._make, links)), list(map(Heading._make, headings)), *rest)
    return Skimmed(markup, Anchors(anchors, is_complete), title, size, *(_unpickled(pickled) if pickled else ()))


def _pickled(*values: object) -> bytes:
    import pickle

    return pickle.dumps(values)


def _unpickled(data: bytes) -> Any:
    import pickle

    return pickle.loads(data)
