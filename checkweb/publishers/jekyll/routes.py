"""Which files Jekyll builds, and the address that it gives to each."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from fnmatch import fnmatchcase, translate
from functools import cache, cached_property
from typing import Any, NamedTuple

from checkweb.patterns import regex
from checkweb.publishers.files import ending_of, folder_of, join_folder, without_ending
from checkweb.publishers.jekyll.syntax import MARKDOWN
from checkweb.publishers.settings import Settings

_ALWAYS_EXCLUDED = ("node_modules/", "gemfiles/", "vendor/bundle/", "vendor/cache/", "vendor/gems/", "vendor/ruby/")
_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "weekdate": "/:categories/:year/W:week/:short_day/:title:output_ext",
    "none": "/:categories/:title:output_ext",
}
_DATE_PLACEHOLDERS = {
    "year": "{0:%Y}",
    "short_year": "{0:%y}",
    "month": "{0:%m}",
    "i_month": "{0.month}",
    "short_month": "{0:%b}",
    "long_month": "{0:%B}",
    "day": "{0:%d}",
    "i_day": "{0.day}",
    "y_day": "{0:%j}",
    "week": "{0:%V}",
    "short_day": "{0:%a}",
    "long_day": "{0:%A}",
    "hour": "{0:%H}",
    "minute": "{0:%M}",
    "second": "{0:%S}",
}
_OUTPUT_ENDINGS = {**dict.fromkeys(MARKDOWN, ".html"), ".scss": ".css", ".sass": ".css", ".coffee": ".js"}
_OUTPUT_ENDINGS |= dict.fromkeys((".adoc", ".asciidoc", ".textile"), ".html")
_DATED_NAME = regex(r"(\d{2,4})-(\d\d?)-(\d\d?)-(.*)")
_PLACEHOLDER = regex(r":([a-z_]*[a-z])")


class Member(NamedTuple):
    """A file as a member of one of Jekyll's collections."""

    collection: str  # "pages" for a file outside all collections
    path: str  # from the collection's folder
    above: str = ""  # for a post, the folders above _posts/, which are its categories


