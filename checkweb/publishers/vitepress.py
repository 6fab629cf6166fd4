"""VitePress. A page's address is its file's path, and a link may name either."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from urllib.parse import unquote

from checkweb.documents.markdown.dialect import ATTRIBUTE_ID, MARKDOWN
from checkweb.documents.markdown.rewrites import replacing
from checkweb.documents.markup import Link, Markup, finder
from checkweb.patterns import regex
from checkweb.publishers.files import Files, ending_of, folder_of, folders_above, join
from checkweb.publishers.javascript.globs import PARAMETER, glob_matcher, route_matcher
from checkweb.publishers.javascript.modules import file_imported
from checkweb.publishers.javascript.site import JavaScriptSite
from checkweb.publishers.javascript.syntax import WithButtons
from checkweb.publishers.javascript.values import OTHER_KEYS, Setting, plugins_in
from checkweb.publishers.slugs import with_own_ids
from checkweb.publishers.targets import NEEDS_BUILD, File, Target, split

_INCLUDE = r"<!--\s*@include:\s*(?P<link>[^\s#{<>][^\n#{<>]{0,300}?)(?:[#{][^\s<>]*)?\s*-->"
_SNIPPET = r"<<(?<![^\n]<<)< +(?P<link>[^\s#{\[]+)(?= *[#{\[]|\s*$| *\n)"
_PAGE = WithButtons(
    MARKDOWN.but(
        # An include is written as a comment, and links in comments do not count.
        rewrites=(replacing(_INCLUDE, lambda include: "x" * len(include[0])),),
        finders=(finder("include", _INCLUDE), finder("snippet", _SNIPPET)),
        ids=(ATTRIBUTE_ID, r"""\{[^{}\n]*\bid=["']?([^\s"'{}]+)"""),
        name="vitepress",
    )
)
_PUNCTUATION = regex(r"""[\s~`!@#$%^&*()\-_+=\[\]{}|\\;:"'“”‘’<>,.?/]+""")
_ACCENTS_AND_CONTROLS = regex(r"[\u0300-\u036f\x00-\x1f]")
_EMOJI = regex(r":[a-z0-9_+-]+:")
_PLACEHOLDER = regex(r":(\w+)(\([^()]*\))?([*+]?)")
_MOST_PLACEHOLDERS = 4
_NEVER_A_SOURCE = regex(r"(?:^|/)(?:\.|node_modules/|dist/)")


def slug(heading: str) -> str:
    plain = heading if heading.isascii() else _ACCENTS_AND_CONTROLS.sub("", unicodedata.normalize("NFKD", heading))
    words = _PUNCTUATION.sub("-", plain).strip("-").lower()
    return f"_{words}" if "0" <= words[:1] <= "9" else words


