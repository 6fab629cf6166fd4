"""The ids that a template may give to elements, as far as its text tells."""

import re
from collections.abc import Iterator

_TAG = r"\{\{.{0,400}?\}\}|\{%.{0,400}?%\}"
_ID = re.compile(rf"""(?:\bid|<a\s+name)=(?:"((?>{_TAG}|[^"\n])*+)"|'((?>{_TAG}|[^'\n])*+)'|((?>{_TAG}|[\w-])++))""")
_FROM_FIRST_TO_LAST_TAG = re.compile(r"\{[{%].*[}%]\}")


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
        return anchor in self._fixed or any(
            anchor.startswith(start) and anchor.endswith(end) for start, end in self._computed if start or end
        )

    def may_include(self, anchor: str) -> bool:
        """Like `resemble`, but an id that is wholly computed may be anything."""
        return ("", "") in self._computed or self.resemble(anchor)


def _values(template: str) -> Iterator[str]:
    return (match[match.lastindex or 0] for match in _ID.finditer(template))
