"""How Jekyll's pages are written: kramdown's Markdown, with Liquid."""

import re
from collections.abc import Iterator

from checkweb.documents.markdown.dialect import Dialect
from checkweb.documents.markdown.html_blocks import with_html_up_to_closing_tags
from checkweb.documents.markdown.rewrites import blanking, outside_code
from checkweb.documents.markup import Link
from checkweb.patterns import regex
from checkweb.publishers.templating.ids import is_named_in
from checkweb.publishers.templating.syntax import ATTRIBUTE_ID, hiding, syntaxes_for

MARKDOWN = (".md", ".markdown", ".mkdown", ".mkdn", ".mkd")

_TAG = r"\{(?:%(?>[^%]++|%(?!\})(?<!\{%))*+%\}|\{(?>[^{}]++|\}(?!\}))*+\}\})"
_HOLDS_CODE = r"\{%-?\s*(highlight|comment)\b(?s:.*?)(?:\{%-?\s*end\1\s*-?%\}|\Z)"
_INCLUDE = r"\{%-?\s*include(?:_relative|_cached)?\s+(?P<link>[^\s%]+)"
_ASKS_FOR_MARKDOWN = r"""<(?!a\s)[a-zA-Z]\w*\s[^<>]*markdown=["']?(?:1|block|span)[^<>]*>"""
_ID_ATTRIBUTE = r"""id=(?<=[\s:]id=)["']([^"'\s{}<>]+)["']"""

_BASE = r"\{\{-?\s*site\.(?:baseurl|github\.url)\s*-?\}\}"
_HOST = r"\s*(?:\{\{-?\s*site\.url\s*-?\}\})?"
_FILTER = r"\s*\|\s*(?:relative_url|absolute_url|prepend:\s*site\.(?:baseurl|url|github\.url))"
_ANCHOR = r"(?P<anchor>#[^{}]*)?\s*"
_LINK_TAGS = {
    "link-tag": rf"{_HOST}(?:{_BASE}/?)?\{{%-?\s*link\s+(?P<link>[^{{}}]+?)\s*-?%\}}{_ANCHOR}",
    "post-url": rf"{_HOST}(?:{_BASE}/?)?\{{%-?\s*post_url\s+(?P<link>[^{{}}\s]+)\s*-?%\}}{_ANCHOR}",
    "filtered": rf"""{_HOST}\{{\{{-?\s*["'](?P<link>[^"']*)["'](?:{_FILTER})+\s*-?\}}\}}{_ANCHOR}""",
    "from-the-base": rf"{_HOST}{_BASE}(?P<link>/[^{{}}]*)",
    "from-the-host": r"\s*\{\{-?\s*site\.url\s*-?\}\}(?P<link>/[^{}]*)",
}
# The tags of Liquid and Jekyll, and those that many plug-ins have.
_ADDS_NO_SECTION = regex(
    "if|unless|case|for|capture|comment|raw|highlight|tablerow|else|elsif|when|assign|break|continue|cycle|increment"
    "|decrement|include(?:_relative|_cached)?|link|post_url|seo|feed_meta|gist|avatar|octicon|youtube|figure"
    "|tabs?|note|tip|warning|important|alert|hint|callout|(?:alt)?[dD]etails"
)


def _includes(text: str) -> Iterator[Link]:
    for match in outside_code(_INCLUDE, text):
        yield Link(match["link"], "include", match.span("link"))


_KRAMDOWN = Dialect(
    rewrites=(blanking(_HOLDS_CODE), hiding(_TAG), blanking(_ASKS_FOR_MARKDOWN), with_html_up_to_closing_tags),
    finders=(_includes,),
    ids=(ATTRIBUTE_ID, _ID_ATTRIBUTE),
    links_bare_urls=False,
)
SYNTAXES = syntaxes_for(_KRAMDOWN, _LINK_TAGS, MARKDOWN)
SYNTAXES_ALSO_FOR_GITHUB = syntaxes_for(_KRAMDOWN.but(links_bare_urls=True), _LINK_TAGS, MARKDOWN)


def liquid_may_add(text: str, anchor: str) -> bool:
    """Whether a page's Liquid adds Markdown that cannot be seen, or has a plug-in's tag that may make an anchor."""
    active = re.sub(r"\{%-?\s*raw\b(?s:.*?)(?:endraw|\Z)|`[^`\n]*`", "", text)
    tags = re.findall(r"\{%-?\s*(?:end)?(\w+)([^%]*)", active)
    if not all(_ADDS_NO_SECTION.fullmatch(name) for name, _ in tags):
        return True
    has_a_loop = any(name == "for" for name, _ in tags)
    shows_other_text = re.search(r"\{\{[^{}]*(?:(?<!include)\.content\b|(?:site|page)\.[^{}]*markdownify)", active)
    arguments = "".join(each for name, each in tags if name not in ("link", "post_url"))
    return bool(shows_other_text) or (has_a_loop and "markdownify" in active) or is_named_in(arguments, anchor)


def kramdown_slug(heading: str) -> str:
    """The rule of kramdown's own parser, where the settings choose that instead of the one for GitHub's Markdown."""
    words = re.sub(r"[^a-zA-Z0-9 -]", "", re.sub(r"^[^a-zA-Z]+", "", heading.strip()))
    return words.replace(" ", "-").lower() or "section"
