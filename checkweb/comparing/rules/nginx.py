"""A file of nginx directives, which a `server` block includes."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from checkweb.comparing.rules.format import (
    Format,
    Redirect,
    conditions_for,
    exact_rule,
    literal_in,
    path_pattern_for,
    pattern_for,
    rule_from_pcre,
)
from checkweb.model.hosting import Rule
from checkweb.patterns import regex

_TOKEN = regex(
    r"""#.*|(?P<mark>[;{}])|(?P<quote>["'])(?P<quoted>(?:\\.|(?!(?P=quote))[^\\])*)(?P=quote)"""
    r"""|(?P<word>(?:\\.|\$\{\w*\}|[^\s;{"'])(?:\\.|\$\{\w*\}|[^\s;{])*)|(?P<stray>["'])"""
)
_AROUND_A_SERVER = ("http", "server", "events", "map", "upstream")
_PLAIN_PATH = regex(r"[\w/~.,@+=-]+", re.ASCII)


class Directive(NamedTuple):
    words: list[str]
    block: "list[Directive]"


class Nginx(Format):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        directives = _parsed(text)
        if outer := next((words[0] for words, _ in directives if words[0] in _AROUND_A_SERVER), None):
            raise ValueError(
                f"it has a {outer} block, and redirects belong inside the site's server block. "
                "Name a file of their own, and include it there"
            )
        self.rules = list(filter(None, _rules_in(directives)))

    def with_redirects(self, redirects: Sequence[Redirect]) -> str:
        first = [_as_a_condition(each) for each in redirects if each.overrides]
        last = [_as_a_location(each) or _as_a_condition(each) for each in redirects if not each.overrides]
        return self._between(list(dict.fromkeys(first)), list(dict.fromkeys(last)))


def _as_a_location(redirect: Redirect) -> str | None:
    """nginx finds these by a look-up, however many there are."""
    if redirect.query or not _PLAIN_PATH.fullmatch(redirect.path) or "//" in redirect.path:
        return None
    return f"location = {redirect.path} {{ {_answer(redirect)} }}"


def _as_a_condition(redirect: Redirect) -> str:
    """This can match any address, and applies before any location does."""
    if redirect.query:
        subject, pattern = "$request_uri", pattern_for(f"{redirect.path}?{redirect.query}".encode())
    else:
        subject, pattern = "$uri", path_pattern_for(redirect._replace(source=re.sub("(?<!:)//+", "/", redirect.source)))
    return f'if ({subject} ~ "{pattern}") {{ {_answer(redirect)} }}'


def _answer(redirect: Redirect) -> str:
    passes_the_query_on = not redirect.query and "?" not in redirect.location
    return f"return 301 {redirect.location}{'$is_args$args' if passes_the_query_on else ''};"


def _parsed(text: str) -> list[Directive]:
    blocks: list[list[Directive]] = [[]]
    words: list[str] = []
    for token in _TOKEN.finditer(text):
        mark = token["mark"]
        if token["word"] is not None or token["quote"]:
            words.append(re.sub(r"""\\(["'\\])""", r"\1", token["word"] or token["quoted"]))
        elif mark in (";", "{") and words:
            blocks[-1].append(Directive(words, []))
            if mark == "{":
                blocks.append(blocks[-1][-1].block)
            words = []
        elif mark == "}" and not words and len(blocks) > 1:
            blocks.pop()
        elif mark or token["stray"]:
            line = text.count("\n", 0, token.start()) + 1
            raise ValueError(f"line {line} has a stray {token[0]}")
    if words or len(blocks) > 1:
        raise ValueError("its last directive or block does not end")
    return blocks[0]


def _rules_in(directives: list[Directive]) -> Iterator[Rule | None]:
    """In the order in which nginx applies them: a server's own directives come before its locations."""
    for words, block in sorted(directives, key=lambda directive: directive.words[0] == "location"):
        status, target = _answer_of(block)
        match [word.removeprefix("(") if word.startswith("($") else word for word in words if word not in "()"]:
            case ["rewrite", pattern, replacement, *flag]:
                status = 301 if flag == ["permanent"] else 302 if flag == ["redirect"] else 200
                yield rule_from_pcre(pattern, replacement.removesuffix("?"), status)
            case ["location", "=", path]:
                yield exact_rule(path, target, status)  # even without a redirect, since a second one is an error
            case ["location", "~" | "~*" as operator, pattern] if target:
                yield rule_from_pcre(pattern, target, status, ignores_case=operator == "~*")
            case ["location", *_, path] if target:
                yield rule_from_pcre(f"^{re.escape(path)}", target, status)
            case ["if", "$uri" | "$request_uri", "~" | "~*" as operator, pattern] if target:
                yield _rule_for_a_request(
                    pattern if words[-1] == ")" else pattern.removesuffix(")"), target, status, operator
                )


def _rule_for_a_request(pattern: str, target: str, status: int, operator: str) -> Rule | None:
    """The request may have a query, in the form that `pattern_for` gives it."""
    path, has_query, query = pattern.partition(r"\x3f")
    rule = rule_from_pcre(f"{path}$" if has_query else pattern, target, status, ignores_case=operator == "~*")
    return rule and rule._replace(query=conditions_for(unquote(literal_in(query))))


def _answer_of(block: list[Directive]) -> tuple[int, str]:
    """The status and the target of the block's redirect. The target is empty if it has none."""
    for directive in block:
        match directive.words:
            case ["return", status, target] if re.fullmatch(r"30\d", status):
                return int(status), re.sub(r"\$is_args\$args$", "", target)
    return 200, ""
