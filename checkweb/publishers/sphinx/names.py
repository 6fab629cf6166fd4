"""The labels and the terms of a Sphinx project, which any of its pages may refer to."""

import re
from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cached_property

from checkweb.documents.rst.inline import id_for, normal_name
from checkweb.patterns import regex
from checkweb.publishers.files import folder_of, join_folder, without_ending
from checkweb.publishers.sphinx.additions import Additions
from checkweb.publishers.sphinx.project import Project
from checkweb.publishers.targets import NEEDS_BUILD, WORKS, File, Flawed, Target

PAGES_OF_EVERY_BUILD = ("genindex", "modindex", "py-modindex", "search")  # each is a label too
UNKNOWN_LABEL, FOREIGN_LABEL = Flawed("unknown-label"), Flawed("foreign-label")
_END = 4  # letters
_CLOSE, _VERY_CLOSE = 0.8, 0.9  # likenesses, from 0 to 1
_DIGITS = regex(r"\d+")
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
        may_be_added = self._additions.may_define(name, self._unknown_directives)
        if not (may_be_added or self._additions.may_be_another_projects(name, kind)):
            return UNKNOWN_LABEL
        if ":" in name or self._additions.is_in_the_code(name):
            return NEEDS_BUILD
        lacks_a_prefix = kind == "label" and self._names_other_projects and not may_be_added
        return FOREIGN_LABEL if lacks_a_prefix or self._resembles(kind, name) else NEEDS_BUILD

    def resembles_a_document(self, name: str) -> bool:
        """Whether the name of a missing document is close to that of one in the same folder."""
        project, folder = self._project, folder_of(name)
        beside = (each for each in project.files.listing(folder) if project.is_document(folder + each))
        return _is_close(name.removeprefix(folder), map(without_ending, beside))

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

    def _resembles(self, kind: str, name: str) -> bool:
        """The labels that an extension writes are about the same things as the project's own, and so are like them."""
        relatives = {other for end in (name[:_END], name[-_END:]) for other in self._names_by_end.get((kind, end), ())}
        may_be_written = kind == "label" and self._additions.write_many_labels
        return _is_close(name, relatives, _VERY_CLOSE if may_be_written else _CLOSE)

    @cached_property
    def _names_by_end(self) -> dict[tuple[str, str], list[str]]:
        """By their kind with their first letters, and with their last."""
        names = defaultdict(list)
        for kind, name in self._definitions:
            names[kind, name[:_END]].append(name)
            names[kind, name[-_END:]].append(name)
        return names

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


def _is_close(name: str, own_names: Iterable[str], likeness: float = _CLOSE) -> bool:
    """A name that was mistyped or changed is close to one of the project's own. Another project's seldom is."""
    # Names that differ in a number, such as those of releases, are each other's equals.
    others = [each for each in own_names if _DIGITS.findall(each) == _DIGITS.findall(name)]
    return bool(get_close_matches(name, others, 1, likeness))
