"""Hugo's settings and front matter, and the folders that they put together into one site."""

import json
import re
from functools import cached_property
from typing import Any, NamedTuple

from checkweb.patterns import regex
from checkweb.publishers.files import Files, ending_of, join, join_folder, without_ending
from checkweb.publishers.settings import FrontMatter, Settings, read_settings
from checkweb.publishers.templating.site import fenced_front_matter

_ENDINGS = (".toml", ".yaml", ".yml", ".json")
_KEYS_THAT_MATTER = ("module", "languages", "permalinks", "markup", "taxonomies", "outputformats", "frontmatter")
_FIRST_WORD_OF_A_LINE = regex(r"\n[\w]*[A-Z]\w*(?= *[:=])")
_DEEPEST = 8  # levels of settings that are looked at; YAML's aliases can make a tree endless


class Mount(NamedTuple):
    """A folder or a file of the project, and where Hugo sees it below content/, static/, assets/ or layouts/."""

    source: str
    target: str = ""
    language: str = ""

    def source_of(self, path: str) -> str | None:
        is_inside = path.startswith(self.target) if self.source[-1:] in ("", "/") else path == self.target
        return self.source + path[len(self.target) :] if is_inside else None


class Project:
    """Hugo ignores the case of keys, so all of them are put in lower case."""

    def __init__(self, files: Files, folder: str, settings_file: str) -> None:
        self._files, self.folder = files, folder
        self.settings = settings = Settings(_all_settings(files, folder, settings_file))
        self.default_language = settings.text("defaultcontentlanguage", "en").lower()
        languages = settings.sections("languages")
        languages.pop("_merge", None)
        self.languages = languages or {self.default_language: Settings()}
        if self.default_language not in self.languages:
            self.default_language = next(iter(self.languages))
        self.has_several_hosts = len(languages) > 1 and any(each.text("baseurl") for each in languages.values())

    def setting_for(self, language: str, key: str) -> Any:
        own = self.languages.get(language, Settings()).get(key)
        return self.settings.get(key) if own is None else own

    def prefix_of(self, language: str) -> str:
        """The start of a language's addresses, with a slash at each end."""
        is_at_the_top = language == self.default_language and not self.settings.flag("defaultcontentlanguageinsubdir")
        return "/" if is_at_the_top else f"/{language}/"

    def is_disabled(self, language: str) -> bool:
        disabled = [each.lower() for each in self.settings.texts("disablelanguages")]
        return language in disabled or self.languages.get(language, Settings()).flag("disabled")

    def mounts(self, component: str) -> list[Mount]:
        """Those of the project, and then those of the themes and modules that are in the repository."""
        mounts = self._declared(self.settings, "module.mounts", self.folder, component) or self._usual(component)
        for module, folder in self._modules:
            if folder is not None:
                own = Settings(_all_settings(self._files, folder))
                declared = self._declared(module, "mounts", folder, component)
                declared = declared or self._declared(own, "module.mounts", folder, component)
                usual = [Mount(f"{folder}{component}/")] if self._files.is_folder(f"{folder}{component}/") else []
                mounts += declared or usual
        return mounts

    def unseen_targets(self, component: str) -> list[str]:
        """Where a build mounts files that are not in the repository."""
        absent = [module for module, folder in self._modules if folder is None]
        no_themes = [module for module in absent if not self._declared(module, "mounts", "", "layouts")]
        targets = [each.target for module in no_themes for each in self._declared(module, "mounts", "", component)]
        # A module that names no mounts is nearly always a theme, which brings no pages, unless its name says so.
        names = (module.text("path").rpartition("/")[2] for module in absent if not module.get("mounts"))
        if any(re.search(r"(?i)(?:\b|_)(?:content|docs|documentation)$", name) for name in names):
            targets.append("")
        declared = self._declared(self.settings, "module.mounts", self.folder, component)
        return targets + [each.target for each in declared if not self._is_there(each.source)]

    @property
    def lacks_a_theme(self) -> bool:
        return any(folder is None for _, folder in self._modules)

    def _is_there(self, name: str) -> bool:
        return self._files.is_file(name) or bool(self._files.listing(name))

    def _usual(self, component: str) -> list[Mount]:
        key = {"assets": "assetdir", "layouts": "layoutdir"}.get(component, f"{component}dir")
        shared = [Mount(join_folder(self.folder, each)) for each in self.settings.texts(key) or [component]]
        by_language = [
            Mount(join_folder(self.folder, folder), "", language)
            for language, settings in self.languages.items()
            for folder in settings.texts(key)
        ]
        if component == "content" and len({each.language for each in by_language}) == len(self.languages):
            return by_language
        return by_language + [each for each in shared if each.source not in {own.source for own in by_language}]

    def _declared(self, settings: Settings, key: str, folder: str, component: str) -> list[Mount]:
        mounts: list[Mount] = []
        for mount in tables(settings.get(key)):
            first, _, target = mount.text("target").strip("/").partition("/")
            if first != component:
                continue
            source = join(folder, mount.text("source"))
            if not self._files.is_file(source):
                source, target = join_folder("", source), join_folder("", target)
            languages = mount.texts("lang") or mount.texts("sites.matrix.languages")
            named = [each.lower() for each in languages if each.lower() in self.languages]
            mounts += (Mount(source, target, each) for each in named or (self.languages if languages else [""]))
        return mounts

    @cached_property
    def _modules(self) -> list[tuple[Settings, str | None]]:
        """Each theme and module, with its folder if it is in the repository."""
        themes = [Settings({"path": name}) for name in self.settings.texts("theme") if name]
        imports = [each for each in tables(self.settings.get("module.imports")) if not each.flag("disable")]
        return [(module, self._folder_of(module.text("path"))) for module in (*themes, *imports)]

    def _folder_of(self, module: str) -> str | None:
        themes = join_folder(self.folder, self.settings.text("themesdir", "themes"))
        places = [join_folder(themes, module), join_folder(f"{self.folder}_vendor/", module)]
        above = join_folder(self.folder, "..")
        if self._files.is_file(f"{above}theme.toml"):  # this is a theme's example site
            places.append(above)
        return next(filter(self._files.listing, places), None)


