"""Which host will serve a build, and by what rules, as told by the files that it reads."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from checkweb.errors import CheckError
from checkweb.files import read_text
from checkweb.model.hosting import Host, Rule
from checkweb.patterns import regex
from checkweb.project.hosting import netlify, vercel

_TARGET = regex(r"""(?:\bto|"destination"|"dest")\s*[=:]\s*["']([^"'\n]*)["']""")
_ON_NETLIFY_OR_CLOUDFLARE = "/.netlify/", "/cdn-cgi/"


def host_for(build: Path) -> Host:
    """Raises CheckError. A build that may go to either of two hosts gets the benefit of both."""
    host = Host()
    redirects = build / "_redirects"
    netlify_toml, vercel_json = _beside(build, "netlify.toml"), _beside(build, "vercel.json")
    if vercel_json:
        host = _read(vercel_json, vercel.host_in)
        functions = ("/_vercel/", "/api/") if (vercel_json.parent / "api").is_dir() else ("/_vercel/",)
        host = host._replace(functions=functions)
    if redirects.is_file() or netlify_toml or (build / "_headers").is_file():
        rules = [
            *(_read(redirects, netlify.host_in_redirects).rules if redirects.is_file() else ()),
            *(_read(netlify_toml, netlify.host_in_toml).rules if netlify_toml else ()),
            *host.rules,
        ]
        host = Host(rules, serves_slashed_names=True, functions=host.functions + _ON_NETLIFY_OR_CLOUDFLARE)
    return host


def _beside(build: Path, name: str) -> Path | None:
    """A host's settings stand in the build, next to it, or in the working folder."""
    places = [build] if build.is_absolute() else [build, build.parent, Path()]
    return next(filter(Path.is_file, (place / name for place in places)), None)


def _read(file: Path, host_in: Callable[[str], Host]) -> Host:
    text = read_text(file, "host's rules")
    try:
        host = host_in(text)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise CheckError(f"Cannot read the rules in {file}: {error}.") from None
    return host._replace(rules=list(_placed(host.rules, file, text)))


def _placed(rules: Iterable[Rule], file: Path, text: str) -> Iterator[Rule]:
    """TOML and JSON parsers keep no positions, so each target is looked up in the text."""
    places: defaultdict[str, deque[tuple[int, int]]] = defaultdict(deque)
    for number, line in enumerate(text.split("\n"), 1):
        for match in _TARGET.finditer(line):
            places[match[1]].append((number, match.start(1) + 1))
    name = file.as_posix()
    for rule in rules:
        if rule.line is None and places[rule.target]:
            number, column = places[rule.target].popleft()
            rule = rule._replace(line=number, column=column)
        yield rule._replace(file=name)
