"""The files that a site is built from, and the links that people have written in them."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from checkweb.backends.disk import files_in
from checkweb.documents.spans import Lines, Occurrence
from checkweb.files import as_text
from checkweb.project.generators import Generator
from checkweb.report import Origin

_MARKDOWN = (".md", ".markdown", ".mdx")
_PAGES = (*_MARKDOWN, ".rst", ".adoc", ".asciidoc", ".html")
_TEMPLATES = (".html", ".yml", ".yaml", ".toml", ".json", ".js", ".jsx", ".ts", ".tsx", ".mjs", ".cjs", ".hbs", ".py")
_NO_SOURCES = re.compile(
    r"(^|/)(\.[^/]*|node_modules|_build|_site|_layouts|_includes|_templates|venv|vendor|exampleSite)/$"
)
_LARGEST = 2_000_000  # bytes

_ENDING = re.compile(r"(^|/)(_?index|readme)(\.\w+)?$|\.(md|markdown|mdx|rst|adoc|asciidoc|html?)$")
_ORDER = re.compile(
    r"^_|^version-|^(\d{4}-\d\d-\d\d-|\d+[-_.] ?(?=\D))"
)  # a date or a number that only sorts the files
_OWN_ADDRESS = re.compile(r"""(?m)^(slug|permalink|url|id)\s*[:=]\s*["']?([^"'\r\n]+?)["']?\s*$""")

_INCLUDE = re.compile(r"""(?:include\W{1,4}|--8<--\s*["']|\bfrom\s+["'])([\w./-]+\.(?:mdx?|rst|adoc))\b""")
_DEEPEST_INCLUDE = 2
_DIRECTIVE = re.compile(
    rb"(?s)`{3,}\{(?!code|literal|source)([\w:-]+)\}(.*?)`{3,}\s*$"
)  # MyST's, whose content is no code

# Each has a group `link`, and may have a group `text`.
_SHORTCODE = (
    r"(?:\[(?P<text>[^\[\]]*)\]\()?"
    r"""(?:\{\{[<%]\s*(?:(?:rel)?ref|[\w-]+\s[^{}]*?\b(?:href|src)=(?=["']))"""
    r"""|\{%\s*(?:link|post_url)|\{\{(?=\s*["']))\s*["']?(?P<link>[^"'\s%>]+)"""
)
_PATTERNS = {
    ".rst": (
        r"`(?P<text>[^`<>]*?)\s*<(?P<link>[^`<>\s]+)>`_",
        r"(?m)^\s*(?:\.\. (?:_[^:\n]+|_`[^`]+`):|__|\.\. (?:\|[^|]+\| )?(?:image|figure)::|:target:)"
        r"\s+(?P<link>\S*[^\s_])\s*$",
    ),
    ".adoc": (r"(?:link:|xref:|image::?|(?=https?://))(?P<link>[^\s\[]+)\[(?P<text>[^\],]*)",),
    "template": (  # a quoted string, a value in YAML, or a link in Markdown
        r"""(?:(?<=["'])|(?<=\}\})|(?<=: )|(?<=- )|(?<=\]\())(?=[^\s"'<>{}(),;`/.]*+[/.])"""
        r"""(?P<link>[^\s"'<>{}(),;`]++)(?=["')]|[ \t]*\r?(?:\n|\Z))""",
    ),
}
# And code.
_COMMENTS = {
    ".rst": (
        r"(?m)``.+?``|^( *)(?:\.\. (?:code[\w-]*::|(?!_|\[|\|)(?![\w:-]+::)).*|(?!\s*\.\. ).*::)\r?\n"
        r"(?:\s*\n|\1 +.*\n)*"
    ),
    ".adoc": r"(?ms)^(----|////)\s*$.*?^\1|^//[^\n]*",
    "template": r"(?ms)<!--.*?-->|\{#.*?#\}|\{\{-? ?/\*.*?\*/|^\s*(?:#|//|/?\* )[^\n]*",
}


def key_of(path: str) -> tuple[str, ...]:
    """What is left of a path in both a source's name and its page's address."""
    segments = _ENDING.sub("", path.lower().rstrip("/")).split("/")
    return tuple(_ORDER.sub("", each).replace(" ", "-") for each in segments if each not in ("", "."))


class Written(NamedTuple):
    link: str
    text: str
    origin: Origin
    file: "SourceFile"


class SourceFile:
    def __init__(self, top: Path, name: str, variant: str = "", depth: int = 0) -> None:
        """`name` is its path below its content's top. A template has no variant."""
        self.top, self.name, self.path, self.variant, self._depth = top, name, top / name, variant, depth

    @cached_property
    def keys(self) -> set[tuple[str, ...]]:
        """Its front matter may give it another address."""
        folder = posixpath.dirname(self.name)
        front = re.match(r"(?s)(---|\+\+\+)\s.*?\n\1", self.text(limit=4000))
        given = dict(_OWN_ADDRESS.findall(front[0])) if front else {}
        address = given.get("permalink") or given.get("url") or given.get("slug") or given.get("id")
        if address is None:
            return {key_of(self.name.rpartition("_posts/")[2])}
        if address.startswith("/") or "permalink" in given:
            return {key_of(address)}
        return {
            key_of(f"{folder}/{address}"),
            key_of(f"{posixpath.dirname(folder)}/{address}" if "index." in self.name else self.name),
        }

    def resolve(self, path: str) -> list[str]:
        """The names that a link's path may mean: from this file, or from the top."""
        if not path:
            return [self.name]
        beside = posixpath.normpath(posixpath.join("/", posixpath.dirname(self.name), path))[1:]
        return [beside] if path.startswith(".") else [beside, path.lstrip("/")]

    @cached_property
    def links(self) -> list[Written]:
        """In order, and then those of the files that it includes."""
        text = self.text()
        return [*self.links_in(text).values(), *(each for part in self._included(text) for each in part.links)]

    def links_in(self, text: str) -> dict[int, Written]:
        """Its own links if it had this text, by their offsets."""
        file, lines = self.path.as_posix(), Lines(text)
        return {
            span[0]: Written(link, label, Origin(file, *lines.position(span[0]), text[slice(*span)]), self)
            for link, span, label, *_ in self._occurrences(text, self._suffix)
            if span and span[1] > span[0]
        }

    def _included(self, text: str) -> Iterator["SourceFile"]:
        for name in dict.fromkeys(_INCLUDE.findall(text)) if self.variant and self._depth < _DEEPEST_INCLUDE else ():
            paths = (Path(posixpath.normpath(start / name)) for start in (self.path.parent, Path()))
            if (path := next(filter(Path.is_file, paths), None)) and path.resolve().is_relative_to(
                Path.cwd().resolve()
            ):
                part = SourceFile(self.top, self.name, self.variant, self._depth + 1)  # its links start from here
                part.path = path
                yield part

    def text(self, limit: int = _LARGEST) -> str:
        with suppress(OSError), self.path.open("rb") as file:
            return as_text(file.read(limit))
        return ""

    def sections(self, text: str) -> dict[str, str]:
        """For any version of a Markdown file's text: each heading's anchor, and the text below the heading."""
        if self._suffix not in _MARKDOWN:
            return {}
        from checkweb.documents.markdown.anchors import heading_anchors
        from checkweb.documents.markdown.scan import Scan

        scan = Scan(text, is_mkdocs="mkdocs" in self.variant)
        ends = [start for start, _ in scan.heading_spans[1:]] + [len(scan.data)]
        bodies = (scan.data[start:end].decode() for (_, start), end in zip(scan.heading_spans, ends, strict=False))
        return dict(zip(heading_anchors(scan.headings, self.variant), bodies, strict=True))

    def without_comments(self, text: str) -> str:
        """And without code. For a file that is neither Markdown nor HTML."""
        return _without_comments(text, self._suffix if self.variant else "template")

    @property
    def _suffix(self) -> str:
        return self.path.suffix.lower().replace(".asciidoc", ".adoc")

    def _occurrences(self, text: str, suffix: str) -> Iterator[Occurrence]:
        if not self.variant:
            yield from _matches(_without_comments(text, "template"), _PATTERNS["template"])
        elif suffix in _MARKDOWN or suffix == ".html":
            from checkweb.documents.markdown.locate import occurrences
            from checkweb.documents.markdown.scan import Scan

            scan = Scan(text, is_mkdocs="mkdocs" in self.variant, is_mdx=suffix == ".mdx")
            yield from occurrences(text, scan, (link for link in scan.links if link.form != "undefined"))
            for start, end in scan.code if "```{" in text else ():
                if directive := _DIRECTIVE.match(scan.data, start, end):
                    offset, content = len(scan.data[: directive.start(2)].decode()), directive[2].decode()
                    for each in self._occurrences(content, ".rst" if directive[1] == b"eval-rst" else suffix):
                        yield each._replace(span=each.span and (offset + each.span[0], offset + each.span[1]))
            for each in _matches(text, [_SHORTCODE]) if "{" in text else ():
                if each.span and scan.is_prose(len(text[: each.span[0]].encode())):
                    yield each
        else:
            from checkweb.documents.text import urls_in

            prose = _without_comments(text, suffix)
            marked = {each.span[0]: each for each in _matches(prose, _PATTERNS[suffix]) if each.span}
            bare = {each.span[0]: Occurrence(each.written, each.span, each.written) for each in urls_in(prose)}
            yield from (each for _, each in sorted((bare | marked).items()))


def _without_comments(text: str, kind: str) -> str:
    def blank(match: re.Match[str]) -> str:
        kept = len(match[0].partition("\n")[0]) if match[0].partition("\n")[0].rstrip().endswith("::") else 0
        return match[0][:kept] + re.sub(r"[^\r\n]", " ", match[0][kept:])

    return re.sub(_COMMENTS[kind], blank, text)


def _matches(text: str, patterns: Sequence[str]) -> Iterator[Occurrence]:
    for match in (match for pattern in patterns for match in re.finditer(pattern, text)):
        yield Occurrence(match["link"], match.span("link"), match.groupdict().get("text") or "")


def source_files(generators: Sequence[Generator], build: Path | None) -> Iterator[SourceFile]:
    seen = set()
    for generator in generators:
        for directory in generator.content:
            for name in _files_below(directory, _PAGES, build):
                if (path := directory / name) not in seen:
                    seen.add(path)
                    yield SourceFile(directory, name, generator.variant)


def template_files(generators: Sequence[Generator], build: Path | None) -> Iterator[SourceFile]:
    places = dict.fromkeys(place for generator in generators for place in generator.templates)
    paths = (place / name for place in places if place.is_dir() for name in _files_below(place, _TEMPLATES, build))
    return (SourceFile(path.parent, path.name) for path in dict.fromkeys([*filter(Path.is_file, places), *paths]))


def _files_below(directory: Path, suffixes: tuple[str, ...], build: Path | None) -> Iterator[str]:
    built = build.resolve() if build else None

    def is_left_out(name: str) -> bool:
        return name.endswith("/") and (bool(_NO_SOURCES.search(name)) or (directory / name).resolve() == built)

    return (name for name in files_in(directory, "", is_left_out) if name.lower().endswith(suffixes))
