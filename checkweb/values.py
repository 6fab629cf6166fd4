"""What an option's value may be. Each check returns the value in its normal form."""

import math
import os
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from checkweb.errors import CheckError

Check = Callable[[Any], Any]  # returns the value in its normal form, or raises ValueError with what it wants


def number_of(kind: type, least: float, wanted: str) -> Check:
    def check(value: Any) -> Any:
        try:
            number = kind(str(value))
        except ValueError:
            number = math.nan
        if not least <= number < math.inf:
            raise ValueError(f"needs {wanted}, not {value!r}")
        return number

    return check


count = number_of(int, 1, "a whole number of 1 or more")
whole = number_of(int, 0, "a whole number of 0 or more")
seconds = number_of(float, 0, "a number of 0 or more")
amount = number_of(float, 1e-6, "a number above 0")


def flag(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"needs true or false, not {value!r}")
    return value


def text_line(value: Any) -> str:
    text = os.fspath(value) if isinstance(value, str | os.PathLike) else ""
    if not text.strip() or re.search(r"[\x00-\x08\x0a-\x1f\x7f\ud800-\udfff]", text):
        raise ValueError("needs one line of text")
    return str(text)


def directory(value: Any) -> str:
    if not os.path.isdir(text_line(value)):
        raise ValueError(f"needs a folder, and {value} is none")
    return text_line(value)


def one_of(*choices: str) -> Check:
    def check(value: Any) -> str:
        if str(value).lower() not in choices:
            raise ValueError(f"needs one of {', '.join(choices)}, not {value!r}")
        return str(value).lower()

    return check


def shaped(pattern: str, wanted: str) -> Check:
    def check(value: Any) -> str:
        if not re.fullmatch(pattern, text_line(value)):
            raise ValueError(f"needs the form {wanted}")  # the value may be a secret
        return str(value)

    return check


def regex(value: Any) -> str:
    try:
        return re.compile(text_line(value)).pattern
    except re.error as error:
        raise ValueError(f"needs a regular expression, and {value!r} is none: {error}") from None


def domain_name(value: Any) -> str:
    from ada_url import idna

    domain = idna.encode(text_line(value).strip().lstrip("*").strip(".").lower()).decode()
    if not re.fullmatch(r"[\w.-]+", domain):
        raise ValueError(f"needs a domain such as example.org or .gov, not {value!r}")
    return domain


def distinct_terms(terms: Iterable[str]) -> tuple[str, ...]:
    """Terms are counted in any case, so those that differ only in case are one. It keeps its first spelling."""
    spellings: dict[str, str] = {}
    for term in terms:
        spellings.setdefault(" ".join(term.casefold().split()), term)
    return tuple(spellings.values())


def duration(value: Any) -> float:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([smhdw]?)", str(value).strip().lower())
    if not match:
        raise ValueError(f"needs a duration such as 90m, 24h or 7d, not {value!r}")
    return float(match[1]) * {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}[match[2]]


header_line = shaped(r"[\w!#$%&'*+.^`|~-]+ *:.*", "'Name: value'")


def selector(value: Any) -> str:
    from selectolax.lexbor import LexborHTMLParser, SelectolaxError

    try:
        LexborHTMLParser("").css(text_line(value))
    except SelectolaxError:
        raise ValueError(f"needs a CSS selector, and {value!r} is none") from None
    return str(value)


def rewrite_rule(value: Any) -> str:
    pattern, replacement = shaped(r"\s*\S+\s+\S+\s*|\S+ ", "'REGEX REPLACEMENT'")(value).lstrip().split(" ", 1)
    replacement = re.sub(r"\$(\d+)|\$\{(\w+)\}", r"\\g<\1\2>", replacement.strip())  # as other checkers write groups
    try:
        re.sub(regex(pattern), replacement, "")
    except (re.error, IndexError) as error:
        raise ValueError(f"has a replacement that does not fit {pattern!r}: {error}") from None
    return f"{pattern} {replacement}"


class HostSettings(NamedTuple):
    accept: tuple[int, ...] = ()  # statuses that count as working
    header: tuple[str, ...] = ()
    rate: float | None = None
    concurrency: int | None = None


def host_settings(tables: Any) -> dict[str, HostSettings]:
    """The settings for each host, by its name with or without a port. Raises CheckError."""
    checks = {
        "accept": number_of(int, 100, "a status such as 403"),
        "header": header_line,
        "rate": amount,
        "concurrency": count,
    }
    if not (isinstance(tables, Mapping) and all(isinstance(each, Mapping | HostSettings) for each in tables.values())):
        raise CheckError('host needs a table for each host, as in [host."example.org"], with its name in quotes.')
    hosts = {}
    for name, table in tables.items():
        values: dict[str, Any] = {}
        host, port = re.split(r"(?=:\d+$)|$", name, maxsplit=1)
        key = "the name"
        try:
            host = host if host.startswith("[") else domain_name(host)
            unchecked = {} if isinstance(table, HostSettings) else table
            for key, value in unchecked.items():
                if key not in checks:
                    raise ValueError(f"is no setting. Put the name in quotes, and choose from {', '.join(checks)}")
                many = value if isinstance(value, list | tuple) else [value]
                values[key] = tuple(map(checks[key], many)) if key in ("accept", "header") else checks[key](value)
        except ValueError as error:
            raise CheckError(f'[host."{name}"]: {key} {error}.') from None
        hosts[host + port] = table if isinstance(table, HostSettings) else HostSettings(**values)
    return hosts
