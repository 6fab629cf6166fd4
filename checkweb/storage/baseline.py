"""The findings that a team has agreed to live with, by verdict, target and page. Those of --spelling and
--audit stand under their reason instead.

Addresses are relative to the root, so one file serves production, staging and a build folder.
"""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from checkweb.errors import CheckError
from checkweb.files import read_text, replacing
from checkweb.model.sites import Site
from checkweb.model.verdict import REASONS, VERDICTS, Verdict, at_least
from checkweb.options import FilePath
from checkweb.report import Finding

VERSION = 1
_KEY = "checkweb-baseline"
_PROOFREADING = tuple(name for name, reason in REASONS.items() if reason.check != "links")
_SECTIONS = (*VERDICTS, *_PROOFREADING)


class Known(NamedTuple):
    """A finding of an earlier run."""

    subject: str
    verdict: Verdict
    pages: Collection[str] = ()
    reason: str = ""  # empty for a link, which stays known whatever its reason

    @classmethod
    def of(cls, finding: Finding) -> "Known":
        reason = "" if finding.check == "links" else finding.reason
        return cls(finding.subject, finding.verdict, finding.pages, reason)


class Baseline:
    def __init__(self, sites: Sequence[Site]) -> None:
        self._site = sites[0] if len(sites) == 1 else None  # several roots have no common one to be relative to
        self._pages: dict[str, dict[str, set[str]]] = {section: {} for section in _SECTIONS}

    def load(self, path: FilePath) -> None:
        text = read_text(path, "baseline")
        if not text.strip():
            return
        try:
            data = json.loads(text)
            if data[_KEY] > VERSION:
                raise CheckError(f"The baseline {path} is from a newer version of checkweb. Upgrade to read it.")
            for section in _SECTIONS:
                for target, pages in data.get(section, {}).items():
                    if not isinstance(pages, list):
                        raise TypeError
                    self._pages[section][target] = set(map(str, pages))
        except json.JSONDecodeError as error:
            raise CheckError(f"{path} is not a checkweb baseline: line {error.lineno} is not valid JSON.") from None
        except (KeyError, TypeError, AttributeError):
            raise CheckError(f"{path} is not a checkweb baseline.") from None

    def save(self, path: FilePath, findings: Iterable[Known]) -> None:
        recorded: dict[str, dict[str, set[str]]] = {section: {} for section in _SECTIONS}
        for subject, verdict, pages, reason in findings:
            recorded[reason or verdict].setdefault(self._relative(subject), set()).update(map(self._relative, pages))
        sections = {
            section: {target: sorted(targets[target]) for target in sorted(targets)}
            for section, targets in recorded.items()
            if targets or section in VERDICTS
        }
        with replacing(path) as file:
            file.write(json.dumps({_KEY: VERSION, **sections}, indent=2).encode() + b"\n")
        self._pages = recorded

    def expects(self, finding: Finding) -> bool:
        return bool(self._excuses(finding))

    def known_pages(self, finding: Finding) -> set[str]:
        recorded = {_without_index(page) for pages in self._excuses(finding) for page in pages}
        return {page for page in finding.pages if _without_index(self._relative(page)) in recorded}

    def findings(self) -> list[Known]:
        kinds: list[tuple[Verdict, str]] = [(verdict, "") for verdict in VERDICTS]
        kinds += (("warning", reason) for reason in _PROOFREADING)
        return [
            Known(self._absolute(target), verdict, list(map(self._absolute, pages)), reason)
            for verdict, reason in kinds
            for target, pages in self._pages[reason or verdict].items()
        ]

    def _excuses(self, finding: Finding) -> list[set[str]]:
        """A link that was only a warning is not excused for being broken."""
        target, as_bad = self._relative(finding.subject), [each for each in VERDICTS if at_least(each, finding.verdict)]
        sections = (self._pages[section] for section in (as_bad if finding.check == "links" else [finding.reason]))
        return [known[target] for known in sections if target in known]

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


def _without_index(page: str) -> str:
    """A build's folder has guide/index.html only as guide/, while a server may show that page at both addresses."""
    return page.removesuffix("index.html") if page.endswith("/index.html") else page
