"""The labels and the terms of a Sphinx project, which any of its pages may refer to."""

import re
from collections import defaultdict
from functools import cached_property

from checkweb.documents.rst.inline import id_for, normal_name
from checkweb.publishers.files import folder_of, join_folder
from checkweb.publishers.sphinx.additions import Additions
from checkweb.publishers.sphinx.project import Project
from checkweb.publishers.targets import NEEDS_BUILD, WORKS, File, Flawed, Target

PAGES_OF_EVERY_BUILD = ("genindex", "modindex", "py-modindex", "search")  # each is a label too
_A_HABIT = 3  # links that name another project
_MOST_SLIPS = 25  # unknown labels; a project with more relies on their being looked up in other projects


class Names:
    def __init__(self, project: Project, additions: Additions) -> None:
        self._project, self._additions = project, additions

    def resolve(self, kind: str, written: str) -> Target:
        """The kind is "label" or "term"."""
        name = normal_name(written)
        if found := self.find(kind, name):
            return found
        if self._additions.may_define(name, self._unknown_directives):
            return NEEDS_BUILD
        if self._additions.may_be_another_projects(name, kind):
            is_suspect = kind == "label" and ":" not in name and self._names_other_projects
            return Flawed("foreign-label") if is_suspect else NEEDS_BUILD
        return Flawed("unknown-label")

    def find(self, kind: str, written: str) -> Target | None:
        """None unless the documents define it, or every build does."""
        name = normal_name(written)
        if files := self._definitions.get((kind, name)):
            return File(self._project.page_showing(files[0]), id_for(name) if kind == "label" else "")
        if kind != "label":
            return None
        if name in PAGES_OF_EVERY_BUILD or name.endswith(("-modindex", "routingtable")):
            return WORKS
        return self._section_labelled(name) if "sphinx.ext.autosectionlabel" in self._project.extensions else None

    def describes(self, name: str) -> bool:
        """Whether a directive describes something of this name, such as a function or an option."""
        return name.removesuffix("()").rpartition(".")[2] in self._words_of_signatures

    @cached_property
    def _words_of_signatures(self) -> set[str]:
        signatures = (each.partition(" ")[2].partition("(")[0] for kind, each in self._definitions if kind == "object")
        return {word for signature in signatures for word in re.findall(r"[\w-]+", signature)}

    @cached_property
    def folders_of_stubs(self) -> set[str]:
        """The folders that autosummary fills with pages."""
        pairs = ((path, file) for (kind, path), files in self._definitions.items() if kind == "stubs" for file in files)
        return {join_folder(folder_of(self._project.page_showing(file)), path or ".") for path, file in pairs}

    def _section_labelled(self, label: str) -> Target | None:
        """With autosectionlabel, each title is a label, perhaps with its document's name before it."""
        project = self._project
        has_prefix = project.conf.get("autosectionlabel_prefix_document") not in (None, False)
        document, _, title = label.partition(":") if has_prefix else ("", "", label)
        for file in self._titles.get(id_for(title) or title, ()):
            for page in project.pages_showing(file):
                if not has_prefix or project.name_of_document(project.below_content(page)).lower() == document:
                    return File(page)
        return None

    @cached_property
    def _names_other_projects(self) -> bool:
        """Whether its authors are in the habit of writing "python:label" for another project's label."""
        project = self._project
        if project.conf.get("intersphinx_disabled_reftypes") == []:  # which asks for every name to be looked up
            return False
        links = [link for file in project.sources for link in project.markup_of(file).links if link.form[0] == ":"]
        labels = {link.written for link in links if link.form == ":ref:" and ":" not in link.written}
        if sum(self.find("label", label) is None for label in labels) > _MOST_SLIPS:
            return False
        prefixes = tuple(f"{name}:" for name in project.conf.names("intersphinx_mapping"))
        return sum(link.written.startswith(prefixes) for link in links) >= _A_HABIT

    @cached_property
    def _definitions(self) -> dict[tuple[str, str], list[str]]:
        """For each kind and name, the files that define it."""
        files = defaultdict(list)
        for file in self._project.sources:
            for definition in self._project.markup_of(file).definitions:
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

    @cached_property
    def _unknown_directives(self) -> list[str]:
        return [name for kind, name in self._definitions if kind == "directive"]
