"""GitBook, which shows the files of a repository that SUMMARY.md lists, and links to the forge for all others."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from typing import Self
from urllib.parse import unquote

from checkweb.documents.markdown.dialect import ATTRIBUTE_ID, Dialect
from checkweb.documents.markdown.rewrites import outside_code, replacing
from checkweb.documents.markup import Link, Markup
from checkweb.patterns import regex
from checkweb.publishers.files import Files, ending_of, folder_of, folders_above, join, join_folder, without_ending
from checkweb.publishers.github import GitHub
from checkweb.publishers.settings import Settings, read_settings
from checkweb.publishers.slugs import github_slug, letters_of, numbered, split_attributes
from checkweb.publishers.targets import NEEDS_BUILD, File, Target, is_templated, split

_SETTINGS = (".gitbook.yaml", ".gitbook.yml")
_TAG_OF_A_BLOCK = regex(r"\{%[^\n]{0,2000}%\}(?=[ \t]*(?:\n|\Z))")
_BLOCK_WITH_A_LINK = (
    r"""\{%\s*(?:(?P<include>include)\s+|(?:file|embed|page-ref|openapi|swagger)\s+(?:src|url|page)=)"""
    r"""["'](?P<link>[^"'\n]+)["']"""
)
_TITLE_OF_A_BLOCK = regex(r"""\{%\s*\w+\s[^%\n]*?title="([^"\n]*)|<summary>(.*?)</summary>|#{1,6} (.*)""")
_BY_ID = regex(r"/(?:pages|spaces|files|reusable-content|collections)/")  # only GitBook knows what these name
_NAME_OF_A_SIGN = r"\b(?:and|or|less-than|greater-than|usd)\b"  # as GitBook spells out & | < > $
_LONGEST_ANCHOR = 100


def _links_in_blocks(text: str) -> Iterator[Link]:
    for match in outside_code(_BLOCK_WITH_A_LINK, text):
        yield Link(match["link"], "include" if match["include"] else "link", match.span("link"))


# GitBook takes the srcset of a picture for one file, whose name may have spaces.
_as_one_source = replacing("<source srcset=", lambda _: "<img       src=")


def _without_tags(text: str) -> str:
    """Markdown goes on inside a block. In code it does no harm to take such a tag out too."""
    return _TAG_OF_A_BLOCK.sub(lambda tag: " " * len(tag[0]), text)


_MARKDOWN = Dialect(
    rewrites=(_without_tags, _as_one_source),
    finders=(_links_in_blocks,),
    ids=(ATTRIBUTE_ID,),
    hidden_anchors=(r"\{%\s*(?:openapi|swagger|api-method|update\b|@)",),
)


