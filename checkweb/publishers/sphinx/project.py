"""Which files are a Sphinx project's documents, how they are written, and where their pages are."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Self

from checkweb.documents.markup import Link, Markup, Syntax
from checkweb.documents.rst.inline import id_for
from checkweb.documents.rst.syntax import RestructuredText
from checkweb.patterns import regex
from checkweb.publishers.files import Files, ending_of, folder_of, join, join_folder
from checkweb.publishers.publisher import Publisher
from checkweb.publishers.slugs import github_slug, numbered
from checkweb.publishers.sphinx.conf import Conf

_ROLES = ("doc", "ref", "numref", "term", "download")
_ENDINGS_BY_EXTENSION = {
    **dict.fromkeys(("myst_parser", "recommonmark", "m2r", "m2r2", "sphinx_mdinclude"), (".md",)),
    "myst_nb": (".md", ".ipynb"),
    "nbsphinx": (".ipynb",),
}
_MARKDOWN = (".md", ".markdown", ".myst", ".rmd")
_INCLUDE = regex(r"include(?<!literalinclude)(?: ?::|\}) +(\S.*)(?!(?:\n[ \t]*:.*)*?\n[ \t]*:(?:literal|code):)$", re.M)
_HAS_SETTINGS = r"(?m)^(?:project|extensions|html_theme|master_doc|root_doc)\b"
# docutils and Sphinx count what has no name of its own.
_NUMBERED_ANCHOR = regex(r"(?:id|index-|footnote-(?:reference-)?|toc-entry-|term-)\d+|equation-.+")


class Project(Publisher):
    name = "Sphinx"

    def __init__(self, files: Files, folder: str, settings_file: str, root: str) -> None:
        """`root` is the folder of its documents."""
        super().__init__(files, folder, settings_file)
        self.conf = conf = Conf(files.text(settings_file))
        self.extensions = conf.texts("extensions")
        self.endings = _source_endings(conf, files, root)
        self.root = root
        self.content = [self.root]
        self.assets = self.folders_in("html_extra_path")
        self.templates = self.folders_in("templates_path") or [f"{folder}_templates/"]
        # The pages of a release are not those of these sources.
        self.site_url = "" if re.search(r"/(stable|v?\d[\w.]*)/?$", url := conf.text("html_baseurl")) else url
        self._roles = {*_ROLES, *(name.lower() for name in conf.names("extlinks"))}
        self._restructured_text = RestructuredText(self._roles)

    @classmethod
    def recognise(cls, files: Files, folder: str, settings_file: str) -> Iterator[Self]:
        has_an_index = files.is_file(f"{folder}index.rst") or files.is_file(f"{folder}index.md")
        if has_an_index or re.search(_HAS_SETTINGS, files.text(settings_file)):
            yield from (cls(files, folder, settings_file, root) for root in _source_folders(files, settings_file))

    def folders_in(self, setting: str) -> list[str]:
        return [join_folder(self.folder, path) for path in self.conf.texts(setting)]

    # Documents, and the parts that they include.

    def publishes(self, file: str) -> bool:
        if self.is_document(file):
            return not file.startswith(".github/")
        is_the_forges = is_a_readme(file) and not file.startswith(self.root)
        return not is_the_forges and file in self._pages_including

    def is_document(self, file: str) -> bool:
        if not (file.startswith(self.root) and file.endswith(tuple(self.endings))):
            return False
        return not self._excluded.match(file, len(self.root))

    def document_named(self, name: str) -> str | None:
        """The source of a document, whose name is a file's without the ending. It may be an excluded one."""
        sources = [name + ending for ending in self.endings if self.files.is_file(name + ending)]
        return next(filter(self.is_document, sources), sources[0] if sources else None)

    def name_of_document(self, file: str) -> str:
        return next((file.removesuffix(ending) for ending in self.endings if file.endswith(ending)), file)

    def syntax_of(self, file: str) -> Syntax | None:
        ending = ending_of(file)
        if ending in _MARKDOWN:
            return self._myst
        if ending == ".ipynb":
            return self._notebook
        if ending == ".rst" or self.is_document(file):
            return self._restructured_text
        pages = self._pages_including.get(file)
        return self.syntax_of(pages[0]) if pages else None

    @cached_property
    def sources(self) -> list[str]:
        return [*self._documents, *(part for part in self._pages_including if not self.is_document(part))]

    def pages_showing(self, file: str) -> list[str]:
        return ([file] if self.is_document(file) else []) + self._pages_including.get(file, [])

    def page_showing(self, file: str) -> str:
        return next(iter(self.pages_showing(file)), file)

    def parts_of(self, file: str) -> list[str | None]:
        includes = (link for link in self.markup_of(file).links if link.form == "include")
        lacks_one = any(self.included_by(link, file) is None for link in includes)
        return [*self._parts_by_page.get(file, ()), *([None] if lacks_one else [])]

    def included_by(self, link: Link, file: str) -> str | None:
        name = self.name_from(self.page_showing(file), link.written)
        return name if self.files.is_file(name) else None

    def name_from(self, page: str, path: str) -> str:
        """A path starts at the page, even where one of its parts has it. With a slash it starts at the sources' top."""
        return join(self.root if path.startswith("/") else folder_of(page), path)

    @cached_property
    def _documents(self) -> list[str]:
        return list(filter(self.is_document, self.files.below(self.root)))

    @cached_property
    def _parts_by_page(self) -> dict[str, list[str]]:
        """These are found by a pattern, since it decides who publishes a file, and so comes before any parsing."""
        parts_by_page = {}
        for page in self._documents:
            found = [page]
            for file in found:  # which grows
                for path in _included_paths(self.files.text(file)):
                    names = self.name_from(page, path), self.name_from(file, path)
                    part = next(filter(self.files.is_file, names), None)
                    found += [part] if part and part not in found else []
            parts_by_page[page] = found[1:]
        return parts_by_page

    @cached_property
    def _pages_including(self) -> dict[str, list[str]]:
        pages = defaultdict(list)
        for page, parts in self._parts_by_page.items():
            for part in parts:
                pages[part].append(page)
        return dict(pages)

    @cached_property
    def _excluded(self) -> re.Pattern[str]:
        """A pattern that names a folder leaves out all that is in it."""
        copied = [*self.folders_in("templates_path"), *self.folders_in("html_static_path"), *self.assets]
        folders = (re.escape(each.removeprefix(self.root)[:-1]) for each in copied if each != self.root)
        patterns = [*map(_as_a_regex, [*self.conf.texts("exclude_patterns"), "**/_sources"]), *folders]
        included = "|".join(map(_as_a_regex, self.conf.texts("include_patterns"))) or ".*"
        return re.compile(f"(?:{'|'.join(patterns)})(?:/|$)|(?!(?:{included})$)")

    @cached_property
    def _myst(self) -> Syntax:
        from checkweb.documents.rst.myst import Myst

        return Myst(self._roles, links_bare_urls="linkify" in self.conf.texts("myst_enable_extensions"))

    @cached_property
    def _notebook(self) -> Syntax:
        from checkweb.documents.markdown.notebook import Notebook
        from checkweb.documents.rst.myst import Myst

        return Notebook(Myst(self._roles, links_bare_urls="nbsphinx" in self.extensions))

    # Addresses and anchors.

    def address_of(self, file: str) -> str | None:
        """A document's address, as the `html` builder has it."""
        return f"/{self.name_of_document(self.below_content(file))}.html" if self.is_document(file) else None

    def aliases_of(self, file: str) -> Iterable[str]:
        """As the `dirhtml` builder has it. The sources do not say which of the two will be used."""
        name = "/" + self.name_of_document(self.below_content(file))
        return [name.removesuffix("/index") + "/"] if self.is_document(file) else []

    def asset_at(self, path: str) -> str | None:
        top, _, rest = path.partition("/")
        static = (folder + rest for folder in self.folders_in("html_static_path") if top == "_static")
        single = (join(self.folder, each) for each in self.conf.texts("html_extra_path") if each.endswith(path))
        return next(filter(self.files.is_file, [*static, *single]), None) or super().asset_at(path)

    def heading_anchors(self, markup: Markup, file: str) -> list[str]:
        return [id_for(heading.text) for heading in markup.headings]

    def other_anchors(self, markup: Markup, file: str) -> Iterable[str]:
        yield from markup.ids
        yield from (f"term-{name}".replace(" ", "-") for kind, name in markup.definitions if kind == "term")

    def has_anchor(self, file: str, fragment: str) -> bool | None:
        if _NUMBERED_ANCHOR.fullmatch(fragment):
            return None
        found = super().has_anchor(file, fragment)
        if found is False and fragment.startswith("term-"):  # its letters' case and its signs differ between versions
            return id_for(fragment) in map(id_for, self.anchors_of(file).names)
        return found

    def slugs_of(self, page: str) -> set[str]:
        """The names by which a link in Markdown may know a page's headings."""
        parts = filter(None, [page, *self.parts_of(page)])
        texts = [heading.text for part in parts for heading in self.markup_of(part).headings]
        return {*numbered(map(github_slug, texts)), *(github_slug(text.strip()) for text in texts)}


