"""MyST, which is Markdown with the directives and the roles of reStructuredText."""

import re
from collections.abc import Collection, Iterator, Sequence

from checkweb.documents.markdown.dialect import ATTRIBUTE_ID, Dialect
from checkweb.documents.markdown.rewrites import blank
from checkweb.documents.markup import Link, Markup, Span, Syntax
from checkweb.documents.rst.blocks import Directive, directive_of
from checkweb.documents.rst.directives import Holds, what_it_holds
from checkweb.documents.rst.inline import normal_name
from checkweb.documents.rst.lines import BLANK, Line, Passage, lines_of
from checkweb.documents.rst.scanner import DEEPEST_NESTING, Scanner
from checkweb.patterns import regex

_FENCE = regex(r"(?:[-*+] +|\d+[.)] +)?(?P<fence>`{3,}+(?!.*`)|~{3,}+|:{3,}+) *(?:\{(?P<name>[\w:.-]+)\})?")
_LABEL = regex(r"(?:[-*+] +)?\((.+)\)=")
_ROLE = regex(r"\{(?<!\\\{)(?P<name>[\w:+-]+)\}(`++)(?P<text>(?s:.){1,1000}?)(?<!`)\2(?!`)")
_YAML_OPTION = regex(r"([\w-]+): *[\"']?(.*?)[\"']?")
_REST_OF_LINE = regex(r"[ \t]*\S")
_SUBSTITUTION = r"\n\{[{%]"  # of a block, which may have headings
_PLACEHOLDER = "role"


class Myst(Dialect):
    def __init__(self, roles: Collection[str], links_bare_urls: bool) -> None:
        """`roles` are those whose targets are links."""
        super().__init__(
            finders=[self._roles_in], hidden_anchors=[_SUBSTITUTION], links_bare_urls=links_bare_urls, name="myst"
        )
        self._roles = roles

    def scan(self, text: str) -> Markup:
        scanner = Scanner(text, self._roles)
        commonmark = _without_directives(text, scanner)
        markdown = super().scan(commonmark)
        for link in markdown.links:
            if link.form == _PLACEHOLDER and (role := _ROLE.match(text, link.span[0])):
                passage = Passage([Line(role.start("text"), 0, role["text"])])
                scanner.add_role(role["name"], passage, 0, len(passage.text))
        for name in re.findall(ATTRIBUTE_ID, commonmark):
            scanner.define_label(name)
        own = scanner.markup()
        links = [*(link for link in markdown.links if link.form != _PLACEHOLDER), *own.links]
        headings = [heading._replace(text=re.sub(r"\{[\w:+-]+\}", "", heading.text)) for heading in markdown.headings]
        return Markup(
            sorted(links, key=lambda link: link.span),
            [*headings, *own.headings],
            {*markdown.ids, *own.ids},
            markdown.front_matter,
            markdown.has_hidden_anchors or own.has_hidden_anchors or headings != list(markdown.headings),
            {*own.definitions, *(("title", normal_name(heading.text)) for heading in headings)},
        )

    # The quick ways of other dialects know nothing of directives.
    skim, place, headings = Syntax.skim, Syntax.place, Syntax.headings

    def as_html(self, text: str) -> str:
        return super().as_html(_without_directives(text, Scanner(text, ())))

    def _roles_in(self, text: str) -> Iterator[Link]:
        """Only the parser of Markdown can tell which of these stand in code."""
        for role in _ROLE.finditer(text):
            if role["name"].removeprefix("std:") in self._roles:
                yield Link("", _PLACEHOLDER, role.span())


def _without_directives(text: str, scanner: Scanner) -> str:
    """Tell the scanner of the directives and the labels, and return the text with only the Markdown that they hold."""
    parts, position = list[str](), 0
    for start, end in _notation_in(lines_of(text), scanner):
        # A title that is left on the line must not look like indented code.
        has_text_behind = text[start] in "`~:" and text[end - 1] == "}" and _REST_OF_LINE.match(text, end)
        parts += text[position:start], "{}".ljust(end - start) if has_text_behind else blank(text[start:end])
        position = end
    return "".join([*parts, text[position:]])


def _notation_in(lines: Sequence[Line], scanner: Scanner) -> Iterator[Span]:
    """The places of what is not Markdown, in order."""
    closing_lines: set[int] = set()  # of the directives that are open
    index = 0
    while index < len(lines):
        line, following = lines[index], index + 1
        if index in closing_lines or line.text.startswith("%"):  # which starts a comment
            closing_lines.discard(index)
            yield line.offset, line.end
        elif line.text.endswith(")=") and (label := _LABEL.fullmatch(line.text)):
            scanner.define_label(label[1])
            yield line.offset, line.end
        elif (opening := _FENCE.match(line.text)) and len(closing_lines) < DEEPEST_NESTING:
            closing = _closing_line(opening["fence"], lines, following, min(closing_lines, default=len(lines)))
            name = opening["name"] or ("div" if opening["fence"].startswith(":") else "")
            if name:
                directive = _directive(name.lower(), line.after(opening.end()), lines[following:closing])
                holds_markdown = _note(directive, scanner)
                own_lines = lines[following : closing - len(directive.content) if holds_markdown else closing]
                has_a_title = what_it_holds(directive.name) is Holds.TEXT
                yield line.offset + opening.start("fence"), line.offset + opening.end() if has_a_title else line.end
                yield from ((each.offset, each.end) for each in own_lines if each.text)
                closing_lines.add(closing)
                following += len(own_lines)
            else:
                following = closing if closing in closing_lines else closing + 1
        index = following


def _closing_line(fence: str, lines: Sequence[Line], start: int, end: int) -> int:
    closers = (index for index in range(start, end) if lines[index].text.startswith(fence))
    return next((index for index in closers if not lines[index].text.strip(fence[0])), end)


def _directive(name: str, first: Line, body: Sequence[Line]) -> Directive:
    """Its options are lines such as ":name: value", or YAML between two lines of dashes."""
    argument = [first] if first.text else []
    if name == "eval-rst":
        return Directive(name, argument, {}, body)
    if body and body[0].text == "---":
        end = next((index for index, line in enumerate(body) if index and line.text == "---"), 0)
        values = ((line, _YAML_OPTION.fullmatch(line.text)) for line in body[1:end])
        options = {each[1]: Passage([Line(line.offset + each.start(2), 0, each[2])]) for line, each in values if each}
        return Directive(name, argument, options, body[end + 1 :])
    end = next((index for index, line in enumerate(body) if not re.match(r":(?!::)", line.text)), len(body))
    return Directive(name, argument, directive_of(name, BLANK, body[:end]).options, body[end:])


def _note(directive: Directive, scanner: Scanner) -> bool:
    """Return whether its content is Markdown."""
    if directive.name == "eval-rst":
        scanner.read(directive.content)
        return False
    scanner.note_directive(directive)
    return what_it_holds(directive.name) is not Holds.CODE
