"""The tree of Hugo's content: which files are pages, and how `ref` and GetPage find them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from checkweb.publishers.files import Files, ending_of, folder_of, folders_above, join, without_ending
from checkweb.publishers.hugo.settings import Mount, Project

MARKDOWN = (".md", ".markdown", ".mdown")
PAGES = (*MARKDOWN, ".html", ".htm", ".adoc", ".asciidoc", ".ad", ".org", ".rst", ".pandoc", ".pdc")


class Page(NamedTuple):
    file: str  # a folder, for a section that has no _index.md
    language: str
    folder: str  # as Hugo sees it, below content/
    stem: str  # its file's name, without the ending and the language

    @property
    def is_section(self) -> bool:
        """The home page is one too."""
        return self.stem == "_index" or (self.stem == "index" and not self.folder)

    @property
    def is_bundle(self) -> bool:
        """Whether it stands for its folder."""
        return self.stem in ("index", "_index")

    @property
    def path(self) -> str:
        """What Hugo calls its logical path, without slashes at the ends, and in its own letter case."""
        return self.folder[:-1] if self.is_bundle else self.folder + self.stem


class Content:
    def __init__(self, files: Files, project: Project) -> None:
        self._files, self._project = files, project
        self.mounts = project.mounts("content")
        self.is_ignored = _ignoring(project.settings.texts("ignorefiles"))

    @cached_property
    def pages(self) -> dict[tuple[str, str], Page]:
        """By language and key. Where several files have one key, the first mount's counts."""
        candidates = list(self._candidates())
        leaves = {(page.language, page.folder) for page in candidates if page.stem == "index" and page.folder}
        pages: dict[tuple[str, str], Page] = {}
        for page in candidates:
            around = folders_above(page.folder[:-1] if page.stem == "index" else page.folder)
            if not any((page.language, folder) in leaves for folder in around):  # or it is only a leaf's resource
                pages.setdefault((page.language, _key(page.path)), page)
        for language, folder in {(page.language, page.folder.partition("/")[0]) for page in pages.values()}:
            for top in "", f"{folder}/".lstrip("/"):
                pages.setdefault(
                    (language, _key(top[:-1])), Page(self.name_for(top, language), language, top, "_index")
                )
        return pages

    @cached_property
    def page_of(self) -> dict[str, Page]:
        """By file. One that is mounted for several languages stands for the default language's page."""
        default = self._project.default_language
        return {page.file: page for page in sorted(self.pages.values(), key=lambda page: page.language == default)}

    def sections_above(self, page: Page) -> list[Page]:
        """The sections that hold a page, from the nearest to the home page."""
        folders = [*folders_above(page.path), ""] if page.path else []
        found = (self.page_at(folder, page.language) for folder in folders)
        return [each for each in found if each and each.is_section]

    def page_at(self, path: str, language: str) -> Page | None:
        return self.pages.get((language, _key(path.rstrip("/"))))

    def file_at(self, path: str, language: str) -> str | None:
        """The file with this path below content/. A translation may use the files of any language."""
        mounts = sorted(self.mounts, key=lambda mount: mount.language != language)
        translated = f"{without_ending(path)}.{language}{path[len(without_ending(path)) :]}"
        names = (mount.source_of(each) for each in (path, translated) for mount in mounts)
        return next((name for name in names if name and self._files.is_file(name)), None)

    def name_for(self, path: str, language: str) -> str:
        """Where an author would put the file that is to have this path below content/."""
        mounts = sorted(self.mounts, key=lambda mount: (mount.language not in (language, ""), -len(mount.target)))
        names = [name for mount in mounts if (name := mount.source_of(path)) is not None]
        return next(filter(self._files.kind_of, names), names[0] if names else f"{self._project.folder}content/{path}")

    def get_page(self, reference: str, context: Page) -> Page | None:
        """As Hugo's GetPage: from the page's own folder, and then from the top."""
        reference = reference.rstrip("/") or "/"
        paths = [] if reference.startswith(".") else [reference]
        if not reference.startswith("/"):
            paths.insert(0, context.folder + reference)
            if context.stem == "index":  # most paths start beside a leaf bundle, and not inside it
                paths.insert(0, folder_of(context.path) + reference)
        found = (self.pages.get((context.language, self._key_for(path))) for path in paths)
        return next(filter(None, found), None) or self._by_file(reference, context)

    def named(self, name: str, language: str) -> list[Page]:
        """The pages whose file or bundle has this name, wherever they are."""
        return self._by_name.get((language, self._key_for(name).rpartition("/")[2]), [])

    def _by_file(self, reference: str, context: Page) -> Page | None:
        page = self.page_of.get(join(folder_of(context.file), reference))
        return page and self.page_at(page.path, context.language)

    @cached_property
    def _by_name(self) -> dict[tuple[str, str], list[Page]]:
        by_name = defaultdict(list)
        for (language, key), page in self.pages.items():
            by_name[language, key.rpartition("/")[2]].append(page)
        return by_name

    def _key_for(self, reference: str) -> str:
        path = join("", reference.lstrip("/")).rstrip("/")
        name = path[len(folder_of(path)) :]
        stem = self._stem_and_language(name)[0] if ending_of(name) in PAGES else name
        return _key(Page("", "", folder_of(path), stem).path)

    def _stem_and_language(self, name: str) -> tuple[str, str]:
        stem = without_ending(name)
        language = ending_of(stem)[1:]
        return (without_ending(stem), language) if language in self._project.languages else (stem, "")

    def _candidates(self) -> Iterator[Page]:
        for mount in self.mounts:
            for file in self.files_of(mount):
                if ending_of(file) in PAGES and not self.is_ignored(file):
                    path = mount.target + file[len(mount.source) :]
                    folder = folder_of(path)
                    stem, language = self._stem_and_language(path[len(folder) :])
                    yield Page(file, language or mount.language or self._project.default_language, folder, stem)

    def files_of(self, mount: Mount) -> Iterator[str]:
        """Those of a mount that lies inside this one, for another language, are that mount's."""
        if self._files.is_file(mount.source):
            return iter([mount.source])
        inner = (each for each in self.mounts if each.source != mount.source and each.source.startswith(mount.source))
        others = tuple(each.source for each in inner if each.language != mount.language)
        return (file for file in self._files.below(mount.source) if not file.startswith(others))


def _key(path: str) -> str:
    return path.lower().replace(" ", "-")


def _ignoring(patterns: list[str]) -> Callable[[str], bool]:
    """A pattern that repeats a group, or repeats much, could take Python ages where it takes Go no time."""
    compiled = [re.compile(r"/[.#][^/]*$")]
    for pattern in patterns:
        if not re.search(r"\)[*+{]", pattern) and sum(map(pattern.count, "*+?{")) < 5:
            with suppress(re.error):
                compiled.append(re.compile(pattern))
    return lambda file: any(pattern.search(f"/{file}") for pattern in compiled)
