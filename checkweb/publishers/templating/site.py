"""A generator that runs its pages through templates, and leaves most links as they were written."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from checkweb.documents.markdown.rewrites import Code
from checkweb.documents.markup import Link
from checkweb.patterns import regex
from checkweb.publishers.files import Files, ending_of, folder_of, without_ending
from checkweb.publishers.publisher import Publisher
from checkweb.publishers.scripts import Scripts
from checkweb.publishers.settings import FrontMatter
from checkweb.publishers.targets import NEEDS_BUILD, WORKS, Dead, File, Flawed, Target, is_templated
from checkweb.publishers.templating.ids import TemplateIds
from checkweb.publishers.templating.syntax import page_of_anchor

# Unlike GitHub, these programs take a blank line at the start of front matter, and they take it in any kind of file.
_FRONT_MATTER = regex(r"\s*((---|\+\+\+)[ \t]*(?=\n).*?\n(?:\2|\.\.\.))[ \t]*(?:\n|\Z)", re.DOTALL)
_HEADING_LINE = regex(r"(?m)^[ \t>*-]*+#{1,6}[ \t]++(.*)")
_PLAIN_WORD = regex(r"[A-Za-z]+\b")
_INLINE_MARKUP = regex(r"\]\([^()]*\)|<[^<>]*>")


class _SecondReading(NamedTuple):
    """What is asked of a page, with its parts, once one of its anchors seems missing."""

    text: str  # without its code
    missed: set[str]  # the anchors that the parser did not find
    ids: TemplateIds
    first_words: set[str]  # of the headings with a tag in them; "" for one that starts with no plain word
    is_empty: bool  # so that a layout makes all of it


class TemplatedSite(Publisher):
    def __init__(self, files: Files, folder: str, settings_file: str) -> None:
        super().__init__(files, folder, settings_file)
        self._second_readings: dict[str, _SecondReading] = {}

    def front_matter(self, file: str) -> FrontMatter:
        if file not in self._front_matters:
            skimmed = self.markups.get(file)
            self._front_matters[file] = self.front_matter_in(
                (skimmed and skimmed.front_matter) or self.files.text(file)
            )
        return self._front_matters[file]

    def front_matter_in(self, text: str) -> FrontMatter:
        return FrontMatter(fenced_front_matter(text))

    def resolve(self, link: Link, file: str) -> Target:
        if link.form == "include":
            return WORKS  # the build fails without it
        if tag := page_of_anchor(link):
            target = self._anchor_behind(self.resolve(tag, file), link.written[1:])
        else:
            target = self.resolve_tag(link, file) or super().resolve(link, file)
        if isinstance(target, Dead) and self._may_be_written(target.name):
            return NEEDS_BUILD
        if self._is_faulty(target) and self.address_of(self.page_showing(file)) is None:
            return NEEDS_BUILD  # a draft, or a part that a template puts somewhere
        return target

    def resolve_tag(self, link: Link, file: str) -> Target | None:
        """Say where a link leads that is made by one of the program's tags. None for any other link."""
        raise NotImplementedError

    def _anchor_behind(self, page: Target, fragment: str) -> Target:
        """If the tag's own link is dead or skipped, it has been counted already."""
        return File(page.name, fragment) if isinstance(page, File) and self.files.kind_of(page.name) else WORKS

    def _may_be_written(self, name: str) -> bool:
        """Whether a script that runs before the build may write a missing file."""
        is_an_address = name.endswith("/") or ending_of(name) in ("", ".html")
        source = f"{name.rstrip('/').removesuffix('.html')}.md" if is_an_address else name
        return not self.files.kind_of(name) and self._scripts.may_write(source)

    @cached_property
    def _scripts(self) -> Scripts:
        return Scripts(self.files, self.folder)

    def _is_faulty(self, target: Target) -> bool:
        if isinstance(target, File):
            return bool(target.fragment) and self.has_anchor(target.name, target.fragment) is False
        return isinstance(target, Dead | Flawed)

    def at_address(self, address: str, fragment: str) -> Target:
        target = super().at_address(address, fragment)
        return Dead(self._name_for(address), fragment) if isinstance(target, Dead) else target

    def may_generate(self, address: str) -> bool:
        return (
            super().may_generate(address) or address == "/robots.txt" or self._may_be_written(self._name_for(address))
        )

    def usual_name_for(self, address: str) -> str:
        """The file or folder that would have an address if no setting moved it."""
        raise NotImplementedError

    def _name_for(self, address: str) -> str:
        """What a dead address asks for. Where permalinks move pages, the pages at the addresses next to it tell."""
        name, parent = self.usual_name_for(address), folder_of(address.rstrip("/"))
        is_a_page = ending_of(address) in ("", ".html")
        if is_a_page and not self.files.is_folder(folder_of(name.rstrip("/"))) and parent in self._folders_by_address:
            return self._folders_by_address[parent] + address[len(parent) :]
        return name

    @cached_property
    def _folders_by_address(self) -> dict[str, str]:
        """For each folder of the site, the folder of the repository that most of its pages come from."""
        counts = Counter[tuple[str, str]]()
        for file in self.sources:
            if address := self.address_of(file):
                stands_for_its_folder = without_ending(file).endswith(("/index", "/_index"))
                folder = folder_of(folder_of(file)[:-1] if stands_for_its_folder else file)
                counts[folder_of(address.rstrip("/")), folder] += 1
        return dict(pair for pair, _ in reversed(counts.most_common()))

    def has_anchor(self, file: str, fragment: str) -> bool | None:
        if (found := super().has_anchor(file, fragment)) is not False:
            return found
        anchor = unquote(fragment)
        page = self._second_reading(file)
        if anchor in page.missed or anchor.startswith(("fn:", "fnref")):  # the last two are footnotes'
            return True
        may_be_added = (
            any(word in anchor.lower() for word in page.first_words)  # which every rule for slugs keeps
            or page.is_empty
            or page.ids.may_include(anchor)
            or self._ids_of_every_page.resemble(anchor)
            or self.may_add_anchor(file, anchor, page.text)
        )
        return None if may_be_added else False

    def _second_reading(self, file: str) -> _SecondReading:
        if file not in self._second_readings:
            texts = (self.files.text(name) for name in (file, *filter(None, self.parts_of(file))))
            text = "\n".join(map(_without_fenced_code, texts))
            computed = (each.text for each in self._whole_page(file).headings if is_templated(each.text))
            self._second_readings[file] = _SecondReading(
                text,
                missed=set(self.anchors_missed_in(text)),
                ids=TemplateIds(text),
                first_words={word[0].lower() if word else "" for word in map(_PLAIN_WORD.match, computed)},
                is_empty=len(self.files.text(file).strip()) <= len(self.front_matter(file).fenced),
            )
        return self._second_readings[file]

    def anchors_missed_in(self, text: str) -> Iterable[str]:
        """The anchors that the program finds in a page's text, though a CommonMark parser does not."""
        raise NotImplementedError

    def may_add_anchor(self, file: str, anchor: str, text: str) -> bool:
        """Whether the tags in a page's text, or its own layout, may make an anchor."""
        raise NotImplementedError

    @cached_property
    def anchors_of_all_pages(self) -> set[str]:
        """A template that shows another page's text may bring any of these."""
        return {anchor for file in self.sources for anchor in self.anchors_of(file).names}

    @cached_property
    def _ids_of_every_page(self) -> TemplateIds:
        names = (name for folder in self.templates for name in self.files.below(folder) if ending_of(name) == ".html")
        # A shortcode adds its ids only to the pages that call it.
        return TemplateIds("\n".join(self.files.text(name) for name in names if "shortcodes/" not in name))


def _without_fenced_code(text: str) -> str:
    code, parts, position = Code(text), list[str](), 0
    for fence in re.finditer("```|~~~", text):
        if fence.start() >= position and (end := code.end_of_fence_at(fence.start() + 1)):
            parts.append(text[position : fence.start()])
            position = end
    return "".join([*parts, text[position:]])


def fenced_front_matter(text: str) -> str:
    match = _FRONT_MATTER.match(text.replace("\r\n", "\n"))
    return match[1] if match else ""


def heading_lines(text: str) -> list[str]:
    """Each line that may be a heading, wherever it stands, as it is written."""
    return [line.rstrip().rstrip("#").rstrip() for line in _HEADING_LINE.findall(text)]


def without_links_and_tags(lines: list[str]) -> list[str]:
    return [_INLINE_MARKUP.sub("", line).strip() for line in lines]
