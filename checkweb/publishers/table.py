"""The table of publishers. A new one is a module and a row."""

from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import NamedTuple

from checkweb.errors import CheckError
from checkweb.patterns import regex
from checkweb.publishers.files import Files
from checkweb.publishers.publisher import Publisher


class Row(NamedTuple):
    settings: str  # a pattern for its settings file's path, from the project's own folder
    publisher: str  # its class, whose module is imported only once such a file is found


PUBLISHERS = (
    Row(r"mkdocs(?:[.-][\w.-]+)?\.ya?ml", "mkdocs.MkDocs"),
    Row(r"conf\.py", "sphinx.Sphinx"),
    Row(r"docusaurus\.config\.[cm]?[jt]s", "docusaurus.Docusaurus"),
    Row(r"\.vitepress/config(?:/index)?\.[cm]?[jt]s", "vitepress.VitePress"),
    Row(r"astro\.config\.[cm]?[jt]s", "starlight.Starlight"),
    Row(r"(?:config/_default/)?(?:hugo|config)\.(?:toml|ya?ml|json)", "hugo.Hugo"),
    Row(r"_config\.ya?ml", "jekyll.Jekyll"),
    Row(r"\.gitbook\.ya?ml|SUMMARY\.md", "gitbook.GitBook"),
    Row(r"book\.toml", "mdbook.MdBook"),
    Row(
        r"_quarto\.ya?ml|_bookdown\.yml|_sidebar\.md|docfx\.json|(?:mint|docs)\.json|pelicanconf\.py|retype\.ya?ml"
        r"|(?:\.eleventy|\.vuepress/config|gatsby-config|(?:eleventy|next|nuxt|svelte|rspress)\.config)\.[cm]?[jt]s",
        "unknown.Other",
    ),
)
SETTINGS_FOLDERS = (".vitepress/", ".vitepress/config/", ".vuepress/", "config/_default/")  # they may hold settings

_SETTINGS = regex("/(?:{})$".format("|".join(f"({row.settings})" for row in PUBLISHERS)))


def settings_among(names: Iterable[str]) -> list[str]:
    """Those that may be a generator's settings, going by their names."""
    return list(dict.fromkeys(name for name in names if _SETTINGS.search(f"/{name}")))


def publishers_among(names: Iterable[str], files: Files, notes: list[str]) -> Iterator[Publisher]:
    """Recognise the projects whose settings are among these files. Of one project's, the shortest name counts.

    Settings that cannot be read are noted, and their folder gets a publisher that takes nothing for granted.
    """
    seen = set()
    for settings in sorted(names, key=len):
        if (match := _SETTINGS.search(f"/{settings}")) is None:
            continue
        row, folder = PUBLISHERS[(match.lastindex or 0) - 1], settings[: match.start()]
        if (row, folder) in seen:
            continue
        module, _, name = row.publisher.partition(".")
        kind: type[Publisher] = getattr(import_module(f"{__package__}.{module}"), name)
        try:
            found = list(kind.recognise(files, folder, settings))
        except CheckError as error:
            from checkweb.publishers.unknown import Unknown

            notes.append(f"{error} So links that only {kind.name} can resolve were skipped.")
            found = [Unknown(files, folder, settings)]
        if found:
            seen.add((row, folder))
        yield from found
