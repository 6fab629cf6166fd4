"""The ids that a template may give to elements, as far as its text tells."""

import re
from collections.abc import Iterator

from checkweb.patterns import regex
from checkweb.publishers.slugs import letters_of

_TAG = r"\{\{.{0,400}?\}\}|\{%.{0,400}?%\}"
_ID = regex(rf"""(?:\bid|<a\s+name)=(?:"((?>{_TAG}|[^"\n])*+)"|'((?>{_TAG}|[^'\n])*+)'|((?>{_TAG}|[\w-])++))""")
_FROM_FIRST_TO_LAST_TAG = regex(r"\{[{%].*[}%]\}")


class TemplateIds:
    def __init__(self, template: str) -> None:
        self._fixed: set[str] = set()
        self._computed: set[tuple[str, str]] = set()  # the text before and after the part that a build fills in
        for value in _values(template):
            if tags := _FROM_FIRST_TO_LAST_TAG.search(value):
                self._computed.add((value[: tags.start()], value[tags.end() :]))
            else:
                self._fixed.add(value)

    def resemble(self, anchor: str) -> bool:
        """Whether one of them is this anchor, or has a fixed part that fits it."""
        return bool(self.fillings_for(anchor))

    def fillings_for(self, anchor: str) -> list[str]:
        """For each of them that resembles the anchor, the part that a build would have to fill in."""
        fitting = ((start, end) for start, end in self._computed if anchor.startswith(start) and anchor.endswith(end))
        fillings = [anchor.removeprefix(start).removesuffix(end) for start, end in fitting if start or end]
        return [*fillings, ""] if anchor in self._fixed else fillings

    @property
    def may_be_anything(self) -> bool:
        """Whether one of them is wholly computed."""
        return ("", "") in self._computed

    def may_include(self, anchor: str) -> bool:
        return self.may_be_anything or self.resemble(anchor)


def is_named_in(arguments: str, anchor: str) -> bool:
    """Whether an anchor may have been made from the arguments of a tag, such as its title."""
    return letters_of(re.sub(r"-\d+$", "", anchor)) in letters_of(arguments)


def _values(template: str) -> Iterator[str]:
    return (match[match.lastindex or 0] for match in _ID.finditer(template))
