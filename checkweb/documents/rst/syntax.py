"""reStructuredText as a syntax."""

from collections.abc import Collection, Iterator, Sequence
from html import escape

from checkweb.documents.markup import Markup, Syntax
from checkweb.documents.rst import inline
from checkweb.documents.rst.blocks import Blocks, Code, Column, Comment, Directive, Paragraph, Title
from checkweb.documents.rst.directives import Holds, what_it_holds
from checkweb.documents.rst.lines import Line, Passage, lines_of
from checkweb.documents.rst.scanner import DEEPEST_NESTING, IGNORE_MARK, Scanner


class RestructuredText(Syntax):
    name = "rst"

    def __init__(self, roles: Collection[str] = ()) -> None:
        """`roles` are those whose targets are links. docutils has none of its own."""
        self._roles = roles

    def scan(self, text: str) -> Markup:
        scanner = Scanner(text, self._roles)
        scanner.read(lines_of(text))
        return scanner.markup()

    def as_html(self, text: str) -> str:
        return "\n".join(_elements(lines_of(text), DEEPEST_NESTING))


def _elements(lines: Sequence[Line], depth_left: int) -> Iterator[str]:
    is_ignored = False
    if depth_left:
        for block in Blocks(lines):
            match block:
                case _ if is_ignored:
                    pass
                case Paragraph(passage):
                    yield f"<p>{inline.as_html(passage.text)}</p>"
                case Title(passage):
                    yield f"<h2>{inline.as_html(passage.text)}</h2>"
                case Column(cells):
                    yield from _elements(cells, depth_left - 1)
                case Code(code):
                    yield _as_code(code)
                case Directive(name, argument, _, content):
                    holds = what_it_holds(name)
                    if holds is Holds.TEXT:
                        yield from _elements([*argument, *content], depth_left - 1)
                    elif holds in (Holds.CODE, Holds.UNKNOWN):
                        yield _as_code([*argument, *content])
                    else:
                        yield _as_code(argument)
                        yield from _elements(content, depth_left - 1)
            is_ignored = isinstance(block, Comment) and block.text == IGNORE_MARK


def _as_code(lines: Sequence[Line]) -> str:
    return f"<pre>{escape(Passage(lines).text)}</pre>"


RESTRUCTURED_TEXT = RestructuredText()
