"""One pass over a Markdown text, by pulldown-cmark. Its offsets count bytes of UTF-8, and so do these."""

import re
from bisect import bisect
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import pyromark

from checkweb.documents.markdown.prefilter import prefiltered

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
)
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\r?\n(?=\S).*?\n(?:\1|\.\.\.)[ \t]*(?=\r?\n|\Z)", re.DOTALL)
# MkDocs indents what an admonition, a tab or a definition holds. So does CommonMark for a list item.
_MKDOCS_BLOCK = re.compile(r"(?m)^([ \t]*)(?:(?:!!!|\?\?\?|===)[+!]? +\S|:   \S)")
_MDX_COMMENT = re.compile(r"\{\s*/\*(?:(?!/\*).)*?\*/\s*\}", re.DOTALL)
_INDENT = re.compile(r"(\r?\n)([ \t]+)")
_JSX_START = re.compile(r"<(?=/?[A-Za-z][\w.]*[\s/>])")
_JSX_LINK = re.compile(rb"""\s(?:href|to|src)=\{?["']([^"'{}\n]*)["']""")
_BARE_URL = re.compile(rb"(?<![^\s*_~(])(?:https?://|www\.)[\w-][^\s<]*")
_UNDEFINED = re.compile(rb"\[(?<![\w\]\\]\[)(?!\^)[^\[\]]+\]\[(?![\^\d])[^\[\]\n]*\](?![(\[])")
_IGNORED_LINE = re.compile(rb"<!--\s*checkweb-ignore\s*-->[^\n]*\n\s*([^\n]*)")
_ID = re.compile(r"""<[a-zA-Z][^<>]*?\s(?:id|name)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.IGNORECASE)
_HTML_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_AS_SPACES = bytes(byte if byte in b"\r\n" else ord(" ") for byte in range(256))

Form = Literal["inline", "reference", "bare", "html", "undefined"]


class Link(NamedTuple):
    written: str
    form: Form
    start: int  # of the whole link; for the last three forms, of what is written
    end: int
    label: str = ""  # of a reference; the text of a link in HTML


def as_commonmark(text: str, is_mkdocs: bool, is_mdx: bool) -> str:
    """Without front matter and a generator's own syntax, and with every byte at its offset."""
    text = re.sub(r"\r(?!\n)", "\n", text) if "\r" in text else text
    if front_matter := _FRONT_MATTER.match(text):
        text = _blank(front_matter) + text[front_matter.end() :]
    if is_mkdocs:
        text = _MKDOCS_BLOCK.sub(lambda start: f"{start[1]}-   ".ljust(len(start[0].encode()), "x"), text)
    if is_mdx:  # it has no indented code, and Markdown goes on inside tags
        text = _JSX_START.sub(" ", _INDENT.sub(r"\2\1", _MDX_COMMENT.sub(_blank, text)))
    return text


class Scan:
    def __init__(self, text: str, is_mkdocs: bool = False, is_mdx: bool = False) -> None:
        self.data = as_commonmark(text, is_mkdocs, is_mdx).encode()
        self.links: list[Link] = []
        self.headings: list[str] = []
        self.heading_spans: list[tuple[int, int]] = []
        self.ids: set[str] = set()
        self.code: list[tuple[int, int]] = []  # and HTML, in order
        self._walk(pyromark.events_with_range(prefiltered(self.data).decode(), options=_OPTIONS, merge_text=True))
        if is_mdx:
            self._add_jsx()
        if b"checkweb-ignore" in self.data:
            lines = [match.span(1) for match in _IGNORED_LINE.finditer(self.data)]
            self.links = [link for link in self.links if not any(start <= link.start < end for start, end in lines)]

    def is_prose(self, offset: int) -> bool:
        before = bisect(self.code, (offset, len(self.data) + 1))
        return not before or self.code[before - 1][1] <= offset

    def _walk(self, events: Any) -> None:
        heading: list[str] | None = None
        inside_links = inside_images = code_until = 0
        for event, span in events:  # each is a dict with one key, or the name of a break or a rule
            if "Text" in event:
                text = event["Text"]
                if heading is not None and not inside_images:
                    heading.append(text)
                if not inside_links and ("://" in text or "www." in text) and span["start"] >= code_until:
                    self.links += self._bare_urls(span["start"], span["end"])
            elif "Start" in event:
                if type(tag := event["Start"]) is str:
                    if tag == "HtmlBlock":
                        self._add_html(span["start"], span["end"])
                elif link := tag.get("Link") or tag.get("Image"):
                    inside_links, inside_images = inside_links + 1, inside_images + ("Image" in tag)
                    if link["link_type"] != "Email":
                        form: Form = "reference" if link["id"] else "inline"
                        self.links.append(Link(link["dest_url"], form, span["start"], span["end"], link["id"]))
                elif "Heading" in tag:
                    heading = []
                    self.heading_spans.append((span["start"], span["end"]))
                elif "CodeBlock" in tag:
                    code_until = span["end"]
                    self.code.append((span["start"], code_until))
            elif "End" in event:
                if not inside_links and heading is None:
                    continue
                if (tag := event["End"]) in ("Link", "Image"):
                    inside_links, inside_images = inside_links - 1, inside_images - (tag == "Image")
                elif heading is not None and type(tag) is dict and "Heading" in tag:
                    self.headings.append("".join(heading))
                    heading = None
            elif "Code" in event:
                self.code.append((span["start"], span["end"]))
                if heading is not None:
                    heading.append(event["Code"])
            elif "InlineHtml" in event:
                self._add_html(span["start"], span["end"])
            elif heading is not None and event == "SoftBreak":
                heading.append("\n")
        if b"][" in self.data:
            self._add_undefined()

    def _bare_urls(self, start: int, end: int) -> Iterator[Link]:
        for match in _BARE_URL.finditer(self.data, start, end):
            url = trimmed(match[0].decode())
            written = re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", url).replace("&amp;", "&")
            yield Link(
                "http://" * url.startswith("www.") + written, "bare", match.start(), match.start() + len(url.encode())
            )

    def _add_html(self, start: int, end: int) -> None:
        self.code.append((start, end))
        html = self.data[start:end].decode()
        if "=" not in html:
            return
        self.ids.update(map("".join, _ID.findall(_HTML_COMMENT.sub("", html))))
        if re.search(r"(?i)href|src|poster", html):
            from checkweb.documents.html.elements import IGNORE_MARK
            from checkweb.documents.html.locate import tag_occurrences
            from checkweb.documents.html.search import START_TAG, all_tags

            for tag in filter(None, (START_TAG.match(html, offset) for offset in all_tags(html))):
                for written, span, text in () if IGNORE_MARK in tag[0] else tag_occurrences(html, tag):
                    first, last = (start + len(html[:offset].encode()) for offset in span or (0, 0))
                    self.links.append(Link(written, "html", first, last, text))

    def _add_jsx(self) -> None:
        for match in _JSX_LINK.finditer(self.data):
            if self.is_prose(match.start()):
                self.links.append(Link(match[1].decode(), "html", *match.span(1)))
        self.ids.update(each.decode() for each in re.findall(rb"""\sid=["']([^"']*)""", self.data))

    def _add_undefined(self) -> None:
        edges = {edge for link in self.links for edge in (link.start, link.end)}
        for match in _UNDEFINED.finditer(self.data):
            if edges.isdisjoint(match.span()) and self.is_prose(match.start()) and self.is_prose(match.end() - 1):
                self.links.append(Link(" ".join(match[0].decode().split()), "undefined", *match.span()))


def trimmed(url: str) -> str:
    """Without the punctuation of the sentence around it."""
    while (shorter := url.rstrip("?!.,:;*_~'\"")).endswith(")") and shorter.count(")") > shorter.count("("):
        url = shorter[:-1]
    return shorter


def _blank(match: re.Match[str]) -> str:
    return match[0].encode().translate(_AS_SPACES).decode()
