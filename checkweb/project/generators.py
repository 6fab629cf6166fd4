"""Site generators, each as a few lines of data. Their settings are searched as text, and never run."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from checkweb.files import read_text


class Kind(NamedTuple):
    settings: tuple[str, ...]  # the names of its settings file
    mark: str  # a pattern that tells that file from another program's
    key: str  # a pattern for the setting that moves its content
    content: tuple[str, ...]  # directories; the setting replaces the first
    templates: tuple[str, ...]  # and other files with links for many pages
    variant: str = "generated"  # of its Markdown


def _named(stem: str, endings: str) -> tuple[str, ...]:
    return tuple(f"{stem}.{ending}" for ending in endings.split())


KINDS = {
    "MkDocs": Kind(_named("mkdocs", "yml yaml"), "", "docs_dir", ("docs",), ("overrides", "theme"), "mkdocs"),
    "Sphinx": Kind(("conf.py",), r"(?m)^(project|extensions|html_theme)\b", "", (".",), ("_templates",)),
    "Hugo": Kind(
        _named("hugo", "toml yaml yml json") + _named("config", "toml yaml yml"),
        r"(?i)\bbaseurl\b",
        "contentDir",
        ("content",),
        ("layouts", "themes", "config", "data"),
    ),
    "Docusaurus": Kind(
        _named("docusaurus.config", "js ts mjs cjs"),
        "",
        "path",
        ("docs", "blog", "src/pages", "versioned_docs"),
        ("src", "sidebars.js", "sidebars.ts"),
    ),
    "Jekyll": Kind(_named("_config", "yml yaml"), "", "source", (".",), ("_layouts", "_includes", "_data")),
    "mdBook": Kind(("book.toml",), "", "src", ("src",), ("theme",)),
}
_BY_SETTINGS = {name: kind for kind in KINDS.values() for name in kind.settings}
_USUAL_PLACES = ".", "docs", "doc", "docs/source", "doc/source", "source", "website", "site"


class Generator(NamedTuple):
    content: list[Path]
    templates: list[Path]  # its settings file is the first
    variant: str


def generators_among(files: Iterable[Path]) -> Iterator[Generator]:
    """Of a generator's settings files in one directory, the first counts."""
    seen = set()
    for file in files:
        if (kind := _BY_SETTINGS.get(file.name)) and (file.parent, kind) not in seen and file.is_file():
            text = read_text(file, "generator's settings")
            if re.search(kind.mark, text):
                seen.add((file.parent, kind))
                yield _generator(kind, file, text)


def is_settings_file(name: str) -> bool:
    return name in _BY_SETTINGS


def generators_near(build: Path | None) -> list[Generator]:
    """Those in the working folder, and in the directories between it and the build."""
    around = [] if build is None or build.is_absolute() else [each for each in build.parents if ".." not in each.parts]
    places = dict.fromkeys([*around, *map(Path, _USUAL_PLACES)])
    return list(generators_among(place / name for place in places if place != build for name in _BY_SETTINGS))


def _generator(kind: Kind, file: Path, text: str) -> Generator:
    def paths(key: str) -> list[Path]:
        values = re.findall(rf"""(?m)^\s*{key}\s*[:=]\s*["']?([^"'\s#,]+)""", text) if key else []
        return [file.parent / value for value in values if not value.startswith("/")]

    content = (paths(kind.key) or [file.parent / kind.content[0]]) + [file.parent / each for each in kind.content[1:]]
    templates = [file, *paths("custom_dir"), *(file.parent / each for each in kind.templates)]
    variant = kind.variant
    if variant == "mkdocs" and re.search(r"(?m)^[\s-]*(slugify|INHERIT|macros|gen-files|mkdocstrings|i18n)\b", text):
        variant = "mkdocs-extended"
    return Generator(
        [each for each in content if each.is_dir()], [each for each in templates if each.exists()], variant
    )
