"""A CSV file, for a spreadsheet or for a CMS to import. Each cell starts with a slash, so none is a formula."""

import csv
import io
from collections.abc import Sequence
from urllib.parse import urlsplit

from checkweb.comparing.rules.format import Format, Redirect, conditions_for, exact_rule
from checkweb.model.hosting import Rule
from checkweb.model.urls import WEB_SCHEMES, target_of
from checkweb.patterns import regex

_HEADER = ["source", "target", "status"]
_STATUS = regex(r"(?i).*(status|code).*|30\d")


class Table(Format):
    """A file that is there keeps its columns. The first two are taken for the source and the target."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
        try:
            rows = csv.reader(io.StringIO(text, newline=""), delimiter=self._delimiter, strict=True)
            self._rows = [row for row in rows if any(row)]
        except csv.Error as error:
            raise ValueError(str(error)) from None
        for number, row in enumerate(self._rows, 1):
            if len(row) < 2 or (number > 1 and not _is_an_address(row[0])):
                raise ValueError(f"row {number} does not start with a source and a target")
        self.rules = [_rule(row[0].strip(), row[1].strip()) for row in self._rows if _is_an_address(row[0])]

    def with_redirects(self, redirects: Sequence[Redirect]) -> str:
        columns = self._rows[0] if self._rows else _HEADER
        rest = ["301" if _STATUS.fullmatch(column) else "" for column in columns[2:]]
        lines = [self._line([target_of(each.source), each.location, *rest]) for each in redirects]
        return self._between([] if self._rows else [self._line(_HEADER)], lines)

    def can_override(self) -> bool:
        """A table's rows have no order, so each source may have only one."""
        return False

    def _line(self, cells: list[str]) -> str:
        line = io.StringIO()
        csv.writer(line, delimiter=self._delimiter, lineterminator="").writerow(cells)
        return line.getvalue()


def _is_an_address(cell: str) -> bool:
    return cell.strip().startswith(("/", *WEB_SCHEMES))


def _rule(source: str, target: str) -> Rule:
    parts = urlsplit(source)
    return exact_rule(parts.path, target, 301)._replace(query=conditions_for(parts.query))
