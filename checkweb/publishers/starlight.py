"""Starlight, on Astro. Links name addresses, which the build leaves as they are. Only images name files."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from checkweb.documents.markdown.dialect import MARKDOWN, MDX
from checkweb.documents.markup import Link, Markup
from checkweb.publishers.files import Files, ending_of, folder_of, join, without_ending
from checkweb.publishers.javascript.globs import PARAMETER, glob_matcher, route_matcher
from checkweb.publishers.javascript.site import JavaScriptSite
from checkweb.publishers.javascript.syntax import WithButtons, imported_pages
from checkweb.publishers.javascript.values import Computed, Setting, plugins_in
from checkweb.publishers.publisher import Publisher
from checkweb.publishers.slugs import github_slug, numbered
from checkweb.publishers.targets import NEEDS_BUILD, Target, is_absolute, split

_PACKAGE = "@astrojs/starlight"
_SYNTAXES = {
    **dict.fromkeys((".md", ".markdown", ".mdown", ".mkdn", ".mkd", ".mdwn"), WithButtons(MARKDOWN)),
    ".mdx": WithButtons(MDX.but(finders=(*MDX.finders, imported_pages))),
}
_ROUTE_ENDINGS = (".astro", ".html", ".js", ".ts")
_LINKS_FOR_A_HABIT = 20


class Starlight(JavaScriptSite):
    name = "Starlight"

    def __init__(self, files: Files, folder: str, settings_file: str) -> None:
        super().__init__(files, folder, settings_file)
        settings, integrations = self.settings, plugins_in(self.settings["integrations"])
        own = next((each.options for each in integrations if each.name == _PACKAGE), Setting(Computed()))
        self._source = settings["srcDir"].folder(folder, "src")
        self._docs, self._pages = self.real_folder(f"{self._source}content/docs/"), f"{self._source}pages/"
        self.content, self.assets = [self._docs, self._pages], [settings["publicDir"].folder(folder, "public")]
        self.templates = [settings_file, *(self._source + each for each in ("components/", "layouts/", "pages/"))]
        self.syntaxes = _SYNTAXES
        self.publish_at(settings["site"], settings["base"])
        self.plugins = [each for each in integrations if each.name != _PACKAGE] + plugins_in(own["plugins"])
        takers = settings["markdown"], *(each.options for each in integrations if each.name == "@astrojs/mdx")
        self.note_markdown_plugins(plugins_in(*(each for taker in takers for each in taker.all_named("Plugins$"))))
        self.has_own_links |= any(re.search("relative|obsidian|base-path", each.name) for each in self.plugins)
        self.has_own_routes = not settings["srcDir"].is_known or self._has_own_loader()
        for old, new in settings["redirects"].entries().items():
            self.redirects[f"/{old.strip('/')}"] = new.text() or new["destination"].text()
        is_bare = settings["trailingSlash"].text() == "never" or settings["build"]["format"].text() == "file"
        self._slash = "" if is_bare else "/"
        default = own["defaultLocale"].text("root")
        self._default_language = "" if default == "root" else f"/{default}"
        self._languages, self._knows_all_languages = set(own["locales"].entries()), own["locales"].is_wholly_known
        self._addresses: dict[str, str | None] = {}
        self._add_sidebar(own["sidebar"])

    @classmethod
    def recognise(cls, files: Files, folder: str, settings_file: str) -> Iterator[Publisher]:
        has_the_package = f'"{_PACKAGE}"' in files.text(f"{folder}package.json")
        if _PACKAGE in files.text(settings_file) or (has_the_package and files.is_folder(f"{folder}src/content/docs/")):
            yield cls(files, folder, settings_file)
        else:
            from checkweb.publishers.unknown import Other

            yield Other(files, folder, settings_file)

    def _has_own_loader(self) -> bool:
        names = (
            f"{self._source}content{joint}config.{ending}" for joint in "./" for ending in ("ts", "js", "mjs", "mts")
        )
        text = "".join(map(self.files.text, names))
        return "generateId" in text or ("loader" in text and "docsLoader()" not in text)

    def _add_sidebar(self, sidebar: Setting) -> None:
        for entry in sidebar.menu_entries("items"):
            for written in entry, entry["slug"], entry["link"]:
                self.add_to_menu(written, self._sidebar_entry)

    def _sidebar_entry(self, written: str) -> Target:
        path, fragment = split(written)
        return self.at_address(f"{self._default_language}/{join('', path)}", fragment)

    def is_source(self, file: str) -> bool:
        """A name that starts with "_" makes no page, but pages may import it."""
        return super().is_source(file) and "/." not in "/" + self.below_content(file)

    def address_of(self, file: str) -> str | None:
        if file not in self._addresses:
            self._addresses[file] = self._find_address(file)
        return self._addresses[file]

    def _find_address(self, file: str) -> str | None:
        if not file.startswith(tuple(self.content)) or ending_of(file) not in (*_SYNTAXES, ".mdoc"):
            return None
        path = without_ending(self.below_content(file))
        if file.startswith(self._pages):
            return None if "/_" in f"/{path}" else self._address_for(path)
        front_matter = self.front_matter(file)
        if path.rpartition("/")[2].startswith("_") or front_matter.flag("draft"):
            return None
        return self._address_for(front_matter.text("slug") or "/".join(map(github_slug, path.split("/"))))

    def _address_for(self, slug: str) -> str:
        path = f"/{unicodedata.normalize('NFC', slug).strip('/')}".removesuffix("/index").rstrip("/")
        return path + self._slash or "/"

    def file_at(self, address: str) -> str | None:
        """A page that a language lacks is shown in the default language."""
        if found := self._unread_pages.get(address.rstrip("/")) or super().file_at(address):
            return found
        first, _, rest = address[1:].partition("/")
        if self._is_a_language(first):
            original = f"{self._default_language}/{rest}"
        else:
            original = self._default_language + address if "root" in self._languages else address
        found = super().file_at(original)
        return found if found and found.startswith(self._docs) else None

    def _is_a_language(self, segment: str) -> bool:
        if self._knows_all_languages:
            return segment in self._languages
        return segment in self._languages or bool(re.fullmatch(r"[a-z]{2}(?:-[A-Za-z]{2,4})?", segment))

    @cached_property
    def _unread_pages(self) -> dict[str, str]:
        """Astro's own pages and those in Markdoc, by their addresses without a slash at the end."""
        pages = {}
        for file in self.files.below(self._pages):
            path = "/" + without_ending(file.removeprefix(self._pages))
            if ending_of(file) in _ROUTE_ENDINGS and "/_" not in path:
                pages[path.removesuffix("/index")] = file
        for file in self.files.below(self._docs):
            if file.endswith(".mdoc"):
                own = re.search(r"""(?m)^slug: *["']?([^\s"']+)""", self.files.text(file))
                pages[(self._address_for(own[1]) if own else self.address_of(file) or "").rstrip("/")] = file
        return pages

    def may_generate(self, address: str) -> bool:
        if self._is_a_dynamic_route(address.rstrip("/")):
            return True
        if address.endswith(".md") and any(
            route.endswith(".md") and _matches_all(route) for route in self._unread_pages
        ):
            page = address.removesuffix(".md")  # such a route publishes each page's text beside it
            return self.file_at(page) is not None or self.may_generate(page)
        if self._is_left_unchecked(address.strip("/")):
            return True
        if self.additions.has("blog") and re.search(r"/(?:tags|authors)/|/\d+/?$|/rss\.xml", address):
            return True
        return address.startswith(("/_astro/", "/pagefind/")) or super().may_generate(address)

    @cached_property
    def _is_left_unchecked(self) -> Callable[[str], bool]:
        """Links that the site's own validator is told to pass over lead to what is added later."""
        validators = (each for each in self.plugins if "links-validator" in each.name)
        patterns = [pattern.strip("/") for each in validators for pattern in each.options["exclude"].texts()]
        is_matched = glob_matcher(pattern for pattern in patterns if "*" in pattern)
        return lambda path: path in patterns or is_matched(path)

    @cached_property
    def _is_a_dynamic_route(self) -> Callable[[str], bool]:
        """Whether a route such as /blog/[name] may answer for an address."""
        return route_matcher(route for route in (*self._unread_pages, *self.redirects) if not _matches_all(route))

    def words_on_additions(self) -> str:
        """A page that may have any address, or code that writes redirects, is likely to mention those that it makes."""
        texts = [self.files.text(file) for route, file in self._unread_pages.items() if _matches_all(route)]
        redirects = self.settings["redirects"]
        return "\n".join([*texts, "" if redirects.is_wholly_known else redirects.words()])

    def resolve_in_a_page(self, link: Link, file: str) -> Target:
        if link.form == "include":
            return self.to_a_file(name) if (name := self._imported(link.written, file)) else NEEDS_BUILD
        is_local = not is_absolute(link.written)
        if is_local and self.address_of(file) is None and self.page_showing(file) == file:
            return NEEDS_BUILD  # a draft, or a part that no page is seen to import
        return super().resolve_in_a_page(link, file)

    def rewrites_links(self) -> bool:
        return self.has_own_links or self._links_files_by_habit

    @cached_property
    def _links_files_by_habit(self) -> bool:
        """Where many links name Markdown files, one of the plug-ins must be there to rewrite them."""
        links = (link.written for file in self.sources for link in self.markup_of(file).links if link.form == "link")
        to_files = {each for each in links if split(each)[0].endswith((".md", ".mdx")) and not is_absolute(each)}
        return len(to_files) >= _LINKS_FOR_A_HABIT and bool(self.markdown_plugins or self.plugins)

    def resolve_path(self, path: str, fragment: str, link: Link, file: str) -> Target:
        if link.form != "image" or (path.startswith("/") and not path.startswith("/src/")):
            return self.as_a_browser(path, fragment, file)
        if name := self._imported(path, file):
            return self.to_a_file(name, fragment)
        return (
            NEEDS_BUILD if path.startswith(("~", "@", "$")) else self.to_a_file(join(folder_of(file), path), fragment)
        )

    def included_by(self, link: Link, file: str) -> str | None:
        name = self._imported(link.written, file)
        return name if name and self.files.is_file(name) else None

    def _imported(self, written: str, file: str) -> str | None:
        """None for a package, or for an alias that is not known."""
        if written.startswith("."):
            return join(folder_of(file), written)
        if written.startswith(("src/", "/src/")):
            return join(self.folder, written)
        names = (
            join(folder, written.removeprefix(alias)) for alias, folder in self._aliases if written.startswith(alias)
        )
        return next(names, None)

    @cached_property
    def _aliases(self) -> list[tuple[str, str]]:
        """Those for folders in tsconfig.json, such as "~/" for "src/", the longest first."""
        options = self.modules.settings_in(f"{self.folder}tsconfig.json")["compilerOptions"]
        base = options["baseUrl"].folder(self.folder)
        paths = ((alias, folders.texts()) for alias, folders in options["paths"].entries().items())
        pairs = [(alias, folders[0]) for alias, folders in paths if alias.endswith("/*") and len(folders) == 1]
        return sorted(((alias[:-1], join(base, folder.removesuffix("*"))) for alias, folder in pairs), reverse=True)

    def has_anchor(self, file: str, fragment: str) -> bool | None:
        """A route of the site's own goes before Starlight's, and may show more than the page's source."""
        found = super().has_anchor(file, fragment)
        address = (self.address_of(file) or "").rstrip("/")
        return None if found is False and self._is_a_dynamic_route(address) else found

    def other_anchors(self, markup: Markup, file: str) -> Iterable[str]:
        """Astro joins hyphens outside code into a dash, which slugs drop. Before version 6 it cut off a last hyphen."""
        texts = [heading.text for heading in markup.headings]
        dashed = [re.sub("---?", "", text) for text in texts if "--" in text]
        slugs = [*numbered(map(github_slug, texts)), *map(github_slug, dashed)]
        return [*markup.ids, "_top", *slugs, *(slug[:-1] for slug in slugs if slug.endswith("-"))]


def _matches_all(route: str) -> bool:
    """Whether it has nothing but parameters, and perhaps the ending of Markdown."""
    return bool(route) and not PARAMETER.sub("", route).removesuffix(".md").strip("/")
