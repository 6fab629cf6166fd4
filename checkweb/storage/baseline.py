"""The faults that a team has agreed to live with, by verdict, target and page.

Addresses are relative to the root, so one file serves production, staging and a build folder.
"""

import json
from collections.abc import Iterable, Iterator, Sequence

from checkweb.errors import CheckError
from checkweb.files import read_text, replacing
from checkweb.model.sites import Site
from checkweb.model.verdict import VERDICTS, Verdict, at_least
from checkweb.options import FilePath
from checkweb.report import Finding

VERSION = 1
_KEY = "checkweb-baseline"


class Baseline:
    def __init__(self, sites: Sequence[Site]) -> None:
        self._site = sites[0] if len(sites) == 1 else None  # several roots have no common one to be relative to
        self._faults: dict[str, tuple[Verdict, set[str]]] = {}

    def load(self, path: FilePath) -> None:
        text = read_text(path, "baseline")
        if not text.strip():
            return
        try:
            data = json.loads(text)
            if data[_KEY] > VERSION:
                raise CheckError(f"The baseline {path} is from a newer version of checkweb. Upgrade to read it.")
            for verdict in reversed(VERDICTS):
                for target, pages in data.get(verdict, {}).items():
                    if not isinstance(pages, list):
                        raise TypeError
                    self._faults[target] = verdict, set(pages)
        except json.JSONDecodeError as error:
            raise CheckError(f"{path} is not a checkweb baseline: line {error.lineno} is not valid JSON.") from None
        except (KeyError, TypeError, AttributeError):
            raise CheckError(f"{path} is not a checkweb baseline.") from None

    def save(self, path: FilePath, findings: Iterable[Finding]) -> None:
        self._faults = {}
        for each in findings:  # the worst come first
            self._faults.setdefault(self._relative(each.subject), (each.verdict, set()))[1].update(self._pages_of(each))
        by_verdict = {
            verdict: {target: sorted(pages) for target, (own, pages) in sorted(self._faults.items()) if own == verdict}
            for verdict in VERDICTS
        }
        with replacing(path) as file:
            file.write(json.dumps({_KEY: VERSION, **by_verdict}, indent=2).encode() + b"\n")

    def expects(self, url: str, verdict: Verdict) -> bool:
        """A link that was only a warning is not excused for being broken."""
        recorded = self._faults.get(self._relative(url)) if self._faults else None
        return recorded is not None and at_least(recorded[0], verdict)

    def covers(self, finding: Finding) -> bool:
        expected = self.expects(finding.subject, finding.verdict)
        return expected and self._pages_of(finding) <= self._faults[self._relative(finding.subject)][1]

    def targets(self) -> Iterator[tuple[str, Verdict]]:
        return ((self._absolute(target), verdict) for target, (verdict, _) in self._faults.items())

    def _pages_of(self, finding: Finding) -> set[str]:
        return set(map(self._relative, finding.pages))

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
