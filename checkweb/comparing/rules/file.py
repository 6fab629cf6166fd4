"""The file that --rules names."""

import os
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from pathlib import Path

from checkweb.comparing.rules.apache import Htaccess
from checkweb.comparing.rules.format import Format
from checkweb.comparing.rules.hosts import Redirects, VercelJson
from checkweb.comparing.rules.nginx import Nginx
from checkweb.comparing.rules.plan import plan
from checkweb.comparing.rules.table import Table
from checkweb.errors import CheckError
from checkweb.files import check_writable, replacing
from checkweb.output.wording import count
from checkweb.report import Finding

# By a file's name, or else by its ending.
_FORMATS: dict[str, type[Format]] = {
    "_redirects": Redirects,
    ".htaccess": Htaccess,
    "vercel.json": VercelJson,
    ".conf": Nginx,
    ".csv": Table,
}
_EXAMPLES = 3


class RulesFile:
    def __init__(self, path: str) -> None:
        """Raises CheckError now, and not after the crawls, if the file cannot be read or written."""
        name = Path(path.lower())
        format = _FORMATS.get(name.name) or _FORMATS.get(name.suffix)
        if format is None:
            raise CheckError(
                f"Cannot tell the format of the rules file {path}. "
                "Name it _redirects, .htaccess or vercel.json, or end it with .conf for nginx, or with .csv."
            )
        self._path, self._format = path, format
        check_writable(path)
        self._read()

    def add(self, findings: Iterable[Finding]) -> Iterator[str]:
        """Add a redirect for each suggestion. Yields sentences that say what was done. Raises CheckError."""
        mark, file = self._read()  # again, since somebody may have edited it meanwhile
        redirects, refused = plan(findings, file)
        if redirects:
            with replacing(self._path) as out:
                out.write(mark + file.with_redirects(redirects).encode(errors="surrogateescape"))
            ahead = sum(redirect.overrides for redirect in redirects)
            yield f"Added {count(len(redirects), 'redirect')} to {self._path}" + (
                f", {ahead:,} of them ahead of rules that would lead elsewhere, or in two hops." if ahead else "."
            )
        else:
            yield f"There is no redirect to add to {self._path}."
        for why, urls in refused.items():
            more = f" and {len(urls) - _EXAMPLES:,} more" if len(urls) > _EXAMPLES else ""
            yield f"No redirect was added where {why}: {' '.join(urls[:_EXAMPLES])}{more}"

    def _read(self) -> tuple[bytes, Format]:
        """Its byte order mark, and its rules. Bytes that are no UTF-8 are written back as they are."""
        try:
            data = Path(self._path).read_bytes() if os.path.isfile(self._path) else b""
        except OSError as error:
            raise CheckError(f"Cannot read the rules file {self._path}: {error.strerror}.") from None
        try:
            if b"\0" in data:
                raise ValueError("it is not text in UTF-8")
            file = self._format(data.decode("utf-8-sig", "surrogateescape"))
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
            cause = f"a rule has no {error}" if isinstance(error, KeyError) else error
            raise CheckError(f"Cannot add to the rules in {self._path}: {cause}.") from None
        return BOM_UTF8 if data.startswith(BOM_UTF8) else b"", file