class HugoFrontMatter(FrontMatter):
    """YAML, TOML or JSON. Ask for its keys in lower case."""

    def __init__(self, text: str) -> None:
        fenced = fenced_front_matter(text) or _json_as_yaml(text.lstrip())
        super().__init__(_FIRST_WORD_OF_A_LINE.sub(lambda key: key[0].lower(), fenced))


def _json_as_yaml(text: str) -> str:
    if not text.startswith("{") or text.startswith("{{"):
        return ""
    try:
        data = json.JSONDecoder().raw_decode(text)[0]
    except (ValueError, RecursionError):
        return ""
    return f"---\n{json.dumps(_in_lower_case(data), ensure_ascii=False)}\n---"


def tables(value: Any) -> list[Settings]:
    """A list of tables, or a single one."""
    return [Settings(each) for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)]


def _all_settings(files: Files, folder: str, settings_file: str = "") -> dict[str, Any]:
    """The file at the top, overridden by those in config/ that count for a production build."""
    usual = (f"{folder}{stem}{ending}" for stem in ("hugo", "config") for ending in _ENDINGS)
    names = [next(filter(files.is_file, usual), settings_file)]
    for below in f"{folder}config/_default/", f"{folder}config/production/":
        names += (below + name for name in files.listing(below) if ending_of(name) in _ENDINGS)
    merged: dict[str, Any] = {}
    for name in names:
        key, _, language = without_ending(name).rpartition("/")[2].lower().partition(".")
        if key not in ("hugo", "config", *_KEYS_THAT_MATTER):
            continue
        data = _in_lower_case(read_settings(files, name).data)
        if isinstance(data, dict) and key in _KEYS_THAT_MATTER:
            data = data if list(data) == [key] else {key: data}
        if isinstance(data, dict) and language:
            data = {"languages": {language: data.get("languages", data)}}
        merged = _merged(merged, data) if isinstance(data, dict) else merged
    return merged


def _merged(earlier: Any, later: Any) -> Any:
    if not (isinstance(earlier, dict) and isinstance(later, dict)):
        return later
    return earlier | {key: _merged(earlier.get(key), value) for key, value in later.items()}


def _in_lower_case(data: Any, depth: int = 0, done: dict[int, Any] | None = None) -> Any:
    """A value that YAML's aliases repeat is converted only once."""
    if depth > _DEEPEST or not isinstance(data, dict | list):
        return None if isinstance(data, dict | list) else data
    done = {} if done is None else done
    if id(data) not in done and isinstance(data, dict):
        done[id(data)] = {_key(key): _in_lower_case(value, depth + 1, done) for key, value in data.items()}
    elif id(data) not in done:
        done[id(data)] = [_in_lower_case(item, depth + 1, done) for item in data]
    return done[id(data)]


def _key(key: Any) -> str:
    return "no" if key is False else str(key).lower()  # YAML takes the code of Norwegian for false
