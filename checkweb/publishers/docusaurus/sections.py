"""The sections of a Docusaurus site. Each is a folder of sources that one plug-in publishes below one address."""

import re
from collections.abc import Iterator

from checkweb.patterns import regex
from checkweb.publishers.files import Files, folder_of, join, without_ending
from checkweb.publishers.javascript.globs import glob_matcher
from checkweb.publishers.javascript.values import Plugin, Setting
from checkweb.publishers.settings import Settings, parse

_CONTENT_PLUGIN = regex(r"(?:@docusaurus/(?:plugin-)?|docusaurus-plugin-)?content-(docs|blog|pages)")
_CLASSIC_PRESET = regex(r"(?:@docusaurus/(?:preset-)?)?classic")
_LEFT_OUT = regex(r"(?:^|/)_|\.test\.[jt]sx?$")
_NUMBER_PREFIX = regex(r"(?<![^/])(?!\d+[-_.]\d)\d+\s*[-_.]+\s*(?=[^-_.\s/])")
_DATED = regex(r"(.*)(\d{4}[-/]\d\d?[-/]\d\d?)[-/]?(.*)")


class Section:
    """Single pages, which keep their files' paths. The other kinds derive from it."""

    kind, default_folder, default_route = "pages", "src/pages", "/"

    def __init__(self, site: str, options: Setting) -> None:
        self.options = options
        self.id = options["id"].text("default")
        self.folder = options["path"].folder(site, self.default_folder)
        self.route = route(options["routeBasePath"].text(self.default_route))
        suffix = "" if self.id == "default" else f"-{self.id}"
        self.translated = f"docusaurus-plugin-content-{self.kind}{suffix}/"  # its folder within a language's
        self.is_built = True
        self.is_retired = False  # it is a version that has been taken off the site, and whose files were kept
        self.is_known = options["path"].is_known and options["routeBasePath"].is_known
        include, exclude = options["include"], options["exclude"]
        self._is_included = glob_matcher(include.texts()) if include and include.is_wholly_known else None
        self._is_excluded = glob_matcher(exclude.texts()) if exclude.texts() else _LEFT_OUT.search

    def makes_a_page_of(self, path: str) -> bool:
        return not self._is_excluded(path) and (self._is_included is None or self._is_included(path))

    def address_for(self, path: str, front_matter: Settings) -> str:
        return self.route + (front_matter.text("slug") or self.slug_for(path)).lstrip("/")

    def slug_for(self, path: str) -> str:
        return re.sub(r"(?i)(?<![^/])index$", "", without_ending(path))

    def may_list_at(self, path: str) -> bool:
        """Whether the plug-in may make a page of its own at this path below the section's route."""
        return False


class Blog(Section):
    kind, default_folder, default_route = "blog", "blog", "blog"

    def slug_for(self, path: str) -> str:
        stem = without_ending(path).removesuffix("/index")
        dated = _DATED.fullmatch(stem)
        return f"{dated[2].replace('-', '/')}/{dated[1]}{dated[3]}" if dated else stem

    def may_list_at(self, path: str) -> bool:
        lists = (self.options[f"{name}BasePath"].text(name) for name in ("tags", "archive", "authors", "page"))
        return path in ("", "rss.xml", "atom.xml", "feed.json") or any(_is_below(path, each) for each in lists)


class Docs(Section):
    """One version of the docs."""

    kind, default_folder, default_route = "docs", "docs", "docs"

    def __init__(self, site: str, options: Setting, version: str, last_version: str) -> None:
        super().__init__(site, options)
        self.translated += "current/" if version == "current" else f"version-{version}/"
        self.sidebars = options["sidebarPath"].path(site) if options["sidebarPath"].text() else ""
        if version != "current":
            start = site + _prefix_of(options)
            self.folder = f"{start}versioned_docs/version-{version}/"
            self.sidebars = f"{start}versioned_sidebars/version-{version}-sidebars.json"
        own_path = options["versions"][version]["path"]
        usual_path = "" if version == last_version else "next" if version == "current" else version
        self.route = route(self.route, own_path.text(usual_path))
        parser = options["numberPrefixParser"]
        self._strips_numbers = parser.value is not False
        self.has_known_ids = options["path"].is_known and parser.is_known  # even where its addresses are computed
        self.is_known &= own_path.is_known and parser.is_known and options["lastVersion"].is_known

    def id_for(self, path: str, front_matter: Settings) -> str:
        """The name by which sidebars know a page."""
        stem = without_ending(path)
        if self._strips_numbers and front_matter.flag("parse_number_prefixes", True):
            stem = without_number_prefixes(stem)
        own = front_matter.text("id")
        return folder_of(stem) + own if own else stem

    def address_for(self, path: str, front_matter: Settings) -> str:
        slug, name = front_matter.text("slug"), self.id_for(path, front_matter)
        if slug:
            return self.route + join("" if slug.startswith("/") else folder_of(name), slug)
        parent, _, stem = without_ending(path).lower().rpartition("/")
        is_an_index = stem in ("index", "readme", parent.rpartition("/")[2])
        return self.route + (folder_of(name) if is_an_index else name)

    def may_list_at(self, path: str) -> bool:
        return _is_below(path, self.options["tagsBasePath"].text("tags"))


def sections_of(files: Files, site: str, plugin: Plugin) -> list[Section] | None:
    """None if it is neither the classic preset nor one of the three plug-ins for content."""
    if content := _CONTENT_PLUGIN.fullmatch(plugin.name):
        return list(_sections(files, site, content[1], plugin.options))
    return classic_sections(files, site, plugin.options) if _CLASSIC_PRESET.fullmatch(plugin.name) else None


def classic_sections(files: Files, site: str, options: Setting) -> list[Section]:
    kinds = (kind for kind in ("docs", "blog", "pages") if options[kind].value is not False)
    return [section for kind in kinds for section in _sections(files, site, kind, options[kind])]


def _sections(files: Files, site: str, kind: str, options: Setting) -> Iterator[Section]:
    if kind != "docs":
        yield Blog(site, options) if kind == "blog" else Section(site, options)
        return
    try:
        released = Setting(parse(files.text(f"{site}{_prefix_of(options)}versions.json"), ".json")).texts()
    except ValueError:
        released = []
    built = [] if options["disableVersioning"].value is True else released
    built = built if options["includeCurrentVersion"].value is False else ["current", *built]
    if (only := options["onlyIncludeVersions"]) and only.is_wholly_known:
        built = [version for version in built if version in only.texts()]
    newest = next((version for version in built if version != "current"), "current")
    last = options["lastVersion"].text(newest) if options["lastVersion"].is_known else newest
    folders = files.listing(f"{site}{_prefix_of(options)}versioned_docs/")
    on_disk = [name.removeprefix("version-") for name in folders if name.startswith("version-")]
    for version in dict.fromkeys(["current", *released, *on_disk]):
        docs = Docs(site, options, version, last)
        docs.is_built, docs.is_retired = version in built, version not in ("current", *released)
        yield docs


def _prefix_of(options: Setting) -> str:
    """That of the files in which a further instance of the docs keeps its versions."""
    name = options["id"].text("default")
    return "" if name == "default" else f"{name}_"


def without_number_prefixes(path: str) -> str:
    """The "01-" of "01-intro" only orders a sidebar. What looks like a date or a version stays."""
    return _NUMBER_PREFIX.sub("", path)


def route(*parts: str) -> str:
    """The path below which the section is shown, with a slash at each end."""
    return "/" + join("", "/".join(parts) + "/")


def _is_below(path: str, start: str) -> bool:
    return f"{path}/".startswith(f"{start.strip('/')}/")
