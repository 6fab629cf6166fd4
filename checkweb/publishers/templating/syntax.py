"""Markdown and HTML with a template language's tags in them, such as [a]({{< ref "b.md" >}})."""

import re
from collections.abc import Iterator, Mapping, Sequence

from checkweb.documents.markdown.dialect import Dialect
from checkweb.documents.markdown.rewrites import Rewrite, blank, replacing, without_indentation
from checkweb.documents.markup import NOWHERE, Link, Markup, Syntax

# A tag's spaces and quotes would end a link. So while the text is parsed, the spaces and punctuation inside a tag
# are replaced by characters for private use, which mean nothing to the parser and can be turned back afterwards.
_PRIVATE_USE = 0xF0000
_HIDDEN = {code: _PRIVATE_USE + code for code in range(128) if not chr(code).isalnum()}
_REVEALED = {hidden: code for code, hidden in _HIDDEN.items()}
_ANCHOR_IN = "anchor in "

ATTRIBUTE_ID = r"\{(?<!\{\{)(?![{%])[^{}\n#]*#([^\s{}]+)[^{}\n]*\}"  # as in {#id} and {: #id }, but not in a tag


class Templated(Syntax):
    """
    dialect     the Markdown around the tags
    link_tags   for each form of link, a pattern for a whole destination that is written with tags. Its group `link`
                is what the author named. Its group `anchor` is a fragment behind the tag, which is a link of its own.
    is_html     whether only HTML counts, as in a page that is not Markdown
    bare_url    a pattern for the part of a URL in running text that the program makes a link, if that is not all
    """

    def __init__(
        self, dialect: Dialect, link_tags: Mapping[str, str], is_html: bool = False, bare_url: str = ""
    ) -> None:
        self.name = "template" if is_html else dialect.name
        self._dialect = dialect.but(rewrites=(*dialect.rewrites, without_indentation)) if is_html else dialect
        self._link_tags, self._is_html, self._bare_url = link_tags, is_html, bare_url

    def scan(self, text: str) -> Markup:
        return self._with_tags(self._dialect.scan(text), text)

    def skim(self, text: str) -> Markup:
        return self._with_tags(self._dialect.skim(text), text)

    def as_html(self, text: str) -> str:
        return self._dialect.as_html(text)

    def _with_tags(self, markup: Markup, text: str) -> Markup:
        if self._is_html:
            links = [link for link in markup.links if link.form not in ("link", "image", "bare", "undefined")]
            markup = markup._replace(links=links, headings=[])
        if self._bare_url and any(link.form == "bare" for link in markup.links):
            markup = markup._replace(links=list(filter(None, map(self._as_far_as_linked, markup.links))))
        if "{" not in text:
            return markup
        return markup._replace(
            links=[each for link in markup.links for each in self._links_for(link)],
            headings=[
                each._replace(text=_revealed(each.text)) if "{" in each.text else each for each in markup.headings
            ],
        )

    def _as_far_as_linked(self, link: Link) -> Link | None:
        if link.form != "bare" or "{" in link.written:
            return link
        match = re.match(self._bare_url, link.written)
        return match and (link if match[0] == link.written else _narrowed(link, match, 0, link.form))

    def _links_for(self, link: Link) -> Iterator[Link]:
        if "{" not in link.written and "{" not in link.text:
            yield link
            return
        link = link._replace(written=_revealed(link.written), text=_revealed(link.text))
        for form, pattern in self._link_tags.items():
            if match := re.fullmatch(pattern, link.written):
                yield _narrowed(link, match, "link", form)
                if match.groupdict().get("anchor"):
                    yield _narrowed(link, match, "anchor", f"{_ANCHOR_IN}{form} {match['link']}")
                return
        yield link


def _revealed(text: str) -> str:
    return text.translate(_REVEALED)


def _narrowed(link: Link, match: re.Match[str], group: str | int, form: str) -> Link:
    """A repair then changes only this part, and leaves the tag around it."""
    start, end = link.span
    is_as_written = link.span != NOWHERE and end - start == len(link.written)
    span = (start + match.start(group), start + match.end(group)) if is_as_written else (start, start)
    return Link(match[group], form, span, link.text)


def page_of_anchor(link: Link) -> Link | None:
    """For a fragment that stands behind a tag, return the link that the tag makes."""
    if not link.form.startswith(_ANCHOR_IN):
        return None
    form, _, written = link.form.removeprefix(_ANCHOR_IN).partition(" ")
    return Link(written, form)


def hiding(tag: str) -> Rewrite:
    """Make a rewrite that hides a pattern's matches from the parser. Each starts and ends with a brace."""
    return replacing(tag, _hidden)


def _hidden(tag: re.Match[str]) -> str:
    text, start, end = tag.string, tag.start(), tag.end()
    starts_a_line = start == 0 or text[start - 1] == "\n"
    if starts_a_line and not text[end : end + 8].partition("\n")[0].strip():
        return blank(tag[0])  # it opens or closes a block, and is no part of the paragraph next to it
    return "{" + tag[0][1:-1].translate(_HIDDEN) + "}"


def syntaxes_for(
    dialect: Dialect, link_tags: Mapping[str, str], markdown: Sequence[str], bare_url: str = ""
) -> dict[str, Syntax]:
    """A syntax for each of the given endings of Markdown, and for those of HTML."""
    return {
        **dict.fromkeys(markdown, Templated(dialect, link_tags, bare_url=bare_url)),
        **dict.fromkeys((".html", ".htm"), Templated(dialect, link_tags, is_html=True)),
    }