class GitBook(GitHub):
    name = "GitBook"
    syntaxes = {".md": _MARKDOWN, ".markdown": _MARKDOWN}  # noqa: RUF012

    def __init__(self, files: Files, folder: str, settings_file: str) -> None:
        super().__init__(files, folder, settings_file)
        self._root, self._summary = _root_and_summary(files, settings_file)
        self.content = (self._root,)
        self.templates = [self._summary]

    @classmethod
    def recognise(cls, files: Files, folder: str, settings_file: str) -> Iterator[Self]:
        """GitBook needs no settings, but other programs have a SUMMARY.md too."""
        if settings_file.endswith(_SETTINGS):
            yield cls(files, folder, settings_file)
            return
        around = [*folders_above(folder), ""]
        settings = [each + name for each in around for name in _SETTINGS if files.is_file(each + name)]
        has_its_marks = files.is_file(f"{folder}book.json") or any(
            files.is_folder(f"{each}.gitbook") for each in around
        )
        is_described = any(_root_and_summary(files, each)[0] == folder for each in settings)
        is_mdbooks = any(files.is_file(f"{each}book.toml") for each in around)
        if (settings or has_its_marks) and not (is_described or is_mdbooks):
            yield cls(files, folder, settings_file)

    def publishes(self, file: str) -> bool:
        return super().publishes(file) and not file.startswith(f"{self._root}.github/")

    def resolve(self, link: Link, file: str) -> Target:
        if is_templated(link.written) or _BY_ID.match(link.written):
            return NEEDS_BUILD
        target = super().resolve(link, file)
        if link.written.startswith("#") and isinstance(target, File) and "/.gitbook/includes/" in f"/{file}":
            return NEEDS_BUILD  # it means the page that includes this text
        return target

    def resolve_path(self, path: str, fragment: str, link: Link, file: str) -> Target:
        name = join(self._root if path.startswith("/") else folder_of(file), path)
        if self.files.kind_of(name):
            return self.at_name(name, fragment)
        stem = without_ending(name) if ending_of(name) == ".html" else name.rstrip("/")
        may_be_an_address = path.startswith("/") and not ending_of(path) and not path.startswith("/broken/")
        if may_be_an_address or self.files.is_file(f"{stem}.md") or self._is_a_readmes_page(name):
            return NEEDS_BUILD  # it may work as an address of the published site
        if path.startswith("/") and not self.files.kind_of(join("", path)):
            return File(name, fragment)
        return super().resolve_path(path, fragment, link, file)

    def _is_a_readmes_page(self, name: str) -> bool:
        return name.endswith("/index.html") and self.readme_of(folder_of(name)) is not None

    def heading_anchors(self, markup: Markup, file: str) -> list[str]:
        slug = github_slug if self._is_the_old_program else _gitbook_slug
        return list(numbered(slug(split_attributes(heading.text)[0].strip()) for heading in markup.headings))

    def has_anchor(self, file: str, fragment: str) -> bool | None:
        """GitBook's rule is not published, and has changed over time. So a heading's near spellings are skipped."""
        if (found := super().has_anchor(file, fragment)) is not False:
            return found
        text = "\n".join(self.files.text(name) for name in (file, *filter(None, self.parts_of(file))))
        titles = [heading.text for heading in self._whole_page(file).headings]
        anchor = unquote(fragment)
        if file not in self._listed and anchor.lower() in numbered(map(github_slug, titles)):
            return True  # only the forge shows this file
        titles += (re.sub("<[^<>]*>", "", "".join(groups)) for groups in _TITLE_OF_A_BLOCK.findall(text))
        letters = set(map(_letters, titles))
        is_transliterated = anchor.isascii() and not all(each.isascii() for each in letters)
        return None if is_transliterated or _is_near(anchor, letters) or anchor.startswith("user-content-fn") else False

    @cached_property
    def _is_the_old_program(self) -> bool:
        """The command gitbook, and HonKit after it, make anchors as GitHub does."""
        return self.files.is_file(f"{self._root}book.json") and not self.files.is_folder(f"{self._root}.gitbook")

    @cached_property
    def _listed(self) -> set[str]:
        paths = (split(link.written)[0] for link in self.markup_of(self._summary).links)
        return {f"{self._root}README.md", *(join(folder_of(self._summary), path) for path in paths)}


def _root_and_summary(files: Files, settings_file: str) -> tuple[str, str]:
    folder = folder_of(settings_file)
    if not settings_file.endswith(_SETTINGS):
        return folder, settings_file
    # Most of these files hold only redirects, and loading a parser for them would take a tenth of the whole check.
    has_paths = re.search(r"(?:root|structure)\W*:", files.text(settings_file))
    settings = read_settings(files, settings_file) if has_paths else Settings()
    root = join_folder(folder, settings.text("root", "."))
    return root, join(root, settings.text("structure.summary", "SUMMARY.md"))


def _gitbook_slug(heading: str) -> str:
    """Dots and underscores stay, and an anchor never starts with a digit."""
    words = re.sub(r"['\u2019]", "", _without_accents(heading).lower()).replace("&", " and ")
    slug = re.sub(r"[^\w.]+", "-", words).strip("-")
    return (f"id-{slug}" if slug[:1].isdigit() else slug)[:_LONGEST_ANCHOR]


def _is_near(anchor: str, titles: set[str]) -> bool:
    """Whether an anchor differs from the letters of a title only in what GitBook adds or cuts off."""
    spellings = {_letters(each) for each in (anchor, anchor.removeprefix("id-"), re.sub(r"-\d+$", "", anchor))}
    spellings.add(_letters(re.sub(_NAME_OF_A_SIGN, "", anchor.removeprefix("id-"))))
    if len(anchor) >= _LONGEST_ANCHOR - 1:
        return any(title.startswith(tuple(spellings)) for title in titles)
    return not spellings.isdisjoint(titles)


def _letters(text: str) -> str:
    return letters_of(_without_accents(text))


def _without_accents(text: str) -> str:
    if text.isascii():
        return text
    return "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
