"""Each source file has one *publisher*: the program that will show it.

The publisher decides the file's syntax, its address, its anchors and where its links lead. `publisher.py` has the
record, `table.py` says how each one is recognised, and `repository.py` puts them together.
"""

from typing import TYPE_CHECKING, TypeGuard

from checkweb.model.sites import Site

if TYPE_CHECKING:
    from checkweb.publishers.repository import Repository


def is_repository(site: Site | None) -> TypeGuard["Repository"]:
    """Unlike `isinstance`, this spares a crawl the import of the publishers."""
    return site is not None and site.kind == "repository"
