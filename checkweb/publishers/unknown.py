"""A generator whose rules are not known. Only what holds for all of them is checked."""

from collections.abc import Iterable, Iterator
from typing import Self

from checkweb.documents import SYNTAXES, default_syntax
from checkweb.documents.markdown.dialect import ATTRIBUTE_ID, MARKDOWN, MDX
from checkweb.documents.markdown.notebook import NOTEBOOK
from checkweb.documents.markup import Link, Markup, finder
from checkweb.patterns import regex
from checkweb.publishers.files import Files, folder_of, join
from checkweb.publishers.publisher import Publisher
from checkweb.publishers.slugs import ascii_slug, with_own_ids
from checkweb.publishers.targets import NEEDS_BUILD, File, Target

_TO_MARKDOWN = regex(r"(?!/)[^@]*\.(?:mdx?|adoc)")
_FOR_THE_FORGE = regex(r"\.github/|(?i:readme|contributing|changelog|security|code_of_conduct|license)[^/]*$")
_APPLICATION = regex(r"(?:astro|next|nuxt|svelte)\.config\.\w+|gatsby-config\.\w+")  # its other folders hold code
_MARKS = {"docs.json": "mintlify"}  # what a settings file with a common name must have
_TEMPLATES = regex(r"(?:^|/)_(?:layouts|includes|templates)/")
_IN_A_TEMPLATES_TAG = (
    r"(?:\[(?P<text>[^\[\]]*)\]\()?"
    r"""(?:\{\{[<%]\s*(?:(?:rel)?ref|[\w-]+\s[^{}]*?\b(?:href|src)=(?=["']))"""
    r"""|\{%\s*(?:link|post_url)|\{\{(?=\s*["']))\s*["']?(?P<link>[^"'\s%>]+)"""
)
_PULLS_IN_TEXT = (
    r"\n\s*+(?::::(?: +\S|\w+\.\w)|--8<--|import\s.*\.mdx?\b|```\{(?:include|eval))",
    r"\{(?:\{[<%#]|[%!])",
)
_IDS = (ATTRIBUTE_ID, r"\((?<![^\n]\()(\S+)\)=")
_MARKDOWN = MARKDOWN.but(ids=_IDS, hidden_anchors=_PULLS_IN_TEXT)
_MDX = MDX.but(ids=(*MDX.ids, *_IDS), hidden_anchors=_PULLS_IN_TEXT)


class Unknown(Publisher):
    name = "an unknown generator"
    is_known = False

    def __init__(self, files: Files, folder: str = "", settings_file: str = "") -> None:
        super().__init__(files, folder, settings_file)
        self.content = [folder]
        self.syntaxes = {".md": _MARKDOWN, ".markdown": _MARKDOWN, ".mdx": _MDX, ".ipynb": NOTEBOOK}

    def publishes(self, file: str) -> bool:
        """The files that every repository has at its top are read on the forge, whatever else shows them."""
        return super().publishes(file) and not _FOR_THE_FORGE.match(file)

    def address_of(self, file: str) -> str | None:
        """A guess, from the keys of front matter that most generators share."""
        front_matter, usual = self.front_matter(file), super().address_of(file) or "/"
        if whole := front_matter.text("permalink") or front_matter.text("url"):
            return "/" + whole.lstrip("/")
        slug = front_matter.text("slug")
        return "/" + join("" if slug.startswith("/") else folder_of(usual[1:-1]), slug) if slug else usual

    def resolve_path(self, path: str, fragment: str, link: Link, file: str) -> Target:
        name = join(folder_of(file), path)
        is_certain = link.form != "html" and _TO_MARKDOWN.fullmatch(path) and not name.startswith("../")
        return File(name, fragment) if is_certain else NEEDS_BUILD

    def other_anchors(self, markup: Markup, file: str) -> Iterable[str]:
        as_in_python_markdown = with_own_ids((heading.text for heading in markup.headings), ascii_slug, "_")
        return [*markup.ids, *as_in_python_markdown]


class Other(Unknown):
    """One of the generators that checkweb recognises, but whose rules it has not learnt."""

    def __init__(self, files: Files, folder: str, settings_file: str) -> None:
        super().__init__(files, folder, settings_file)
        if _APPLICATION.fullmatch(settings_file.removeprefix(folder)):
            self.content = [folder + each for each in ("content/", "pages/", "app/", "src/", "posts/", "_posts/")]

    @classmethod
    def recognise(cls, files: Files, folder: str, settings_file: str) -> Iterator[Self]:
        mark = _MARKS.get(settings_file.removeprefix(folder))
        if mark is None or mark in files.text(settings_file):
            yield cls(files, folder, settings_file)


class Named(Unknown):
    """The folder that the user has named as the sources of a build. It is only searched for origins."""

    def __init__(self, files: Files) -> None:
        from checkweb.documents.asciidoc import ASCIIDOC_WITH_LOCAL_LINKS

        super().__init__(files)
        markdown = _MARKDOWN.but(finders=[finder("link", _IN_A_TEMPLATES_TAG)])
        self.templates = [""]
        self.syntaxes = {
            **{ending: syntax for ending in SYNTAXES if (syntax := default_syntax(ending))},
            **dict.fromkeys((".md", ".markdown", ".html"), markdown),
            **dict.fromkeys((".adoc", ".asciidoc"), ASCIIDOC_WITH_LOCAL_LINKS),
        }

    def publishes(self, file: str) -> bool:
        return self.syntax_of(file) is not None and not _TEMPLATES.search(file)
