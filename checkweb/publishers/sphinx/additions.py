"""What a Sphinx project's extensions and scripts may add to its sources. A link to such a thing is never broken."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from checkweb.documents.rst.inline import id_for
from checkweb.patterns import regex
from checkweb.publishers.files import ending_of, folder_of, join_folder
from checkweb.publishers.scripts import Scripts
from checkweb.publishers.sphinx.project import Project

# These write whole pages, or pull text in from elsewhere.
_WRITES_PAGES = regex(
    r"apidoc|autoapi|autodoc2|automodapi|gallery|exhale|doxy|collections|external_toc|ablog|tags|antsibull"
)
_WRITES_LABELS = regex(r"autoapi|autodoc2|exhale|breathe|doxy|kerneldoc|jinja|datatemplates|ablog|antsibull")
_SCRIPT_WRITES_LABELS = regex(r"""\.\. _[\w-]*[{%"']|\(\{\w*\}\)=|note_explicit_target|labels["']?\]?\[""")
_GIVEN_BY_THE_BUILD = regex(
    r"/(?:(?:genindex(?:-\w+)?|[\w-]*modindex|search)(?:\.html|/)?$|objects\.inv|_(?:images|downloads|modules|sources)/"
    r"|_static/.*\.(?:css|js)$)"
)
_OF_AN_OBJECT = regex(r"[._A-Z]|^(?:module|cmdoption|envvar|confval|std|directive|role|event|grammar-token)-")
_LABEL = regex(r"\.\. _`?([^\n:`]{1,200})`?:|\(([^\s()]{1,200})\)=")
_TITLE = regex(r'\n[ "]*+(?:(\S.*+)\n *[-=~^*+#]{3}|\.\. rubric:: (.+))')
_PYTHON_NAME = regex(r"\n *+(?:(?:async def|def|class) (\w+)|([a-z\d]*+[_A-Z]\w*+)(?:: | = ))")
_HIDES_MARKUP = (".py", ".pyi", ".pyx", ".ipynb", ".c", ".h", ".cpp", ".rs", ".js", ".in", ".j2", ".jinja", ".tmpl")


class Additions:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._files, self._conf = project.files, project.conf
        self._extensions = " ".join(project.extensions)
        self._scripts = Scripts(project.files, project.folder)
        self.write_many_labels = bool(_WRITES_LABELS.search(self._extensions))

    def may_add_file(self, name: str, stubs: Iterable[str] = ()) -> bool:
        """`stubs` are the folders that autosummary fills."""
        if self._scripts.may_write(name) or name.startswith(tuple(stubs)):
            return True
        formats = [*self._conf.names("nb_custom_formats"), *self._conf.names("nbsphinx_custom_formats")]
        if any(self._files.is_file(self._project.name_of_document(name) + ending) for ending in formats):
            return True
        if not (_WRITES_PAGES.search(self._extensions) or not self._conf.is_whole or self._scripts.mention("apidoc")):
            return False
        stem = self._project.name_of_document(name).rpartition("/")[2]
        is_a_modules_page = stem == "modules" or stem.partition(".")[0] in self._packages
        beside = self._files.below(folder_of(name))
        has_its_like = any(self._project.is_document(each) or ending_of(each) == ending_of(name) for each in beside)
        return is_a_modules_page or not has_its_like

    def may_serve(self, address: str) -> bool:
        if _GIVEN_BY_THE_BUILD.match(address):
            return True
        if address.startswith("/_static/") and not self._conf.is_known("html_static_path"):
            return True
        redirects = self._files.text(join_folder(self._project.folder, self._conf.text("rediraffe_redirects"))[:-1])
        return address[1:].rstrip("/").removesuffix(".html") in re.findall(r"[\w/-]+", redirects)

    def may_define(self, name: str, directives: Collection[str]) -> bool:
        """Whether anything else may define a label or a term. `directives` are the unknown ones that are in use."""
        if self.write_many_labels or not self._conf.is_whole:
            return True
        if name.startswith("sphx_glr") and "gallery" in self._extensions:
            return True
        if _SCRIPT_WRITES_LABELS.search(self._scripts.text) or not all(map(self._is_our_own, directives)):
            return True
        return name in self._labels_in_code

    def may_be_another_projects(self, name: str, kind: str) -> bool:
        """With intersphinx, a name that the project lacks is looked up in other projects' inventories."""
        conf, (prefix, colon, _) = self._conf, name.lower().partition(":")
        inventories = [each.lower() for each in conf.names("intersphinx_mapping")]
        is_set_up_elsewhere = not conf.is_known("intersphinx_mapping") or any(map(_sets_up_intersphinx, conf.data))
        if colon and (prefix in inventories or is_set_up_elsewhere or (kind == "doc" and not inventories)):
            return True
        if not (inventories or is_set_up_elsewhere):
            return False
        if conf.get("intersphinx_disabled_reftypes") is None:
            return kind != "doc"
        return {"*", "std:*", f"std:{kind}"}.isdisjoint(conf.texts("intersphinx_disabled_reftypes"))

    def may_name_a_target(self, name: str) -> bool:
        """Whether the text that Sphinx puts around each page may have a target for a reference such as `name`_."""
        has_one = any(self._conf.get(key) is not None for key in ("rst_prolog", "rst_epilog"))
        is_known = all(map(self._conf.is_known, ("rst_prolog", "rst_epilog")))
        return not is_known or (has_one and name in self._scripts.text.lower())

    def is_in_the_code(self, name: str) -> bool:
        """Whether it is a label of a docstring, or the name of a module or of something in one."""
        if name.lower() in self._labels_in_code or name.partition(".")[0] in self._packages:
            return True
        return name.removesuffix("()").rpartition(".")[2] in self._names_in_code

    def may_give_an_anchor(self, objects: Collection[str], anchor: str) -> bool:
        """`objects` are the directives that describe something on a page, each with its signature."""
        if _OF_AN_OBJECT.search(anchor):
            return True
        last_word = anchor.rstrip("-0123456789").rpartition("-")[2]
        if any(last_word in id_for(f"a {each}").split("-") for each in objects):
            return True
        return any(each.startswith("auto") for each in objects) and anchor in self._anchors_in_code

    def _is_our_own(self, directive: str) -> bool:
        """The project's scripts show what their directives do."""
        return self._scripts.mention(directive)

    @cached_property
    def _labels_in_code(self) -> set[str]:
        """Docstrings and templates become parts of pages."""
        return {(rst or myst).lower() for text in self._code() for rst, myst in _LABEL.findall(text)}

    @cached_property
    def _anchors_in_code(self) -> set[str]:
        """Those of the docstrings' labels and titles, and the names that autodoc may give without their module's."""
        titles = (title or rubric for text in self._code() for title, rubric in _TITLE.findall(text))
        return {*map(id_for, [*titles, *self._labels_in_code]), *self._names_in_code}

    @cached_property
    def _names_in_code(self) -> set[str]:
        """The names of the functions, classes and attributes in the project's Python code."""
        return {own or assigned for text in self._code() for own, assigned in _PYTHON_NAME.findall(text)}

    def _code(self) -> Iterator[str]:
        return (self._files.text(file) for file in self._files.below() if ending_of(file) in _HIDES_MARKUP)

    @cached_property
    def _packages(self) -> set[str]:
        """The names of the repository's Python packages and modules."""
        sources = (file.removesuffix(".py") for file in self._files.below() if file.endswith(".py"))
        return {part for source in sources for part in source.split("/")}


def _sets_up_intersphinx(setting: str) -> bool:
    """Whether it is another extension's setting, with which that fills in the mapping."""
    return "intersphinx" in setting and not setting.startswith("intersphinx_")
