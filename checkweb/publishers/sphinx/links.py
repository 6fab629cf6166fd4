"""Where Sphinx lets each form of link lead."""

import posixpath
from collections import defaultdict
from functools import cached_property
from urllib.parse import unquote

from checkweb.documents.markup import Link
from checkweb.documents.rst.inline import id_for, normal_name
from checkweb.publishers.files import ending_of, folder_of, join, join_folder, without_ending
from checkweb.publishers.sphinx.additions import Additions
from checkweb.publishers.sphinx.project import Project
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

_PAGES_OF_EVERY_BUILD = ("genindex", "modindex", "py-modindex", "search")
_A_HABIT = 3  # links


class Sphinx(Project):
    def resolve(self, link: Link, file: str) -> Target:
        """A part's link is dead only if it is dead in each page that includes it, and on the forge too."""
        if is_templated(link.written):
            return NEEDS_BUILD
        targets = [self._resolve_on(page, link, file) for page in dict.fromkeys([*self.pages_showing(file), file])]
        alive = (target for target in targets if not self._is_dead(target))
        target = next(alive, targets[0]) if len(targets) > 1 else targets[0]
        if isinstance(target, Dead) and not file.startswith(self.root) and link.form in ("link", "html", "image"):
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
                return self._to_a_definition("label", written)
            case ":term:":
                return self._to_a_definition("term", written)
            case ":doc:":
                return self._to_a_document(written, page)
            case "toctree" if "://" not in written:
                return self._to_a_document(self.name_of_document(written), page)
            case "image" | "include" | "file" | ":download:" if not is_absolute(written):
                return self._to_a_file(unquote(written) if is_markdown else written, page)
            case "html" if is_markdown and self._is_an_image_for_myst(written, page):
                return self._to_a_file(unquote(written), page)
            case "undefined":
                return self._undefined(link, page)
            case "link" if is_markdown and not self.conf.flag("myst_all_links_external"):
                return self._from_markdown(written, page)
            case role if role.startswith(":") and role != ":download:":
                return self._by_a_template(role.strip(":"), written)
        return self._left_to_the_browser(written, page)

    # Files and documents.

    def _to_a_document(self, written: str, page: str) -> Target:
        start = folder_of(self.below_content(page)) if page.startswith(self.root) else ""
        name = self.root + posixpath.normpath(posixpath.join(f"/{start}", written)).strip("/")  # it stays at the top
        if source := self.document_named(name):
            return File(source) if self.is_document(source) else Dead(source)
        if name.removeprefix(self.root) in _PAGES_OF_EVERY_BUILD or self._additions.may_be_another_projects(
            written, "doc"
        ):
            return NEEDS_BUILD
        if self.files.is_file(name):  # a document's name has no ending
            return Dead(name)
        ending = ending_of(page) if ending_of(page) in self.endings else self.endings[0]
        return self._missing(name + ending)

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
        return NEEDS_BUILD if self._additions.may_add_file(name, self._stubs) else Dead(name, fragment)

    @cached_property
    def _stubs(self) -> set[str]:
        pairs = ((path, file) for (kind, path), files in self._definitions.items() if kind == "stubs" for file in files)
        return {join_folder(folder_of(self.page_showing(file)), path or ".") for path, file in pairs}

    # Labels, terms and the names of targets.

    def _to_a_definition(self, kind: str, written: str) -> Target:
        name = normal_name(written)
        if found := self._definition_of(kind, name):
            return found
        if name in _PAGES_OF_EVERY_BUILD or name.endswith(("-modindex", "-routingtable")):
            return WORKS
        directives = [each for sort, each in self._definitions if sort == "directive"]
        if self._additions.may_define(name, directives):
            return NEEDS_BUILD
        if self._additions.may_be_another_projects(name, kind):
            is_suspect = kind == "label" and ":" not in name and self._names_other_projects
            return Flawed("foreign-label") if is_suspect else NEEDS_BUILD
        return Flawed("unknown-label")

    @cached_property
    def _names_other_projects(self) -> bool:
        """Whether its authors are in the habit of writing "python:label" for another project's label."""
        if self.conf.get("intersphinx_disabled_reftypes") == []:  # which asks for every name to be looked up
            return False
        prefixes = tuple(f"{name}:" for name in self.conf.names("intersphinx_mapping"))
        links = (link for file in self.sources for link in self.markup_of(file).links if link.form.startswith(":"))
        return sum(link.written.startswith(prefixes) for link in links) >= _A_HABIT

    def _definition_of(self, kind: str, name: str) -> Target | None:
        if files := self._definitions.get((kind, name)):
            return File(self.page_showing(files[0]), id_for(name) if kind == "label" else "")
        if kind == "label" and "sphinx.ext.autosectionlabel" in self.extensions:
            return self._section_labelled(name)
        return None

    def _section_labelled(self, label: str) -> Target | None:
        """With autosectionlabel, each title is a label, perhaps with its document's name before it."""
        has_prefix = self.conf.get("autosectionlabel_prefix_document") not in (None, False)
        document, _, title = label.partition(":") if has_prefix else ("", "", label)
        for file in self._titles.get(id_for(title) or title, ()):
            for page in self.pages_showing(file):
                if not has_prefix or self.name_of_document(self.below_content(page)).lower() == document:
                    return File(page)
        return None

    def _undefined(self, link: Link, page: str) -> Target:
        """The page, its parts and the project's prolog share their targets."""
        pieces = [page, *self.parts_of(page)]
        if self.syntax_of(page) is not self._restructured_text:
            return WORKS if len(pieces) > 1 else Flawed("undefined-reference")
        if any(("name", link.text) in self.markup_of(piece).definitions for piece in pieces if piece):
            return WORKS
        if None in pieces or self._additions.may_name_a_target(link.text):
            return NEEDS_BUILD
        if not self.anchors_of(page).is_complete and self._additions.may_define(link.text, ()):
            return NEEDS_BUILD
        return Flawed("undefined-reference")

    @cached_property
    def _definitions(self) -> dict[tuple[str, str], list[str]]:
        """For each kind and name, the files that define it."""
        files = defaultdict(list)
        for file in self.sources:
            for definition in self.markup_of(file).definitions:
                files[definition].append(file)
        return dict(files)

    @cached_property
    def _titles(self) -> dict[str, list[str]]:
        """By their anchors, since a title's label has its markup in some cases and not in others."""
        files: defaultdict[str, list[str]] = defaultdict(list)
        for (kind, name), defining in self._definitions.items():
            if kind == "title":
                files[id_for(name) or name] += defining
        return dict(files)

    # Links in Markdown, which MyST tries as a file, a label, a document and an object of the documented code.

    def _from_markdown(self, written: str, page: str) -> Target:
        scheme, _, rest = written.partition(":")
        if scheme == "path":
            return self._to_a_file(unquote(rest), page)
        if scheme == "inv" or scheme in set(self.conf.names("myst_url_schemes")) - {"http", "https", "mailto", "ftp"}:
            return NEEDS_BUILD
        if scheme == "project":
            written = rest
        elif is_absolute(written):
            return self._definition_of("label", normal_name(written)) or Outside(written)
        path, fragment = split(written)
        name = self.name_from(page, path) if path else page
        if not path or (self.is_document(name) and self.files.is_file(name)):
            return self._to_a_heading(name, fragment, is_anywhere=not path)
        if self.files.is_file(name):
            return (
                Dead(name, fragment)
                if name.startswith(self.root) and name.endswith(tuple(self.endings))
                else File(name)
            )
        if (source := self.document_named(name)) and self.is_document(source):
            return self._to_a_heading(source, fragment, is_anywhere=False)
        if ending_of(path) in self.endings:
            return Flawed("outside-repository") if name.startswith("../") else self._missing(name, fragment)
        if found := self._definition_of("label", normal_name(path)):
            return found
        in_a_browser = self._left_to_the_browser(written, page)
        may_be_a_name = isinstance(in_a_browser, Dead) and "/" not in path and not fragment
        return NEEDS_BUILD if may_be_a_name and self._may_name_something(path) else in_a_browser

    def _to_a_heading(self, page: str, fragment: str, is_anywhere: bool) -> Target:
        """`is_anywhere` says that the link names no file, so that a label of any page will do."""
        name = unquote(fragment)
        if not name or name in self.anchors_of(page).names:
            return File(page, fragment)
        if name in self.slugs_of(page) or id_for(name) in self.markup_of(page).ids:
            return File(page)
        if is_anywhere and (found := self._definition_of("label", normal_name(name))):
            return found
        if self.conf.get("myst_heading_slug_func") is not None or (is_anywhere and self._may_name_something(name)):
            return NEEDS_BUILD
        return File(page, fragment)

    def _is_an_image_for_myst(self, written: str, page: str) -> bool:
        """With html_image, MyST treats an <img> like an image in Markdown."""
        name = self.name_from(page, unquote(written))
        is_an_image = ending_of(name) in (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp") and self.files.is_file(name)
        return is_an_image and "html_image" in self.conf.texts("myst_enable_extensions")

    def _may_name_something(self, name: str) -> bool:
        if self._definition_of("term", normal_name(name)) or self.document_named(self.root + name):
            return True
        return not isinstance(self._to_a_definition("label", name), Flawed) or self._additions.may_be_an_object(name)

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
            may_be_there = self._additions.may_add_file(source, self._stubs)
        else:
            may_be_there = not self.files.is_file(name) and self._additions.may_add_file(name)
        if may_be_there or self.may_generate(address) or self._additions.may_serve(address):
            return NEEDS_BUILD
        return Dead(name, fragment)

    @cached_property
    def _additions(self) -> Additions:
        return Additions(self)
