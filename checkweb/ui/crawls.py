"""The crawls that the page has started. Each runs whether or not a page is watching, and ends as files."""

import asyncio
import os
import re
import shutil
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from checkweb.api import Crawl
from checkweb.errors import CheckError
from checkweb.events import Found, Progress
from checkweb.files import explained, replacing
from checkweb.model.sites import unpublished_address
from checkweb.output import viewer, write_report
from checkweb.output.wording import outcome
from checkweb.report import Report
from checkweb.ui.form import Settings

_MOST_KEPT, _MOST_RUNNING, _LATEST_FINDINGS = 20, 4, 6


class KeptCrawl:
    def __init__(self, number: int, settings: Settings, directory: Path, earlier: "KeptCrawl | None") -> None:
        """Given an `earlier` crawl, this one goes on from where that stopped."""
        self.number, self.settings, self.directory = number, settings, directory
        self.pages = self.urls = 0
        self._is_complete = False
        self._state = directory / "state.db"
        self._status: dict[str, Any] = {}
        options = replace(settings.options, state=self._state, resume=bool(earlier), all=True)
        self._crawl: Crawl | None = Crawl(settings.root, options, inventory=True)
        with explained(directory):
            directory.mkdir()
            if earlier and earlier._state.exists():
                shutil.copy(earlier._state, self._state)
        self.task = asyncio.create_task(self._run(self._crawl))

    def status(self) -> dict[str, Any]:
        """While it runs there is `progress`. Then there is an `outcome`, or an `error`."""
        return {"number": self.number, "fields": self.settings.fields(), **self._status}

    def download_name(self, name: str) -> str:
        """Such as example-org-crawl-2-partial-report.html, so that no report is taken for another."""
        site = "-".join(re.findall("[A-Za-z0-9]+", self.settings.root.rpartition("://")[2]))[:60] or "checkweb"
        extent = "" if self._is_complete else "partial-"
        return f"{site}-crawl-{self.number}-{extent}{name}"

    def stop(self) -> None:
        if self._crawl:
            self._crawl.stop()

    async def _run(self, crawl: Crawl) -> None:
        try:
            async with crawl:
                await self._follow(crawl)
                report = await crawl.report()
                self._write(report)
            can_go_on = report.interrupted or "max-urls" in report.skipped
            if not can_go_on:
                self._state.unlink()
            self.pages, self.urls, self._is_complete = report.summary.pages, report.summary.urls, report.complete
            self._status = {"outcome": outcome(report), "canGoOn": can_go_on, "urls": self.urls}
        except Exception as error:  # or the page would wait for ever
            self._status = {"error": str(error) if isinstance(error, CheckError) else f"checkweb failed: {error!r}"}
        finally:
            self._crawl = None  # with all that it has in memory

    async def _follow(self, crawl: Crawl) -> None:
        latest: deque[tuple[str, str]] = deque(maxlen=_LATEST_FINDINGS)
        made_up = unpublished_address(Path(os.path.abspath(self.settings.root)))  # if the root is a folder
        async for event in crawl:
            if isinstance(event, Found):
                latest.appendleft((event.finding.verdict, event.finding.subject.removeprefix(made_up)))
            elif isinstance(event, Progress):
                self._status = {"progress": event._asdict(), "latest": list(latest)}

    def _write(self, report: Report) -> None:
        with replacing(self.directory / "data.json") as file:
            file.writelines(piece.encode() for piece in viewer.data(report))
        for name in "report.html", "report.json", "pages.csv":
            write_report(report, name.partition(".")[2], self.directory / name)
        write_report(replace(report, inventory=None), "csv", self.directory / "findings.csv")


class Crawls:
    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._kept: dict[int, KeptCrawl] = {}
        self._numbers = count(1)

    def __iter__(self) -> Iterator[KeptCrawl]:
        return iter(self._kept.values())

    def __getitem__(self, number: int) -> KeptCrawl:
        if number not in self._kept:
            raise CheckError(f"There is no such crawl. checkweb keeps the last {_MOST_KEPT}, until it exits.")
        return self._kept[number]

    def start(self, settings: Settings, earlier: KeptCrawl | None = None) -> KeptCrawl:
        ended = [each for each in self if each.task.done()]
        if len(self._kept) - len(ended) >= _MOST_RUNNING:
            raise CheckError(f"{_MOST_RUNNING} crawls are running already. Stop one, or wait for it.")
        number = next(self._numbers)
        self._kept[number] = KeptCrawl(number, settings, self._directory / str(number), earlier)
        if len(self._kept) > _MOST_KEPT:  # a crawl that read nothing must not push out a report
            oldest = min(ended, key=lambda each: each.pages > 0)
            shutil.rmtree(self._kept.pop(oldest.number).directory, ignore_errors=True)
        return self._kept[number]

    async def close(self) -> None:
        for each in self:
            each.task.cancel()
        await asyncio.gather(*(each.task for each in self), return_exceptions=True)
