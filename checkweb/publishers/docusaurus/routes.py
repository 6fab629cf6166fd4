"""The address of each source of a Docusaurus site, and the page at each address.

Each language is a build of its own, below a path such as /fr/, in which a translated file takes its original's place.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from checkweb.patterns import regex
from checkweb.publishers.docusaurus.sections import Section
from checkweb.publishers.files import Files, folder_of, folders_above
from checkweb.publishers.javascript.values import Setting
from checkweb.publishers.settings import Settings

MARKDOWN = (".md", ".mdx")
_PAGES = (*MARKDOWN, ".js", ".jsx", ".ts", ".tsx")
_HIDDEN = regex(r"/(?:\.|node_modules/)")


class ContentFolder(NamedTuple):
    """A folder whose sources are one section's, in one language."""

    section: Section
    language: str  # empty for the default one
    folder: str  # the section's own, or its translation's


class Routes:
    def __init__(
        self,
        files: Files,
        folder: str,
        settings: Setting,
        sections: Sequence[Section],
        front_matter: Callable[[str], Settings],
    ) -> None:
        self._files, self._sections, self._front_matter = files, sections, front_matter
        self._trailing_slash = settings["trailingSlash"].value
        languages = settings["i18n"]
        self._translations = languages["path"].folder(folder, "i18n")
        self._default_language = languages["defaultLocale"].text("en")
        translated = [name for name, kind in files.listing(self._translations).items() if kind == "folder"]
        self.listed_languages = set(languages["locales"].texts())
        self._other_languages = {*self.listed_languages, *languages["localeConfigs"].entries(), *translated}
        self._other_languages.discard(self._default_language)
        self.places = {place.folder: place for place in self._all_places(translated)}
        self._place_of_folder = cache(self._find_place)
        self.address_of, self.pages_of = cache(self._find_address), cache(self._find_pages)

    def _all_places(self, languages: list[str]) -> Iterator[ContentFolder]:
        for section in self._sections:
            yield ContentFolder(section, "", section.folder)
            for language in languages:
                if self._files.is_folder(folder := self.translated_folder(section, language)):
                    yield ContentFolder(section, "" if language == self._default_language else language, folder)

    def translated_folder(self, section: Section, language: str) -> str:
        return f"{self._translations}{language or self._default_language}/{section.translated}"

    def place_of(self, file: str) -> ContentFolder | None:
        return self._place_of_folder(folder_of(file))

    def _find_place(self, folder: str) -> ContentFolder | None:
        return next(filter(None, map(self.places.get, [*folders_above(folder), ""])), None)

    def is_source(self, file: str) -> bool:
        """Whether it is a page in Markdown, or a part that pages may import."""
        place = self.place_of(file) if file.endswith(MARKDOWN) else None
        if place is None:
            return False
        path = file.removeprefix(place.folder)
        return not _HIDDEN.search(f"/{path}") and (self.is_a_part(file) or place.section.makes_a_page_of(path))

    def is_a_part(self, file: str) -> bool:
        place = self.place_of(file)
        return place is not None and "/_" in "/" + file.removeprefix(place.folder)

    def _find_address(self, file: str) -> str | None:
        place = self.place_of(file)
        if place is None or not file.endswith(_PAGES if place.section.kind == "pages" else MARKDOWN):
            return None
        section, path = place.section, file.removeprefix(place.folder)
        has_an_original = self._files.is_file(section.folder + path)  # or else a translation is not built
        if not (has_an_original and section.makes_a_page_of(path)):
            return None
        front_matter = self._front_matter(file) if file.endswith(MARKDOWN) else Settings()
        if front_matter.flag("draft"):
            return None
        address = section.address_for(path, front_matter)
        if isinstance(self._trailing_slash, bool):
            address = address.rstrip("/") + ("/" if self._trailing_slash else "") or "/"
        return f"/{place.language}{address}" if place.language else address

    def _find_pages(self, language: str) -> dict[str, str]:
        """One language's pages, by their addresses within it, without a slash at the end."""
        pages = {}
        for section in (each for each in self._sections if each.is_built):
            translated = self.translated_folder(section, language)
            for original in self._files.below(section.folder):
                translation = translated + original.removeprefix(section.folder)
                file = translation if translated in self.places and self._files.is_file(translation) else original
                if address := self.address_of(file):
                    pages[(address if file == original else self.split_language(address)[1]).rstrip("/")] = file
        return pages

    def page_at(self, address: str) -> str | None:
        language, address = self.split_language(address)
        path = address.rstrip("/").removesuffix("/index.html")
        return self.pages_of(language).get(path.removesuffix(".html") if self._trailing_slash is False else path)

    def split_language(self, address: str) -> tuple[str, str]:
        first, _, rest = address[1:].partition("/")
        return (first, f"/{rest}") if first in self._other_languages else ("", address)

    def sections_at(self, address: str) -> list[tuple[Section, str]]:
        """Those that an address may belong to, the deepest first. Each comes with the rest of the address."""
        address = self.split_language(address)[1]
        above = (each for each in self._sections if each.is_built and f"{address}/".startswith(each.route))
        deepest_first = sorted(above, key=lambda section: -len(section.route))
        return [(section, address[len(section.route) :].rstrip("/")) for section in deepest_first]
