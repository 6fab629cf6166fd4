"""Options from the command line, the environment and a settings file, in that order of precedence."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from checkweb.errors import CheckError
from checkweb.files import read_text
from checkweb.options import SPECS, Options
from checkweb.values import HostSettings, host_settings

_FROM_ENVIRONMENT = ("user", "header", "cookies", "proxy", "login_field")
_PATHS = ("roots", "cookies", "cacert", "output", "baseline", "state", "warc", "words")


def gather_options(given: Mapping[str, Any], roots: list[str], config: str | None) -> tuple[Options, list[str]]:
    """The options and the roots. The roots are the settings file's, unless the user gave some."""
    own = _from_environment() | dict(given)
    path, settings = (Path(config), _read(Path(config))) if config else _find()
    try:
        settings = {name: _normal(name, value, path, is_trusted=bool(config)) for name, value in settings.items()}
    except CheckError as error:
        raise CheckError(f"In {path}: {str(error).removeprefix('--')}") from None
    if roots or "roots" in own:
        settings.pop("root", None)
    if settings and not config:
        from checkweb.cli.trust import refuse_dangers

        in_force = {name: value for name, value in settings.items() if name not in own or _repeats(name)}
        refuse_dangers(path, in_force, own, roots)
        own["distrusted"] = bool(in_force.keys() & {"root", "roots", "base_url", "login"})
    roots = roots or list(settings.pop("root", ()))
    added = {name: [*settings[name], *own[name]] for name in settings.keys() & own.keys() if _repeats(name)}
    merged: dict[str, Any] = settings | own | added
    return Options(**merged), roots


def _normal(name: str, value: Any, path: Path, is_trusted: bool) -> Any:
    """A setting's value in its normal form. Paths are relative to the settings file, wherever it is used from."""
    if name == "host":
        hosts = host_settings(value)
        return {name: _with_variables(host) for name, host in hosts.items()} if is_trusted else hosts
    if name == "root":
        roots = value if isinstance(value, list) else [value]
        if not all(isinstance(root, str) and root for root in roots):
            raise CheckError("root needs a URL or a path, or a list of them.")
        return tuple(_beside(path, root) if os.path.exists(_beside(path, root)) else root for root in roots)
    if name == "sources":
        value = _beside(path, tuple(map(str, value if isinstance(value, list) else [value])))
    value = SPECS[name].normal(name, value)
    return _beside(path, value) if name in _PATHS else value


def _with_variables(host: HostSettings) -> HostSettings:
    def value_of(variable: re.Match[str]) -> str:
        if not (value := os.environ.get(variable[1], "").strip()) or not value.isprintable():
            raise CheckError(f"a header needs the variable {variable[1]}, which is not set to one line of text.")
        return value

    return host._replace(header=tuple(re.sub(r"\$\{(\w+)\}", value_of, header) for header in host.header))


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
        name = "as_" if key.lower() == "as" else key.lower().replace("-", "_")
        if name not in (known := [*SPECS, "host", "root"]):
            from difflib import get_close_matches

            hints = [f" Did you mean {near.replace('_', '-')}?" for near in get_close_matches(name, known, 1)]
            raise CheckError(f"In {path}: there is no setting {key!r}.{''.join(hints)}")
        settings[name] = value
    return settings


def _beside(settings_file: Path, value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(_beside(settings_file, each) for each in value)
    return value if value == "-" else str(settings_file.parent / value)
