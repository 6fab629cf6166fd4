"""A static host's rules for redirects and rewrites."""

import re
from typing import NamedTuple


class Rule(NamedTuple):
    pattern: str  # a regular expression for a whole path
    target: str  # as written; it may name the pattern's groups as :name or $1
    status: int
    forced: bool  # it applies even where there is a file
    file: str
    line: int | None
    column: int | None

    @property
    def is_fixed(self) -> bool:
        """Whether it always leads to the same place."""
        return not _PLACEHOLDER.search(self.target)

    def target_for(self, path: str) -> str | None:
        if not (match := re.fullmatch(self.pattern, path)):
            return None
        groups = {str(number): text for number, text in enumerate(match.groups(), 1)} | match.groupdict()
        return _PLACEHOLDER.sub(lambda name: groups.get(name[1] or name[2], name[0]) or "", self.target)


_PLACEHOLDER = re.compile(r":([A-Za-z_]\w*)[*+]?|\$(\d)")
