"""What a build of Hugo may serve besides the pages and files of the repository."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property

from checkweb.patterns import regex
from checkweb.publishers.files import Files, ending_of, folder_of, folders_above
from checkweb.publishers.hugo.content import Content
from checkweb.publishers.hugo.settings import Project

_OF_ANY_THEME = regex(r"/(?:css|scss|js|fonts|webfonts|favicons?|icons)/|/[^/]*(?:icon|manifest)[^/]*\.\w+$")
_OTHER_OUTPUT = regex(r"page/\d+(?:/|/index\.html)?|index\.(?!html)\w+|sitemap\.xml|404\.html|llms[\w-]*\.txt")
_PATH_OF_A_NEW_PAGE = regex(r'"path"\s+(?:\(printf\s+"([^"]*)")?')


class Additions:
    def __init__(self, files: Files, project: Project, content: Content) -> None:
        self._files, self._project, self._content = files, project, content

    def may_have_page(self, path: str) -> bool:
        """Whether a taxonomy, a content adapter or a mount that is not in the repository may fill a path of content."""
        path = f"{path.strip('/').lower()}/"
        return path.startswith(self._folders) or any(fnmatchcase(path, pattern) for pattern in self._adapted_paths)

    def may_be_a_themes(self, address: str, static: str) -> bool:
        """Styles and scripts are often compiled. A theme that is not here may bring folders of its own."""
        if ending_of(address) in (".css", ".js"):
            return not self._files.is_folder(folder_of(static + address[1:]))
        return self._project.lacks_a_theme and bool(ending_of(address) and _OF_ANY_THEME.match(address))

    def is_behind_a_symbolic_link(self, name: str) -> bool:
        """Some versions of Hugo follow one, and a build may make its target."""
        parts = (each[:-1] for each in folders_above(f"{name.rstrip('/')}/"))
        listed = [each for each in parts if each.rpartition("/")[2] in self._files.listing(folder_of(each))]
        return bool(listed) and self._files.real_name(listed[0]) != listed[0]

    def pages_with_output(self, address: str) -> Iterator[str]:
        """The addresses of the pages whose other output this may be, such as a feed or the second page of a list."""
        formats = self._project.settings.sections("outputformats").values()
        names = {each.text("basename") for each in formats} - {"", "index"}
        for folder in folders_above(address)[:3]:
            rest = address[len(folder) :]
            if _OTHER_OUTPUT.fullmatch(rest) or rest.partition(".")[0] in names:
                yield folder
        for folder in {"_print", *(each.text("path").strip("/") for each in formats)} - {""}:
            if f"/{folder}/" in address:
                yield folder_of(address.replace(f"/{folder}/", "/", 1))

    @cached_property
    def _folders(self) -> tuple[str, ...]:
        folders = [*self._project.unseen_targets("content"), *filter(None, self._project.unseen_targets("static"))]
        if "term" not in self._project.settings.texts("disablekinds"):
            for language in self._project.languages:
                folders += self._folders_of_taxonomies(language)
        return tuple(folder.lower() for folder in folders)

    def _folders_of_taxonomies(self, language: str) -> Iterator[str]:
        taxonomies = self._project.setting_for(language, "taxonomies")
        plurals = taxonomies.values() if isinstance(taxonomies, dict) else ("tags", "categories")
        for name in plurals:
            yield f"{name}/"
            for key in f"permalinks.{name}", f"permalinks.term.{name}", f"permalinks.taxonomy.{name}":
                if isinstance(pattern := self._project.setting_for(language, key), str):
                    yield pattern.partition(":")[0].lstrip("/")

    @cached_property
    def _adapted_paths(self) -> list[str]:
        """A content adapter adds pages below its folder. A format for their paths narrows that down."""
        patterns: list[str] = []
        for mount in self._content.mounts:
            for file in self._content.files_of(mount):
                if file.endswith(".gotmpl"):
                    folder = folder_of(mount.target + file[len(mount.source) :])
                    formats = _PATH_OF_A_NEW_PAGE.findall(self._files.text(file)) or [""]
                    patterns += (f"{folder}{re.sub('%[a-z]', '*', each)}*".lower() for each in formats)
        return patterns
