"""Read a repository's files."""

from functools import partial
from typing import Any, NamedTuple

from checkweb.documents.body import Body, Unreadable
from checkweb.documents.markup import Heading, Link, Markup
from checkweb.model.document import Proof
from checkweb.model.visit import Visit, crashed
from checkweb.options import Options
from checkweb.publishers.publisher import Anchors
from checkweb.publishers.repository import Repository
from checkweb.runtime.forks import SharedWork, cores

_FILES_FOR_A_FORK = 100


class Skimmed(NamedTuple):
    markup: Markup
    anchors: Anchors
    title: str = ""
    size: int = 0
    proof: Proof | None = None
    failure: Visit | None = None  # if it could not be read


_UNREAD = Skimmed(Markup(has_hidden_anchors=True), Anchors((), is_complete=False))


class Skimming:
    """It starts on the other cores at once, so this process may do something else before it asks for the results."""

    def __init__(self, site: Repository, options: Options, files: list[str] | None = None) -> None:
        """Without `files`, it takes all that the site is to read."""
        self._site = site
        self._skim = partial(_skim, site, options=options)
        files = site.to_read if files is None else files
        self.processes = options.processes or min(cores(), 1 + len(files) // _FILES_FOR_A_FORK)
        self._work = SharedWork(self._skim, files, self.processes, _packed, _unpacked)

    def results(self, files: list[str]) -> dict[str, Skimmed]:
        """Each publisher is told what its files hold, which it needs to resolve links."""
        done = self._work.results()
        skimmed = {file: done.get(file) or self._skim(file) for file in files}
        for file, each in skimmed.items():
            self._site.publisher_of(file).learn(file, each.markup, each.anchors)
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
