"""Where Sphinx lets each form of link lead."""

import posixpath
from functools import cached_property
from urllib.parse import unquote

from checkweb.documents.markup import Link
from checkweb.documents.rst.inline import id_for
from checkweb.patterns import regex
from checkweb.publishers.files import ending_of, folder_of, join, without_ending
from checkweb.publishers.sphinx.additions import Additions
from checkweb.publishers.sphinx.names import FOREIGN_LABEL, PAGES_OF_EVERY_BUILD, UNKNOWN_LABEL, Names
from checkweb.publishers.sphinx.project import Project, is_a_readme
from checkweb.publishers.targets import (
    NEEDS_BUILD,
    WORKS,
    Dead,
    File,
    Flawed,
    Outside,
    Target,
    is_absolute,
    is_templated,
    split,
)

_LIKE_A_HEADINGS_ANCHOR = regex(r"(?:[^\W_A-Z]|-)+")


class Sphinx(Project):
    def resolve(self, link: Link, file: str) -> Target:
        """A part's link is dead only if it is dead in each page that includes it, and on the forge too."""
        if is_templated(link.written):
            return NEEDS_BUILD
        pages = self.pages_showing(file)
        if link.form in ("link", "image", "include") or not pages:  # MyST can let these start at the part
            pages = list(dict.fromkeys([*pages, file]))
        targets = [self._resolve_on(page, link, file) for page in pages]
        alive = (target for target in targets if not self._is_dead(target))
        target = next(alive, targets[0]) if len(targets) > 1 else targets[0]
        is_read_on_the_forge = is_a_readme(file) or not file.startswith(self.root)
        if isinstance(target, Dead) and is_read_on_the_forge and link.form in ("link", "html", "image"):
            on_the_forge = join(folder_of(file), split(link.written)[0])
            return File(on_the_forge) if self.files.kind_of(on_the_forge) else target
        return target

    def _is_dead(self, target: Target) -> bool:
        if isinstance(target, File):
            return bool(target.fragment) and self.has_anchor(target.name, target.fragment) is False
        return isinstance(target, Dead | Flawed)

    def _resolve_on(self, page: str, link: Link, file: str) -> Target:
        written, is_markdown = link.written, self.syntax_of(file) is not self._restructured_text
        match link.form:
            case ":ref:" | ":numref:":
                return self._names.resolve("label", written)
            case ":term:":
                return self._names.resolve("term", written)
            case ":doc:":
                return self._to_a_document(written, page, may_be_foreign=not written.startswith(("/", ".")))
            case "toctree" if "://" not in written:
                return self._to_a_document(self.name_of_document(written), page, may_be_foreign=False)
            case "image" | "include" | "file" | ":download:" if not is_absolute(written):
                return self._to_a_file(unquote(written) if is_markdown else written, page)
            case "html" if is_markdown and self._is_an_image_for_myst(written, page):
                return self._to_a_file(unquote(written), page)
            case "undefined":
                return self._undefined(link, page)
            case "link" if is_markdown and not self.conf.flag("myst_all_links_external"):
                return self._from_markdown(link, page)
            case role if role.startswith(":") and role != ":download:":
                return self._by_a_template(role.strip(":"), written)
        return self._left_to_the_browser(written, page)

    # Files and documents.

    def _to_a_document(self, written: str, page: str, may_be_foreign: bool) -> Target:
        start = folder_of(self.below_content(page)) if page.startswith(self.root) else ""
        name = self.root + posixpath.normpath(posixpath.join(f"/{start}", written)).strip("/")  # it stays at the top
        if source := self.document_named(name):
            return File(source) if self.is_document(source) else Dead(source)
        if name.removeprefix(self.root) in PAGES_OF_EVERY_BUILD:
            return WORKS
        if may_be_foreign and self._additions.may_be_another_projects(written, "doc"):
            return self._perhaps_foreign(name)
        if self.files.is_file(name):  # a document's name has no ending
            return Dead(name)
        ending = ending_of(page) if ending_of(page) in self.endings else self.endings[0]
        return self._missing(name + ending)

    def _perhaps_foreign(self, name: str) -> Target:
        """For a document that the project lacks, and that intersphinx may find."""
        is_suspect = self._names.resembles_a_document(name) and not self._additions.may_add_file(name)
        return FOREIGN_LABEL if is_suspect else NEEDS_BUILD

    def _to_a_file(self, path: str, page: str) -> Target:
        name = self.name_from(page, path)
        if self.files.is_file(name):
            return File(name)
        if path.endswith(".*"):  # the builder picks the format
            folder = folder_of(name)
            formats = (folder + each for each in self.files.listing(folder) if (folder + each).startswith(name[:-1]))
            return next(map(File, formats), None) or self._missing(name)
        if self.files.is_file(f"{without_ending(name)}.{self.conf.text('language', 'en')}{ending_of(name)}"):
            return WORKS
        if (bare := self.name_from(page, split(path)[0])) != name and self.files.is_file(bare):
            return NEEDS_BUILD  # only some parsers take a query or a fragment off
        return NEEDS_BUILD if name.startswith("../") or "|" in path else self._missing(name)

    def _missing(self, name: str, fragment: str = "") -> Target:
        return NEEDS_BUILD if self._additions.may_add_file(name, self._names.folders_of_stubs) else Dead(name, fragment)

    # References to the page's own targets.

    def _undefined(self, link: Link, page: str) -> Target:
        """The page, its parts and the project's prolog share their targets."""
        pieces = [page, *self.parts_of(page)]
        if self.syntax_of(page) is not self._restructured_text:
            return WORKS if len(pieces) > 1 else Flawed("undefined-reference")
        if any(("name", link.text) in self.markup_of(piece).definitions for piece in pieces if piece):
            return WORKS
        if None in pieces or self._additions.may_name_a_target(link.text):
            return NEEDS_BUILD
        if self.has_anchor(page, id_for(link.text)) is None:  # a docstring or a directive may have the target
            return NEEDS_BUILD
        return Flawed("undefined-reference")

    def has_anchor(self, file: str, fragment: str) -> bool | None:
        found = super().has_anchor(file, fragment)
        if found is not False:
            return found
        definitions = (
            each for part in [file, *self.parts_of(file)] if part for each in self.markup_of(part).definitions
        )
        objects = [name for kind, name in definitions if kind == "object"]
        return None if objects and self._additions.may_give_an_anchor(objects, unquote(fragment)) else False

    # Links in Markdown, which MyST tries as a file, a label, a document and an object of the documented code.

    def _from_markdown(self, link: Link, page: str) -> Target:
        written = link.written
        scheme, _, rest = written.partition(":")
        if scheme == "path":
            return self._to_a_file(unquote(rest), page)
        if scheme == "inv" or scheme in set(self.conf.names("myst_url_schemes")) - {"http", "https", "mailto", "ftp"}:
            return NEEDS_BUILD
        if scheme == "project":
            written = rest
        elif is_absolute(written):
            return self._names.find("label", written) or Outside(written)
        path, fragment = split(written)
        if not path:
            return self._to_any_target(fragment, page, has_text=bool(link.text) and scheme != "project")
        name = self.name_from(page, path)
        if self.is_document(name) and self.files.is_file(name):
            return self._to_a_heading(name, fragment)
        if self.files.is_file(name):
            is_excluded = name.startswith(self.root) and name.endswith(tuple(self.endings))
            return Dead(name, fragment) if is_excluded else File(name)  # any other file becomes a download
        if (source := self.document_named(name)) and self.is_document(source):
            return self._to_a_heading(source, fragment)
        if ending_of(path) in (*self.endings, ".md"):
            return Flawed("outside-repository") if name.startswith("../") else self._missing(name, fragment)
        if found := self._names.find("label", path):
            return found
        in_a_browser = self._left_to_the_browser(written, page)
        may_be_a_name = isinstance(in_a_browser, Dead) and "/" not in path and not fragment and ".html" not in path
        as_a_name = self._as_a_name(path) if may_be_a_name else None
        if as_a_name is NEEDS_BUILD and not self._is_a_known_name(path):
            return self._perhaps_foreign(name)
        return as_a_name or in_a_browser

    def _to_a_heading(self, page: str, fragment: str) -> Target:
        name = unquote(fragment)
        if not name or name in self.anchors_of(page).names:
            return File(page, fragment)
        if name in self.slugs_of(page) or id_for(name) in self.markup_of(page).ids:
            return File(page)  # MyST puts the real anchor in its place
        return File(page, fragment) if self.conf.get("myst_heading_slug_func") is None else NEEDS_BUILD

    def _to_any_target(self, fragment: str, page: str, has_text: bool) -> Target:
        """A link such as #name looks at its own page first, and then at all others and at other projects."""
        on_the_page, name = self._to_a_heading(page, fragment), unquote(fragment)
        if name not in self.anchors_of(page).names and (found := self._names.find("label", name)):
            return found
        if not self._is_dead(on_the_page):
            return on_the_page
        if has_text and _LIKE_A_HEADINGS_ANCHOR.fullmatch(name):
            return NEEDS_BUILD if self._is_a_known_name(name) else on_the_page
        return self._as_a_name(name) or on_the_page

    def _is_an_image_for_myst(self, written: str, page: str) -> bool:
        """With html_image, MyST treats an <img> like an image in Markdown."""
        name = self.name_from(page, unquote(written))
        is_an_image = ending_of(name) in (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp") and self.files.is_file(name)
        return is_an_image and "html_image" in self.conf.texts("myst_enable_extensions")

    def _is_a_known_name(self, name: str) -> bool:
        is_defined = self._names.find("term", name) or self.document_named(self.root + name)
        return bool(is_defined) or self._names.describes(name) or self._additions.is_in_the_code(name)

    def _as_a_name(self, name: str) -> Target | None:
        """For a name that no document defines as a label. None if nothing else can define it either."""
        may_be_an_object = "." in name and self._additions.may_be_another_projects(name, "object")
        if may_be_an_object or self._is_a_known_name(name):
            return NEEDS_BUILD
        label = self._names.resolve("label", name)
        return None if label is UNKNOWN_LABEL else label

    # Links that Sphinx leaves as they are.

    def _by_a_template(self, role: str, written: str) -> Target:
        """The roles of extlinks each have a URL with a place for the text."""
        templates = {name.lower(): each.data for name, each in self.conf.sections("extlinks").items()}
        match templates.get(role):
            case [str(template), *_] if is_absolute(template):
                return Outside(template.replace("%s", written) if "%s" in template else template + written)
        return NEEDS_BUILD

    def _left_to_the_browser(self, written: str, page: str) -> Target:
        if is_absolute(written):
            return Outside(written)
        path, fragment = split(written)
        if not path:
            return File(page, fragment)
        if not self.is_document(page):
            return Dead(join(folder_of(page), path), fragment)
        if path.startswith("/"):
            return self.as_a_browser(path, fragment, page) if self.site_url else NEEDS_BUILD
        own = [str(self.address_of(page)), *self.aliases_of(page)]
        as_a_file, as_a_folder = (self._from_the_address(each, path, fragment) for each in own)
        return as_a_folder if isinstance(as_a_folder, File) and not isinstance(as_a_file, File) else as_a_file

    def _from_the_address(self, address: str, path: str, fragment: str) -> Target:
        name = join(folder_of(address)[1:], path)
        return NEEDS_BUILD if name.startswith("../") else self.at_address(f"/{name}", fragment)

    def at_address(self, address: str, fragment: str) -> Target:
        if found := self.file_at(address):
            return File(found, fragment)
        name = self.root + address[1:]
        if ending_of(name) in ("", ".html"):
            source = name.removesuffix(".html").rstrip("/") + self.endings[0]
            may_be_there = self._additions.may_add_file(source, self._names.folders_of_stubs)
        else:
            may_be_there = not self.files.is_file(name) and self._additions.may_add_file(name)
        if may_be_there or self.may_generate(address) or self._additions.may_serve(address):
            return NEEDS_BUILD
        return Dead(name, fragment)

    @cached_property
    def _additions(self) -> Additions:
        return Additions(self)

    @cached_property
    def _names(self) -> Names:
        return Names(self, self._additions)
