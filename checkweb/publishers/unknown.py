"""A generator whose rules are not known. Only what holds for all of them is checked."""

import re
from collections.abc import Iterable

from checkweb.documents.markdown.dialect import ATTRIBUTE_ID, MARKDOWN, MDX
from checkweb.documents.markdown.notebook import NOTEBOOK
from checkweb.documents.markup import Link, Markup
from checkweb.publishers.files import Files, folder_of, join
from checkweb.publishers.publisher import Publisher
from checkweb.publishers.slugs import ascii_slug, with_own_ids
from checkweb.publishers.targets import NEEDS_BUILD, File, Target

_TO_MARKDOWN = re.compile(r"(?!/)[^@]*\.mdx?")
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

    def resolve_path(self, path: str, fragment: str, link: Link, file: str) -> Target:
        name = join(folder_of(file), path)
        is_certain = link.form != "html" and _TO_MARKDOWN.fullmatch(path) and not name.startswith("../")
        return File(name, fragment) if is_certain else NEEDS_BUILD

    def other_anchors(self, markup: Markup, file: str) -> Iterable[str]:
        as_in_python_markdown = with_own_ids((heading.text for heading in markup.headings), ascii_slug, "_")
        return [*markup.ids, *as_in_python_markdown]