def is_a_readme(file: str) -> bool:
    return file.rpartition("/")[2].lower().startswith("readme.")


def _included_paths(text: str) -> list[str]:
    return [path.strip() for path in _INCLUDE.findall("\n".join(text.splitlines()))] if "include" in text else []


def _source_endings(conf: Conf, files: Files, folder: str) -> list[str]:
    own = [ending for ending in conf.names("source_suffix") if ending.startswith(".")] or [".rst"]
    if not (conf.is_known("extensions") and conf.is_known("source_suffix")):
        return [*own, ".md", ".ipynb"]
    own += (ending for name in conf.texts("extensions") for ending in _ENDINGS_BY_EXTENSION.get(name, ()))
    # A theme or another extension may load MyST.
    has_signs_of_myst = files.is_file(f"{folder}index.md") or any(key.startswith("myst_") for key in conf.data)
    return [*own, ".md"] if has_signs_of_myst else own


def _source_folders(files: Files, settings_file: str) -> list[str]:
    """A conf.py without documents beside it serves those below it or above it, as `sphinx-build -c` allows."""
    folder, conf = folder_of(settings_file), Conf(files.text(settings_file))
    first, endings = (
        conf.text("root_doc") or conf.text("master_doc", "index"),
        tuple(_source_endings(conf, files, folder)),
    )

    def has_the_first_document(candidate: str) -> bool:
        return any(files.is_file(candidate + first + ending) for ending in endings)

    beside = [name for name in files.listing(folder) if name.endswith(endings) and not is_a_readme(name)]
    if beside or has_the_first_document(folder):
        return [folder]
    below = [f"{folder}{name}/" for name in files.listing(folder) if not name.startswith(("_", "."))]
    above = [folder_of(folder[:-1])] if folder else []
    return [*filter(has_the_first_document, below)] or [*filter(has_the_first_document, above)] or [folder]


def _as_a_regex(pattern: str) -> str:
    """In Sphinx's patterns, only ** matches a slash."""
    wildcards = {"**": ".*", "*": "[^/]*", "?": "[^/]"}
    pieces = re.findall(r"\*\*|\[!?\w(?:\w|[a-z]-z|0-9)*\]|.", re.sub(r"\*{3,}", "**", pattern))
    return "".join(wildcards.get(each) or (each.replace("!", "^/") if each[1:] else re.escape(each)) for each in pieces)
