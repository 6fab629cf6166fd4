"""The rules in _redirects, netlify.toml and vercel.json. Those with a condition, such as a country, are left out."""

import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from checkweb.errors import CheckError
from checkweb.files import read_text
from checkweb.model.hosting import Rule

Entry = tuple[str, str, int, bool]  # a pattern, a target, a status, and whether it is forced

_VERCEL_PART = re.compile(r"(/?):(\w+)(\((?:[^()]|\([^()]*\))*\))?([*+?]?)|\((?:[^()]|\([^()]*\))*\)|(.)")


def rules_for(build: Path) -> list[Rule]:
    """In the order in which they apply. Raises CheckError."""
    places = dict.fromkeys([build, *(() if build.is_absolute() else (build.parent, Path()))])
    rules: list[Rule] = []
    for name, entries_of in ("_redirects", _in_redirects), ("netlify.toml", _in_netlify), ("vercel.json", _in_vercel):
        files = [place / name for place in places if name != "_redirects" or place == build]
        if file := next(filter(Path.is_file, files), None):
            text = read_text(file, "host's rules")
            try:
                rules += _placed(list(entries_of(text)), file, text)
            except (ValueError, TypeError, KeyError, AttributeError, re.error) as error:
                raise CheckError(f"Cannot read the rules in {file}: {error}.") from None
    return rules


def _placed(entries: list[Entry], file: Path, text: str) -> Iterator[Rule]:
    searched: dict[str, int] = {}
    for pattern, target, status, forced in entries:
        re.compile(pattern)
        name = re.escape(target)
        as_target = rf"""(?m)^[ \t]*[^#\s]\S*[ \t]+(){name}(?!\S)|(?:\bto|"destination")\s*[=:]\s*["'](){name}["']"""
        line = column = None
        if match := re.compile(as_target).search(text, searched.get(target, 0)):
            start, searched[target] = match.start(match.lastindex or 0), match.end()
            line, column = text.count("\n", 0, start) + 1, start - text.rfind("\n", 0, start)
        yield Rule(pattern, target, status, forced, file.as_posix(), line, column)


def _in_redirects(text: str) -> Iterator[Entry]:
    for line in text.splitlines():
        words = re.sub(r"(^|\s)#.*", "", line).split()
        status = re.fullmatch(r"(\d{3})(!?)", words[2] if len(words) == 3 else "301")
        if len(words) in (2, 3) and status and words[0].startswith("/") and not re.match(r"\w+=", words[1]):
            yield _netlify_pattern(words[0]), words[1], int(status[1]), bool(status[2])


def _in_netlify(text: str) -> Iterator[Entry]:
    for rule in tomllib.loads(text).get("redirects", []):
        if rule["from"].startswith("/") and not (rule.get("conditions") or rule.get("query")):
            yield _netlify_pattern(rule["from"]), rule["to"], int(rule.get("status", 301)), bool(rule.get("force"))


def _netlify_pattern(path: str) -> str:
    """A slash at the end makes no difference."""
    pattern = re.sub(r":(\w+)", r"(?P<\1>[^/]+)", re.escape(path.rstrip("/")))
    return re.sub(r"/\\\*$", r"(?:/(?P<splat>.*))?", pattern).replace(r"\*", "(?P<splat>.*)", 1) + "/?"


def _in_vercel(text: str) -> Iterator[Entry]:
    settings: dict[str, Any] = json.loads(text)
    for kind in "redirects", "rewrites":
        for rule in settings.get(kind, []):
            status = rule.get("statusCode", 308 if rule.get("permanent", True) else 307) if kind == "redirects" else 200
            if not (rule.get("has") or rule.get("missing")):
                pattern = _VERCEL_PART.sub(_vercel_part, rule["source"])
                yield (
                    f"{pattern}/?" if kind == "redirects" else pattern,
                    rule["destination"],
                    status,
                    kind == "redirects",
                )


def _vercel_part(part: re.Match[str]) -> str:
    slash, name, custom, times, letter = part.groups()
    if not name:
        return re.escape(letter) if letter else part[0]
    group = f"{slash}(?P<{name}>{custom[1:-1] if custom else '.+' if times in ('*', '+') else '[^/]+'})"
    return f"(?:{group})?" if times in ("*", "?") else group
