"""The rules in vercel.json. Those that depend on the visitor, such as on a header or a cookie, are left out."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from checkweb.model.hosting import Condition, Host, Rule, literal_segments
from checkweb.patterns import regex

Entry = Mapping[str, Any]

# A source is in the syntax of path-to-regexp 6. A parameter has a name, a pattern in parentheses, or both.
_TEXT = r"(?:\\.|[^\\{}():])*"
_PATTERN = r"\((?:\\.|[^\\()]|\((?:\\.|[^\\()]|\((?:\\.|[^\\()])*\))*\))*\)"
_PARAMETER = rf"(?::(?P<name>\w+))?(?P<pattern>{_PATTERN})?"
_IN_BRACES = regex(rf"\{{(?P<prefix>{_TEXT}){_PARAMETER}(?P<suffix>{_TEXT})\}}(?P<times>[?*+]?)", re.ASCII)
_BARE = regex(rf"(?P<prefix>[/.]?)(?=:\w|\(){_PARAMETER}(?P<suffix>)(?P<times>[?*+]?)", re.ASCII)
_NAMED_GROUP = regex(r"\(\?<(?=\w)")
_GROUP = regex(rf"\{{[^}}]*\}}|{_PATTERN}")


def host_in(text: str) -> Host:
    settings = json.loads(text)
    clean_urls = bool(settings.get("cleanUrls"))
    return Host(
        [*_routes(settings.get("routes", [])), *_redirects_and_rewrites(settings)],
        serves_bare_names=settings.get("cleanUrls") is not False,  # a framework may turn it on outside this file
        serves_slashed_names=clean_urls,
        clean_urls=clean_urls,
        trailing_slash=settings.get("trailingSlash"),
    )


def _redirects_and_rewrites(settings: Entry) -> Iterator[Rule]:
    """A redirect comes before the files, and a rewrite after them."""
    for entry in settings.get("redirects", []):
        status = entry.get("statusCode", 308 if entry.get("permanent", True) else 307)
        yield from _rule(entry, int(status), forced=True)
    for entry in settings.get("rewrites", []):
        yield from _rule(entry, 200, forced=False)


def _rule(entry: Entry, status: int, forced: bool) -> Iterator[Rule]:
    source, target, has = entry["source"], entry["destination"], entry.get("has", [])
    is_for_everybody = not entry.get("missing") and all(each["type"] == "query" for each in has)
    if not (is_for_everybody and isinstance(target, str)):
        return
    pattern, names = _translated(source)
    placeholders = [(f"${number}", number) for number in range(1, len(names) + 1)]
    for number, name in enumerate(names, 1):
        placeholders += [(f":{name}{times}", number) for times in ("", "*", "+") if name]
    query = [Condition(each["key"], _as_python(each.get("value", ".*")), f":{each['key']}") for each in has]
    # Whatever touches a parameter or a group is not sure to be a whole segment.
    segments = literal_segments(re.sub(r"/?\0|/:\w+[?*](?=[^/])", ":", _GROUP.sub("\0", source)), ":\\")
    exact = "" if names else re.sub(r"\\(.)|\{/\}\?$", r"\1", source)
    if all(map(_is_readable, [pattern, *(condition.pattern for condition in query)])):
        yield Rule(pattern, target, status, forced, segments, placeholders, query, source=exact)


def _translated(source: str) -> tuple[str, list[str]]:
    """A regular expression, and the name of each of its groups. A group that has none gets an empty one."""
    pattern, names, position = "", [], 0
    while position < len(source):
        match = _IN_BRACES.match(source, position) or _BARE.match(source, position)
        if match is None or match.end() == position:
            position += source[position] == "\\"
            pattern += re.escape(source[position : position + 1])
            position += 1
            continue
        prefix, suffix = (re.escape(re.sub(r"\\(.)", r"\1", match[part])) for part in ("prefix", "suffix"))
        if match["name"] or match["pattern"]:
            names.append(match["name"] or "")
            value = f"(?:{_as_python(match['pattern'][1:-1])})" if match["pattern"] else "[^/]+?"
            if match["times"] in ("*", "+") and (prefix or suffix):
                # A value that may hold its own separator would take exponential time to fail.
                value += f"(?:{suffix}{prefix}{value})*" if not value.startswith(("(?:.*", "(?:.+")) else ""
            pattern += f"(?:{prefix}({value}){suffix})" + ("?" if match["times"] in ("*", "?") else "")
        else:
            pattern += f"(?:{prefix}{suffix}){match['times']}"
        position = match.end()
    return pattern, names


def _routes(entries: list[Entry]) -> Iterator[Rule]:
    """The older way, in which a source is a regular expression."""
    is_before_the_files = True
    for entry in entries:
        location = entry.get("headers", {}).get("Location")
        target = location or entry.get("dest")
        if "handle" in entry:
            is_before_the_files = False
        elif target and not (entry.get("has") or entry.get("missing") or entry.get("continue")):
            pattern = _as_python(entry["src"])
            if _is_readable(pattern):
                compiled = re.compile(pattern)
                placeholders = [(f"${number}", number) for number in range(1, compiled.groups + 1)]
                placeholders += [(f"${name}", number) for name, number in compiled.groupindex.items()]
                status = int(entry.get("status", 307 if location else 200))
                yield Rule(pattern, target, status, is_before_the_files and bool(location), (), placeholders)


def _as_python(pattern: Any) -> str:
    """The value of a condition may also be a table of comparisons, which is taken to hold."""
    return _NAMED_GROUP.sub("(?P<", pattern) if isinstance(pattern, str) else ".*"


def _is_readable(pattern: str) -> bool:
    """JavaScript's regular expressions have a few forms that Python's lack."""
    try:
        re.compile(pattern)
    except re.error:
        return False
    return True
