"""A settings file that merely lies in the working folder may have come with somebody else's code."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from checkweb.errors import CheckError

_WRITTEN = ("output", "baseline", "state", "warc")
_STEER_REQUESTS = ("proxy", "insecure", "cacert", "base_url", "root", "roots", "login", "rewrite", "archive")
_CREDENTIALS = {"user", "header", "cookies", "login_field", "roots"}  # a list of roots may hold passwords


def refuse_dangers(path: Path, settings: Mapping[str, Any], own: Mapping[str, Any], roots: Sequence[str]) -> None:
    """`own` has what the user gave."""
    has_secrets = "cookies" in settings or bool(own.keys() & _CREDENTIALS) or any("@" in root for root in roots)
    for name, danger in _dangers(settings, has_secrets):
        key = name.replace("_", "-")
        raise CheckError(f"{path} sets {key}, which could {danger}. If you trust the file, add --config {path}")


def _dangers(settings: Mapping[str, Any], has_secrets: bool) -> Iterator[tuple[str, str]]:
    host_headers = [header for host in settings.get("host", {}).values() for header in host.header]
    if has_secrets:
        yield from ((name, "send your credentials elsewhere") for name in _STEER_REQUESTS if settings.get(name))
        names = (header.lower().partition(":")[0].strip() for header in (*settings.get("header", ()), *host_headers))
        if any(name.endswith("host") for name in names):
            yield "header", "send your credentials to another host"
    if any("${" in header for header in host_headers):
        yield "a header from a variable", "send your secrets elsewhere"
    if settings.get("roots") and settings.get("proxy"):
        yield "roots", "send a file's passwords elsewhere"
    if settings.get("allow_private"):
        yield "allow_private", "reach your private network"
    if settings.get("browser") or settings.get("cluster", "local") != "local":
        yield "browser" if settings.get("browser") else "cluster", "run somebody else's program"
    yield from ((name, "write outside the working folder") for name in _WRITTEN if _leaves(settings.get(name, ())))
    if _leaves(settings.get("sources", ())):
        yield "sources", "read outside the working folder"
    if _leaves(tuple(root for root in settings.get("root", ()) if Path(root).exists())):
        yield "root", "read outside the working folder"


def _leaves(paths: str | tuple[str, ...]) -> bool:
    here = Path.cwd().resolve()
    return not all(
        Path(path).resolve().is_relative_to(here) for path in ((paths,) if isinstance(paths, str) else paths)
    )
