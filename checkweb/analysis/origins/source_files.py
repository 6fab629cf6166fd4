"""The files that a site is built from, and the links that people have written in them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from checkweb.documents import default_syntax
from checkweb.documents.body import Unreadable
from checkweb.documents.markup import Syntax
from checkweb.documents.spans import places_of
from checkweb.documents.template import HTML_TEMPLATE, TEMPLATE
from checkweb.publishers.files import ending_of
from checkweb.publishers.publisher import Publisher
from checkweb.report import Origin

_OF_HTML = (".html", ".hbs", ".astro", ".vue")
_OF_DATA_OR_CODE = (".yml", ".yaml", ".toml", ".json", ".js", ".jsx", ".ts", ".tsx", ".mjs", ".mts", ".cjs", ".py")


class Written(NamedTuple):
    """A link where somebody wrote it."""

    link: str  # without its escapes
    form: str  # see markup.Link
    text: str
    origin: Origin
    file: "SourceFile"


class SourceFile:
    def __init__(self, publisher: Publisher, name: str, syntax: Syntax, page: str | None) -> None:
        """`page` is the source of the page that shows it: itself, or one that includes it. A template has none."""
        self.publisher, self.name, self.syntax, self.page = publisher, name, syntax, page
        self.path = publisher.files.top / name
        self.top = publisher.files.top / name.removesuffix(publisher.below_content(name))  # its folder of content

    def text(self) -> str:
        return self.publisher.files.text(self.name)

    @cached_property
    def links(self) -> list[Written]:
        """The file's links in order, and then those of the files that it includes."""
        return [each for file in (self, *self.parts) for each in file.links_in(file.text()).values()]

    @cached_property
    def parts(self) -> list["SourceFile"]:
        names = filter(None, self.publisher.parts_of(self.name)) if self.page == self.name else ()
        syntaxes = ((name, self.publisher.syntax_of(name) or default_syntax(name)) for name in names)
        return [SourceFile(self.publisher, name, syntax, self.name) for name, syntax in syntaxes if syntax]

    def links_in(self, text: str) -> dict[int, Written]:
        """The links that the file would have if it had this text, by their offsets."""
        try:
            links = self.syntax.scan(text).links
        except Unreadable:
            return {}
        file, places = self.path.as_posix(), places_of((link.span for link in links), text)
        return {
            start: Written(written, form, label, Origin(file, *places[start, end]), self)
            for written, form, (start, end), label in links
            if end > start and form not in ("undefined", "include")
        }

    def sections(self, text: str) -> dict[str, str]:
        """For any version of its text: each heading's anchor, and the text below the heading."""
        return self.publisher.sections(text, self.name)


def source_files(publishers: Sequence[Publisher]) -> Iterator[SourceFile]:
    """Each file that becomes a page, once. Where several generators publish it, the deepest content has it."""
    claims: defaultdict[Path, list[SourceFile]] = defaultdict(list)
    for publisher in publishers:
        for name in publisher.sources:
            syntax = publisher.syntax_of(name)
            if syntax and syntax.is_page:
                claims[publisher.files.top / name].append(SourceFile(publisher, name, syntax, name))
    for files in claims.values():
        yield min(files, key=lambda file: len(file.publisher.below_content(file.name)))


def template_files(publishers: Sequence[Publisher]) -> Iterator[SourceFile]:
    """Each file that puts links on many pages, once."""
    seen = set()
    for publisher in publishers:
        files, places = publisher.files, [publisher.settings_file, *publisher.templates]
        below = (name for place in publisher.templates if files.is_folder(place) for name in files.below(place))
        for name in (*filter(files.is_file, places), *below):
            is_a_template = name in places or ending_of(name) in (*_OF_HTML, *_OF_DATA_OR_CODE)
            if is_a_template and files.top / name not in seen:
                seen.add(files.top / name)
                yield SourceFile(publisher, name, HTML_TEMPLATE if ending_of(name) in _OF_HTML else TEMPLATE, None)
