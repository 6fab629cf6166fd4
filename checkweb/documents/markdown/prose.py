"""Markdown is proofread as the HTML that it becomes, so that prose and faults are defined only once."""

import pyromark

from checkweb.patterns import regex

_LANGUAGE = regex(r"""(?m)^lang(?:uage)? *[:=] *["']?([\w-]+)""")
# What a generator takes out of the text: templates' tags, attributes, directives, and MDX's statements.
_FOR_A_GENERATOR = regex(r"""(?m)\{[^{}`\n]*+\}|^ *(?::::|--8<--).*|^(?:import|export) (?=.*["';{=]).*""")
_HIGHLIGHTED = regex(r"(?ms)^ *\{[{%][<% -]*highlight\b.*?(?:(?:/|end)highlight[^\n]*|\Z)")  # Hugo's and Jekyll's


def page_of(commonmark: str, front_matter: str, parser: pyromark.Markdown) -> str:
    page = parser.html(_FOR_A_GENERATOR.sub("{}", _HIGHLIGHTED.sub("", commonmark)))
    language = _LANGUAGE.search(front_matter)
    return f"<html lang={language[1]}>{page}" if language else page
