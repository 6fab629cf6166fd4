"""The rules in netlify.toml, and in _redirects, which Cloudflare Pages and GitLab Pages read too.

Those that depend on the visitor, such as on a country or a role, are left out.
"""

import re
import tomllib
from collections.abc import Mapping
from itertools import takewhile
from typing import NamedTuple

from checkweb.model.hosting import Condition, Host, Rule, literal_segments
from checkweb.model.urls import WEB_SCHEMES
from checkweb.patterns import regex

# Netlify takes a whole segment for a placeholder, hyphens and all. Cloudflare also finds them within a segment.
_WILDCARD = regex(r"(/\*$|\*|(?<=/):[\w-]+(?=/|$)|:[A-Za-z]\w*)")
_STATUS = regex(r"(\d{3})(!?)")
_ORIGIN = regex(r"https?://[^/]*")


class Line(NamedTuple):
    """A line of _redirects, which reads: source, any query, target, status, and any conditions."""

    source: str
    query: dict[str, str]
    target: str
    column: int | None  # of the target
    status: int
    forced: bool
    has_conditions: bool


def host_in_redirects(text: str) -> Host:
    """The hosts skip a line that they cannot read."""
    rules = []
    for number, written in enumerate(text.splitlines(), 1):
        try:
            line = parse_line(written)
        except ValueError:
            continue
        if line and not line.has_conditions:
            rule = _rule(line.source, line.query, line.target, line.status, line.forced)
            rules.append(rule._replace(line=number, column=line.column))
    return Host(rules)


def parse_line(line: str) -> Line | None:
    """None for a blank line or a comment. Raises ValueError if it is no rule."""
    words = list(takewhile(lambda word: not word[0].startswith("#"), re.finditer(r"\S+", line)))
    if not words:
        return None
    source, *rest = words
    pairs = list(takewhile(lambda word: re.match(r"[^/:=]+=", word[0]), rest))
    rest = rest[len(pairs) :]
    if not rest or not source[0].startswith(("/", *WEB_SCHEMES)):
        raise ValueError("it is no rule")
    target, column = _itself(source[0]), None
    if not _STATUS.fullmatch(rest[0][0]):
        target, column = rest[0][0], rest[0].start() + 1
        del rest[0]
    status = _STATUS.fullmatch(rest[0][0]) if rest else None
    query = dict(pair[0].split("=", 1) for pair in pairs)
    if status is None:
        return Line(source[0], query, target, column, 301, False, has_conditions=bool(rest))
    return Line(source[0], query, target, column, int(status[1]), bool(status[2]), has_conditions=len(rest) > 1)


def host_in_toml(text: str) -> Host:
    rules = []
    for entry in tomllib.loads(text).get("redirects", []):
        source = entry.get("from", "")
        if source.startswith(("/", *WEB_SCHEMES)) and not entry.get("conditions"):
            status, forced = int(entry.get("status", 301)), bool(entry.get("force"))
            rules.append(_rule(source, entry.get("query", {}), entry.get("to", _itself(source)), status, forced))
    return Host(rules)


def _itself(source: str) -> str:
    """The target of a rule that names none."""
    return source.replace("*", ":splat")


def _rule(source: str, query: Mapping[str, str], target: str, status: int, forced: bool) -> Rule:
    origin = match[0].lower() if (match := _ORIGIN.match(source)) else ""
    path = source[len(origin) :].removesuffix("/")  # a slash at the end makes no difference
    pattern, placeholders = "", list[tuple[str, int]]()
    for index, part in enumerate(_WILDCARD.split(path)):
        if index % 2 == 0:
            pattern += re.escape(part)
        else:
            pattern += {"/*": "(?:/(.*))?", "*": "(.*)"}.get(part, "([^/]+)")
            placeholders.append((":splat" if "*" in part else part, len(placeholders) + 1))
    conditions = [
        Condition(key, ".*", value) if value.startswith(":") else Condition(key, re.escape(value))
        for key, value in query.items()
    ]
    segments, exact = literal_segments(path, ":*"), "" if placeholders else source[len(origin) :]
    return Rule(f"{pattern}/?", target, status, forced, segments, placeholders, conditions, origin, exact)
