"""A GitHub wiki. A page is known by its file's name alone, whatever its folder and its letter case."""

from functools import cached_property

from checkweb.documents import default_syntax
from checkweb.documents.markdown.dialect import MARKDOWN
from checkweb.documents.markup import Link, Syntax, finder
from checkweb.publishers.files import ending_of, folder_of, join, without_ending
from checkweb.publishers.github import GitHub
from checkweb.publishers.targets import WORKS, Dead, File, Target

_WIKI_LINK = r"\[\[(?:(?P<text>[^\[\]|\n]*)\|(?!\w+=))?(?P<link>(?!_TOC_)[^\[\]|\n]+)(?:\|\w+=[^\[\]\n]*)?\]\](?!\()"
_DIALECT = MARKDOWN.but(finders=[finder("wiki", _WIKI_LINK)])
_PAGE_ENDINGS = (".md", ".markdown", ".rst", ".rest", ".asciidoc", ".adoc", ".textile", ".org", ".mediawiki", ".creole")


class Wiki(GitHub):
    name = "a GitHub wiki"

    def syntax_of(self, file: str) -> Syntax | None:
        syntax = default_syntax(file)
        return _DIALECT if syntax is MARKDOWN else syntax

    def resolve_path(self, path: str, fragment: str, link: Link, file: str) -> Target:
        for name in join("", path), join(folder_of(file), path):
            if self.files.is_file(name):
                return File(name, fragment)
        if page := self._pages.get(_key_of(path)):
            return File(page, fragment)
        if path.startswith(("../", "_")) or (path.startswith("/") and link.form != "wiki") or path in (".", "./"):
            return WORKS  # another page of the forge
        return Dead(join("", path), fragment)

    @cached_property
    def _pages(self) -> dict[str, str]:
        pages = (file for file in self.files.below() if ending_of(file) in _PAGE_ENDINGS)
        return {_key_of(without_ending(file)): file for file in pages}


def _key_of(name: str) -> str:
    return name.rstrip("/").rpartition("/")[2].replace(" ", "-").casefold()
