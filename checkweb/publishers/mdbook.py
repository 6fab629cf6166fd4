"""mdBook. Versions 0.4 and 0.5 differ in a few anchors, and a book does not say which it is for, so both count."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from urllib.parse import unquote

from checkweb.documents.markdown.dialect import Dialect
from checkweb.documents.markdown.rewrites import Code, blanking
from checkweb.documents.markup import Link, Markup, Syntax
from checkweb.errors import CheckError
from checkweb.patterns import regex
from checkweb.publishers.files import Files, ending_of, folder_of, folders_above, join, join_folder, without_ending
from checkweb.publishers.publisher import Publisher
from checkweb.publishers.scripts import Scripts
from checkweb.publishers.settings import read_settings
from checkweb.publishers.slugs import split_attributes, with_own_ids
from checkweb.publishers.targets import NEEDS_BUILD, WORKS, Dead, File, Flawed, Target, is_absolute, split

_INCLUDE = regex(r"\{(?<!\\\{)\{\s*#(?P<kind>include|rustdoc_include|playground|playpen)\s+(?P<path>[^\s:}]+)[^}]*\}\}")
_OTHER_HELPER = r"\{(?<!\\\{)\{\s*#(?!(?:rustdoc_)?include|playground|playpen|title)|<!-- *(?:cmdrun|ocirun)"
_DEFINITION = regex(r"\n {0,3}\[(?!\^)[^\[\]]+\]:\s*<?([^\s<>]+)")
_TERM = regex(r"(?m)^(\S.*)\n\s*: ")  # of a definition list
_GIVEN_BY_THE_BUILD = regex(
    r"/(?:print|toc|404)\.html|/favicon\.(?:png|svg)|/(?:css|fonts|FontAwesome)/.*|/[\w.-]+\.(?:js|css)"
)
_LOOKS_LIKE_A_PATH = regex(r"(?i)/|\.(?:md|html|png|jpe?g|gif|svg|webp|pdf)$")
_ANCHOR_OF_EVERY_PAGE = regex(r"content|mdbook-.*")
_FOR_A_PREPROCESSOR = regex(r"(?m)^[ \t>]*(?:``` *\w(?s:.*?)(?:```|\Z)|(?:<[a-zA-Z]|\{|\w+\[|:::|@|\$\$).*)")
# These make no pages, and leave links and headings as they are.
_PLAIN_PREPROCESSORS = frozenset({"links", "index", "toc", "mermaid", "katex", "admonish", "alerts", "gettext"})


class Chapter(Dialect):
    """mdBook replaces an include before it parses anything, so one counts in code too."""

    def __init__(self) -> None:
        helpers = blanking(r"\{\{\s*#\w+\s[^}]+\}\}")
        super().__init__([helpers], hidden_anchors=[_OTHER_HELPER], links_bare_urls=False, name="mdbook")

    def scan(self, text: str) -> Markup:
        return _with_its_own_links(super().scan(text), text)

    def skim(self, text: str) -> Markup:
        return _with_its_own_links(super().skim(text), text)

    place = Syntax.place  # the quick way of other dialects knows nothing of its own links


def _with_its_own_links(markup: Markup, text: str) -> Markup:
    links = dict.fromkeys([*markup.links, *_includes(text)])
    if not (markup.links or markup.headings):  # a file of definitions, for the chapters that include it
        matches = _DEFINITION.finditer(f"\n{text}")
        links |= dict.fromkeys(Link(each[1], "link", (each.start(1) - 1, each.end(1) - 1)) for each in matches)
    return markup._replace(links=list(links))


def _includes(text: str) -> Iterator[Link]:
    code = None
    for include in _INCLUDE.finditer(text):
        code = code or Code(text)
        is_text = include["kind"] == "include" and not code.end_of_code_at(include.start())
        is_in_a_comment = text.rfind("<!--", 0, include.start()) > text.rfind("-->", 0, include.start())
        if not is_in_a_comment:
            yield Link(include["path"], "include" if is_text else "listing", include.span("path"))


_CHAPTER = Chapter()


class MdBook(Publisher):
    name = "mdBook"

    def __init__(self, files: Files, folder: str, settings_file: str) -> None:
        super().__init__(files, folder, settings_file)
        self._settings = settings = read_settings(files, settings_file)
        self._src = join_folder(folder, settings.text("book.src", "src"))
        self._summary = f"{self._src}SUMMARY.md"
        self.syntaxes = {".md": _CHAPTER}
        self.content = self.assets = [self._src]
        self.templates = [join_folder(folder, settings.text("output.html.theme", "theme"))]
        host, path = settings.text("output.html.cname"), settings.text("output.html.site-url")
        self.site_url = f"https://{host}{path or '/'}" if host and not is_absolute(path) else path
        self._preprocessors = set(settings.sections("preprocessor"))
        self._scripts = Scripts(files, folder)
        self._rare_anchors: dict[str, set[str]] = {}  # by file

    # Chapters and their addresses.

    def publishes(self, file: str) -> bool:
        """A README that is no part of the book is there for the forge."""
        is_the_forges = _is_a_readme(file) or (self._src == self.folder and file != self._summary)
        return super().publishes(file) and (not is_the_forges or file in self._chapters)

    @cached_property
    def _chapters(self) -> list[str]:
        """In order. If a script or a preprocessor writes SUMMARY.md, any file may be one."""
        links = self.markup_of(self._summary).links
        listed = [join(self._src, link.written.replace("%20", " ")) for link in links if link.form == "link"]
        if self.files.is_file(self._summary) and not any("summary" in name for name in self._preprocessors):
            return [file for file in listed if self.files.is_file(file)]
        return [file for file in self.files.below(self._src) if file.endswith(".md")]

    @cached_property
    def _addresses(self) -> dict[str, str]:
        renames = self._settings.flag("build.use-default-preprocessors", True) or "index" in self._preprocessors
        paths = {file: without_ending(self.below_content(file)) for file in self._chapters}
        return {
            file: f"/{folder_of(path)}index.html" if renames and _is_a_readme(file) else f"/{path}.html"
            for file, path in paths.items()
        }

    def address_of(self, file: str) -> str | None:
        return self._addresses.get(file)

    def aliases_of(self, file: str) -> Iterable[str]:
        return ["/index.html"] if self._chapters[:1] == [file] else []

    def asset_at(self, path: str) -> str | None:
        return None if path.endswith(".md") else super().asset_at(path)

    def may_generate(self, address: str) -> bool:
        if _GIVEN_BY_THE_BUILD.fullmatch(address) or not self._redirects.isdisjoint([address, f"{address}index.html"]):
            return True
        name = self._src + address[1:]
        source = name.removesuffix(".html") + ".md" if name.endswith(".html") else name
        return not self.files.kind_of(source) and self._scripts.may_write(source)

    @cached_property
    def _redirects(self) -> set[str]:
        """The addresses that are sent elsewhere, some of them only with a fragment."""
        return {"/" + join("", old) for old in self._settings.sections("output.html.redirect")}

    # Links.

    def resolve(self, link: Link, file: str) -> Target:
        if link.form in ("include", "listing"):
            is_shown = self.address_of(self.page_showing(file)) is not None
            return self._to_a_file(join(folder_of(file), link.written)) if is_shown else WORKS
        if link.form == "undefined":
            may_be_defined = self._has_unknown_preprocessors or self.parts_of(file) or not self.address_of(file)
            return WORKS if may_be_defined else Flawed("undefined-reference")
        if file == self._summary and link.form == "link" and not is_absolute(link.written):
            # A chapter without a path is a draft. For one that is missing, mdBook publishes an empty page.
            return self._to_a_file(join(self._src, link.written.replace("%20", " "))) if link.written else WORKS
        return super().resolve(link, file)

    def _to_a_file(self, name: str) -> Target:
        if self.files.is_file(name):
            return File(name)
        return NEEDS_BUILD if name.startswith("../") or self._scripts.may_write(name) else Dead(name)

    def resolve_path(self, path: str, fragment: str, link: Link, file: str) -> Target:
        """mdBook turns ".md" into ".html", whether or not there is such a page, and leaves the rest to the browser."""
        page = self.page_showing(file)
        if not self.address_of(page):
            return NEEDS_BUILD
        name = join(self._src if path.startswith("/") else folder_of(page), path)
        if not (path.startswith("/") or name.startswith(self._src)) or name.startswith("../"):
            return self._in_the_outer_book(name, fragment) or self._above_the_book(name, path, fragment)
        stem, names_a_source, rest = path.rpartition(".md")  # mdBook does not ask that the path ends there
        if names_a_source:
            target = self.as_a_browser(f"{stem}.html", "" if rest else fragment, file)
        else:
            target = self.as_a_browser(path, fragment, file)
        if not isinstance(target, Dead):
            return target
        if path.startswith("/") and not (names_a_source or (self.site_url and ending_of(path))):
            return NEEDS_BUILD  # the book may be one part of a site
        if self._has_unknown_preprocessors and not _LOOKS_LIKE_A_PATH.search(path):
            return NEEDS_BUILD  # a name that one of them turns into an address
        return Dead(without_ending(target.name) + ".md", fragment) if names_a_source else target

    def _in_the_outer_book(self, name: str, fragment: str) -> Target | None:
        """None unless a link climbs to a page of the book that this one is published in, such as a later edition."""
        address = self._address_one_level_up(name)
        return self._outer_book.at_address(address, fragment) if address and self._outer_book else None

    def _address_one_level_up(self, name: str) -> str | None:
        page = name.removeprefix(folder_of(self._src[:-1]))
        return f"/{page}" if page.endswith(".html") and "/" not in page else None

    @cached_property
    def _outer_book(self) -> "MdBook | None":
        """The book in the folder above this one's, if it has most of the pages that the links climb to."""
        above = folder_of(self.folder[:-1])
        if not (self.folder and self.files.is_file(f"{above}book.toml")):
            return None
        try:
            outer = MdBook(self.files, above, f"{above}book.toml")
        except CheckError:  # which is noted where that book is recognised
            return None
        links = ((file, link) for file in self._chapters for link in self.markup_of(file).links)
        names = {join(folder_of(file), split(link.written)[0]) for file, link in links}
        addresses = list(filter(None, map(self._address_one_level_up, names)))
        return outer if 2 * sum(outer.file_at(each) is not None for each in addresses) > len(addresses) else None

    def _above_the_book(self, name: str, path: str, fragment: str) -> Target:
        """Other books are often published beside this one. But the repository's other files are not."""
        rest = re.sub(r"^(?:\.\.?/)+", "", path)
        climbs_too_far = ending_of(rest) not in ("", ".html") and self.files.is_file(self._src + rest)
        if self.files.is_file(name) and not self._is_in_another_book(name):
            return Dead(name, fragment)
        return Dead(name, fragment) if climbs_too_far else NEEDS_BUILD

    def _is_in_another_book(self, name: str) -> bool:
        return any(self.files.is_file(f"{folder}SUMMARY.md") for folder in folders_above(name))

    # Anchors.

    def heading_anchors(self, markup: Markup, file: str) -> list[str]:
        return with_own_ids((heading.text for heading in markup.headings), _slug)

    def other_anchors(self, markup: Markup, file: str) -> Iterable[str]:
        return markup.ids

    def has_anchor(self, file: str, fragment: str) -> bool | None:
        found = super().has_anchor(file, fragment)
        if found is not False:
            return found
        name, text = unquote(fragment), "\n".join(self.files.text(file).splitlines())
        if file not in self._rare_anchors:
            self._rare_anchors[file] = set(self._rare_anchors_in(file, text))
        if name in self._rare_anchors[file] or f"{self.address_of(file)}#{name}" in self._redirects:
            return True
        if _ANCHOR_OF_EVERY_PAGE.fullmatch(name) or ("admonish" in self._preprocessors and "admonition" in name):
            return None
        return None if self._has_unknown_preprocessors and _may_be_made_of(text, name) else False

    def _rare_anchors_in(self, file: str, text: str) -> Iterator[str]:
        """Those of other versions and settings, of footnotes and of terms."""
        parts = filter(None, [file, *self.parts_of(file)])
        titles = [split_attributes(each.text)[0] for part in parts for each in self.markup_of(part).headings]
        titles += _TERM.findall(text)
        for slug in _slug, _older_slug:
            yield from with_own_ids(titles, slug)
            yield from with_own_ids((re.sub(r"-{2,}", "–", title) for title in titles), slug)  # smart punctuation
        for footnote in re.findall(r"\[\^([^\]]+)\]:", text):
            yield from (footnote, f"footnote-{footnote}", f"fr-{footnote}-1")

    @property
    def _has_unknown_preprocessors(self) -> bool:
        return not self._preprocessors <= _PLAIN_PREPROCESSORS


def _is_a_readme(file: str) -> bool:
    return file.rpartition("/")[2].lower() == "readme.md"


def _slug(heading: str) -> str:
    return _without_signs(heading.lower())


def _older_slug(heading: str) -> str:
    """A heading's anchor before mdBook 0.5, which put only ASCII letters in lower case."""
    return re.sub("[A-Z]+", lambda letters: letters[0].lower(), _without_signs(heading.lstrip("#")))


def _without_signs(heading: str) -> str:
    return re.sub(r"\s", "-", re.sub(r"[^\w\s-]", "", heading.strip()))


def _may_be_made_of(text: str, anchor: str) -> bool:
    """A preprocessor makes an anchor of the words in a tag, a fence or some notation of its own."""
    words = set(re.findall(r"[^\W_]+", anchor.lower()))
    pieces = (piece.lower().replace(f"#{anchor.lower()}", "") for piece in _FOR_A_PREPROCESSOR.findall(text))
    return any(words.issubset(re.findall(r"[^\W_]+", piece)) for piece in pieces)
