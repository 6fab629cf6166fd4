"""Where Jekyll lets a page's links lead, and which anchors it makes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Self

from checkweb.documents.markup import Link, Markup, Syntax
from checkweb.model.urls import WEB_SCHEMES
from checkweb.patterns import regex
from checkweb.publishers.files import Files, ending_of, folder_of, join, join_folder
from checkweb.publishers.github import GitHub
from checkweb.publishers.jekyll.pages import Pages
from checkweb.publishers.jekyll.plugins import Plugins
from checkweb.publishers.jekyll.syntax import (
    MARKDOWN,
    SYNTAXES,
    SYNTAXES_ALSO_FOR_GITHUB,
    kramdown_slug,
    liquid_may_add,
)
from checkweb.publishers.settings import read_settings
from checkweb.publishers.slugs import github_slug, with_own_ids
from checkweb.publishers.targets import NEEDS_BUILD, WORKS, Dead, File, Flawed, Outside, Target, is_absolute, split
from checkweb.publishers.templating.ids import TemplateIds
from checkweb.publishers.templating.site import TemplatedSite, heading_lines, without_links_and_tags

_KEY_OF_ANOTHER_PROGRAM = (
    r"(?m)^(?:source_dir|public_dir|new_post_name|execute|sphinx|launch_buttons):"  # Hexo, Jupyter Book
)
_FROM_A_SETTING = regex(r"\{\{-?\s*site\.(?P<key>[\w.-]+?)\s*-?\}\}(?P<rest>[^{}]*)")
_OF_ANY_THEME = regex(r"/assets/(?:css|js|fonts|webfonts|lib|vendor)/|/assets/[^/]*\.(?:css|js|svg)$")


class Jekyll(TemplatedSite):
    name = "Jekyll"

    def __init__(self, files: Files, folder: str, settings_file: str) -> None:
        super().__init__(files, folder, settings_file)
        self._settings = settings = read_settings(files, settings_file)
        self._source = source = join_folder(folder, settings.text("source", "."))
        self._includes = join_folder(source, settings.text("includes_dir", "_includes"))
        self._layouts = join_folder(source, settings.text("layouts_dir", "_layouts"))
        self._plugins = Plugins(files, source, settings)
        self._pages = Pages(files, source, settings, self._plugins, self.front_matter)
        self._routes = self._pages.routes
        self._forge = GitHub(files)
        self.content = self.assets = [source]
        self.templates = [self._layouts, self._includes, f"{source}_data/"]
        self.syntaxes = SYNTAXES
        host = settings.text("url").rstrip("/") or "".join(
            f"https://{each}" for each in files.text(f"{source}CNAME").split()[:1]
        )
        self.site_url = f"{host}/{settings.text('baseurl').strip('/')}"
        self._slug = kramdown_slug if settings.text("kramdown.input").lower() == "kramdown" else github_slug

    @classmethod
    def recognise(cls, files: Files, folder: str, settings_file: str) -> Iterator[Self]:
        is_another_programs = (
            re.search(_KEY_OF_ANOTHER_PROGRAM, files.text(settings_file))
            or files.is_file(f"{folder}_toc.yml")
            or files.is_folder(f"{folder}layout")  # a theme for Hexo
        )
        if not is_another_programs:
            yield cls(files, folder, settings_file)

    def publishes(self, file: str) -> bool:
        return file.startswith(self._source) and ending_of(file) in SYNTAXES and self._pages.is_a_source(file)

    def syntax_of(self, file: str) -> Syntax | None:
        ending = ending_of(file)
        return (SYNTAXES_ALSO_FOR_GITHUB if ending in MARKDOWN and self._pages.is_plain(file) else SYNTAXES).get(ending)

    # Addresses.

    def address_of(self, file: str) -> str | None:
        return next(iter(self._pages.addresses_of(file)), None)

    def aliases_of(self, file: str) -> Iterable[str]:
        if not (addresses := self._pages.addresses_of(file)):
            return ()
        return [*addresses[1:], *("/" + each.lstrip("/") for each in self.front_matter(file).texts("redirect_from"))]

    def file_at(self, address: str) -> str | None:
        return super().file_at(address) or self._pages.other_outputs.get(address)

    def asset_at(self, path: str) -> str | None:
        return self._source + path if self._pages.is_copied_to(path) else None

    def at_address(self, address: str, fragment: str) -> Target:
        target = super().at_address(address, fragment)
        if isinstance(target, File) and self._is_faulty(target):
            # Translations may share a permalink, and a plug-in then keeps them apart.
            return NEEDS_BUILD if len(self._claims[self.address_of(target.name)]) > 1 else target
        return target

    def usual_name_for(self, address: str) -> str:
        return self._source + address[1:]

    @cached_property
    def _unknown_starts(self) -> tuple[str, ...]:
        """How the addresses start that have a placeholder which only a plug-in knows."""
        addresses = (
            each for file in self.sources for each in (*self._pages.addresses_of(file), *self.aliases_of(file))
        )
        return tuple({address.partition(":")[0] for address in addresses if ":" in address})

    @cached_property
    def _claims(self) -> defaultdict[str | None, list[str]]:
        claims: defaultdict[str | None, list[str]] = defaultdict(list)
        for file in self.sources:
            claims[self.address_of(file)].append(file)
        return claims

    def may_generate(self, address: str) -> bool:
        if super().may_generate(address) or self._plugins.make(address) or self._plugins.may_move_pages_to(address):
            return True
        if address.startswith(self._unknown_starts) or (self._has_a_theme and _OF_ANY_THEME.match(address)):
            return True
        first, _, rest = address[1:].partition("/")
        if self.base_path == "/" and first in self._names_of_the_repository and self.file_at(f"/{rest}"):
            return True  # GitHub Pages puts a project's site below its name, whatever the settings say
        return self._may_be_a_plugins(address, is_among_pages=self.answers_for(address))

    def _may_be_a_plugins(self, path: str, is_among_pages: bool) -> bool:
        """A plug-in is taken to fill folders of its own, and those that it names."""
        first = path.lstrip("/").partition("/")[0]
        return self._plugins.may_add_files and (not is_among_pages or self._plugins.names_folder(first))

    @property
    def _has_a_theme(self) -> bool:
        return any(map(self._settings.text, ("theme", "remote_theme"))) or self._plugins.is_on("default-layout")

    @property
    def _names_of_the_repository(self) -> tuple[str, str]:
        return self.files.top.resolve().name, self._settings.text("repository").rpartition("/")[2]

    # Where links lead.

    def resolve(self, link: Link, file: str) -> Target:
        target = super().resolve(link, file)
        if link.form == "undefined" and self._pages.is_plain(file) and "{%" not in self.files.text(file):
            return Flawed("undefined-reference")
        if link.form in ("link", "image", "html") and isinstance(target, Dead) and self._pages.is_plain(file):
            return self._on_the_forge(link, file) or target
        return target

    def _on_the_forge(self, link: Link, file: str) -> Target | None:
        """A page without front matter may have been written for the forge, so a link that works there is let be."""
        target = self._forge.resolve(link, file)
        if isinstance(target, File):
            return target if self.files.kind_of(target.name) or not link.written.startswith("/") else None
        return target if target is WORKS else None

    def resolve_tag(self, link: Link, file: str) -> Target | None:
        if link.form == "link-tag":
            return self._to_a_file(link.written.lstrip("/"))
        if link.form == "post-url":
            return self._to_a_post(link.written.lstrip("/"))
        if link.form not in ("filtered", "from-the-base", "from-the-host"):
            return self._to_a_url_in_the_settings(link.written) if "{{" in link.written else None
        if is_absolute(link.written) and link.form == "filtered":
            return Outside(link.written)
        path, fragment = split(link.written)
        if link.form == "from-the-host":  # the base path is often part of the setting `url`
            path = f"/{path.removeprefix(self.base_path).lstrip('/')}"
        return self.at_address("/" + join("", path), fragment)

    def _to_a_url_in_the_settings(self, written: str) -> Target | None:
        """For a link such as {{ site.repository }}/issues."""
        tag = _FROM_A_SETTING.fullmatch(written)
        start = self._settings.text(tag["key"]) if tag else ""
        return Outside(start + tag["rest"]) if tag and start.startswith(WEB_SCHEMES) else None

    def _to_a_file(self, path: str) -> Target:
        names = [self._source + path, self._source + self._routes.collections_folder + path]
        if (file := next(filter(self.files.is_file, names), None)) is None:
            is_among_pages = "/" in path and self.files.is_folder(folder_of(names[0]))
            may_be_added = "/_" not in f"/{path}" and self._may_be_a_plugins(path, is_among_pages)
            return NEEDS_BUILD if may_be_added else Dead(names[0])
        return File(file) if self._pages.is_written(file) else Dead(file)

    def _to_a_post(self, name: str) -> Target:
        post = self._pages.post_named(name) or f"{self._source}_posts/{name}.md"
        return File(post) if self.address_of(post) else Dead(post)

    def resolve_path(self, path: str, fragment: str, link: Link, file: str) -> Target:
        """Jekyll leaves a link to the browser, unless a plug-in takes it for the path of a file."""
        name = join(self._source if path.startswith("/") else folder_of(file), path)
        is_rewritten = link.form != "html" and self._rewrites_links_in(file)
        if is_rewritten and self.files.is_file(name) and name.startswith(self._source) and self._pages.is_written(name):
            return File(name, fragment)
        target = self.as_a_browser(path, fragment, file)
        if not isinstance(target, Dead) or ending_of(path) not in MARKDOWN or name.startswith("../"):
            return target
        return NEEDS_BUILD if self._plugins.may_rewrite_links and self.files.is_file(name) else Dead(name, fragment)

    def _rewrites_links_in(self, file: str) -> bool:
        place = self._routes.place_of(self._pages.path_of(file))
        is_covered = place and (place.collection == "pages" or self._settings.flag("relative_links.collections"))
        return bool(is_covered) and self._plugins.is_on("relative-links")

    def included_by(self, link: Link, file: str) -> str | None:
        names = join(self._includes, link.written), join(folder_of(file), link.written)
        return next(filter(self.files.is_file, names), None)

    # Anchors.

    def heading_anchors(self, markup: Markup, file: str) -> list[str]:
        return with_own_ids((heading.text for heading in markup.headings), self._slug)

    def anchors_missed_in(self, text: str) -> Iterable[str]:
        """kramdown finds headings inside HTML too, and turns -- and --- into dashes, which leave no trace."""
        lines = without_links_and_tags(heading_lines(text))
        without_dashes = [re.sub("---?", "", line) for line in lines]
        return ["markdown-toc", *with_own_ids(lines, self._slug), *with_own_ids(without_dashes, self._slug)]

    def may_add_anchor(self, file: str, anchor: str, text: str) -> bool:
        if self._plugins.may_add_anchor(anchor) or liquid_may_add(text, anchor):
            return True
        if self.front_matter(file).get("redirect_to"):
            return True
        if self._pages.is_plain(file) and self._forge.has_anchor(file, anchor):
            return True
        return TemplateIds("\n".join(self._layouts_of(file))).may_include(anchor)

    def _layouts_of(self, file: str) -> Iterator[str]:
        """The text of a page's layout, and of those around that one."""
        name, seen = self._routes.value(self._pages.path_of(file), "layout"), set()
        while isinstance(name, str) and name not in seen:
            seen.add(name)
            layout = f"{self._layouts}{name}.html"
            yield self.files.text(layout)
            name = self.front_matter(layout).get("layout")
