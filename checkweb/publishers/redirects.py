"""The redirects that a site's host will make, from the files of rules beside its sources."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from checkweb.model.hosting import Host, Rule, Rules
from checkweb.publishers.files import Files


def rules_near(files: Files, folders: Sequence[str]) -> Rules:
    """A file that is not valid is passed over here. A check of the build names it."""
    rules: list[Rule] = []
    for folder in dict.fromkeys(folders):
        with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError):
            for host in _hosts_in(files, folder):
                rules += host.rules
    # A rule that shows one page at every address, such as a page for 404s, makes no link work.
    return Rules([rule for rule in rules if rule.status < 400 and (rule.segments or not rule.is_fixed or rule.source)])


def _hosts_in(files: Files, folder: str) -> Iterator[Host]:
    if files.listing(folder).keys().isdisjoint(("_redirects", "netlify.toml", "vercel.json")):
        return
    from checkweb.project.hosting import netlify, vercel

    readers = {
        "_redirects": netlify.host_in_redirects,
        "netlify.toml": netlify.host_in_toml,
        "vercel.json": vercel.host_in,
    }
    for name, read in readers.items():
        if text := files.text(folder + name):
            yield read(text)
