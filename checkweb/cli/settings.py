"""Options from the command line, the environment and a settings file, in that order of precedence."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from checkweb.errors import CheckError
from checkweb.files import read_text
from checkweb.options import SPECS, Options

_FROM_ENVIRONMENT = ("user", "header", "cookies", "proxy", "login_field")
_PATHS = ("roots", "cookies", "cacert", "output", "baseline", "state", "warc")
_WRITTEN = ("output", "baseline", "state", "warc")
_STEER_REQUESTS = ("proxy", "insecure", "cacert", "base_url", "roots", "login")


def gather_options(given: Mapping[str, Any], roots: Sequence[str], config: str | None) -> Options:
    own = _from_environment() | dict(given)
    path, settings = (Path(config), _read(Path(config))) if config else _find()
    try:
        for name, value in settings.items():
            settings[name] = SPECS[name].normal(name, value)
            if name in _PATHS:  # they are relative to the file, wherever it is used from
                settings[name] = _beside(path, settings[name])
    except CheckError as error:
        raise CheckError(f"In {path}: {str(error).removeprefix('--')}") from None
    if not config:
        in_force = {name: value for name, value in settings.items() if name not in own or _repeats(name)}
        _distrust(path, in_force, own, roots)
    added = {name: [*settings[name], *own[name]] for name in settings.keys() & own.keys() if _repeats(name)}
    merged: dict[str, Any] = settings | own | added
    return Options(**merged)


def _repeats(name: str) -> bool:
    return bool(SPECS[name].default == ())


def _from_environment() -> dict[str, Any]:
    found: dict[str, Any] = {name: os.environ.get(f"CHECKWEB_{name.upper()}", "").strip() for name in _FROM_ENVIRONMENT}
    for name in filter(_repeats, _FROM_ENVIRONMENT):
        found[name] = [line.strip() for line in found[name].splitlines() if line.strip()]
    return {name: value for name, value in found.items() if value}


def _find() -> tuple[Path, dict[str, Any]]:
    own, project = Path("checkweb.toml"), Path("pyproject.toml")
    if own.is_file():
        return own, _read(own)
    # A project file that does not mention us is not ours to find fault with.
    if project.is_file() and "checkweb" in read_text(project, "settings file"):
        return project, _read(project)
    return own, {}


def _read(path: Path) -> dict[str, Any]:
    import tomllib

    try:
        data = tomllib.loads(read_text(path, "settings file"))
    except tomllib.TOMLDecodeError as error:
        raise CheckError(f"{path} is not valid TOML: {error}.") from None
    if path.name == "pyproject.toml" or isinstance(data.get("tool"), dict):
        data = data.get("tool", {}).get("checkweb", {})
    if not isinstance(data, dict):
        raise CheckError(f"In {path}: tool.checkweb needs to be a table.")
    settings = {}
    for key, value in data.items():
        name = key.lower().replace("-", "_")
        if name not in SPECS:
            from difflib import get_close_matches

            hints = [f" Did you mean {near.replace('_', '-')}?" for near in get_close_matches(name, SPECS, 1)]
            raise CheckError(f"In {path}: there is no setting {key!r}.{''.join(hints)}")
        settings[name] = value
    return settings


def _beside(settings_file: Path, value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(_beside(settings_file, each) for each in value)
    return value if value == "-" else str(settings_file.parent / value)


def _distrust(path: Path, settings: Mapping[str, Any], own: Mapping[str, Any], roots: Sequence[str]) -> None:
    """A file that merely lies in the working folder may have come with somebody else's code."""

    def refuse(name: str, danger: str) -> None:
        key = name.replace("_", "-")
        raise CheckError(f"{path} sets {key}, which could {danger}. If you trust the file, add --config {path}")

    logged_in = (
        "cookies" in settings
        or own.keys() & {"user", "header", "cookies", "login_field"}
        or any("@" in root for root in roots)
    )
    if logged_in or own.get("roots"):  # a list of roots may hold passwords
        for name in _STEER_REQUESTS:
            if settings.get(name):
                refuse(name, "send your credentials elsewhere")
        if any(header.lower().partition(":")[0].strip().endswith("host") for header in settings.get("header", ())):
            refuse("header", "send your credentials to another host")
    if settings.get("roots") and settings.get("proxy"):
        refuse("roots", "send a file's passwords elsewhere")
    if settings.get("browser") or settings.get("cluster", "local") != "local":
        refuse("browser" if settings.get("browser") else "cluster", "run somebody else's program")
    for name in _WRITTEN:
        files = settings.get(name, ())
        for file in files if isinstance(files, tuple) else [files]:
            if not Path(file).resolve().is_relative_to(Path.cwd().resolve()):
                refuse(name, "write outside the working folder")