class VitePress(JavaScriptSite):
    name = "VitePress"

    def __init__(self, files: Files, folder: str, settings_file: str) -> None:
        super().__init__(files, folder, settings_file)
        own, inherited = self.settings.value, self.settings["extends"].value
        if isinstance(own, dict) and isinstance(inherited, dict):
            self.settings = Setting(inherited | own)
        settings = self.settings
        self._pages = self.real_folder(settings["srcDir"].folder(folder))
        vite, beside = settings["vite"], file_imported(files, self._pages, "vite.config.ts")
        vite_beside = self.modules.settings_in(beside) if beside else Setting()
        self.content = [self._pages]
        self.assets = [(vite["publicDir"] or vite_beside["publicDir"]).folder(self._pages, "public")]
        self.templates = [f"{folder}.vitepress/"]
        self.syntaxes = {".md": _PAGE}
        self.publish_at(settings["sitemap"]["hostname"], settings["base"])
        self.plugins = plugins_in(vite["plugins"], vite_beside["plugins"])
        self._is_excluded = glob_matcher(settings["srcExclude"].texts())
        rewrites = settings["rewrites"].entries().items()
        self._rewrites = [(_pattern_for(old), new.text()) for old, new in rewrites if _is_plain(old)]
        self.has_own_routes = not (settings["srcDir"].is_known and _are_plain(settings["rewrites"]))
        self.has_own_slugs = bool(settings["markdown"]["anchor"]["slugify"])
        self.has_own_links = bool(re.search(r"link_open|href|[Ll]ink", settings["markdown"]["config"].words()))
        for language in settings, *settings["locales"].entries().values():
            self._add_menus(language["themeConfig"])

    def _add_menus(self, theme: Setting) -> None:
        """A group of a sidebar may have a base, which the links within it start from."""
        sidebar = theme["sidebar"]
        by_folder = sidebar.entries().values() if sidebar.is_known else ()
        groups = [(menu, "") for menu in (theme["nav"], sidebar, *by_folder)]
        seen = set()
        while groups:
            menu, base = groups.pop()
            for entry in menu.menu_entries():
                if entry["base"].is_known and (id(entry.value), base) not in seen:
                    seen.add((id(entry.value), base))
                    own_base = entry["base"].text() or base
                    self.add_to_menu(entry["link"], partial(self._menu_entry, own_base))
                    groups.append((entry["items"], own_base))

    def _menu_entry(self, base: str, written: str) -> Target:
        path, fragment = split(base + written.removeprefix("/") if base.endswith("/") else base + written)
        path = _address_for(_as_in_the_theme(path))
        return self.at_address(path, fragment) if path.startswith("/") else NEEDS_BUILD

    def is_source(self, file: str) -> bool:
        """An excluded file is judged too if a page includes it, which only its lying among the pages suggests."""
        if not (file.endswith(".md") and file.startswith(self._pages)):
            return False
        path = file.removeprefix(self._pages)
        is_for_the_forge = self._is_excluded(path) and path.rpartition("/")[2].removesuffix(".md").isupper()
        return not (_NEVER_A_SOURCE.search(path) or file.startswith(self.assets[0]) or is_for_the_forge)

    def address_of(self, file: str) -> str | None:
        path = file.removeprefix(self._pages)
        if not self.is_source(file) or self._is_excluded(path) or PARAMETER.search(path):
            return None
        address = _address_for(f"/{self._rewritten(file)}")
        return address.removesuffix(".html") if self.settings["cleanUrls"].value is True else address

    def _rewritten(self, file: str) -> str:
        path = file.removeprefix(self._pages)
        for pattern, new in self._rewrites:
            if match := pattern.fullmatch(path):
                return _PLACEHOLDER.sub(partial(_value_in, match), new)
        return path

    def may_generate(self, address: str) -> bool:
        path = address[1:].removesuffix(".html")
        path += "index" if not path or path.endswith("/") else ""
        if self._is_a_dynamic_route(f"/{path}") or self._is_a_dynamic_route(f"/{path}/index"):
            return True
        return address == "/hashmap.json" or super().may_generate(address)

    @cached_property
    def _is_a_dynamic_route(self) -> Callable[[str], bool]:
        """A script makes any number of pages from a file such as [name].md."""
        return route_matcher(f"/{self._rewritten(file)}".removesuffix(".md") for file in self.sources)

    def words_on_additions(self) -> str:
        """Links that VitePress is told not to check lead to what is added later."""
        return "\n".join(self.settings[key].words() for key in ("ignoreDeadLinks", "buildEnd"))

    def resolve_in_a_page(self, link: Link, file: str) -> Target:
        if link.form in ("include", "snippet"):
            return self.to_a_file(self._imported(link.written, file))
        target = super().resolve_in_a_page(link, file)
        if not self.fails(target):
            return target
        # The links of an included file may be meant from its own place, or from the page that includes it.
        if (page := self._pages_by_part.get(file)) and not self.fails(
            from_there := super().resolve_in_a_page(link, page)
        ):
            return from_there
        return target if page or self.address_of(file) else NEEDS_BUILD

    def resolve_path(self, path: str, fragment: str, link: Link, file: str) -> Target:
        if link.form == "image" or (link.form == "html" and self._is_a_source_attribute(link, file)):
            return self._asset(path, fragment, file)
        if link.form == "html":
            return self.as_a_browser(path, fragment, file)
        path = _address_for(_as_in_the_theme(path) if link.form == "button" else path)
        return self.as_a_browser(self.base_path + path[1:] if path.startswith("/") else path, fragment, file)

    def _is_a_source_attribute(self, link: Link, file: str) -> bool:
        """Vue has the bundler import what a tag loads, and leaves what it links to the browser."""
        is_a_page = ending_of(split(link.written)[0]) in ("", ".html", ".md")
        in_a_link = rf"""<a\s[^<>]*href=["']?{re.escape(link.written)}"""
        return not is_a_page and not re.search(in_a_link, self.files.text(file))

    def _asset(self, path: str, fragment: str, file: str) -> Target:
        if path.startswith(("@", "~")):
            return NEEDS_BUILD  # an alias of the bundler's
        if not path.startswith("/"):
            return self.to_a_file(join(folder_of(file), path), fragment)
        names = (join(folder, path) for folder in (*self.assets, self._pages))
        found = next(filter(self.files.is_file, names), None)
        return (
            File(found, fragment)
            if found
            else self.at_address("/" + path.removeprefix(self.base_path).lstrip("/"), fragment)
        )

    def included_by(self, link: Link, file: str) -> str | None:
        name = self._imported(link.written, file)
        return name if self.files.is_file(name) else None

    def _imported(self, written: str, file: str) -> str:
        return join(self._pages, written[1:]) if written.startswith("@") else join(folder_of(file), written)

    def heading_anchors(self, markup: Markup, file: str) -> list[str]:
        return with_own_ids((heading.text for heading in markup.headings), slug)

    def other_anchors(self, markup: Markup, file: str) -> Iterable[str]:
        """The name of an emoji is no part of a slug, but only a list of them all would tell it from other words."""
        with_emoji = (heading.text for heading in markup.headings if ":" in heading.text)
        return [*markup.ids, "app", "VPContent", *(slug(_EMOJI.sub("", text)) for text in with_emoji)]

    def has_anchor(self, file: str, fragment: str) -> bool | None:
        if found := super().has_anchor(file, fragment):
            return found
        name = slug(unquote(fragment)) if self._slugs_fragments else unquote(fragment)
        # The name of an entity, such as &rarr;, may be part of a slug.
        with_entities = re.findall(r"(?m)^#+ (.*&#?\w+;.*)", self.files.text(file))
        return name in (*self.anchors_of(file).names, *map(slug, with_entities)) or found

    @cached_property
    def _slugs_fragments(self) -> bool:
        """From version 2 on, VitePress makes a slug of a link's fragment too."""
        packages = (self.files.text(f"{folder}package.json") for folder in (*folders_above(self.folder), ""))
        versions = (re.search(r'"vitepress"\s*:\s*"[~^]?(\d?)', package) for package in packages)
        return next((version[1] not in ("0", "1") for version in versions if version), True)


