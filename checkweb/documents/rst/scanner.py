"""Gather the links, the headings and the names of reStructuredText.

Besides the common forms of link, there are these:

    toctree     an entry of a table of contents
    file        a file that is shown as code or data
    :NAME:      the target of a role, such as ":doc:"

A text's definitions are of these kinds:

    label       what :ref: may name, from any page
    name        what a reference such as `name`_ may name, from the same page
    title       a section's, both with its markup and without
    term        an entry of a glossary
    stubs       a folder that autosummary fills with pages
    object      a directive that describes something, with its signature, of which a build makes an anchor
    directive   the name of one that is not known and has no content, and so may write anything
"""

import re
from collections.abc import Collection, Sequence

from checkweb.documents.body import Unreadable
from checkweb.documents.markup import Heading, Link, Markup, Span
from checkweb.documents.rst import inline
from checkweb.documents.rst.blocks import Blocks, Column, Comment, Directive, Footnote, Paragraph, Target, Title
from checkweb.documents.rst.directives import Holds, what_it_holds
from checkweb.documents.rst.inline import id_for, normal_name, title_and_target, unescaped
from checkweb.documents.rst.lines import Line, Passage
from checkweb.patterns import regex

_MAY_HOLD_A_LINK = regex(r"[`_]|://")
_BARE_URL = regex(r"h(?<![\w.+-]h)ttps?://[\w\[-](?:[-\w.!~*'()\[\];/:@&=+$,%?#]|\\\S)*+", re.ASCII)
_MAIL_ADDRESS = regex(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_IS_AN_ALIAS = regex(r"(?!\w+://)(?:`(.+)`|(.*[^\\]))_", re.DOTALL)
DEEPEST_NESTING = 40
IGNORE_MARK = "checkweb-ignore"


class Scanner:
    def __init__(self, text: str, roles: Collection[str]) -> None:
        """`roles` are those whose targets are links."""
        self._text, self._roles = text, roles
        self._links: list[Link] = []
        self._headings: list[Heading] = []
        self._ids: set[str] = set()
        self._definitions: set[tuple[str, str]] = set()
        self._has_hidden_anchors = False
        self._references: list[tuple[str, Link | None]] = []  # each name, and what to report if it has no target
        self._named_links: list[tuple[str, Link]] = []  # which count only if something refers to them
        self._title_styles: list[str] = []
        self._depth = 0
        self._may_be_code = False  # in a directive that is not known

    def markup(self) -> Markup:
        used = {name for name, _ in self._references}
        # Other files may use the targets of a file that includes them, or that is only a part of a page.
        shares_targets = not self._headings or any(link.form == "include" for link in self._links)
        links = [
            *self._links,
            *(link for name, link in self._named_links if shares_targets or name in used),
            *(link for name, link in self._references if link and ("name", name) not in self._definitions),
        ]
        links.sort(key=lambda link: link.span)
        return Markup(links, self._headings, self._ids, "", self._has_hidden_anchors, self._definitions)

    def read(self, lines: Sequence[Line]) -> None:
        self._depth += 1
        if self._depth > DEEPEST_NESTING:
            raise Unreadable("unreadable", f"its directives are nested more than {DEEPEST_NESTING} deep")
        is_ignored = False
        for block in Blocks(lines):
            before = len(self._links), len(self._named_links)
            match block:
                case Paragraph(passage):
                    self._read_inline(passage)
                case Title(passage, style):
                    self._read_title(passage, style)
                case Target(name, destination):
                    self._read_target(name, destination)
                case Directive():
                    self._read_directive(block)
                case Footnote(name):
                    self._define_name(name)
                case Column(cells):
                    self.read(cells)
            if is_ignored:
                del self._links[before[0] :], self._named_links[before[1] :]
            is_ignored = isinstance(block, Comment) and block.text == IGNORE_MARK
        self._depth -= 1

    # Blocks.

    def _read_title(self, passage: Passage, style: str) -> None:
        if style not in self._title_styles:
            self._title_styles.append(style)
        text = inline.plain(passage.text)
        self._headings.append(Heading(text, self._title_styles.index(style) + 1, passage.span()))
        self._define_name(text)
        self._definitions.update(("title", normal_name(each)) for each in (text, passage.text))
        self._read_inline(passage)

    def _read_target(self, name: str, destination: Passage) -> None:
        name = unescaped(name)
        link = self._link_to(destination, 0, len(destination.text), name) if destination.text else None
        if link and name:
            self._named_links.append((normal_name(name), link))
            self._definitions.add(("name", normal_name(name)))
        elif link:
            self._links.append(link)
        elif name:
            self.define_label(name)

    def _read_directive(self, directive: Directive) -> None:
        self.note_directive(directive)
        holds = what_it_holds(directive.name)
        if holds is Holds.TEXT:
            self.read([*directive.argument, *directive.content])
        elif holds is Holds.UNKNOWN:
            outer, self._may_be_code = self._may_be_code, True
            self.read([*directive.argument, *directive.content])
            self._may_be_code = outer
        elif holds is not Holds.CODE:
            self.read(directive.content)
        elif directive.name == "csv-table":
            self._read_inline(Passage(directive.content))

    def note_directive(self, directive: Directive) -> None:
        """Note what a directive links and defines by itself, apart from any markup in its content."""
        name, argument, options = directive.name, Passage(directive.argument), directive.options
        holds = what_it_holds(name)
        has_content = len(directive.argument) > 1 or any(line.text for line in directive.content)
        if holds is Holds.UNKNOWN and not has_content:  # so it writes text of its own
            self._has_hidden_anchors = True
            self._definitions.add(("directive", name))
        elif holds in (Holds.OBJECT, Holds.UNKNOWN):
            self._definitions.add(("object", f"{name} {argument.text}"))
        if holds is Holds.IMAGE:
            self._add_path(argument, "image")
        elif name in ("include", "mdinclude") and not argument.text.startswith("<"):  # <name> is one of docutils's own
            self._add_path(argument, "file" if "literal" in options or "code" in options else "include")
        elif name == "literalinclude":
            self._add_path(argument, "file")
        elif name == "toctree":
            self._read_toctree(directive)
        elif name == "glossary":
            self._read_glossary(directive.content)
        elif name == "contents":
            self._define_name(argument.text or "contents")
        elif name == "raw" and "html" in argument.text:
            self._read_html([*directive.argument[1:], *directive.content])
        elif name == "autosummary" and "toctree" in options:
            self._definitions.add(("stubs", options["toctree"].text))
        elif name == "button-link":
            self._add_path(argument, "link")
        self._read_options(directive)

    def _read_options(self, directive: Directive) -> None:
        for option, value in directive.options.items():
            if not value.text:
                continue
            if option in ("name", "label", "id"):
                self.define_label(value.text)
            elif option == "target" and what_it_holds(directive.name) is Holds.IMAGE:
                self._links += filter(None, [self._link_to(value, 0, len(value.text), "")])
            elif option == "file" and directive.name in ("raw", "csv-table"):
                self._add_path(value, "file")
                self._has_hidden_anchors |= directive.name == "raw"
            elif option == "link" and directive.name.endswith("card"):
                kind = directive.options["link-type"].text if "link-type" in directive.options else "url"
                if kind == "url":
                    self._add_path(value, "link")
                else:
                    self.add_role(kind, value, 0, len(value.text))

    def _read_toctree(self, directive: Directive) -> None:
        for line in (*directive.argument, *directive.content):
            title, start, end = title_and_target(line.text) or ("", 0, len(line.text))
            entry = line.text[start:end]
            is_a_pattern = "glob" in directive.options and not title and re.search(r"[*?\[]", entry)
            if entry and entry != "self" and not is_a_pattern and "doc" in self._roles:
                self._links.append(Link(entry, "toctree", (line.offset + start, line.offset + end), title))

    def _read_glossary(self, content: Sequence[Line]) -> None:
        margin = min((line.indent for line in content if line.text), default=0)
        for line in content:
            if line.text and line.indent == margin:
                self._definitions.add(("term", normal_name(inline.plain(line.text.partition(" : ")[0]))))

    def _read_html(self, lines: Sequence[Line]) -> None:
        if any("=" in line.text for line in lines):
            from checkweb.documents.markdown.embedded_html import read_html

            lines = [line for line in lines if line.text]
            html = read_html(self._text, [(lines[0].offset, lines[-1].end)])
            self._links += html.links
            self._ids.update(html.ids)

    # Inline markup.

    def _read_inline(self, passage: Passage) -> None:
        text, position = passage.text, 0
        if not _MAY_HOLD_A_LINK.search(text):
            return
        for markup in inline.markup_in(text):
            self._read_plain_text(passage, position, markup.start())
            position = markup.end()
            if role := markup["role"] or markup["late_role"]:
                self.add_role(role, passage, *markup.span("quoted"))
            elif markup["defines"]:
                self.define_label(unescaped(markup["quoted"]))
            elif markup["refers"]:
                self._read_reference(passage, *markup.span("quoted"), is_anonymous=markup["refers"] == "__")
            elif markup["linked"] == "_":
                self._refer(markup["substitution"], passage.span(*markup.span("substitution")))
        self._read_plain_text(passage, position, len(text))

    def _read_plain_text(self, passage: Passage, start: int, end: int) -> None:
        text = passage.text
        for reference in inline.word_references(text, start, end):
            if "://" not in text[max(start, reference.start() - 200) : reference.start()].rpartition(" ")[2]:
                self._refer(reference[1], passage.span(*reference.span()), written=reference[0])
        if not self._may_be_code:
            for match in _BARE_URL.finditer(text, start, end):
                url = _without_punctuation(match[0])
                self._links.append(Link(unescaped(url), "bare", passage.span(match.start(), match.start() + len(url))))

    def _read_reference(self, passage: Passage, start: int, end: int, is_anonymous: bool) -> None:
        quoted = passage.text[start:end]
        parts = title_and_target(quoted)
        if parts and (parts[1] == 1 or quoted[parts[1] - 2].isspace()):
            title, target = inline.plain(parts[0]), (start + parts[1], start + parts[2])
            self._links += filter(None, [self._link_to(passage, *target, title)])
            if not is_anonymous:
                self._definitions.add(("name", normal_name(unescaped(parts[0] or quoted[1:-1]))))
        elif not is_anonymous:
            self._refer(quoted, passage.span(start, end))

    def add_role(self, role: str, passage: Passage, start: int, end: int) -> None:
        """The offsets are those of the role's text in the passage."""
        role, text = role.removeprefix("std:").lower(), passage.text[start:end]
        if role in self._roles and not text.startswith("!"):  # which turns the link off
            title, first, last = title_and_target(text) or ("", 0, len(text))
            written = " ".join(unescaped(text[first:last]).split())
            span = passage.span(start + first, start + last)
            self._links.append(Link(written, f":{role}:", span, " ".join(title.split())))

    # Links and names.

    def _link_to(self, passage: Passage, start: int, end: int, title: str) -> Link | None:
        """None if the destination is the name of another target."""
        destination, span = passage.text[start:end], passage.span(start, end)
        if alias := _IS_AN_ALIAS.fullmatch(destination):
            self._refer(alias[1] or alias[2], span, written=destination)
            return None
        written = "".join(unescaped(destination.replace("\\ ", "%20")).split())
        return Link(f"mailto:{written}" if _MAIL_ADDRESS.fullmatch(written) else written, "link", span, title)

    def _add_path(self, passage: Passage, form: str) -> None:
        if passage.text:
            self._links.append(Link(passage.text.replace("\n", "").replace("\\ ", " "), form, passage.span()))

    def _refer(self, name: str, span: Span, written: str = "") -> None:
        link = Link(" ".join((written or name).split()), "undefined", span, normal_name(unescaped(name)))
        self._references.append((link.text, None if self._may_be_code else link))

    def define_label(self, name: str) -> None:
        self._definitions.add(("label", normal_name(name)))
        self._define_name(name)

    def _define_name(self, name: str) -> None:
        self._definitions.add(("name", normal_name(name)))
        self._ids.add(id_for(name))


def _without_punctuation(url: str) -> str:
    """docutils lets a URL end only in a letter, a digit or one of a few signs."""
    return url.rstrip("-.!'()[];:@&$,%?#")
