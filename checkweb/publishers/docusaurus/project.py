"""Where Docusaurus lets links lead."""

from functools import cached_property, partial

from checkweb.documents.markup import Link, Markup
from checkweb.model.sites import files_served_at
from checkweb.publishers.docusaurus.routes import MARKDOWN, ContentFolder, Routes
from checkweb.publishers.docusaurus.sections import Docs, Section, classic_sections, sections_of
from checkweb.publishers.docusaurus.sidebars import Sidebars
from checkweb.publishers.docusaurus.syntax import COMMONMARK, DOCUSAURUS_MDX
from checkweb.publishers.files import Files, ending_of, folder_of, join, looks_like_an_asset, without_ending
from checkweb.publishers.javascript.site import JavaScriptSite, page_names
from checkweb.publishers.javascript.values import Computed, Setting, plugins_in
from checkweb.publishers.slugs import github_slug, with_own_ids
from checkweb.publishers.targets import NEEDS_BUILD, Dead, File, Target, is_absolute, split

_MARKDOWN_PLUGINS = ("beforeDefaultRemarkPlugins", "remarkPlugins", "rehypePlugins")
_THEME_ADDRESSES = ("/search", "/search/", "/opensearch.xml")


class Docusaurus(JavaScriptSite):
    name = "Docusaurus"

    def __init__(self, files: Files, folder: str, settings_file: str) -> None:
        super().__init__(files, folder, settings_file)
        settings, markdown = self.settings, self.settings["markdown"]
        sections = self._read_plugins()
        self._routes = Routes(files, folder, settings, sections, self.front_matter)
        self.content = list(self._routes.places)
        self.assets = [each.folder(folder, "static") for each in settings["staticDirectories"].items() or [Setting()]]
        self.templates = [settings_file, *(folder + each for each in ("src/", "sidebars.js", "sidebars.ts"))]
        is_plain = markdown["format"].text() in ("detect", "md")
        self.syntaxes = {".md": COMMONMARK if is_plain else DOCUSAURUS_MDX, ".mdx": DOCUSAURUS_MDX}
        self.publish_at(settings["url"], settings["baseUrl"])
        self.has_own_routes |= bool(markdown["parseFrontMatter"]) or not all(each.is_known for each in sections)
        self.has_own_links = bool(markdown["preprocessor"]) or not markdown["hooks"]["onBrokenMarkdownLinks"].is_known
        self.has_own_slugs = bool(markdown["anchors"]["maintainCase"])
        self.note_markdown_plugins(plugins_in(*(each.options[key] for each in sections for key in _MARKDOWN_PLUGINS)))
        self._sidebars: dict[Section, Sidebars] = {}
        self._add_menus(sections)

    def _read_plugins(self) -> list[Section]:
        sections: list[Section] = []
        for plugin in plugins_in(*(self.settings[key] for key in ("presets", "plugins", "themes"))):
            if (own := sections_of(self.files, self.folder, plugin)) is not None:
                sections += own
            elif plugin.name.endswith("client-redirects"):
                self._read_redirects(plugin.options)
            else:
                self.plugins.append(plugin)
        # Some other preset or plug-in may wrap the usual ones. Then the usual folders are taken at a guess.
        kinds = {section.kind for section in sections}
        for section in classic_sections(self.files, self.folder, Setting(Computed())):
            if section.kind not in kinds and (not kinds or (self.plugins and self.files.is_folder(section.folder))):
                sections.append(section)
        for section in sections:
            section.folder = self.real_folder(section.folder)
        return sections

    def _read_redirects(self, options: Setting) -> None:
        for redirect in options["redirects"].items():
            self.redirects |= {old.rstrip("/"): redirect["to"].text() for old in redirect["from"].texts()}
        self.has_own_routes |= not options.is_wholly_known or bool(options["fromExtensions"] or options["toExtensions"])

    # Menus.

    def _add_menus(self, sections: list[Section]) -> None:
        theme = self.settings["themeConfig"]
        for menu in theme["navbar"]["items"], theme["footer"]["links"]:
            for entry in menu.menu_entries("items", "dropdownItemsBefore", "dropdownItemsAfter"):
                self.add_to_menu(entry["to"], self._menu_entry)
                self.add_to_menu(entry["href"], self._menu_entry)
        for docs in sections:
            if isinstance(docs, Docs) and docs.is_built:
                self._sidebars[docs] = Sidebars(self.modules, docs, self.front_matter)
                for entry in self._sidebars[docs].entries():
                    name = entry["id"] if entry["type"].text() in ("doc", "ref") else entry
                    self.add_to_menu(name, partial(self._sidebar_entry, docs))
                    self.add_to_menu(entry["href"], self._menu_entry)

    def _menu_entry(self, written: str) -> Target:
        path, fragment = split(written)
        if not path or path.startswith("."):
            return NEEDS_BUILD  # it depends on the page that shows the menu
        return self.as_a_browser(self._with_base("/" + path.lstrip("/"), ""), fragment, self.settings_file)

    def _sidebar_entry(self, docs: Docs, name: str) -> Target:
        if found := self._sidebars[docs].file_named(name):
            return File(found)
        names = [*self.beside_its_neighbours(docs.route[1:] + name), *page_names(docs.folder, name)]
        may_be_added = self.may_be_written(*names) or self.may_add_page(docs.route + name)
        return Dead(names[0]) if docs.has_known_ids and not may_be_added else NEEDS_BUILD

    # Files and addresses.

    def is_source(self, file: str) -> bool:
        return self._routes.is_source(file)

    def below_content(self, file: str) -> str:
        place = self._routes.place_of(file)
        return file.removeprefix(place.folder) if place else file

    def address_of(self, file: str) -> str | None:
        return self._routes.address_of(file)

    def pages(self) -> dict[str, str]:
        return self._routes.pages_of("")

    def file_at(self, address: str) -> str | None:
        if page := self._routes.page_at(address):
            return page
        path = self._routes.split_language(address)[1][1:]
        return next(filter(None, map(self.asset_at, files_served_at(path))), None)

    def sources_for(self, address: str) -> list[str]:
        path = self._routes.split_language(address)[1].strip("/").removesuffix(".html")
        if looks_like_an_asset(path):
            return [folder + path for folder in self.assets]
        sections = self._routes.sections_at(f"/{path}")
        deepest = [(section, rest) for section, rest in sections if section.route == sections[0][0].route]
        names = [name for section, rest in deepest for name in page_names(section.folder, rest)]
        return [*self.beside_its_neighbours(path), *(names or page_names(f"{self.folder}src/pages/", path))]

    def may_generate(self, address: str) -> bool:
        for section, path in self._routes.sections_at(address):
            if section.may_list_at(path) or (section in self._sidebars and self._sidebars[section].may_list_at(path)):
                return True
        address = self._routes.split_language(address)[1]
        if address.rstrip("/").lower().removesuffix(".html") in self._lower_case_addresses:
            return True  # its router takes no heed of case or of ".html", though a host may
        return address in _THEME_ADDRESSES or address.startswith("/assets/files/") or super().may_generate(address)

    @cached_property
    def _lower_case_addresses(self) -> set[str]:
        return {address.lower() for address in self.pages()}

    def redirect_from(self, address: str) -> str | None:
        """The redirects are made in each language."""
        return super().redirect_from(self._routes.split_language(address)[1])

    # Links.

    def resolve_in_a_page(self, link: Link, file: str) -> Target:
        if link.written.startswith("pathname://"):
            return NEEDS_BUILD  # the author's way to say that the target is none of Docusaurus's pages
        is_local, place = not is_absolute(link.written), self._routes.place_of(file)
        if is_local and place and place.section.is_retired:
            return NEEDS_BUILD
        if link.form == "include":
            return self.to_a_file(name) if (name := self._imported(link.written, file)) else NEEDS_BUILD
        if is_local and self.address_of(file) is None and not self._routes.is_a_part(file):
            return NEEDS_BUILD  # a draft, or the translation of a page that has gone
        return super().resolve_in_a_page(link, file)

    def resolve_path(self, path: str, fragment: str, link: Link, file: str) -> Target:
        place = self._routes.place_of(file)
        if place is None:
            return NEEDS_BUILD
        if link.form == "html":
            return self._from_a_tag(path, fragment, file, place)
        if path.lower().endswith(MARKDOWN) and link.form != "image":
            return self._to_a_page(path, fragment, file, place)
        if link.form == "image" or path.startswith("@site/"):
            return self._to_an_asset(path, fragment, file)
        if ending_of(path) not in ("", ".html") and isinstance(asset := self._to_an_asset(path, fragment, file), File):
            return asset
        return self._by_the_router(path, fragment, file, place)

    def _to_a_page(self, path: str, fragment: str, file: str, place: ContentFolder) -> Target:
        """A link to a Markdown file is rewritten if that is a page of the same plug-in. Otherwise it stays as it is."""
        section, translated = place.section, self._routes.translated_folder(place.section, place.language)
        names = [join(folder, path.removeprefix("@site/")) for folder in self._folders_to_try(path, file, place)]
        originals = [name.replace(translated, section.folder, 1) for name in names]
        # A language that the settings do not list may be put together by a script, with originals for what it lacks.
        may_use_originals = place.language not in self._routes.listed_languages
        candidates = names + originals if may_use_originals else names
        for name in candidates:
            target = self._routes.place_of(name)
            is_ours = target and (target.section.kind, target.section.id) == (section.kind, section.id)
            if is_ours and self.files.is_file(name) and self.address_of(name):
                return File(name, fragment)
        if isinstance(as_it_is := self._by_the_router(path, fragment, file, place), File):
            return as_it_is
        if existing := next(filter(self.files.is_file, names), None):
            return Dead(existing, fragment) if section.is_known else NEEDS_BUILD
        address = section.route + without_ending(originals[0]).removeprefix(section.folder)
        if self.may_be_written(names[0], originals[0]) or self.may_add_page(address):
            return NEEDS_BUILD
        return Dead(names[0], fragment)

    def _folders_to_try(self, path: str, file: str, place: ContentFolder) -> list[str]:
        if path.startswith("@site/"):
            return [self.folder]
        if path.startswith(("./", "../")):
            return [folder_of(file)]
        translated = self._routes.translated_folder(place.section, place.language)
        tops = [*([translated] if translated in self._routes.places else []), place.section.folder, self.folder]
        return tops if path.startswith("/") else [folder_of(file), *tops]

    def _to_an_asset(self, path: str, fragment: str, file: str) -> Target:
        if path.startswith("/"):
            names = [join(folder, path) for folder in self.assets]
            return self.to_a_file(next(filter(self.files.is_file, names), names[0]), fragment)
        return self.to_a_file(self._imported(path, file) or join(folder_of(file), path), fragment)

    def _by_the_router(self, path: str, fragment: str, file: str, place: ContentFolder) -> Target:
        target = self.as_a_browser(self._with_base(path, place.language) if path[0] == "/" else path, fragment, file)
        return NEEDS_BUILD if isinstance(target, Dead) and not place.section.is_built else target

    def _from_a_tag(self, path: str, fragment: str, file: str, place: ContentFolder) -> Target:
        """<Link> goes by the router. Other tags go by the browser, whose host may add a slash to an address."""
        routed = self._by_the_router(path, fragment, file, place)
        if not self.fails(routed):
            return routed
        own = self.address_of(self.page_showing(file)) or "/"
        as_it_is = self.as_a_browser(path if path[0] == "/" else f"{self.base_path}{own[1:]}/{path}", fragment, file)
        return as_it_is if isinstance(as_it_is, File) and not self.fails(as_it_is) else routed

    def _with_base(self, path: str, language: str) -> str:
        base = f"{self.base_path}{language}/" if language else self.base_path
        return path if f"{path}/".startswith(base) else base + path[1:]

    def included_by(self, link: Link, file: str) -> str | None:
        name = self._imported(link.written, file)
        return name if name and self.files.is_file(name) else None

    def _imported(self, written: str, file: str) -> str | None:
        """None for a package, or for an alias of the project's own."""
        if written.startswith(("@site/", "/")):
            return join(self.folder, written.removeprefix("@site/"))
        return join(folder_of(file), written) if written.startswith(".") else None

    def heading_anchors(self, markup: Markup, file: str) -> list[str]:
        """A heading of the first level uses up its slug, but the theme shows it without an anchor."""
        anchors = with_own_ids((heading.text for heading in markup.headings), github_slug)
        return [anchor if heading.level > 1 else "" for heading, anchor in zip(markup.headings, anchors, strict=True)]
