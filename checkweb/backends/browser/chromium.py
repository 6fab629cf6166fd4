"""Run fetched pages in a small pool of Chromium tabs, and parse what they become."""

import asyncio
import os
import shutil
from contextlib import suppress

from playwright.async_api import Browser as Chromium
from playwright.async_api import Error, Playwright, async_playwright

from checkweb.backends.browser.tab import PageFailed, Tab
from checkweb.backends.local import Setup
from checkweb.errors import CheckError
from checkweb.files import find_program
from checkweb.model.document import SCRIPTS_RAN, compress
from checkweb.model.visit import Raw, Serve, Visit
from checkweb.options import FilePath
from checkweb.parse import Parser

TABS = 6
_NAMES = (
    "chromium-headless-shell", "chrome-headless-shell",  # with no windows to set up, these open a tab far sooner
    "chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)  # fmt: skip
# Whatever gets past the tabs' interception, such as a preconnect hint or a worker's socket, finds no network.
_NO_NETWORK = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-quic",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
]


class Browser:
    tabs = TABS

    def __init__(self, setup: Setup) -> None:
        self._options = setup.options
        self._programs = _find_browsers(setup.options.browser)
        self._program = self._programs[0]
        self._parser = Parser(setup.options, setup.inventory, setup.has_credentials)
        self._playwright: Playwright | None = None
        self._chromium: Chromium | None = None
        self._launching = asyncio.Lock()
        self._turn = asyncio.Semaphore(TABS)
        self._idle: list[Tab] = []

    async def start(self) -> None:
        self._playwright = await async_playwright().start()
        failures = []
        for program in self._programs:
            self._program = program
            try:
                await self._running()
                return
            except Error as error:
                is_sandbox = "sandbox" in error.message.lower().replace("--no-sandbox", "")
                failures.append(
                    f"{self._program}: "
                    + ("its sandbox cannot start here" if is_sandbox else error.message.split("\n")[0])
                )
        raise CheckError(f"Cannot start the browser {'; nor '.join(failures)}")

    async def close(self) -> None:
        with suppress(Exception):  # Ctrl-C has reached Playwright's own process too
            if self._chromium:
                await self._chromium.close()
            if self._playwright:
                await self._playwright.stop()

    async def render(self, url: str, visit: Visit, serve: Serve) -> Visit:
        assert visit.document is not None
        try:
            async with self._turn:
                html = (await self._run(url, visit, serve)).encode(errors="replace")
        except PageFailed as failure:
            return visit._replace(fault="render-failed", detail=str(failure))
        if len(html) > self._options.size_limit:
            return visit._replace(fault="too-large")
        raw = (visit.raw or Raw("", b""))._replace(content_type="text/html; charset=utf-8", body=html)
        dom = Visit(content_type="text/html", raw=raw)
        parsed = await self._parser.parse(url, dom, "links", keeps_source=False)
        if parsed.document is None:
            return visit._replace(fault=parsed.fault)
        source = compress((visit.document.source + SCRIPTS_RAN).encode() + html)
        return visit._replace(document=parsed.document._replace(kind="rendered", compressed_source=source, shell=False))

    async def _run(self, url: str, visit: Visit, serve: Serve) -> str:
        tab = None
        try:
            chromium = await self._running()
            tab = self._idle.pop() if self._idle else await Tab.open(chromium, self._options)
            html = await tab.run(url, visit, serve)
        except (Error, PageFailed) as error:
            if tab:
                await tab.close()
            raise error if isinstance(error, PageFailed) else PageFailed("its tab crashed") from None
        self._idle.append(tab)
        return html

    async def _running(self) -> Chromium:
        """The browser, started anew if a page has brought it down."""
        assert self._playwright is not None
        async with self._launching:
            if self._chromium is None or not self._chromium.is_connected():
                self._idle.clear()
                self._chromium = await self._playwright.chromium.launch(
                    executable_path=self._program,
                    args=_NO_NETWORK,
                    chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),  # it cannot start as root
                    handle_sigint=False,
                )
            return self._chromium


def _find_browsers(chosen: FilePath | None) -> list[str]:
    programs = list(filter(None, [shutil.which(os.fspath(chosen))] if chosen else map(find_program, _NAMES)))
    if not programs:
        problem = f"{chosen} is not a program" if chosen else "found neither on PATH"
        raise CheckError(f"--render needs Chromium or Chrome, and {problem}. Install one, or name it with --browser.")
    return programs