class Routes:
    """All paths here start at the site's source folder."""

    def __init__(self, settings: Settings, front_matter: Callable[[str], Settings]) -> None:
        self._settings, self._front_matter = settings, front_matter
        self._collections = settings.sections("collections")
        self.collections_folder = join_folder("", settings.text("collections_dir", "."))
        self._places: dict[str, Member | None] = {}
        self._style = settings.text("permalink", "date")
        self._included = settings.texts("include")
        self._excluded = [
            each for each in (*settings.texts("exclude"), *_ALWAYS_EXCLUDED) if each not in self._included
        ]

    def place_of(self, path: str) -> Member | None:
        """None for a file that the build does not write."""
        if path not in self._places:
            self._places[path] = self._place_of(path)
        return self._places[path]

    def _place_of(self, path: str) -> Member | None:
        if self.is_excluded(path):
            return None
        inner = path.removeprefix(self.collections_folder)
        first, _, rest = inner.partition("/")
        above, posts, below = f"/{inner}".partition("/_posts/")
        if posts:
            is_a_post = _DATED_NAME.match(below[len(folder_of(below)) :]) and not self._is_hidden(above[1:])
            return Member("posts", below, above[1:]) if is_a_post else None
        if rest and first.startswith("_") and first[1:] in self._collections:
            is_written = self._collections[first[1:]].flag("output") and not self._is_hidden(rest)
            return Member(first[1:], rest) if is_written else None
        return None if self._is_hidden(path) else Member("pages", path)

    def is_excluded(self, path: str) -> bool:
        return _matches(path, self._excluded) and not _matches(path, self._included)

    def _is_hidden(self, path: str) -> bool:
        hidden = [part for part in path.split("/") if part.startswith(("_", ".", "#", "~"))]
        return not (all(_matches(part, self._included) for part in hidden) or _matches(path, self._included))

    def value(self, path: str, key: str) -> Any:
        """From a file's front matter, or else from the most specific of the defaults in the settings."""
        if (own := self._front_matter(path).get(key)) is not None:
            return own
        defaults = self._defaults.get(key, ())
        return next((each.get(f"values.{key}") for each in defaults if self._is_in_scope(path, each)), None)

    def _is_in_scope(self, path: str, default: Settings) -> bool:
        start, kind, place = default.text("scope.path").strip("./"), default.text("scope.type"), self.place_of(path)
        if kind and (place is None or place.collection not in (kind, f"{kind}s")):
            return False
        paths = path, path.removeprefix(self.collections_folder)
        return any(fnmatchcase(each, f"{start}*") for each in paths)

    @cached_property
    def _defaults(self) -> dict[str, list[Settings]]:
        """For each key of front matter, the defaults that set it, the most specific first."""
        listed = self._settings.get("defaults")
        defaults = [Settings(each) for each in reversed(listed)] if isinstance(listed, list) else []
        by_key: dict[str, list[Settings]] = {}
        for default in sorted(defaults, key=lambda each: (-len(each.text("scope.path")), not each.text("scope.type"))):
            for key in default.sections("values"):
                by_key.setdefault(key, []).append(default)
        return by_key

    def addresses_of(self, path: str) -> list[str]:
        """A page's address. A post's has a second one if its day depends on the time zone of the build."""
        place = self.place_of(path)
        is_published = self.value(path, "published") is not False or self._settings.flag("unpublished")
        if place is None or not is_published:
            return []
        ending = _OUTPUT_ENDINGS.get(ending_of(path), ending_of(path))
        own = self.value(path, "permalink")
        template = str(own) if own else self._template_for(place, ending)
        if ":" not in template:
            return [_tidied(template)]
        values = self._placeholders(path, place) | {"output_ext": ending}
        dates = self._dates_of(path) if place.collection != "pages" else []
        return [_filled_in(template, values, date) for date in dates] or [_filled_in(template, values, None)]

    def copied_to(self, path: str) -> str | None:
        """The address of a file that is no page."""
        place = self.place_of(path)
        if place is None or place.collection == "posts":
            return None
        if place.collection == "pages":
            return f"/{path}"
        values = {"collection": place.collection, "path": without_ending(place.path)}
        values |= dict.fromkeys(("output_ext", "name", "title"), "")
        return _filled_in(self._template_for(place, ""), values, None).rstrip("/") + path[len(without_ending(path)) :]

    def _template_for(self, place: Member, ending: str) -> str:
        own = self._collections.get(place.collection, Settings()).text("permalink")
        style = _STYLES.get(self._style, self._style)
        suffix = "/" if style.endswith("/") else ":output_ext" if style.endswith(":output_ext") else ""
        if place.collection == "posts":
            return _STYLES.get(own, own) or style
        if place.collection != "pages":
            return own or f"/:collection/:path{suffix}"
        if ending not in (".html", ".htm", ".xhtml"):
            return "/:path/:basename:output_ext"
        return "/:path/" if _stem_of(place.path) == "index" else f"/:path/:basename{suffix}"

    def _placeholders(self, path: str, place: Member) -> dict[str, str]:
        stem = _stem_of(path)
        if place.collection == "pages":
            return {"path": folder_of(path), "basename": stem}
        dated = _DATED_NAME.fullmatch(stem)
        slug = str(self.value(path, "slug") or (dated[4] if dated else stem))
        categories = list(dict.fromkeys(each.lower() for each in self._categories(path, place)))
        return {
            "collection": place.collection,
            "path": without_ending(place.path),
            "name": _slug(stem),
            "slug": _slug(slug),
            "title": re.sub(r"[^\w.~!$&'()+,;=@]+", "-", slug).strip("-"),
            "categories": "/".join(categories),
            "slugified_categories": "/".join(map(_slug, categories)),
        }

    def _categories(self, path: str, place: Member) -> list[str]:
        one, many = self.value(path, "category"), self.value(path, "categories")
        named = (one if isinstance(one, list) else [one]) if one else many.split() if isinstance(many, str) else many
        return [*filter(None, place.above.split("/")), *map(str, named if isinstance(named, list) else [])]

    def _dates_of(self, path: str) -> list[datetime]:
        """A time with a zone is converted to the site's, and YAML takes a time without one for UTC."""
        value = self.value(path, "date")
        with suppress(ValueError, OverflowError):
            written = datetime.fromisoformat(re.sub(r" *(?:UTC|Z)$", "Z", re.sub(r" +(?=[+-]\d)", "", str(value))))
            if written.tzinfo is None and not isinstance(value, datetime):
                return [written]
            converted = written.replace(tzinfo=written.tzinfo or UTC).astimezone(self._zone or UTC)
            return [converted] if self._zone and written.tzinfo else [converted, written]
        with suppress(ValueError):
            if dated := _DATED_NAME.match(str(value)[:10] + "-") or _DATED_NAME.match(_stem_of(path)):
                return [datetime(*map(int, dated.groups()[:3]))]  # type: ignore[arg-type]
        return []

    @cached_property
    def _zone(self) -> tzinfo | None:
        if not (name := self._settings.text("timezone")):
            return None
        from zoneinfo import ZoneInfo

        try:
            return ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            return None


def _matches(path: str, patterns: list[str]) -> bool:
    """As Jekyll's `include` and `exclude`: by a path's start, or by a pattern for it or for a folder above it."""
    return _compiled(tuple(patterns)).match(path) is not None


@cache
def _compiled(patterns: tuple[str, ...]) -> re.Pattern[str]:
    starts = [start for pattern in patterns if (start := pattern.removeprefix("./").lstrip("/"))]
    globs = (each for start in starts if "*" in start for each in (start, f"{start.rstrip('/')}/*"))
    return re.compile("|".join(["(?!)", *map(re.escape, starts), *map(translate, globs)]))


def _filled_in(template: str, values: dict[str, str], date: datetime | None) -> str:
    def value(placeholder: re.Match[str]) -> str:
        if date and placeholder[1] in _DATE_PLACEHOLDERS:
            return _DATE_PLACEHOLDERS[placeholder[1]].format(date)
        return values.get(placeholder[1], placeholder[0])

    return _tidied(_PLACEHOLDER.sub(value, template))


def _tidied(address: str) -> str:
    return re.sub("//+", "/", f"/{address}".replace("..", "/").replace("./", ""))


def _stem_of(path: str) -> str:
    return without_ending(path).rpartition("/")[2]


def _slug(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text).strip("-").lower()
