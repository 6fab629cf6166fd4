"""The files of static hosts: _redirects and vercel.json."""

import json
import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import parse_qsl

from checkweb.comparing.rules.format import Format, Redirect
from checkweb.model.urls import path_of
from checkweb.patterns import regex
from checkweb.project.hosting import netlify, vercel

_WILD_IN_REDIRECTS = regex(r"\*|/:|:[A-Za-z]")  # the format has no way to escape these
_PLAIN_QUERY = regex(r"([\w.~-]+=[\w.~-]+(&|$))*", re.ASCII)


class Redirects(Format):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        for number, line in enumerate(text.splitlines(), 1):
            try:
                netlify.parse_line(line)
            except ValueError:
                raise ValueError(f"line {number} is no rule") from None
        self.rules = netlify.host_in_redirects(text).rules

    def can_say(self, redirect: Redirect) -> bool:
        # A rule ignores a slash at the end, so if it is forced, it would catch its own target.
        catches_its_target = redirect.path.rstrip("/") == path_of(redirect.target).rstrip("/")
        if catches_its_target and redirect.hides_a_file:
            return False
        return not _WILD_IN_REDIRECTS.search(redirect.path) and bool(_PLAIN_QUERY.fullmatch(redirect.query))

    def with_redirects(self, redirects: Sequence[Redirect]) -> str:
        first = [self._line(each) for each in redirects if each.overrides]
        last = [self._line(each) for each in redirects if not each.overrides]
        return self._between(list(dict.fromkeys(first)), list(dict.fromkeys(last)))

    def _line(self, redirect: Redirect) -> str:
        pairs = filter(None, redirect.query.split("&"))
        return " ".join([redirect.path, *pairs, redirect.location, "301!" if redirect.hides_a_file else "301"])


class VercelJson(Format):
    def __init__(self, text: str) -> None:
        super().__init__(text if text.strip() else "{}")
        self._settings: dict[str, Any] = json.loads(self._text)
        if not isinstance(self._settings, dict) or not isinstance(self._settings.get("redirects", []), list):
            raise ValueError('it needs to be an object, whose "redirects" are a list')
        self._host = vercel.host_in(self._text)
        self.rules = self._host.rules

    def can_say(self, redirect: Redirect) -> bool:
        catches_its_target = self._host.normal_path(redirect.path) == self._host.normal_path(path_of(redirect.target))
        return not catches_its_target and (not redirect.query or bool(parse_qsl(redirect.query)))

    def with_redirects(self, redirects: Sequence[Redirect]) -> str:
        """A redirect comes before any rewrite, wherever the two stand in the file."""
        entries = {json.dumps(entry): (entry, each) for each in redirects if (entry := self._entry(each))}.values()
        first = [entry for entry, redirect in entries if redirect.overrides]
        last = [entry for entry, redirect in entries if not redirect.overrides]
        settings = self._settings | {"redirects": [*first, *self._settings.get("redirects", []), *last]}
        indent = match[0] if (match := re.search(r'(?m)^[ \t]+(?=")', self._text)) else "  "
        return (json.dumps(settings, indent=indent, ensure_ascii=False) + "\n").replace("\n", self._newline)

    def _entry(self, redirect: Redirect) -> dict[str, Any]:
        # Vercel applies cleanUrls and trailingSlash first, so a rule sees the paths that those leave.
        path, mark, query = redirect.location.partition("?")
        entry: dict[str, Any] = {"source": re.sub(r"[\\(){}*+?:]", r"\\\g<0>", self._host.normal_path(redirect.path))}
        if redirect.query:
            pairs = parse_qsl(redirect.query)
            entry["has"] = [{"type": "query", "key": key, "value": re.escape(value)} for key, value in pairs]
        return entry | {"destination": self._host.normal_path(path) + mark + query, "permanent": True}
