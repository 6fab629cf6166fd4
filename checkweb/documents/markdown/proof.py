"""Markdown is proofread as the HTML that it becomes, so that prose and faults are defined only once."""

import json
import re
from html import escape

import pyromark

from checkweb.documents.body import Body
from checkweb.documents.html import survey
from checkweb.documents.markdown.scan import as_commonmark
from checkweb.model.document import Proof

_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES | pyromark.Options.ENABLE_MATH
_LANGUAGE = re.compile(r"""\A(?:---|\+\+\+)\r?\n(?:(?!---|\+\+\+).*\n)*?lang(?:uage)? *[:=] *["']?([\w-]+)""")
# What a generator takes out of the text: templates' tags, attributes, directives, and MDX's statements.
_FOR_A_GENERATOR = re.compile(r"""(?m)\{[^{}`\n]*+\}|^ *(?::::|--8<--).*|^(?:import|export) (?=.*["';{=]).*""")
_HIGHLIGHTED = re.compile(r"(?ms)^ *\{[{%][<% -]*highlight\b.*?(?:(?:/|end)highlight[^\n]*|\Z)")  # Hugo's and Jekyll's
_START_OF_A_BLOCK = re.compile(r"(?m)^([ \t]*-   )x\S*")  # as a scan leaves MkDocs's


def proof_of(source: str, kind: str, body: Body) -> Proof:
    return survey.proof_of(as_html(source, kind), body, body.url, "utf-8")._replace(title=None)


def as_html(source: str, kind: str) -> str:
    if kind == "notebook":
        return "".join(map(_cell_as_html, json.loads(source)["cells"]))
    text = as_commonmark(source, is_mkdocs=kind == "mkdocs", is_mdx=kind == "mdx")
    text = _START_OF_A_BLOCK.sub(r"\1x", text) if kind == "mkdocs" else text
    page = pyromark.html(_FOR_A_GENERATOR.sub("{}", _HIGHLIGHTED.sub("", text)), options=_OPTIONS)
    return f"<html lang={language[1]}>{page}" if (language := _LANGUAGE.match(source)) else page


def _cell_as_html(cell: dict[str, str | list[str]]) -> str:
    lines = cell.get("source")
    text = "".join(map(str, lines if isinstance(lines, list) else [lines])).encode(errors="replace").decode()
    return as_html(text, "markdown") if cell["cell_type"] == "markdown" else f"<pre>{escape(text)}</pre>"