def _address_for(path: str) -> str:
    if path.endswith("/index.md") or path == "index.md":
        return path.removesuffix("index.md") or "./"
    return path.removesuffix(".md") + ".html" if path.endswith(".md") else path


def _as_in_the_theme(path: str) -> str:
    """In menus and on buttons, a page's bare name starts at the top of the site."""
    is_a_bare_name = path and not path.startswith((".", "/")) and not path.endswith(("/", ".html"))
    return f"/{path}" if is_a_bare_name else path


def _are_plain(rewrites: Setting) -> bool:
    """Whether they are a table of paths with parameters, and neither a function nor regular expressions."""
    if not rewrites:
        return True
    if not isinstance(rewrites.value, dict) or OTHER_KEYS in rewrites.value or not rewrites.is_wholly_known:
        return False
    return all(map(_is_plain, rewrites.entries()))


def _is_plain(old: str) -> bool:
    """Whether a pattern is simple enough to use. With many parameters, matching it could take very long."""
    return old.count(":") <= _MOST_PLACEHOLDERS and not re.search(r"[(){}^*?]", _PLACEHOLDER.sub("", old))


def _pattern_for(old: str) -> re.Pattern[str]:
    """A parameter such as :name stands for one segment, and :name* or :name(.*) for any number."""
    pattern, position, names = "", 0, set()
    for parameter in _PLACEHOLDER.finditer(old):
        name, is_wide = parameter[1], parameter[3] or "." in (parameter[2] or "")
        group = "?:" if name in names or not name.isidentifier() else f"?P<{name}>"
        pattern += re.escape(old[position : parameter.start()]) + f"({group}{'.*' if is_wide else '[^/]+'})"
        position = parameter.end()
        names.add(name)
    return re.compile(pattern + re.escape(old[position:]))


def _value_in(match: re.Match[str], parameter: re.Match[str]) -> str:
    return match.groupdict().get(parameter[1]) or ""
