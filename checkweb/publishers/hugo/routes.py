"""The address that Hugo gives to each page, and what it serves at each address."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import date
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any

from checkweb.patterns import regex
from checkweb.publishers.files import ending_of, folder_of, folders_above, join
from checkweb.publishers.hugo.content import PAGES, Content, Page
from checkweb.publishers.hugo.settings import Project, tables
from checkweb.publishers.settings import Settings

_TOKEN = regex(r":(\w+)(?:\[([\w:]*)\])?")
_NOT_IN_A_PATH = regex(r"%(?![0-9a-fA-F]{2})|[^\w\s./\\#+~@%-]")
_CASCADED = frozenset(("url", "draft", "build", "_build", "headless", "expirydate", "date"))  # of those that matter
_DATE = regex(r"(\d{4})-(\d\d)-(\d\d)-?")
_DATE_TOKENS = {
    "year": "{0:%Y}",
    "month": "{0:%m}",
    "day": "{0:%d}",
    "monthname": "{0:%B}",
    "weekdayname": "{0:%A}",
    "2006": "{0:%Y}",
    "06": "{0:%y}",
    "01": "{0:%m}",
    "1": "{0.month}",
    "02": "{0:%d}",
    "2": "{0.day}",
}


class _NotKnown(Exception):
    """Only a build can work out an address."""


class Routes:
    def __init__(self, project: Project, content: Content, front_matter: Callable[[str], Settings]) -> None:
        self._project, self._settings, self._content = project, project.settings, content
        self._front_matter = front_matter
        self._addresses: dict[Page, str | None] = {}
        self._rendered: dict[Page, bool] = {}
        self._cascades: dict[tuple[str, str], list[Settings]] = {}
        self._unknown: set[str] = set()  # the starts of the addresses that could not be worked out

    def address_of(self, page: Page) -> str | None:
        """Where the page is, or would be if it were rendered. Its resources are published there in any case."""
        if page not in self._addresses:
            try:
                self._addresses[page] = self._address_of(page)
            except _NotKnown as unknown:
                self._addresses[page] = None
                self._unknown.add(str(unknown))
        return self._addresses[page]

    def is_rendered(self, page: Page) -> bool:
        if page not in self._rendered:
            self._rendered[page] = self._is_rendered(page)
        return self._rendered[page]

    def _is_rendered(self, page: Page) -> bool:
        is_a_draft = self._value(page, "draft") in (True, "true") and not self._settings.flag("builddrafts")
        expiry = _date_in(self._value(page, "expirydate"))
        has_expired = expiry and date.min < expiry < date.today() and not self._settings.flag("buildexpired")
        is_headless = self._render(page) in (False, "never", "link") or self._value(page, "headless") is True
        return not (is_a_draft or has_expired or is_headless or self._project.is_disabled(page.language))

    def is_only_a_link(self, page: Page) -> bool:
        """Whether it is listed with its address, at which something else is meant to answer."""
        return bool(self._render(page) == "link")

    def _render(self, page: Page) -> Any:
        render = self._value(page, "build.render")
        return self._value(page, "_build.render") if render is None else render

    def aliases_of(self, page: Page) -> Iterator[str]:
        prefix = self._project.prefix_of(page.language)
        for alias in self._front_matter(page.file).texts("aliases"):
            if alias.startswith("/"):
                # Whether an alias gets its language's prefix has changed between versions.
                yield from (alias, prefix + alias[1:])
            elif address := self.address_of(page):
                yield from ("/" + join(folder[1:], alias) for folder in (folder_of(address.rstrip("/")), prefix))

    def pages_at(self, address: str) -> list[Page]:
        """Those that claim an address, whether or not they are rendered."""
        return self._by_address.get(_normal(address), [])

    def redirected_from(self, address: str) -> Page | None:
        return self._by_alias.get(_normal(address))

    def resource_at(self, address: str) -> str | None:
        """A file of the content that is no page goes where its bundle or its section goes."""
        if ending_of(address) in PAGES and ending_of(address) != ".html":
            return None
        for folder in folders_above(address):
            for page in self.pages_at(folder):
                below = page.folder if page.is_bundle else f"{page.path}/"
                file = self._content.file_at(below + address[len(folder) :], page.language)
                if file and self._is_in_a_bundle_below(below, address[len(folder) :], page.language):
                    continue
                if file and (file not in self._content.page_of or not self._front_matter(file).data):
                    return file
        return None

    def _is_in_a_bundle_below(self, folder: str, path: str, language: str) -> bool:
        pages = (self._content.page_at(folder + each, language) for each in folders_above(path))
        return any(page and page.is_bundle for page in pages)

    def may_be_unknown(self, address: str) -> bool:
        """Whether this may be the address of a page whose address could not be worked out."""
        return not self.pages_at(address) and address.startswith(tuple(self._unknown))

    @cached_property
    def _by_address(self) -> dict[str, list[Page]]:
        by_address = defaultdict(list)
        for page in self._content.pages.values():
            if address := self.address_of(page):
                by_address[_normal(address)].append(page)
        return by_address

    @cached_property
    def _by_alias(self) -> dict[str, Page]:
        aliases = ((alias, page) for page in self._content.pages.values() for alias in self.aliases_of(page))
        by_alias = {_normal(alias): page for alias, page in aliases if self.is_rendered(page)}
        if home := self._content.pages.get((self._project.default_language, "")):
            by_alias |= {"": home, f"/{home.language}": home}
        return by_alias

    def _address_of(self, page: Page) -> str:
        prefix = self._project.prefix_of(page.language)
        if not page.path:
            return prefix
        if url := Settings({"url": self._value(page, "url")}).text("url"):
            url = self._expanded(url, page) if ":" in url else url
            is_complete = url.startswith(("/", prefix[1:]))
            address = "/" + join("", url if is_complete else prefix + url)
            return address if "." in url or address.endswith("/") else f"{address}/"
        if pattern := self._permalink_for(page):
            path = self._expanded(pattern, page).strip("/")
        else:
            path = page.path if page.is_section else folder_of(page.path) + self._slug(page, _base_name(page))
        path = self._sanitised(path)
        if self._is_ugly(page) and not page.is_section:
            return f"{prefix}{path}.html"
        return re.sub("//+", "/", f"{prefix}{path}/")

    def _is_ugly(self, page: Page) -> bool:
        ugly = self._project.setting_for(page.language, "uglyurls")
        return (ugly.get(page.folder.partition("/")[0].lower()) if isinstance(ugly, dict) else ugly) in (True, "true")

    def _permalink_for(self, page: Page) -> str:
        permalinks = self._project.setting_for(page.language, "permalinks")
        kind = "section" if page.is_section else "page"
        if isinstance(permalinks, list):
            fitting = (each for each in tables(permalinks) if _is_meant(each.get("target"), page))
            return next(fitting, Settings()).text("pattern")
        if not isinstance(permalinks, dict):
            return ""
        by_section = permalinks[kind] if isinstance(permalinks.get(kind), dict) else {}
        section = page.path.partition("/")[0].lower() if "/" in page.path or page.is_section else "/"
        pattern = by_section.get(section) or (permalinks.get(section) if kind == "page" else None)
        return pattern if isinstance(pattern, str) else ""

    def _expanded(self, pattern: str, page: Page) -> str:
        def value(token: re.Match[str]) -> str:
            if (found := self._token(token[1], token[2], page)) is None:
                start = pattern.partition(":")[0].lstrip("/")
                raise _NotKnown(self._project.prefix_of(page.language) + start)
            return self._sanitised(found)

        return _TOKEN.sub(value, pattern)

    def _token(self, name: str, part: str | None, page: Page) -> str | None:
        if name in _DATE_TOKENS:
            day = self._date_of(page)
            return _DATE_TOKENS[name].format(day) if day else None
        if name == "section":
            return page.folder.partition("/")[0] if "/" in page.path or page.is_section else ""
        if name == "sections":
            sections = [*reversed(self._content.sections_above(page)), *([page] if page.is_section else [])]
            return _sliced([_base_name(each) for each in sections if each.path], part)
        if name in ("filename", "contentbasename"):
            return "" if name == "filename" and page.is_section else _base_name(page)
        if name in ("slugorfilename", "slugorcontentbasename"):
            return self._slug(page, _base_name(page))
        title = self._front_matter(page.file).text("title").strip()
        return {"title": title, "slug": self._slug(page, title)}.get(name) or None

    def _slug(self, page: Page, default: str) -> str:
        if slug := self._front_matter(page.file).text("slug").strip("-"):
            return slug
        dated = self._dated_name(page)
        return dated.string[dated.end() :] if dated else default

    def _date_of(self, page: Page) -> date | None:
        keys = self._settings.texts("frontmatter.date") or [":default"]
        for key in keys:
            if key == ":filename":
                values = [_base_name(page)]
            else:
                usual = ("date", "publishdate", "pubdate", "published", "lastmod")
                values = [self._value(page, each) for each in (usual if key == ":default" else [key.lower()])]
            if day := next(filter(None, map(_date_in, values)), None):
                return day
        return None

    def _dated_name(self, page: Page) -> re.Match[str] | None:
        """A file's name may give both the date and the slug."""
        return _DATE.match(_base_name(page)) if self._takes_dates_from_names else None

    @cached_property
    def _takes_dates_from_names(self) -> bool:
        return any(":filename" in self._settings.texts(f"frontmatter.{key}") for key in ("date", "publishdate"))

    def _sanitised(self, path: str) -> str:
        if self._settings.flag("removepathaccents"):
            path = "".join(each for each in unicodedata.normalize("NFD", path) if not unicodedata.combining(each))
        path = _NOT_IN_A_PATH.sub(lambda sign: sign[0] * unicodedata.category(sign[0]).startswith("M"), path)
        path = re.sub(r"-?\s+-?", "-", path.strip())
        return path if self._settings.flag("disablepathtolower") else path.lower()

    def _value(self, page: Page, key: str) -> Any:
        """From a page's front matter, or from what the sections above it cascade."""
        if (own := self._front_matter(page.file).get(key)) is not None:
            return own
        for cascade in self._cascades_for(page):
            if (value := cascade.get(key)) is not None and _is_meant(
                cascade.get("target") or cascade.get("_target"), page
            ):
                return value
        return None

    def _cascades_for(self, page: Page) -> list[Settings]:
        place = page.language, page.folder
        if place not in self._cascades:
            sections = self._content.sections_above(page._replace(stem="any page"))
            cascades = [
                each for section in sections for each in tables(self._front_matter(section.file).get("cascade"))
            ]
            cascades += tables(self._settings.get("cascade"))
            self._cascades[place] = [each for each in cascades if not _CASCADED.isdisjoint(each.data)]
        return self._cascades[place]


