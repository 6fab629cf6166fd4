"""Where Hugo lets a page's links lead, and which anchors it makes."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Self

from checkweb.documents.markup import Link, Markup
from checkweb.publishers.files import Files, ending_of, folder_of, folders_above, join, join_folder
from checkweb.publishers.hugo.additions import Additions
from checkweb.publishers.hugo.content import PAGES, Content, Page
from checkweb.publishers.hugo.layouts import Layouts
from checkweb.publishers.hugo.routes import Routes
from checkweb.publishers.hugo.settings import HugoFrontMatter, Mount, Project
from checkweb.publishers.hugo.syntax import heading_slug, hugo_syntaxes, shortcodes_in
from checkweb.publishers.settings import FrontMatter
from checkweb.publishers.slugs import with_own_ids
from checkweb.publishers.targets import NEEDS_BUILD, Dead, File, Target, is_absolute, split
from checkweb.publishers.templating.ids import is_named_in
from checkweb.publishers.templating.site import TemplatedSite, heading_lines, without_links_and_tags

# Many programs have a config.toml, so one of Hugo's own keys must be in it.
_KEY_OF_HUGO = r"""(?im)^[\s\["{]*(?:baseurl|languagecode|contentdir|defaultcontentlanguage|params|permalinks)\b"""


class Hugo(TemplatedSite):
    name = "Hugo"

    def __init__(self, files: Files, folder: str, settings_file: str) -> None:
        super().__init__(files, folder, settings_file)
        self._project = project = Project(files, folder, settings_file)
        self._settings = settings = project.settings
        self._content, self._layouts = Content(files, project), Layouts(files, project)
        self._routes = Routes(project, self._content, self.front_matter)
        self._additions = Additions(files, project, self._content)
        self._static, self._global_resources = project.mounts("static"), project.mounts("assets")
        self.content = list(dict.fromkeys(mount.source for mount in self._content.mounts))
        self.assets = [mount.source for mount in self._static if not mount.target] or [f"{folder}static/"]
        self.templates = [*(mount.source for mount in self._layouts.mounts), f"{folder}config/", f"{folder}data/"]
        self.site_url = str(project.setting_for(project.default_language, "baseurl") or "")
        self.syntaxes = hugo_syntaxes(settings.flag("markup.goldmark.extensions.linkify", True))
        parser = "markup.goldmark.parser"
        style = settings.text(f"{parser}.autoidtype") or settings.text(f"{parser}.autoheadingidtype")
        self._slug = partial(heading_slug, style=style)

    @classmethod
    def recognise(cls, files: Files, folder: str, settings_file: str) -> Iterator[Self]:
        if _is_hugos(files, folder, settings_file):
            yield cls(files, folder, settings_file)

    def publishes(self, file: str) -> bool:
        """Markdown among the templates is Hugo's too, though it has no address."""
        if file.startswith((f"{self.folder}archetypes/", f"{self.folder}assets/", *self.templates)):
            return ending_of(file) == ".md" and not file.lower().endswith("/readme.md")
        return super().publishes(file) and not self._content.is_ignored(file)

    def front_matter_in(self, text: str) -> FrontMatter:
        return HugoFrontMatter(text)

    def title_of(self, file: str) -> str:
        return " ".join(self.front_matter(file).text("title").split()) or super().title_of(file)

    def address_of(self, file: str) -> str | None:
        page = self._content.page_of.get(file)
        return self._routes.address_of(page) if page and self._routes.is_rendered(page) else None

    def aliases_of(self, file: str) -> Iterable[str]:
        page = self._content.page_of.get(file)
        return self._routes.aliases_of(page) if page and self._routes.is_rendered(page) else ()

    # What is at an address.

    def file_at(self, address: str) -> str | None:
        for spelling in address, address.rstrip("/") + ".html":
            if pages := list(filter(self._routes.is_rendered, self._routes.pages_at(spelling))):
                return pages[0].file
        if found := self._static_file_at(address) or self._routes.resource_at(address):
            return found
        aliased = self._routes.redirected_from(address)
        return aliased and aliased.file

    def _static_file_at(self, address: str) -> str | None:
        path = address[1:]
        spellings = [path, f"{path.rstrip('/')}.html", join_folder("", path) + "index.html"]
        return next(filter(None, (self._mounted(each, self._static) for each in spellings)), None)

    def _mounted(self, path: str, mounts: list[Mount]) -> str | None:
        names = (mount.source_of(path) for mount in mounts)
        return next((name for name in names if name and self.files.is_file(name)), None)

    def at_address(self, address: str, fragment: str) -> Target:
        target = super().at_address(address, fragment)
        claims = self._routes.pages_at(address)
        if not isinstance(target, Dead):
            return NEEDS_BUILD if len(claims) > 1 and self._is_faulty(target) else target
        return self._to_page(claims[0], fragment) if claims else target

    def usual_name_for(self, address: str) -> str:
        if in_a_bundle := self._name_in_a_bundle(address):
            return in_a_bundle
        language, path = self._language_and_path(address)
        in_the_content = self._content.name_for(path, language)
        is_beside_pages = "/" in path and self.files.is_folder(folder_of(in_the_content))
        is_static = ending_of(address) not in ("", *PAGES) and not is_beside_pages
        return self.assets[0] + address[1:] if is_static else in_the_content

    def _name_in_a_bundle(self, address: str) -> str | None:
        """A bundle's files are served below its page, wherever a permalink has put that."""
        if ending_of(address) in ("", *PAGES):
            return None
        bundles = ((folder, page) for folder in folders_above(address)[:-1] for page in self._routes.pages_at(folder))
        names = (folder_of(page.file) + address[len(folder) :] for folder, page in bundles if page.is_bundle)
        return next(names, None)

    def _language_and_path(self, address: str) -> tuple[str, str]:
        first, _, rest = address[1:].partition("/")
        if first in self._project.languages and self._project.prefix_of(first) != "/":
            return first, rest
        return self._project.default_language, address[1:]

    def may_generate(self, address: str) -> bool:
        language, path = self._language_and_path(address)
        additions = self._additions
        return (
            super().may_generate(address)
            or self._routes.may_be_unknown(address)
            or self._layouts.may_redirect(self.base_path + address[1:])
            or self._mounted(address[1:], self._global_resources) is not None
            or additions.may_have_page(path)
            or additions.may_be_a_themes(address, self.assets[0])
            or additions.is_behind_a_symbolic_link(self._content.name_for(path, language))
            or any(map(self.file_at, additions.pages_with_output(address)))
            or (address != address.lower() and self._host_ignores_case and self.file_at(address.lower()) is not None)
        )

    @property
    def _host_ignores_case(self) -> bool:
        return self.files.is_file(f"{self.folder}netlify.toml") or self.files.is_file("netlify.toml")

    # Where links lead.

    def resolve_tag(self, link: Link, file: str) -> Target | None:
        if link.form != "ref":
            return None
        path, fragment = split(link.written)
        if not path:
            return File(self.page_showing(file), fragment)
        if (context := self._context_of(file)) is None or is_absolute(path):
            return NEEDS_BUILD
        if page := self._content.get_page(path, context):
            return self._to_page(page, fragment)
        namesakes = self._content.named(path, context.language)
        if len(namesakes) == 1 and "/" not in path.rstrip("/"):
            return self._to_page(namesakes[0], fragment)
        # Before version 0.123, which also changed the name of the settings, a page's name was enough in any path.
        may_be_old = len(namesakes) == 1 and "config." in self.settings_file
        is_overridden = self._layouts.shortcode("ref") or self._layouts.shortcode("relref")
        wanted = join("" if path.startswith("/") else context.folder, path.lstrip("/"))
        may_be_generated = any(map(self._additions.may_have_page, (wanted, path)))
        if may_be_old or is_overridden or may_be_generated:
            return NEEDS_BUILD
        return Dead(self._content.name_for(wanted, context.language), fragment)

    def _context_of(self, file: str) -> Page | None:
        return self._content.page_of.get(file) or self._content.page_of.get(self.page_showing(file))

    def _to_page(self, page: Page, fragment: str) -> Target:
        if self._routes.is_rendered(page):
            return File(page.file, fragment)
        return NEEDS_BUILD if self._routes.is_only_a_link(page) else Dead(page.file, fragment)

    def resolve_path(self, path: str, fragment: str, link: Link, file: str) -> Target:
        """Hugo leaves a link to the browser, unless a render hook takes it for the path of a page or a resource."""
        context = self._context_of(file)
        if context is None or (self._project.has_several_hosts and path.startswith("/")):
            return self.as_a_browser(path, fragment, file) if not self._project.has_several_hosts else NEEDS_BUILD
        is_from_the_base = self._settings.flag("canonifyurls") or self._settings.flag("relativeurls")
        if is_from_the_base and path.startswith("/") and not path.startswith(self.base_path):
            path = self.base_path + path[1:]
        in_a_browser = self.as_a_browser(path, fragment, file)
        if link.form == "html" or (isinstance(in_a_browser, File) and not self._is_faulty(in_a_browser)):
            return in_a_browser
        own_hook = self._layouts.shortcode("figure") if link.form == "figure" else self._layouts.hooks.get(link.form)
        has_a_hook = own_hook or link.form == "figure" or self._uses_embedded_hook(link.form)
        if not (has_a_hook or self._project.lacks_a_theme):
            return self._as_its_file(in_a_browser, path, file)
        if by_a_hook := self._by_a_hook(path, fragment, context, is_free=bool(own_hook) or not has_a_hook):
            return by_a_hook if has_a_hook or self._is_faulty(by_a_hook) else NEEDS_BUILD
        if own_hook and isinstance(in_a_browser, Dead) and _is_special_to(own_hook, path):
            return NEEDS_BUILD
        return self._as_its_file(in_a_browser, path, file)

    def _uses_embedded_hook(self, form: str) -> bool:
        key = f"markup.goldmark.renderhooks.{form}"
        choice = self._settings.text(f"{key}.useembedded", "auto")
        if self._settings.flag(f"{key}.enabledefault") or choice in ("always", "fallback"):
            return True
        return choice == "auto" and len(self._project.languages) > 1

    def _by_a_hook(self, path: str, fragment: str, context: Page, is_free: bool) -> Target | None:
        """`is_free` is for a hook that is not Hugo's own. Those often take any file, or add the site's prefixes."""
        page = self._content.get_page(path.removeprefix("./"), context)
        if page and self._routes.is_rendered(page):
            return File(page.file, fragment)
        folders = [context.folder] if is_free or context.is_bundle else []
        resources = (self._content.file_at(join(folder, path), context.language) for folder in folders)
        found = next(filter(None, resources), None) or self._mounted(join("", path), self._global_resources)
        if found is None and is_free:
            prefixes = "/", self._project.prefix_of(context.language), f"/{context.folder}"
            found = next(filter(None, (self.file_at("/" + join(prefix, path)) for prefix in prefixes)), None)
        if found is None or (found in self._content.page_of and self.address_of(found) is None):
            return None
        return File(found, fragment)

    def _as_its_file(self, target: Target, path: str, file: str) -> Target:
        """A dead link that was meant for a file beside the page is reported under that file's name."""
        if isinstance(target, Dead) and not path.startswith("/") and ending_of(path) in PAGES[:3]:
            name = join(folder_of(file), path)
            return target if name.startswith("../") else Dead(name, target.fragment)
        return target

    def included_by(self, link: Link, file: str) -> str | None:
        context = self._content.page_of.get(file)
        if context and (page := self._content.get_page(link.written, context)):
            return page.file
        folders = folder_of(file), *self.content, self.folder
        return next(filter(self.files.is_file, (join(folder, link.written) for folder in folders)), None)

    # Anchors.

    def heading_anchors(self, markup: Markup, file: str) -> list[str]:
        return with_own_ids((heading.text for heading in markup.headings), self._slug)

    def anchors_missed_in(self, text: str) -> Iterable[str]:
        """Older versions make an anchor from a heading as it is written. Newer ones leave out its :emoji:, and can
        give one to a term."""
        terms = re.findall(r"(?m)^(.+)\n+: ", text) if self._gives_ids_to_terms else []
        lines = [*heading_lines(text), *terms]
        without_emoji = [re.sub(r":[a-z_]+:", "\N{WHITE SMILING FACE}", line) for line in lines]
        readings = lines, without_links_and_tags(lines), without_emoji
        return [anchor for reading in readings for anchor in with_own_ids(reading, self._slug)]

    @property
    def _gives_ids_to_terms(self) -> bool:
        return self._settings.flag("markup.goldmark.parser.autodefinitiontermid")

    def may_add_anchor(self, file: str, anchor: str, text: str) -> bool:
        page, front_matter = self._content.page_of.get(file), self.front_matter(file)
        if page is None or not page.path or front_matter.text("layout"):
            return True
        section = front_matter.text("type") or page.folder.partition("/")[0]
        is_a_line_of_code = anchor.startswith("hl-") or (anchor[-1:].isdigit() and "anchorlinenos" in text.lower())
        if is_a_line_of_code or self._layouts.section_may_add(section, anchor):
            return True
        if self._layouts.make_own_heading_anchors and is_named_in("".join(heading_lines(text)), anchor):
            return True
        return any(
            self._layouts.shortcode_may_add(name, arguments, anchor, anchor in self.anchors_of_all_pages)
            for name, arguments in shortcodes_in(text).items()
        )


def _is_hugos(files: Files, folder: str, settings_file: str) -> bool:
    if settings_file.startswith(f"{folder}config/_default/"):
        return True
    text = files.text(settings_file)
    has_content = files.is_folder(f"{folder}content") or re.search(r"(?i)\bcontentdir\b|\bmounts\b", text)
    return bool(has_content and (settings_file.startswith(f"{folder}hugo.") or re.search(_KEY_OF_HUGO, text)))


def _is_special_to(hook: str, path: str) -> bool:
    """Whether a hook's template names the path or its start, and so gives it a meaning of its own."""
    strings = re.findall(r'"([^"\s]+)"', hook)
    return any(
        each == path or (len(each.strip("./")) > 1 and each[-1] in "/:" and path.startswith(each)) for each in strings
    )
