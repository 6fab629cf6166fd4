"""Apache's .htaccess."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from checkweb.comparing.rules.format import (
    Format,
    Redirect,
    conditions_for,
    literal_in,
    path_pattern_for,
    pattern_for,
    rule_from_pcre,
)
from checkweb.model.hosting import Condition, Rule, literal_segments
from checkweb.patterns import regex

_WORD = regex(r""""((?:\\.|[^"\\])*)"|((?:\\.|\S)+)""")
_STATUSES = {"permanent": 301, "temp": 302, "seeother": 303, "gone": 410}
_PLAIN_LOCATION = regex(r"[\w/~.,@+=-]+", re.ASCII)


class Htaccess(Format):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        directives = list(_parsed(text))
        self.rules = [*filter(None, _rewrites_in(directives)), *filter(None, map(_alias_in, directives))]

    def with_redirects(self, redirects: Sequence[Redirect]) -> str:
        """mod_alias is the simpler, but only mod_rewrite can match a query, keep escapes, or come before all else."""
        first: dict[tuple[str, ...], None] = {}
        last: dict[str, None] = {}
        for each in redirects:
            if each.overrides or each.query or not _PLAIN_LOCATION.fullmatch(each.location):
                first[_as_a_rewrite(each)] = None
            else:
                last[f'RedirectMatch 301 "{path_pattern_for(each)}" "{each.location}"'] = None
        rewrites = [line for lines in first for line in lines]
        return self._between(["RewriteEngine On", *rewrites] if rewrites else [], list(last))


def _as_a_rewrite(redirect: Redirect) -> tuple[str, ...]:
    """A rule's own pattern would see only the part of the path that lies below the file's folder."""
    lines = [f'RewriteCond %{{REQUEST_URI}} "{path_pattern_for(redirect)}"']
    if redirect.query:
        lines.append(f'RewriteCond %{{QUERY_STRING}} "{pattern_for(redirect.query.encode())}"')
    location = redirect.location.replace("%", r"\%")  # or %2 would stand for a group
    return *lines, f'RewriteRule ^ "{location}" [R=301,L,NE{",QSD" if redirect.query else ""}]'


def _parsed(text: str) -> Iterator[list[str]]:
    """Split each directive into its words, with its name in lower case."""
    sections: list[str] = []
    for line in re.sub(r"\\\r?\n", "", text).splitlines():
        words = [quoted or bare for quoted, bare in _WORD.findall(line)]
        if not words or line.lstrip().startswith("#"):
            continue
        name = words[0].lower().removesuffix(">")
        if name.startswith("</"):
            if sections[-1:] != [name[2:]]:
                raise ValueError(f"{words[0]} closes nothing")
            sections.pop()
        elif name.startswith("<"):
            sections.append(name[1:])
        else:
            yield [name, *words[1:]]
    if sections:
        raise ValueError(f"its <{sections[-1]}> section is not closed")


def _alias_in(words: list[str]) -> Rule | None:
    """A rule of mod_alias."""
    name, *arguments = words
    if name not in ("redirect", "redirectmatch", "redirectpermanent", "redirecttemp") or not arguments:
        return None
    status = 301 if name == "redirectpermanent" else 302
    if arguments[0].lower() in _STATUSES or arguments[0].isdecimal():
        word = arguments.pop(0).lower()
        status = _STATUSES.get(word) or int(word)
    source, target = [*arguments, "", ""][:2]
    if name == "redirectmatch":
        return rule_from_pcre(source, target, status)
    # It also matches all that lies below its path, and passes that on.
    pattern = re.escape(source) + ("(.*)" if source.endswith("/") else "((?:/.*)?)")
    return Rule(pattern, f"{target}$1", status, True, literal_segments(source, ""), [("$1", 1)], source=source)


def _rewrites_in(directives: list[list[str]]) -> Iterator[Rule | None]:
    """The rules of mod_rewrite, as if the file stood at the top of the site."""
    conditions: dict[str, str] = {}
    for name, *arguments in directives:
        if name == "rewritecond" and len(arguments) > 1:
            conditions[arguments[0]] = arguments[1]
        elif name == "rewriterule" and len(arguments) > 1:
            yield _rewrite(arguments[0], arguments[1], "".join(arguments[2:]).upper(), conditions)
            conditions = {}


def _rewrite(pattern: str, target: str, flags: str, conditions: dict[str, str]) -> Rule | None:
    query: list[Condition] = []
    if pattern == "^" and "%{REQUEST_URI}" in conditions:
        pattern = conditions.pop("%{REQUEST_URI}")
        query = conditions_for(unquote(literal_in(conditions.pop("%{QUERY_STRING}", ""))))
    else:
        pattern = re.sub(r"^\^(/\?)?", "^/", pattern)
    redirect = re.search(r"\bR(?:EDIRECT)?\b(?:=(\d+))?", flags)
    status = int(redirect[1] or 302) if redirect else 200
    rule = rule_from_pcre(pattern, target.replace(r"\%", "%"), status, ignores_case="NC" in flags)
    # Of a rule with other conditions, we know only that it may catch a path. So a new rule had better come first.
    if rule and conditions:
        return rule._replace(status=200)
    return rule and rule._replace(query=query)
