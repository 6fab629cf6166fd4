"""The comparison of two sites, as a crawl with events and a report like any other.

    OLD ──► survey, or a file ──► its addresses ──► survey of NEW, which requests those too ──► judge ──► report

`whereabouts.py` tells the judge where each old page's content is. `rules/` writes redirects from the report.
"""

import os
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path

from checkweb.analysis.changes import Comparison
from checkweb.analysis.tokens import hide_tokens
from checkweb.comparing import old_site
from checkweb.comparing.baseline import SinceBaseline
from checkweb.comparing.causes import name_causes
from checkweb.comparing.judge import Judge
from checkweb.comparing.old_site import Address, OldSite
from checkweb.comparing.survey import Survey
from checkweb.engine import Engine
from checkweb.errors import CheckError
from checkweb.model.sites import Site
from checkweb.model.verdict import VERDICTS, reason_for
from checkweb.model.visit import Visit
from checkweb.options import NOT_FOR_A_COMPARISON, SPECS, Options
from checkweb.report import Report, tally
from checkweb.storage.baseline import Known


def for_a_comparison(options: Options) -> Options:
    """A settings file serves a check too, and some of its options mean nothing here."""
    return replace(options, **{name: SPECS[name].default for name in NOT_FOR_A_COMPARISON})


class SiteComparison(Survey):
    """It is the survey of the new site, which first finds out about the old one."""

    def __init__(self, old: str, new: str, options: Options) -> None:
        old_options, new_options = _options_for_each(old, new, for_a_comparison(options))
        self._old_root, self._compares_anchors = old, not options.no_fragments
        self._old_survey = None if _is_a_file(old) else Survey(old, old_options)
        super().__init__(new, new_options)
        self._old = OldSite([], None)
        self._addresses: dict[str, Address] | None = None  # until we know where the new site lives
        self._judged: set[str] = set()
        self._observers.append(self._request_old_addresses)

    def stop(self) -> None:
        super().stop()
        if self._old_survey:
            self._old_survey.stop()

    async def _run(self) -> Report:
        started = time.monotonic()
        async with AsyncExitStack() as stack:
            self._old = await self._open_old_site(stack)
            # Without text to match, the new site's other pages tell nothing, and its server is spared them.
            self._own_pages.wants_other_pages = self._old.has_text or self.site.directory is not None
            report = await super()._run()
        report.summary = report.summary._replace(seconds=round(time.monotonic() - started, 2))
        return report

    async def _open_old_site(self, stack: AsyncExitStack) -> OldSite:
        if self._old_survey is None:
            return old_site.from_file(Path(self._old_root), self._options, stack)
        survey = await stack.enter_async_context(self._old_survey)
        try:
            async for event in survey:
                self._emit(event)
        except CheckError as error:
            raise CheckError(f"The old site cannot be compared. {error}") from None
        report = await survey.report()
        return old_site.from_survey(survey.snapshot, report)

    def _request_old_addresses(self, url: str, visit: Visit) -> None:
        """As soon as the root has answered. Before that, it may yet move to https or to www."""
        has_settled = self.site.directory or not (visit.location or reason_for(visit))
        if self._addresses is None and has_settled:
            addresses = self._old.addresses_on(self.site)
            # A build cannot answer for what lies outside its folder, and the live site must not answer for it.
            self._addresses = {
                url: address for url, address in addresses.items() if self.site.contains(url) or not self.site.directory
            }
            self._old.skipped["external"] += len(addresses) - len(self._addresses)
            self._request_too(self._addresses)

    def _conclude(self, engine: Engine, started: float) -> Report:
        report, old = super()._conclude(engine, started), self._old
        addresses = self._addresses or {}
        # After Ctrl-C nobody wants to wait for the matcher, and it has not seen all pages that it would need.
        judge = Judge(addresses, None if report.interrupted else old.snapshot, self.snapshot, self._results)
        findings = judge.findings(self._compares_anchors)
        findings.sort(key=lambda finding: (VERDICTS.index(finding.verdict), finding.url))
        name_causes(findings)
        self._judged = judge.judged
        report.findings = findings
        report.summary = report.summary._replace(urls=len(addresses) - judge.skipped.total(), **tally(findings))
        broken, unverified, warning = tally(findings).values()
        report.sites = [site._replace(broken=broken, unverified=unverified, warning=warning) for site in report.sites]
        report.gaps = [*old.gaps, *report.gaps]
        report.skipped = dict(sorted(((judge.skipped | Counter(report.skipped)) + old.skipped).items()))
        report.complete = report.complete and not (old.gaps or old.is_cut_short)
        report.notes = list(dict.fromkeys([*old.notes, *report.notes, *self._notes_on_text()]))
        if self._options.baseline:
            self._apply_baseline(report, self._options.baseline)
        hide_tokens(report, self._scope.loaded, pages_may_have_tokens=bool(self._options.follow))
        return report

    def _notes_on_text(self) -> Iterable[str]:
        if not self._old.has_text:
            yield (
                "Only the old site's addresses are known, so there is no text to match: no lost page has a suggestion, "
                "and an address that leads to the wrong page passes."
            )

    def _since_baseline(self, report: Report, earlier: list[Known]) -> Comparison:
        return SinceBaseline(self._results, report, earlier, self._judged)


def _is_a_file(root: str) -> bool:
    """A pipe counts too, such as /dev/stdin."""
    return root == "-" or (os.path.exists(root) and not os.path.isdir(root))


def _options_for_each(old: str, new: str, options: Options) -> tuple[Options, Options]:
    """Most options serve both sites. Those that say where the new one stands do not, and a form logs in to only one."""
    for_old = replace(options, rewrite=(), baseline=None, update_baseline=False)
    if not os.path.isdir(old):
        for_old = replace(for_old, base_url=None)
    if not _has_the_login(old, options):
        return replace(for_old, login=None), options
    return for_old, options if _has_the_login(new, options) else replace(options, login=None)


def _has_the_login(root: str, options: Options) -> bool:
    if options.login is None or root == "-" or os.path.exists(root):
        return False
    return Site(root).origin == Site(options.login).origin
