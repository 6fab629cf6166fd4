"""Write a link's new target as its author wrote the old one."""

import html
import re
from urllib.parse import unquote

from checkweb.model.urls import WEB_SCHEMES, folder_of, origin_of
from checkweb.patterns import regex
from checkweb.report import Origin

STRAY = "\"'`<>()[] \t\n\u201c\u201d\u2018\u2019\u00a0\u200b\u200c\u200d\u2060\ufeff"  # around a link, by mistake

_NAMES_A_HOST = regex(r"([a-zA-Z][\w+.-]*:)?//")
_STARTS_WITH_A_NAME = regex(r"[^:/?]+(/|\?|$)")  # and not with what looks like a scheme, or with nothing
_ESCAPED_LETTERS = regex("(?:%[89A-F][0-9A-F])+")
_MAY_BE_MARKUP = regex(r"""[\s"'()<>\\`{}|]|(?<!//)\[|\](?![:/])""")
_LIKE_AN_ENTITY = regex(r"&(?=#?\w+(?![\w=]))")
_XML = (".html", ".htm", ".xhtml", ".xml", ".svg")
_MARKDOWN = (".md", ".markdown", ".mdx", ".ipynb")


def rewritten(written: str, base: str, target: str) -> str:
    """A link to the target in the style of the one that it replaces: absolute, from the root, or relative."""
    written = written.strip(STRAY)
    url, hash_sign, fragment = target.partition("#")
    ending = hash_sign + fragment or "".join(written.partition("#")[1:])
    is_on_the_same_host = url.startswith(WEB_SCHEMES) and base.startswith(origin_of(url + "/") + "/")
    if not is_on_the_same_host or _NAMES_A_HOST.match(written):
        return url + ending
    if written.startswith("/"):
        path = url.removeprefix(origin_of(url))
        return (url if path.startswith("//") else path) + ending  # two slashes would name a host
    if ending and url == base.partition("#")[0]:
        return ending
    folder, steps = folder_of(base), ""
    while not url.startswith(folder):
        folder, steps = folder_of(folder[:-1]), steps + "../"
    rest = url.removeprefix(folder)
    if not steps and (written.startswith("./") or not _STARTS_WITH_A_NAME.match(rest)):
        steps = "./"
    return steps + rest + ending


def escaped_like(link: str, origin: Origin, element: str = "") -> str:
    """A link as it must be written in this file and element. Letters that its author did not escape stay letters."""
    if not re.search("%[89A-F]", origin.written, re.IGNORECASE) and not link.startswith(WEB_SCHEMES):
        link = _ESCAPED_LETTERS.sub(_as_letters, link)
    file = origin.file.lower()
    is_raw_text = element == "<style>" and file.endswith((".html", ".htm"))
    if file.endswith(_XML) and not is_raw_text:
        return html.escape(link)
    link = _MAY_BE_MARKUP.sub(lambda sign: f"%{ord(sign[0]):02X}", link)
    if file.endswith(_MARKDOWN) and html.unescape(link) != link:
        link = _LIKE_AN_ENTITY.sub("&amp;", link)
    return link


def _as_letters(escapes: re.Match[str]) -> str:
    word = unquote(escapes[0])
    return word if word.isalpha() else escapes[0]