def _is_meant(target: Any, page: Page) -> bool:
    """Whether a page fits the target of a cascade or a permalink. A target that asks for more fits nothing."""
    if not isinstance(target, dict):
        return True
    kind = "home" if not page.path else "section" if page.is_section else "page"
    facts = {"path": f"/{page.path.lower()}", "kind": kind, "lang": page.language, "environment": "production"}
    return all(
        key in facts and any(fnmatchcase(facts[key], each) for each in str(globs).strip("{}").split(","))
        for key, globs in target.items()
    )


def _base_name(page: Page) -> str:
    return page.path.rpartition("/")[2]


def _sliced(sections: list[str], part: str | None) -> str | None:
    """Take the part of a page's sections that a permalink names, as in :sections[1:] or :sections[last]."""
    start, colon, end = (part or ":").replace("last", str(len(sections) - 1)).partition(":")
    try:
        first = int(start or 0)
        return "/".join(sections[first : int(end or len(sections)) if colon else first + 1])
    except ValueError:
        return None


def _date_in(value: Any) -> date | None:
    match = _DATE.match(str(value)) if value else None
    try:
        return match and date(*map(int, match.groups()))
    except ValueError:
        return None


def _normal(address: str) -> str:
    """The same for all the addresses at which a host serves one page."""
    return address.removesuffix("index.html").rstrip("/")
