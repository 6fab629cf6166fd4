"""Settings and front matter, read as data. Nothing in them is ever run."""

import json
import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any

from checkweb.errors import CheckError
from checkweb.publishers.files import Files, ending_of

# A YAML value that is surely a string, and stands for itself.
_PLAIN_TEXT = (
    r"""(?:"([^"\\\n]*)"|'([^'\n]*)'"""
    r"|((?!(?i:true|false|yes|no|on|off|null)\b)(?:[^\W\d]|/)(?:[^\n#:]|:(?! |\n))*?))"
)


class Settings:
    """A tree of values that anybody may have written. Each method gives its default where a value has another type.

    A key may be a path through the tree, such as "theme.custom_dir".
    """

    def __init__(self, data: Any = None) -> None:
        self.data = data

    def get(self, key: str) -> Any:
        value = self.data
        for step in key.split("."):
            value = value.get(step) if isinstance(value, dict) else None
        return value

    def text(self, key: str, default: str = "") -> str:
        value = self.get(key)
        return str(value) if isinstance(value, str | int | float) and not isinstance(value, bool) else default

    def flag(self, key: str, default: bool = False) -> bool:
        value = self.get(key)
        return value if isinstance(value, bool) else default

    def texts(self, key: str) -> list[str]:
        """A list of strings, or a single one."""
        value = self.get(key)
        return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]

    def sections(self, key: str) -> dict[str, "Settings"]:
        """A table of tables, or a list of names that may each have a table, as plug-ins are often listed."""
        return dict(self._sections(self.get(key)))

    def _sections(self, value: Any) -> Iterator[tuple[str, "Settings"]]:
        items = value if isinstance(value, list) else [value]
        for item in items:
            if isinstance(item, str):
                yield item, Settings()
            elif isinstance(item, dict):
                yield from ((str(name), Settings(table)) for name, table in item.items())


class FrontMatter(Settings):
    """It is parsed only once somebody asks for a key that it mentions. If it is not valid, it is empty."""

    def __init__(self, fenced: str) -> None:
        self.fenced = fenced

    def get(self, key: str) -> Any:
        first = key.partition(".")[0]
        if first not in self.fenced or not _as_a_key(first).search(self.fenced):
            return None
        # Most values are plain words on one line, for which loading a parser would take longer than the whole check.
        plain = _with_plain_text(key).search(self.fenced)
        return plain[plain.lastindex or 0] if plain else super().get(key)

    @cached_property
    def data(self) -> Any:
        try:
            return parse(self.fenced.rstrip()[3:-3], ".toml" if self.fenced.startswith("+") else ".yaml")
        except ValueError:
            return None


@cache
def _as_a_key(name: str) -> re.Pattern[str]:
    return re.compile(rf"""{re.escape(name)}(?<![\w-]{re.escape(name)})["']?[ \t]*[:=.\]]""")


@cache
def _with_plain_text(key: str) -> re.Pattern[str]:
    return re.compile(rf"\n{re.escape(key)}: +{_PLAIN_TEXT} *\n(?=\n*\S)")


def read_settings(files: Files, name: str) -> Settings:
    """Read a YAML, TOML or JSON file. A missing one is empty. Raises CheckError if it is not valid."""
    try:
        return Settings(parse(files.text(name), ending_of(name)))
    except ValueError as error:
        raise CheckError(f"Cannot read the settings in {name}: {' '.join(str(error).split())}.") from None


def parse(text: str, ending: str) -> Any:
    """Raises ValueError."""
    if not text.strip():
        return None
    try:
        if ending == ".json":
            return json.loads(text)
        if ending == ".toml":
            import tomllib

            return tomllib.loads(text)
        return _parse_yaml(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def _parse_yaml(text: str) -> Any:
    import yaml

    try:
        return yaml.load(text, yaml_loader(text))
    except yaml.YAMLError as error:
        raise ValueError(str(error)) from None


def yaml_loader(text: str) -> Any:
    """The loader in C is ten times as quick, but has no limit on nesting, and would overflow its stack."""
    return _safe_loader(in_c=sum(map(text.count, ("[", "{", "- ", ": "))) < 5000)


@cache
def _safe_loader(in_c: bool) -> Any:
    """A tag of some program's own, such as !ENV or !!python/name:x, stands as its own text."""
    import yaml

    base = yaml.CSafeLoader if in_c and yaml.__with_libyaml__ else yaml.SafeLoader
    loader: Any = type("Loader", (base,), {})
    loader.add_multi_constructor("", lambda loader, tag, node: Tagged(tag))
    return loader


class Tagged:
    """A YAML value that only its program can work out."""

    def __init__(self, tag: str) -> None:
        self.tag = tag
