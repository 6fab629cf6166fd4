"""The publisher that Docusaurus, VitePress and Starlight derive from."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING
from urllib.parse import unquote

from checkweb.documents.markup import Link, Syntax
from checkweb.patterns import regex
from checkweb.publishers.files import (
    Files,
    ending_of,
    folder_of,
    folders_above,
    join,
    looks_like_an_asset,
    without_ending,
)
from checkweb.publishers.javascript.modules import Modules
from checkweb.publishers.javascript.syntax import Menu
from checkweb.publishers.javascript.values import Plugin, Quoted, Setting
from checkweb.publishers.publisher import Publisher
from checkweb.publishers.slugs import letters_of
from checkweb.publishers.targets import NEEDS_BUILD, Dead, File, Outside, Target, is_absolute, split

if TYPE_CHECKING:
    from checkweb.publishers.javascript.additions import Additions
    from checkweb.publishers.javascript.components import Components

MenuEntry = Callable[[str], Target]  # says where the string of an entry leads
_PAGES_THAT_ARE_NOT_READ = (".js", ".jsx", ".ts", ".tsx", ".astro", ".html", ".mdoc")
# A footnote, a tab, or a parameter for a script.
_NAMES_NO_SECTION = regex(r"user-content-fn|footnote(?:s?$|-label|-?ref|-?\d)|fn(?:ref)?\d|tab-|.*=")
_LINKING_COMPONENTS = ("Link", "LinkCard", "LinkButton", "VPLink", "VPButton")


class JavaScriptSite(Publisher):
    """A subclass fills in these, beside what every publisher has.

    plugins          those that may add pages
    redirects        from addresses without a slash at their end, to addresses or URLs
    has_own_routes   code that cannot be followed gives the pages their addresses
    has_own_links    such code may rewrite links
    has_own_slugs    such code names the headings
    has_own_base     the base path is computed
    """

    has_own_routes = has_own_links = has_own_slugs = has_own_base = False

    def __init__(self, files: Files, folder: str, settings_file: str) -> None:
        super().__init__(files, folder, settings_file)
        self.modules = Modules(files)
        self.settings = self.modules.settings_in(settings_file)
        self.plugins: list[Plugin] = []
        self.markdown_plugins: list[Plugin] = []
        self.redirects: dict[str, str] = {}
        self._menus: dict[str, Menu] = {}
        self._entries: dict[str, list[MenuEntry]] = {}  # by the form of the link

    def publish_at(self, site: Setting, base: Setting) -> None:
        """Of the values that a computed base may have, the longest is the one that links would spell out."""
        origin = re.match(r"https?://(?!localhost\b)[^/]+", site.text())
        path = max((text for text in base.texts() if not is_absolute(text)), key=len, default="").strip("./")
        self.site_url = (origin[0] if origin and base.is_known else "") + (f"/{path}/" if path else "/")
        self.has_own_base = not base.is_known

    def real_folder(self, folder: str) -> str:
        """Sites often link their folder of pages to one that lies elsewhere in the repository."""
        real = self.files.real_name(folder[:-1]) if folder else None
        return f"{real}/" if real else folder

    # Menus.

    def add_to_menu(self, entry: Setting, leads_to: MenuEntry) -> None:
        """Only a string that stands in a file as it is can be reported there.

        Its meaning depends on its place in the settings, so each gets a form of link of its own.
        """
        if isinstance(written := entry.value, Quoted):
            file, form = written.file, f"menu {written.file} {written.span[0]}"
            if file not in self._menus:
                self._menus[file] = Menu(self.modules.module(file).text)
            if form not in self._entries:
                self._menus[file].links.append(Link(str(written), form, written.span))
            self._entries.setdefault(form, []).append(leads_to)

    def publishes(self, file: str) -> bool:
        return file in self._menus or self.is_source(file)

    def is_source(self, file: str) -> bool:
        return super().publishes(file)

    def syntax_of(self, file: str) -> Syntax | None:
        return self._menus.get(file) or super().syntax_of(file)

    # Links.

    def resolve(self, link: Link, file: str) -> Target:
        if link.form not in self._entries:
            return self.resolve_in_a_page(link, file)
        if is_absolute(link.written):
            return NEEDS_BUILD if link.written.startswith("pathname:") else Outside(link.written)
        targets = [leads_to(link.written) for leads_to in self._entries[link.form]]
        return next((each for each in targets if not isinstance(each, Dead)), targets[0])

    def resolve_in_a_page(self, link: Link, file: str) -> Target:
        target = super().resolve(link, file)
        if link.form == "html":
            return NEEDS_BUILD if isinstance(target, Dead) and self._is_a_property(link, file) else target
        may_name_a_file = isinstance(target, Dead) or (target is NEEDS_BUILD and not is_absolute(link.written))
        return (self._as_rewritten(link, file) if may_name_a_file and self.rewrites_links() else None) or target

    def _is_a_property(self, link: Link, file: str) -> bool:
        """A component may do anything with its properties."""
        pattern = rf"""<([A-Z][\w.]*)\s[^<>]*["']{re.escape(link.written)}["']"""
        return any(name not in _LINKING_COMPONENTS for name in re.findall(pattern, self.files.text(file)))

    def rewrites_links(self) -> bool:
        return self.has_own_links

    def _as_rewritten(self, link: Link, file: str) -> Target | None:
        """A plug-in may turn a file's name into its page's address, or send it to the forge, or fill in a variable."""
        path, fragment = split(link.written)
        folders = (*self.content, self.folder, "") if path.startswith("/") else (folder_of(file),)
        stems = (re.sub(r"\.mdx?$|/$", "", join(folder, path)) for folder in folders)
        names = (stem + ending for stem in stems for ending in (".md", ".mdx", ""))
        if found := next(filter(self.files.kind_of, names), None):
            return File(found, fragment) if self.files.is_file(found) and self.address_of(found) else NEEDS_BUILD
        is_generated = self.may_be_written(join(folder_of(file), path))
        return NEEDS_BUILD if is_generated or re.search(r"[{%$@]", path) else None

    def fails(self, target: Target) -> bool:
        """Whether it is dead, or its anchor is not known to be there."""
        if isinstance(target, File) and target.fragment:
            return not self.has_anchor(target.name, target.fragment)
        return isinstance(target, Dead)

    def to_a_file(self, name: str, fragment: str = "") -> Target:
        """The target for a file that the bundler imports, which need not be published."""
        if self.files.is_file(name):
            return File(name, fragment)
        return NEEDS_BUILD if self.may_be_written(name) or "node_modules/" in name else Dead(name, fragment)

    def at_address(self, address: str, fragment: str) -> Target:
        """A redirect of the generator's own is a page that sends the browser on, and may lose the fragment."""
        further = self.redirect_from(address)
        if further is not None and not self.file_at(address):
            found = self.file_at(split(further)[0]) if further.startswith("/") else None
            return File(found) if found else NEEDS_BUILD
        target = super().at_address(address, fragment)
        return Dead(self.sources_for(address)[0], fragment) if isinstance(target, Dead) else target

    def redirect_from(self, address: str) -> str | None:
        return self.redirects.get(address.rstrip("/"))

    def sources_for(self, address: str) -> list[str]:
        """The names that a source for this address might have, the likeliest first."""
        path = address.strip("/").removesuffix(".html")
        if looks_like_an_asset(path):
            return [folder + path for folder in (*self.assets, *self.content[:1])]
        return [*self.beside_its_neighbours(path), *page_names(self.content[0], path)]

    def beside_its_neighbours(self, path: str) -> list[str]:
        """A missing page would lie where most of the pages beside its address lie, and end as they do."""
        neighbours = self._neighbours.get(folder_of(path))
        if not neighbours or ending_of(path) in (".md", ".mdx"):
            return []
        folder, ending = neighbours.most_common(1)[0][0]
        return [folder + (path.rpartition("/")[2] or "index") + ending]

    @cached_property
    def _neighbours(self) -> dict[str, Counter[tuple[str, str]]]:
        neighbours: dict[str, Counter[tuple[str, str]]] = {}
        for address, file in self.pages().items():
            if without_ending(file).rpartition("/")[2].lower() not in ("index", "readme") and self.syntax_of(file):
                neighbours.setdefault(folder_of(address.strip("/")), Counter())[folder_of(file), ending_of(file)] += 1
        return neighbours

    # What only a build can tell.

    def may_generate(self, address: str) -> bool:
        if address.rstrip("/") in ("/404", "/404.html") or re.fullmatch(r"/sitemap[\w-]*\.xml", address):
            return True
        path = address.strip("/").removesuffix(".html")
        may_have_moved = self.has_own_routes or (self.has_own_base and not self._known_folder_of(path))
        if (may_have_moved and self._has_a_namesake(path)) or self._has_a_markdown_twin(address):
            return True
        return self.may_add_page(path) or self.may_be_written(*self.sources_for(address))

    def may_add_page(self, address: str) -> bool:
        path = address.strip("/")
        known = self._known_folder_of(path)
        first, _, rest = path.removeprefix(known).partition("/")
        if rest and self.file_at(f"/{known}{first}/"):  # as when a relative link lacks a "../"
            return self.additions.mentions(first) or self.additions.may_include(rest)
        return self.additions.may_include(path.removeprefix(known))

    def _known_folder_of(self, path: str) -> str:
        return next((folder for folder in folders_above(path) if folder in self._folders), "")

    def _has_a_markdown_twin(self, address: str) -> bool:
        """Plug-ins for language models publish each page's text beside it."""
        has_plugin = address.endswith(".md") and self.additions.has("llm|copy-page|markdown|page-actions")
        return has_plugin and self.file_at(without_ending(address)) is not None

    def may_be_written(self, *names: str) -> bool:
        """A walk of the sources enters neither what git ignores nor a symbolic link."""
        if any(self.files.real_name(folder_of(name)) != folder_of(name) for name in names):
            return True
        return self.additions.is_ignored_by_git(names)

    def _has_a_namesake(self, path: str) -> bool:
        """Code that moves pages still takes their names from their files, their front matter or the settings."""
        return letters_of(path.rpartition("/")[2].removesuffix(".md")) in self._names

    @cached_property
    def _names(self) -> str:
        front_matters = (self.markup_of(file).front_matter for file in self.sources)
        in_menus = {link.written for menu in self._menus.values() for link in menu.links}
        settings = (line for line in self.settings.words().splitlines() if line.strip('"') not in in_menus)
        return "\n".join(map(letters_of, (*self.files.below(self.folder), *self.sources, *front_matters, *settings)))

    def pages(self) -> dict[str, str]:
        """The site's pages, by their addresses."""
        return {address: file for file in self.sources if (address := self.address_of(file))}

    @cached_property
    def _folders(self) -> set[str]:
        """The folders of the site that hold pages or assets."""
        assets = (file.removeprefix(folder) for folder in self.assets for file in self.files.below(folder))
        paths = {folder_of(path) for path in (*(address.strip("/") for address in self.pages()), *assets)}
        return {folder for path in paths for folder in folders_above(path)}

    @cached_property
    def additions(self) -> "Additions":
        from checkweb.publishers.javascript.additions import Additions

        return Additions(self.files, self.folder, self.plugins, self.words_on_additions())

    def words_on_additions(self) -> str:
        """More text that may mention what a build adds."""
        return ""

    # Anchors.

    def has_anchor(self, file: str, fragment: str) -> bool | None:
        if self.syntax_of(file) is None:
            is_an_asset = file.startswith(tuple(self.assets)) or ending_of(file) not in _PAGES_THAT_ARE_NOT_READ
            return True if is_an_asset else None
        found = super().has_anchor(file, fragment)
        if found is not False:
            return found
        name = unquote(fragment)
        if self.address_of(file) is None or _NAMES_NO_SECTION.match(name):
            return None
        if self.has_own_slugs and letters_of(name) in map(letters_of, self.anchors_of(file).names):
            return None
        if len(letters_of(name)) > 3 and letters_of(name) in self._own_plugins_letters:
            return None  # a plug-in may add this heading
        pages = file, *filter(None, self.parts_of(file))
        return None if any(self._components.may_add_anchor(page, name) for page in pages) else False

    @cached_property
    def _own_plugins_letters(self) -> str:
        plugins = (each for each in (*self.plugins, *self.markdown_plugins) if not each.name)
        return "\n".join(letters_of(plugin.item.words()) for plugin in plugins)

    @cached_property
    def _components(self) -> "Components":
        from checkweb.publishers.javascript.components import Components

        return Components(self.files, self.folder)

    def note_markdown_plugins(self, plugins: Iterable[Plugin]) -> None:
        """A package's name tells what it does, and so does the code of a plug-in of the project's own."""
        for plugin in plugins:
            self.markdown_plugins.append(plugin)
            words = plugin.name if plugin.name and not plugin.name.startswith((".", "<")) else plugin.item.words()
            is_unknown = not words.strip() or words.startswith('"')
            links = re.search(r"(?i)(?<!auto)(?<!external-)link|\.url\b|href|relative", words)
            self.has_own_links |= is_unknown or bool(links)
            self.has_own_slugs |= is_unknown or bool(re.search(r"(?i)slug|heading-?id|header-?id", words))


def page_names(folder: str, path: str) -> list[str]:
    if ending_of(path) in (".md", ".mdx"):
        return [folder + path]
    return [f"{folder}{path or 'index'}{ending}" for ending in (".md", ".mdx", "/index.md", "/index.mdx")]
