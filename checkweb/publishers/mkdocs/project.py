"""Where MkDocs puts its pages, and where it lets their links lead."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Self
from urllib.parse import unquote

from checkweb.documents.markdown.notebook import Notebook
from checkweb.documents.markup import Link, Markup, Syntax
from checkweb.publishers.files import Files, ending_of, folder_of, join, join_folder, without_ending
from checkweb.publishers.mkdocs.anchors import FurtherAnchors
from checkweb.publishers.mkdocs.syntax import MENU, PYTHON_MARKDOWN
from checkweb.publishers.publisher import Publisher
from checkweb.publishers.settings import Settings, read_settings
from checkweb.publishers.slugs import ascii_slug, github_slug, split_attributes, unicode_slug, with_own_ids
from checkweb.publishers.targets import NEEDS_BUILD, WORKS, Dead, File, Flawed, Target, is_absolute

_MARKDOWN = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")
_FEW_FILES = 10
_DEEPEST_INHERITANCE = 10
# With one of these, a link may name a file that is somewhere else, or nowhere yet.
_PLUGINS_THAT_MOVE_FILES = frozenset(
    {"autolinks", "ezlinks", "roamlinks", "obsidian-bridge", "i18n", "monorepo", "multirepo", "simple", "same-dir"}
)
_PLUGINS_THAT_ADD_FILES = frozenset({"gen-files", "api-autonav", "mkapi", "gallery", "mkdoxy", "autoapi", "coverage"})
_PLUGINS_THAT_DEFINE_REFERENCES = frozenset({"autorefs", "mkdocstrings", "macros", "include-markdown"})
_THEME_FOLDERS = ("/assets/javascripts/", "/assets/stylesheets/", "/search")


class MkDocs(Publisher):
    name = "MkDocs"

    def __init__(self, files: Files, folder: str, settings_file: str) -> None:
        super().__init__(files, folder, settings_file)
        self._further_anchors: dict[str, FurtherAnchors] = {}
        self.settings = settings = _with_inherited(files, settings_file)
        self._docs = join_folder(folder, settings.text("docs_dir", "docs"))
        self._plugins = {name.rpartition("/")[2]: each for name, each in settings.sections("plugins").items()}
        self._extensions = {
            name.removeprefix("markdown.extensions."): each
            for name, each in settings.sections("markdown_extensions").items()
        }
        custom = settings.text("theme.custom_dir")
        overrides = [join_folder(folder, custom)] if custom else []
        self.content, self.assets = [self._docs], [self._docs, *overrides]
        self.templates = [*overrides, f"{folder}overrides/", f"{folder}theme/"]
        self.site_url = settings.text("site_url")
        if original := self._inherited_docs():  # it is a translation, to which a script adds what it lacks
            self.assets, self.site_url = [*self.assets, original], ""
        dialect = PYTHON_MARKDOWN.but(links_bare_urls="pymdownx.magiclink" in self._extensions)
        notebooks = {".ipynb": Notebook()} if any(map(_shows_notebooks, self._plugins)) else {}
        self.syntaxes = {**dict.fromkeys(_MARKDOWN, dialect), **notebooks}

    def _inherited_docs(self) -> str | None:
        """The content of the project whose settings it inherits, if that is another one."""
        parent = self.settings.text("INHERIT")
        docs = join_folder(folder_of(join(self.folder, parent)), self.settings.text("docs_dir", "docs"))
        return docs if parent and docs != self._docs and self.files.is_folder(docs) else None

    @classmethod
    def recognise(cls, files: Files, folder: str, settings_file: str) -> Iterator[Self]:
        has_the_usual_name = without_ending(settings_file) == f"{folder}mkdocs"
        if has_the_usual_name or re.search(r"(?m)^(site_name|INHERIT|docs_dir):", files.text(settings_file)):
            yield cls(files, folder, settings_file)

    def publishes(self, file: str) -> bool:
        return file == self.settings_file or (super().publishes(file) and not self._is_excluded(file))

    def syntax_of(self, file: str) -> Syntax | None:
        return MENU if file == self.settings_file else super().syntax_of(file)

    def address_of(self, file: str) -> str | None:
        return None if file == self.settings_file else self._address_for(self.below_content(file))

    def _address_for(self, path: str) -> str:
        folder, stem = folder_of(path), without_ending(path)
        if stem.removeprefix(folder) in ("index", "README"):
            return f"/{folder}"
        return f"/{stem}/" if self.settings.flag("use_directory_urls", True) else f"/{stem}.html"

    def aliases_of(self, file: str) -> Iterable[str]:
        return self._redirects.get(self.below_content(file), ())

    @cached_property
    def _redirects(self) -> dict[str, list[str]]:
        """For the path of each page, the addresses that the redirects plug-in sends there."""
        redirects: dict[str, list[str]] = {}
        for old, new in self._plugins.get("redirects", Settings()).sections("redirect_maps").items():
            redirects.setdefault(str(new.data).partition("#")[0], []).append(self._address_for(old))
        return redirects

    def asset_at(self, path: str) -> str | None:
        asset = super().asset_at(path)
        return asset if asset and not self._is_excluded(asset) else None

    def may_generate(self, address: str) -> bool:
        blog = self._plugins["blog"].text("blog_dir", "blog").strip("./") if "blog" in self._plugins else None
        return (
            super().may_generate(address)
            or address.startswith(_THEME_FOLDERS)
            or (blog is not None and address[1:].startswith(blog))
            or ("rss" in self._plugins and address.startswith("/feed_"))
            or any(address in addresses for addresses in self._redirects.values())
            or self._may_be_added(self._docs + address[1:])
            or self._may_be_in_a_version(address)
        )

    def _may_be_in_a_version(self, address: str) -> bool:
        """mike publishes each version of the site in a folder of its own, such as /dev/."""
        uses_mike = "mike" in self._plugins or self.settings.text("extra.version.provider") == "mike"
        return uses_mike and not self.files.is_folder(self._docs + address[1:].partition("/")[0])

    def resolve(self, link: Link, file: str) -> Target:
        if link.form == "undefined":
            return WORKS if self._may_define_references(file) else Flawed("undefined-reference")
        if link.form == "include":
            return WORKS  # a snippet that is missing is left out in silence
        if link.form == "menu" and not is_absolute(link.written):
            return self._menu_entry(link.written)
        return super().resolve(link, file)

    def _menu_entry(self, written: str) -> Target:
        path, _, fragment = written.partition("#")
        if ending_of(path) not in _MARKDOWN or path.startswith("/") or re.search(r"[*|]|^\.\.\.", path):
            return NEEDS_BUILD  # another site of the host, or a plug-in's pattern
        return self._to_a_file(join(self._docs, path), fragment)

    def resolve_path(self, path: str, fragment: str, link: Link, file: str) -> Target:
        """MkDocs rewrites a Markdown link to one of its files. Any other it leaves to the browser."""
        from_the_top = path.startswith("/")
        is_rewritten = link.form != "html" and (not from_the_top or self._rewrites_absolute_links)
        to_a_file = self._to_a_file(join(self._docs if from_the_top else folder_of(file), path.rstrip("/")), fragment)
        if is_rewritten and isinstance(to_a_file, File):
            return to_a_file
        in_a_browser = self.as_a_browser(path, fragment, file)
        if isinstance(in_a_browser, File):
            return in_a_browser
        if is_rewritten and ending_of(path.rstrip("/")) not in ("", ".html"):
            return to_a_file
        return NEEDS_BUILD if from_the_top and not self.site_url else in_a_browser

    def _to_a_file(self, name: str, fragment: str) -> Target:
        if name.startswith(self._docs) and self.files.is_file(name):
            return Dead(name, fragment) if self._is_excluded(name) else File(name, fragment)
        if self._may_be_added(name):
            return NEEDS_BUILD
        is_inside = name.startswith(self._docs) and not name.startswith("../")
        if is_inside:
            return Dead(name, fragment)
        return File(name, fragment) if self._is_assembled else Flawed("outside-docs")

    @cached_property
    def _is_assembled(self) -> bool:
        """Without a home page of its own, its content is only a part of what a script puts together for the build."""
        listing = self.files.listing(self._docs)
        return len(listing) > _FEW_FILES and not any(without_ending(name) in ("index", "README") for name in listing)

    def included_by(self, link: Link, file: str) -> str | None:
        path = re.sub(r":[\w:-]*$", "", link.written)  # which names lines or a section
        bases = self._extensions.get("pymdownx.snippets", Settings()).texts("base_path")
        names = (join(base, path) for base in (*(join_folder(self.folder, each) for each in bases), self.folder))
        return next(filter(self.files.is_file, names), None)

    def heading_anchors(self, markup: Markup, file: str) -> list[str]:
        texts = [heading.text for heading in markup.headings]
        return with_own_ids(texts, ascii_slug, "_", taken={"", *markup.ids})

    def other_anchors(self, markup: Markup, file: str) -> Iterable[str]:
        yield from markup.ids
        if self._has_own_slugs:  # the function cannot be run, so any of the usual ones may be meant
            texts = [split_attributes(heading.text)[0].strip() for heading in markup.headings]
            for slug in unicode_slug, github_slug:
                yield from with_own_ids(texts, slug, "_")

    def has_anchor(self, file: str, fragment: str) -> bool | None:
        found = super().has_anchor(file, fragment)
        if found is not False:
            return found
        if file not in self._further_anchors:
            text = "\n".join(self.files.text(each) for each in (file, *self.parts_of(file)) if each)
            self._further_anchors[file] = FurtherAnchors(text)
        further, name = self._further_anchors[file], unquote(fragment)
        return further.include(name) or (None if further.may_include(name) else False)

    @property
    def _has_own_slugs(self) -> bool:
        return self._extensions.get("toc", Settings()).get("slugify") is not None

    @cached_property
    def _rewrites_absolute_links(self) -> bool:
        keys = "validation.links.absolute_links", "validation.absolute_links"
        return any(self.settings.text(key) == "relative_to_docs" for key in keys)

    def _may_define_references(self, file: str) -> bool:
        appends = self._extensions.get("pymdownx.snippets", Settings()).get("auto_append")
        has_plugins = not _PLUGINS_THAT_DEFINE_REFERENCES.isdisjoint(self._plugins)
        return bool(has_plugins or appends or self.settings.get("hooks") or self.parts_of(file))

    def _may_be_added(self, name: str) -> bool:
        """A script that writes pages mentions their names, or fills a folder that has at most an index."""
        if not _PLUGINS_THAT_MOVE_FILES.isdisjoint(self._plugins):
            return True
        if (original := self._inherited_docs()) and self.files.is_file(original + name.removeprefix(self._docs)):
            return True
        if not self._scripts and _PLUGINS_THAT_ADD_FILES.isdisjoint(self._plugins):
            return False
        path = name.rstrip("/")
        stem = without_ending(path).removeprefix(folder_of(path))
        is_mentioned = re.search(rf"""["'/]{re.escape(stem)}["'/.]""", self._scripts) is not None
        return is_mentioned or len(self.files.listing(folder_of(path))) <= 1

    @cached_property
    def _scripts(self) -> str:
        """The text of the scripts and hooks that add files to the build."""
        scripts = self._plugins.get("gen-files", Settings()).texts("scripts")
        texts = [self.files.text(join(self.folder, name)) for name in scripts]
        hooks = (self.files.text(join(self.folder, name)) for name in self.settings.texts("hooks"))
        return "\n".join([*texts, *(hook for hook in hooks if re.search(r"on_(files|pre_build|post_build)", hook))])

    @cached_property
    def _is_excluded(self) -> Callable[[str], bool]:
        """Whether a file is left out of the build."""
        patterns = "\n".join(self.settings.text(key) for key in ("exclude_docs", "draft_docs")).strip()
        if not patterns:
            return lambda file: "/." in (path := "/" + file.removeprefix(self._docs)) or path.startswith("/templates/")
        from pathspec import GitIgnoreSpec

        matches = GitIgnoreSpec.from_lines([".*", "/templates/", *patterns.splitlines()]).match_file
        return lambda file: file.startswith(self._docs) and matches(file.removeprefix(self._docs))


def _shows_notebooks(plugin: str) -> bool:
    return "jupyter" in plugin or "notebook" in plugin


def _with_inherited(files: Files, name: str) -> Settings:
    settings = own = read_settings(files, name)
    for _ in range(_DEEPEST_INHERITANCE):
        if not (parent := own.text("INHERIT")):
            break
        name = join(folder_of(name), parent)
        own = read_settings(files, name)
        settings = Settings(own.data | settings.data) if isinstance(own.data, dict) else settings
    return settings
