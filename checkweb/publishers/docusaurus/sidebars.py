"""The sidebars of one version of the docs: the pages that they name, and those that they make for categories."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property

from checkweb.publishers.docusaurus.routes import MARKDOWN
from checkweb.publishers.docusaurus.sections import Docs, without_number_prefixes
from checkweb.publishers.files import ending_of, folder_of
from checkweb.publishers.javascript.modules import Modules
from checkweb.publishers.javascript.values import Setting
from checkweb.publishers.settings import Settings, parse
from checkweb.publishers.slugs import github_slug

_CATEGORY_FILES = ("/_category_.json", "/_category_.yml", "/_category_.yaml")


class Sidebars:
    def __init__(self, modules: Modules, docs: Docs, front_matter: Callable[[str], Settings]) -> None:
        self._files, self._docs, self._front_matter = modules.files, docs, front_matter
        self._settings = modules.settings_in(docs.sidebars) if docs.sidebars else Setting()

    def entries(self) -> Iterator[Setting]:
        """An object without a type is short for categories: each key is a label, and its value lists the entries."""
        waiting, seen = [self._settings], set()
        while waiting:
            for entry in waiting.pop().menu_entries("items", "link"):
                if id(entry.value) not in seen:
                    seen.add(id(entry.value))
                    yield entry
                    if not entry["type"]:
                        waiting += entry.entries().values()

    def file_named(self, name: str) -> str | None:
        """Old versions of Docusaurus wrote the version before a page's name."""
        return self._files_by_name.get(name) or self._files_by_name.get(re.sub(r"^version-[^/]+/", "", name))

    @cached_property
    def _files_by_name(self) -> dict[str, str]:
        docs = self._docs
        files = (file for file in self._files.below(docs.folder) if file.endswith(MARKDOWN))
        return {docs.id_for(file.removeprefix(docs.folder), self._front_matter(file)): file for file in files}

    def may_list_at(self, path: str) -> bool:
        """Whether a category may have its page at this path below the docs' route. A repeated label gets a number."""
        if path in self._category_paths or re.sub(r"-\d+$", "", path) in self._category_paths:
            return True
        is_computed = bool(self._docs.options["sidebarItemsGenerator"]) or not self._settings.is_wholly_known
        return is_computed and path.startswith("category/")

    @cached_property
    def _category_paths(self) -> set[str]:
        return {
            category["link"]["slug"].text(f"category/{github_slug(category['label'].text(name))}").strip("/")
            for category, name in self._categories()
            if category["link"]["type"].text() == "generated-index"
        }

    def _categories(self) -> Iterator[tuple[Setting, str]]:
        """The categories, each with the label that it has by default."""
        yield from ((category, "") for category in self._settings.objects())
        for file in self._files.below(self._docs.folder):
            if file.endswith(_CATEGORY_FILES):
                try:
                    category = Setting(parse(self._files.text(file), ending_of(file)))
                except ValueError:
                    continue
                yield category, without_number_prefixes(folder_of(file)[:-1].rpartition("/")[2])
