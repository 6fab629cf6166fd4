"""The findings that a team has agreed to live with, by verdict, target and page.

Addresses are relative to the root, so one file serves production, staging and a build folder.
"""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from checkweb.errors import CheckError
from checkweb.files import read_text, replacing
from checkweb.model.sites import Site
from checkweb.model.verdict import VERDICTS, Verdict, at_least
from checkweb.options import FilePath
from checkweb.report import Finding

VERSION = 1
_KEY = "checkweb-baseline"


class Known(NamedTuple):
    """A finding of an earlier run."""

    subject: str
    verdict: Verdict
    pages: Collection[str] = ()


class Baseline:
    def __init__(self, sites: Sequence[Site]) -> None:
        self._site = sites[0] if len(sites) == 1 else None  # several roots have no common one to be relative to
        self._pages: dict[Verdict, dict[str, set[str]]] = {verdict: {} for verdict in VERDICTS}

    def load(self, path: FilePath) -> None:
        text = read_text(path, "baseline")
        if not text.strip():
            return
        try:
            data = json.loads(text)
            if data[_KEY] > VERSION:
                raise CheckError(f"The baseline {path} is from a newer version of checkweb. Upgrade to read it.")
            for verdict in VERDICTS:
                for target, pages in data.get(verdict, {}).items():
                    if not isinstance(pages, list):
                        raise TypeError
                    self._pages[verdict][target] = set(map(str, pages))
        except json.JSONDecodeError as error:
            raise CheckError(f"{path} is not a checkweb baseline: line {error.lineno} is not valid JSON.") from None
        except (KeyError, TypeError, AttributeError):
            raise CheckError(f"{path} is not a checkweb baseline.") from None

    def save(self, path: FilePath, findings: Iterable[Known]) -> None:
        recorded: dict[Verdict, dict[str, set[str]]] = {verdict: {} for verdict in VERDICTS}
        for subject, verdict, pages in findings:
            recorded[verdict].setdefault(self._relative(subject), set()).update(map(self._relative, pages))
        by_verdict = {
            verdict: {target: sorted(targets[target]) for target in sorted(targets)}
            for verdict, targets in recorded.items()
        }
        with replacing(path) as file:
            file.write(json.dumps({_KEY: VERSION, **by_verdict}, indent=2).encode() + b"\n")
        self._pages = recorded

    def expects(self, subject: str, verdict: Verdict) -> bool:
        return bool(self._excuses(subject, verdict))

    def known_pages(self, finding: Finding) -> set[str]:
        recorded = set[str]().union(*self._excuses(finding.subject, finding.verdict))
        return {page for page in finding.pages if self._relative(page) in recorded}

    def findings(self) -> list[Known]:
        return [
            Known(self._absolute(target), verdict, list(map(self._absolute, pages)))
            for verdict, targets in self._pages.items()
            for target, pages in targets.items()
        ]

    def _excuses(self, subject: str, verdict: Verdict) -> list[set[str]]:
        """A link that was only a warning is not excused for being broken."""
        target = self._relative(subject)
        return [known[target] for worse, known in self._pages.items() if target in known and at_least(worse, verdict)]

    def _relative(self, url: str) -> str:
        if self._site and url.startswith(self._site.folder):
            return "./" + url.removeprefix(self._site.folder)
        if self._site and url.startswith(self._site.origin + "/"):
            return "~" + url.removeprefix(self._site.origin)
        return url

    def _absolute(self, address: str) -> str:
        if self._site and address.startswith("./"):
            return self._site.folder + address[2:]
        if self._site and address.startswith("~/"):
            return self._site.origin + address[1:]
        return address
