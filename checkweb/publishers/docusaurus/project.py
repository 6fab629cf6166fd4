"""Where Docusaurus puts its pages, and where it lets their links lead.

Each language is a build of its own, below a path such as /fr/, in which a translated file takes its original's place.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, partial
from typing import NamedTuple

from checkweb.documents.markup import Link, Markup
from checkweb.model.sites import files_served_at
from checkweb.publishers.docusaurus.sections import Docs, Section, classic_sections, sections_of
from checkweb.publishers.docusaurus.sidebars import category_paths, entries_in
from checkweb.publishers.docusaurus.syntax import COMMONMARK, DOCUSAURUS_MDX
from checkweb.publishers.files import Files, ending_of, folder_of, folders_above, join
from checkweb.publishers.javascript.site import JavaScriptSite, listed, looks_like_a_file, page_names
from checkweb.publishers.javascript.values import Computed, Setting, plugins_in
from checkweb.publishers.settings import Settings
from checkweb.publishers.slugs import github_slug, with_own_ids
from checkweb.publishers.targets import NEEDS_BUILD, Dead, File, Target, is_absolute, split

_MARKDOWN = (".md", ".mdx")
_PAGE_ENDINGS = (*_MARKDOWN, ".js", ".jsx", ".ts", ".tsx")


class Place(NamedTuple):
    """Where a source belongs."""

    section: Section
    language: str  # empty for the default one
    folder: str  # the section's own, or its translation's


class Docusaurus(JavaScriptSite):
    name = "Docusaurus"

    def __init__(self, files: Files, folder: str, settings_file: str) -> None:
        super().__init__(files, folder, settings_file)
        settings, markdown = self.settings, self.settings["markdown"]
        self._read_plugins()
        self._translations = settings["i18n"]["path"].folder(folder, "i18n")
        self._languages = [name for name, kind in files.listing(self._translations).items() if kind == "folder"]
        self._default_language = settings["i18n"]["defaultLocale"].text("en")
        self._places = {place.folder: place for place in self._all_places()}
        self.content = list(self._places)
        static = settings["staticDirectories"].items() or [Setting("static")]
        self.assets = [each.folder(folder, "static") for each in static]
        self.templates = [settings_file, *(folder + each for each in ("src/", "sidebars.js", "sidebars.ts"))]
        is_plain = markdown["format"].text() in ("detect", "md")
        self.syntaxes = {".md": COMMONMARK if is_plain else DOCUSAURUS_MDX, ".mdx": DOCUSAURUS_MDX}
        self.publish_at(settings["url"], settings["baseUrl"])
        self.has_own_routes |= bool(markdown["parseFrontMatter"]) or not all(each.is_known for each in self._sections)
        self.has_own_links = bool(markdown["preprocessor"]) or not markdown["hooks"]["onBrokenMarkdownLinks"].is_known
        self.has_own_slugs = bool(markdown["anchors"]["maintainCase"])
        keys = "beforeDefaultRemarkPlugins", "remarkPlugins", "rehypePlugins"
        self.note_markdown_plugins(plugins_in(*(each.options[key] for each in self._sections for key in keys)))
        self._place_in = cache(self._find_place)
        self._addresses: dict[str, str | None] = {}
        self._pages_of, self._ids_of = cache(self._find_pages), cache(self._find_ids)
        self._categories_of = cache(self._find_categories)
        self._add_menus()

    def _read_plugins(self) -> None:
        self._sections: list[Section] = []
        for plugin in plugins_in(*(self.settings[key] for key in ("presets", "plugins", "themes"))):
            if (sections := sections_of(self.files, self.folder, plugin)) is not None:
                self._sections += sections
            elif plugin.name.endswith("client-redirects"):
                self._read_redirects(plugin.options)
            else:
                self.plugins.append(plugin)
        # Some other preset or plug-in may wrap the usual ones. Then the usual folders are taken at a guess.
        kinds = {section.kind for section in self._sections}
        for section in classic_sections(self.files, self.folder, Setting(Computed())):
            if section.kind not in kinds and (not kinds or (self.plugins and self.files.is_folder(section.folder))):
                self._sections.append(section)
        for section in self._sections:
            section.folder = self.real_folder(section.folder)

    def _read_redirects(self, options: Setting) -> None:
        for redirect in options["redirects"].items():
            self.redirects |= {old.rstrip("/"): redirect["to"].text("?") for old in redirect["from"].texts()}
        self.has_own_routes |= not options.is_wholly_known or bool(options["fromExtensions"] or options["toExtensions"])

    def _all_places(self) -> Iterator[Place]:
        for section in self._sections:
            yield Place(section, "", section.folder)
            for language in self._languages:
                if self.files.is_folder(folder := self._translated(section, language)):
                    yield Place(section, "" if language == self._default_language else language, folder)

    def _translated(self, section: Section, language: str) -> str:
        return f"{self._translations}{language or self._default_language}/{section.translated}"

    # Menus.

    def _add_menus(self) -> None:
        theme = self.settings["themeConfig"]
        for menu in theme["navbar"]["items"], theme["footer"]["links"]:
            for entry in listed(menu, "items", "dropdownItemsBefore", "dropdownItemsAfter"):
                self.add_to_menu(entry["to"], self._menu_entry)
                self.add_to_menu(entry["href"], self._menu_entry)
        for docs in self._sections:
            if isinstance(docs, Docs) and docs.is_built:
                for entry in entries_in(self._sidebars_of(docs)):
                    self.add_to_menu(
                        entry["id"] if entry["type"].text() in ("doc", "ref") else entry, partial(self._doc, docs)
                    )
                    self.add_to_menu(entry["href"], self._menu_entry)

    def _sidebars_of(self, docs: Docs) -> Setting:
        return self.modules.settings_in(docs.sidebars) if docs.sidebars else Setting()

    def _menu_entry(self, written: str) -> Target:
        path, fragment = split(written)
        if not path or path.startswith("."):
            return NEEDS_BUILD
        return self.as_a_browser(self._with_base("/" + path.lstrip("/"), ""), fragment, self.settings_file)

    def _doc(self, docs: Docs, name: str) -> Target:
        """Old versions of Docusaurus wrote the version before the name."""
        ids = self._ids_of(docs)
        if found := ids.get(name) or ids.get(re.sub(r"^version-[^/]+/", "", name)):
            return File(found)
        names = page_names(docs.folder, name)
        may_be_added = not docs.is_known or self.may_be_written(*names) or self.may_add_page(docs.route + name)
        return NEEDS_BUILD if may_be_added else Dead(names[0])

    def _find_ids(self, docs: Docs) -> dict[str, str]:
        files = (file for file in self.files.below(docs.folder) if file.endswith(_MARKDOWN))
        return {docs.id_for(file.removeprefix(docs.folder), self.front_matter(file)): file for file in files}

    # Files and addresses.

    def _find_place(self, folder: str) -> Place | None:
        return next(filter(None, map(self._places.get, [*folders_above(folder), ""])), None)

    def is_source(self, file: str) -> bool:
        place = self._place_in(folder_of(file)) if file.endswith(_MARKDOWN) else None
        if place is None:
            return False
        path = file.removeprefix(place.folder)
        is_a_part = "/_" in f"/{path}"
        return not re.search(r"(?:^|/)(?:\.|node_modules/)", path) and (
            is_a_part or place.section.makes_a_page_of(path)
        )

    def below_content(self, file: str) -> str:
        place = self._place_in(folder_of(file))
        return file.removeprefix(place.folder) if place else file

    def address_of(self, file: str) -> str | None:
        if file not in self._addresses:
            place = self._place_in(folder_of(file))
            address = place and self._address_in_its_language(file, place)
            self._addresses[file] = f"/{place.language}{address}" if place and place.language and address else address
        return self._addresses[file]

    def _address_in_its_language(self, file: str, place: Place) -> str | None:
        """A translation is built only if its original is there."""
        section, path = place.section, file.removeprefix(place.folder)
        if not file.endswith(_PAGE_ENDINGS if section.kind == "pages" else _MARKDOWN):
            return None
        front_matter = self.front_matter(file) if file.endswith(_MARKDOWN) else Settings()
        if not section.makes_a_page_of(path) or front_matter.flag("draft"):
            return None
        if not self.files.is_file(section.folder + path):
            return None
        address = section.address_for(path, front_matter)
        slash = self.settings["trailingSlash"].value
        return address.rstrip("/") + "/" * slash or "/" if isinstance(slash, bool) else address

    def _find_pages(self, language: str) -> dict[str, str]:
        """One language's pages, by their addresses within it, without a slash at the end."""
        pages = {}
        for section in self._sections:
            translated = self._translated(section, language)
            for original in self.files.below(section.folder) if section.is_built else ():
                file = translated + original.removeprefix(section.folder)
                file = file if translated in self._places and self.files.is_file(file) else original
                if address := self.address_of(file):
                    pages[
                        (address if file == original or not language else address[len(language) + 1 :]).rstrip("/")
                    ] = file
        return pages

    def _split_language(self, address: str) -> tuple[str, str]:
        first, _, rest = address[1:].partition("/")
        return (first, f"/{rest}") if first in self._other_languages else ("", address)

    @cached_property
    def _other_languages(self) -> set[str]:
        languages = self.settings["i18n"]
        named = *languages["locales"].texts(), *languages["localeConfigs"].entries(), *self._languages
        return set(named) - {self._default_language}

    def file_at(self, address: str) -> str | None:
        language, address = self._split_language(address)
        path = address.rstrip("/").removesuffix("/index.html")
        if self.settings["trailingSlash"].value is False:
            path = path.removesuffix(".html")
        if page := self._pages_of(language).get(path):
            return page
        return next(filter(None, map(self.asset_at, files_served_at(address[1:]))), None)

    def addresses(self) -> Iterable[str]:
        return self._pages_of("")

    def sources_for(self, address: str) -> list[str]:
        address = self._split_language(address)[1]
        if looks_like_a_file(address.removesuffix(".html")):
            return [folder + address[1:] for folder in self.assets]
        sections = (each for each in self._sections if each.is_built and f"{address}/".startswith(each.route))
        names = []
        for section in sorted(sections, key=lambda each: -len(each.route)):
            names += page_names(section.folder, address[len(section.route) :].strip("/").removesuffix(".html"))
        return names or page_names(f"{self.folder}src/pages/", address.strip("/"))

    def may_generate(self, address: str) -> bool:
        address = self._split_language(address)[1]
        for section in self._sections:
            if section.is_built and f"{address}/".startswith(section.route):
                path = address[len(section.route) :].rstrip("/")
                if section.may_list_at(path) or (isinstance(section, Docs) and self._is_a_category(section, path)):
                    return True
        if address.rstrip("/").lower() in self._lower_case_addresses:
            return True  # its router takes no heed of case, though a host may
        return address.startswith(("/search", "/assets/files/", "/opensearch.xml")) or super().may_generate(address)

    @cached_property
    def _lower_case_addresses(self) -> set[str]:
        return {address.lower() for address in self._pages_of("")}

    def _is_a_category(self, docs: Docs, path: str) -> bool:
        """A label that is repeated gets a number."""
        if {path, re.sub(r"-\d+$", "", path)} & self._categories_of(docs):
            return True
        is_computed = docs.options["sidebarItemsGenerator"] or not self._sidebars_of(docs).is_wholly_known
        return path.startswith("category/") and bool(is_computed)

    def _find_categories(self, docs: Docs) -> set[str]:
        return set(category_paths(self.files, docs.folder, self._sidebars_of(docs)))

    def redirect_from(self, address: str) -> str | None:
        """The redirects are made in each language."""
        return super().redirect_from(self._split_language(address)[1])

    # Links.

    def resolve(self, link: Link, file: str) -> Target:
        if link.written.startswith("pathname://"):
            return NEEDS_BUILD  # the author's way to say that the target is none of Docusaurus's pages
        if link.form == "include":
            return self.to_a_file(name) if (name := self._imported(link.written, file)) else NEEDS_BUILD
        is_local = link.form != "menu" and not is_absolute(link.written)
        if is_local and self.address_of(file) is None and "/_" not in "/" + self.below_content(file):
            return NEEDS_BUILD  # a draft, or the translation of a page that has gone
        return super().resolve(link, file)

    def resolve_path(self, path: str, fragment: str, link: Link, file: str) -> Target:
        place = self._place_in(folder_of(file))
        if place is None:
            return NEEDS_BUILD
        if link.form == "html":
            return self._from_a_tag(path, fragment, file, place)
        if path.lower().endswith(_MARKDOWN) and link.form != "image":
            return self._to_a_page(path, fragment, file, place)
        if link.form == "image" or path.startswith("@site/") or ending_of(path) not in ("", ".html"):
            asset = self._asset(path, fragment, file)
            if isinstance(asset, File) or link.form == "image" or path.startswith("@site/"):
                return asset
        return self._by_the_router(path, fragment, file, place)

    def _to_a_page(self, path: str, fragment: str, file: str, place: Place) -> Target:
        """A link to a Markdown file is rewritten if that is one of the same plug-in's pages, in the same build."""
        section, translated = place.section, self._translated(place.section, place.language)
        if path.startswith(("./", "../", "@site/")):
            folders = [self.folder if path.startswith("@") else folder_of(file)]
        else:
            folders = [*([] if path.startswith("/") else [folder_of(file)]), translated, section.folder, self.folder]
        names = [join(folder, path.removeprefix("@site/")) for folder in folders]
        if place.language and place.language not in self.settings["i18n"]["locales"].texts():
            # Nothing shows that this language is built from these files alone, so an original may stand in.
            names += [name.replace(translated, section.folder, 1) for name in names]
        for name in names:
            target = self._place_in(folder_of(name))
            is_ours = target and (target.section.kind, target.section.id) == (section.kind, section.id)
            if is_ours and self.files.is_file(name) and self.address_of(name):
                return File(name, fragment)
        if isinstance(left := self._by_the_router(path, fragment, file, place), File):
            return left
        if self.has_own_routes and any(map(self.files.is_file, names)):
            return NEEDS_BUILD
        name = next(filter(self.files.is_file, names), join(section.folder, path) if path[0] == "/" else names[0])
        original = name.replace(translated, section.folder, 1)
        if not self.files.is_file(original) and self.may_be_added(
            original, section.route + original.removeprefix(section.folder)
        ):
            return NEEDS_BUILD
        return Dead(name, fragment)

    def may_be_added(self, name: str, address: str) -> bool:
        return self.may_be_written(name) or self.may_add_page(address.removesuffix(ending_of(address)))

    def _asset(self, path: str, fragment: str, file: str) -> Target:
        if path.startswith("/"):
            names = [join(folder, path) for folder in self.assets]
            return self.to_a_file(next(filter(self.files.is_file, names), names[0]), fragment)
        return self.to_a_file(self._imported(path, file) or join(folder_of(file), path), fragment)

    def _by_the_router(self, path: str, fragment: str, file: str, place: Place) -> Target:
        target = self.as_a_browser(self._with_base(path, place.language) if path[0] == "/" else path, fragment, file)
        return NEEDS_BUILD if isinstance(target, Dead) and not place.section.is_built else target

    def _from_a_tag(self, path: str, fragment: str, file: str, place: Place) -> Target:
        """<Link> goes by the router. Other tags go by the browser, whose host may add a slash to an address."""
        routed = self._by_the_router(path, fragment, file, place)
        if not self.fails(routed):
            return routed
        own = self.address_of(self.page_showing(file)) or "/"
        left = self.as_a_browser(path if path[0] == "/" else f"{self.base_path}{own[1:]}/{path}", fragment, file)
        return left if isinstance(left, File) and not self.fails(left) else routed

    def _with_base(self, path: str, language: str) -> str:
        base = f"{self.base_path}{language}/" if language else self.base_path
        return path if f"{path}/".startswith(base) else base + path[1:]

    def included_by(self, link: Link, file: str) -> str | None:
        name = self._imported(link.written, file)
        return name if name and self.files.is_file(name) else None

    def _imported(self, written: str, file: str) -> str | None:
        if written.startswith("@site/"):
            return join(self.folder, written.removeprefix("@site/"))
        return join(folder_of(file), written) if written.startswith(".") else None

    # Anchors.

    def heading_anchors(self, markup: Markup, file: str) -> list[str]:
        """A heading of the first level uses up its slug, but the theme shows it without an anchor."""
        anchors = with_own_ids((heading.text for heading in markup.headings), github_slug)
        return [anchor if heading.level > 1 else "" for heading, anchor in zip(markup.headings, anchors, strict=True)]
