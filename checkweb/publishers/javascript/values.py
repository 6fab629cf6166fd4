"""The values of a JavaScript module, as far as they can be told without running it.

They are Python's own strings, numbers, lists and dicts, with None for both null and undefined, and a `Computed` in the
place of whatever only the program could work out.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any, Self

from checkweb.documents.markup import Span
from checkweb.publishers.files import join

TOP = "<top>/"  # starts an absolute path that lies in the repository, such as __dirname
OTHER_KEYS = ...  # a dict has this key if it may have keys that are not known


class Quoted(str):
    """A string that stands letter for letter in a file."""

    file: str
    span: Span

    @classmethod
    def at(cls, text: str, file: str, start: int) -> Self:
        quoted = cls(text)
        quoted.file, quoted.span = file, (start, start + len(text))
        return quoted


class Computed:
    """
    name        where it comes from, such as "starlight-blog.default" for an import from a package
    arguments   those of the call that returns it
    guesses     some of the values that it may have, such as both branches of a condition
    code        the text of a function or of a pattern
    """

    def __init__(
        self, name: str = "", arguments: Sequence[Any] = (), guesses: Sequence[Any] = (), code: str = ""
    ) -> None:
        self.name, self.arguments, self.code = name, arguments, code
        # Flat and few, so that conditions within conditions cannot multiply.
        self.guesses: list[Any] = [each for guess in guesses for each in possibilities(guess)][:_MOST_GUESSES]


_MOST_GUESSES = 16


def possibilities(value: Any) -> list[Any]:
    return value.guesses if isinstance(value, Computed) and value.guesses else [value]


def member(value: Any, key: Any) -> Any:
    """What JavaScript writes as value[key]."""
    if isinstance(value, dict):
        return value.get(key, Computed() if OTHER_KEYS in value else None)
    if isinstance(value, Computed) and value.guesses:
        return Computed(guesses=[member(guess, key) for guess in value.guesses])
    if isinstance(value, Computed):
        return Computed(value.name and f"{value.name}.{key}")
    return None if value is None else Computed()


class Setting:
    """A value in a generator's settings. Where it is computed, the methods answer from its guesses."""

    def __init__(self, value: Any = None) -> None:
        self.value = value

    def __getitem__(self, key: str) -> "Setting":
        return Setting(member(self.value, key))

    def __bool__(self) -> bool:
        """Whether it may be set to something."""
        return bool(self.value)

    @property
    def is_known(self) -> bool:
        return not isinstance(self.value, Computed)

    @property
    def is_wholly_known(self) -> bool:
        return not any(isinstance(part, Computed) for part in self.parts())

    def texts(self) -> list[str]:
        """The strings that it may be, or that it lists."""
        values = [*possibilities(self.value), *(item.value for item in self.items())]
        return [value for value in values if isinstance(value, str)]

    def text(self, default: str = "") -> str:
        return next((value for value in possibilities(self.value) if isinstance(value, str)), default)

    def path(self, folder: str, default: str = "") -> str:
        """The name of the file or folder that it means from a folder, without a slash at its end."""
        path = self.text(default)
        return (join("", path.removeprefix(TOP)) if path.startswith(TOP) else join(folder, path)).rstrip("/")

    def folder(self, folder: str, default: str = "") -> str:
        return f"{self.path(folder, default)}/".lstrip("/")

    def items(self) -> list["Setting"]:
        """The items of a list."""
        return [Setting(item) for each in possibilities(self.value) if isinstance(each, list) for item in each]

    def entries(self) -> dict[str, "Setting"]:
        """The known keys of an object, with their values."""
        objects = (each for each in possibilities(self.value) if isinstance(each, dict))
        return {key: Setting(value) for each in objects for key, value in each.items() if key is not OTHER_KEYS}

    def parts(self) -> Iterator[Any]:
        """Itself and every value within it, each once."""
        waiting, seen = [self.value], set()
        while waiting:
            if id(value := waiting.pop()) in seen:
                continue
            seen.add(id(value))
            yield value
            if isinstance(value, Computed):
                waiting += *value.arguments, *value.guesses
            elif isinstance(value, dict):
                waiting += reversed(value.values())
            elif isinstance(value, list):
                waiting += reversed(value)

    def objects(self) -> Iterator["Setting"]:
        """The objects within it, at any depth."""
        return (Setting(part) for part in self.parts() if isinstance(part, dict))

    def all_named(self, pattern: str) -> list["Setting"]:
        """The values within it, at any depth, whose keys match."""
        return [value for each in self.objects() for key, value in each.entries().items() if re.search(pattern, key)]

    def menu_entries(self, *keys: str) -> Iterator["Setting"]:
        """Those that a menu surely has, at any depth. Under each of the keys, an entry may list further ones."""
        waiting, seen = [self], set()
        while waiting:
            entry = waiting.pop()
            if not entry.is_known or id(entry.value) in seen:
                continue
            seen.add(id(entry.value))
            if isinstance(entry.value, list):
                waiting += entry.items()
            elif entry:
                yield entry
                waiting += (entry[key] for key in keys)

    def words(self) -> str:
        """All the text within it: strings, keys, and the code of functions."""
        texts: list[str] = []
        for part in self.parts():
            if isinstance(part, str):
                texts.append(f'"{part}"')
            elif isinstance(part, Computed):
                texts += part.name, part.code
            elif isinstance(part, dict):
                texts += (key for key in part if isinstance(key, str) and "/" in key)
        return "\n".join(dict.fromkeys(texts))


class Plugin:
    """An item in a list of plug-ins: a name, a pair of a name and options, or a call with options."""

    def __init__(self, item: Setting) -> None:
        self.item = item
        first, *rest = item.value if isinstance(item.value, list) and item.value else [item.value]
        if isinstance(first, Computed):
            self.name, rest = first.name, rest or list(first.arguments)
        else:
            self.name = first if isinstance(first, str) else ""
        self.options = Setting(rest[0] if rest else {})


def plugins_in(*lists: Setting) -> list[Plugin]:
    """Each plug-in that these lists may hold. One without a name stands for a list that is not known."""
    found = []
    for setting in lists:
        unknown = [each for each in possibilities(setting.value) if isinstance(each, Computed)]
        items = [each for item in setting.items() for each in possibilities(item.value)]
        found += [Plugin(Setting(item)) for item in (*items, *unknown) if item]
    return found
