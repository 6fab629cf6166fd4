"""What the formats have in common."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, unquote, unquote_to_bytes

from checkweb.model.hosting import Condition, Rule, literal_segments
from checkweb.model.urls import path_of, target_of
from checkweb.patterns import regex

_NOT_PLAIN = regex(rb"[^\w/~-]")
_EXACT = regex(r"\^/\??((?:[\w/~-]|\\?\.|\\x[0-9a-f]{2})*?)(?:/\?)?\$")  # a pattern for one path


class Redirect(NamedTuple):
    source: str  # both are URLs
    target: str
    overrides: bool = False  # a rule that is there would catch its source, so it has to come first
    hides_a_file: bool = False  # its source gets an answer, such as a page that refreshes to the wrong one

    @property
    def path(self) -> str:
        return path_of(self.source)

    @property
    def query(self) -> str:
        return self.source.partition("?")[2]

    @property
    def location(self) -> str:
        """The target, escaped so that none of its characters means anything in any of the formats."""
        path, mark, query = target_of(self.target).partition("?")
        path = re.sub("^//+", "/", path)  # or it would name a host
        return quote(path, "/%@,=+") + mark + quote(query, "/%@,=+&")


class Format(ABC):
    """A file of rules. Making one raises ValueError if the text cannot be read."""

    rules: Sequence[Rule]  # those that the file has

    def __init__(self, text: str) -> None:
        self._text = text
        self._newline = "\r\n" if "\r\n" in text else "\n"

    def can_say(self, redirect: Redirect) -> bool:
        """Whether the format can match this source, and nothing else."""
        return True

    def can_override(self) -> bool:
        """Whether a rule can be put ahead of one that matches the same address."""
        return True

    @abstractmethod
    def with_redirects(self, redirects: Sequence[Redirect]) -> str:
        """The file's new text."""

    def _between(self, first: Sequence[str], last: Sequence[str]) -> str:
        """The file's text, with these lines before it and those after it."""
        text = self._text
        if last and text and not text.endswith("\n"):
            text += self._newline
        return "".join(line + self._newline for line in first) + text + "".join(line + self._newline for line in last)


def pattern_for(text: bytes) -> str:
    """A PCRE pattern for just these bytes. It has no character that nginx or Apache would read before PCRE does."""
    escaped = _NOT_PLAIN.sub(lambda byte: rb"\." if byte[0] == b"." else rb"\x%02x" % ord(byte[0]), text)
    return f"^{escaped.decode()}$"


def path_pattern_for(redirect: Redirect) -> str:
    """The servers match a path after they have decoded it."""
    return pattern_for(unquote_to_bytes(redirect.path))


def literal_in(pattern: str) -> str:
    """The reverse of `pattern_for`, as a part of a URL."""
    return quote(unquote_to_bytes(pattern.strip("^$").replace(r"\.", ".").replace(r"\x", "%")), "/!$&'()*+,;=:@[]")


def conditions_for(query: str) -> list[Condition]:
    return [Condition(key, re.escape(value)) for key, value in parse_qsl(query, keep_blank_values=True)]


def rule_from_pcre(pattern: str, target: str, status: int, ignores_case: bool = False) -> Rule | None:
    """For a server's pattern, which may be found anywhere in a path. None if Python cannot read it."""
    body = re.sub(r"\(\?<(?=\w)", "(?P<", pattern).replace(r"\z", r"\Z")
    whole = f"(?s{'i' if ignores_case else ''}:.*?(?:{body}).*)"
    try:
        groups = re.compile(whole).groups
    except re.error:
        return None
    rule = Rule(whole, target, status, True, (), [(f"${number}", number) for number in range(1, groups + 1)])
    if exact := _EXACT.fullmatch(pattern):
        source = "/" + literal_in(exact[1])
        return rule._replace(source=source, segments=[] if ignores_case else literal_segments(unquote(source), "%"))
    return rule


def exact_rule(path: str, target: str, status: int) -> Rule:
    return Rule(re.escape(path), target, status, True, literal_segments(path, ""), source=path)
