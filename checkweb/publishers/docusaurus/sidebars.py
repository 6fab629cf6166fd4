"""The sidebars of the docs: the pages that they name, and those that they make for their categories."""

import re
from collections.abc import Iterator

from checkweb.publishers.files import Files, ending_of, folder_of
from checkweb.publishers.javascript.site import listed
from checkweb.publishers.javascript.values import Setting
from checkweb.publishers.settings import parse
from checkweb.publishers.slugs import github_slug

_CATEGORY_FILE = re.compile(r"/_category_\.(?:json|ya?ml)$")


def entries_in(sidebars: Setting) -> Iterator[Setting]:
    """An object without a type is short for categories: each key is a label, and its value lists the entries."""
    waiting, seen = [sidebars], set()
    while waiting:
        for entry in listed(waiting.pop(), "items", "link"):
            if id(entry.value) not in seen:
                seen.add(id(entry.value))
                yield entry
                if not entry["type"]:
                    waiting += entry.entries().values()


def category_paths(files: Files, folder: str, sidebars: Setting) -> Iterator[str]:
    """The paths, below the docs' route, of the pages that list a category's entries."""
    categories = [(category, "") for category in sidebars.objects()]
    for file in filter(_CATEGORY_FILE.search, files.below(folder)):
        try:
            category = Setting(parse(files.text(file), ending_of(file)))
        except ValueError:
            continue
        categories.append((category, re.sub(r"^\d+\s*[-_.]+\s*", "", folder_of(file)[:-1].rpartition("/")[2])))
    for category, name in categories:
        if category["link"]["type"].text() == "generated-index":
            yield category["link"]["slug"].text(f"category/{github_slug(category['label'].text(name))}").strip("/")
