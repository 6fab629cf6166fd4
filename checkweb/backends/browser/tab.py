"""One browser tab. It runs a page until the page's network has gone quiet, and intercepts all that it asks for."""

import asyncio
import json
import re
import time
from contextlib import suppress
from html import escape
from typing import Self

from playwright.async_api import Browser, BrowserContext, Dialog, Error, Page, Request, Route

from checkweb.model.urls import WEB_SCHEMES, without_userinfo
from checkweb.model.visit import Serve, Subrequest, Visit
from checkweb.options import Options
from checkweb.patterns import regex

_QUIET = 0.5  # seconds without a request
_GRACE = 3.0  # seconds for a page to hand over its DOM, or for a tab to close
_CHECKED_AS_LINKS = ("image", "font", "media", "texttrack", "manifest")
_PER_CONNECTION = ("content-encoding", "content-length", "transfer-encoding", "connection", "set-cookie", "refresh")

_IMPORTS = regex(
    rb"""(?:^|[;}])\s*(?:import\s*["'{*]|import\s+\w+\s*(?:,|from)|export\s*[{*])|\bimport\.meta\b""", re.M
)
_DEFAULT_EXPORT = regex(rb"\bexport\s+default\b|\bas\s+default\b|\{\s*default\s*[,}]")

_NO_PEER_CONNECTIONS = (
    "for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection', 'WebTransport']) delete self[name]"
)
_SERIALISE = """() => {
    const shadowRoots = [];
    for (let scopes = [document], scope; scope = scopes.pop(); )
        for (const element of scope.querySelectorAll("*"))
            if (element.shadowRoot) { shadowRoots.push(element.shadowRoot); scopes.push(element.shadowRoot); }
    return [document.baseURI, document.documentElement?.getHTML({shadowRoots}) ?? ""];
}"""
_FORGET = "() => { try { localStorage.clear(); sessionStorage.clear(); } catch {} }"


class PageFailed(Exception):
    """The argument says how."""


class _Run:
    def __init__(self, url: str, visit: Visit, serve: Serve) -> None:
        self.url, self.visit, self.serve = url, visit, serve
        self.has_loaded = self.opened_dialog = False
        self.pending = 0
        self.last_request = time.monotonic()
        self.extra_markup: dict[str, None] = {}  # for what it loaded or went to, which the DOM may not show


class Tab:
    def __init__(self, context: BrowserContext, page: Page, timeout: float) -> None:
        self._context, self._page, self._timeout = context, page, timeout
        self._run: _Run | None = None

    @classmethod
    async def open(cls, browser: Browser, options: Options) -> Self:
        context = await browser.new_context(service_workers="block", accept_downloads=False)
        tab = cls(context, await context.new_page(), options.timeout)
        await context.route("**/*", tab._intercept)
        await context.route_web_socket("**/*", lambda socket: None)  # it seems open, and leads nowhere
        await context.add_init_script(_NO_PEER_CONNECTIONS)
        context.on("dialog", tab._dismiss)
        return tab

    async def close(self) -> None:
        with suppress(Error, TimeoutError):
            await asyncio.wait_for(self._context.close(), _GRACE)

    async def run(self, url: str, visit: Visit, serve: Serve) -> str:
        """The page's DOM as HTML. Raises PageFailed or Playwright's Error, after which the tab is of no use."""
        run = self._run = _Run(url, visit, serve)
        deadline = time.monotonic() + self._timeout
        try:
            async with asyncio.timeout(self._timeout + _GRACE):
                await self._page.goto(url, wait_until="commit", timeout=0)
                await self._settle(run, deadline)
                base, dom = await self._page.evaluate(_SERIALISE)
                self._run = None
                await self._leave()
        except TimeoutError:
            raise PageFailed("it opens a dialog" if run.opened_dialog else "it did not finish in time") from None
        if run.opened_dialog:
            raise PageFailed("it opens a dialog")
        moved = f'<base href="{escape(base)}">' if base.partition("#")[0] != url else ""
        return f"<!doctype html>{moved}{dom}{''.join(run.extra_markup)}"

    async def _settle(self, run: _Run, deadline: float) -> None:
        while not run.opened_dialog:
            is_ready = await self._page.evaluate("document.readyState") != "loading"
            now = time.monotonic()
            if is_ready and not run.pending and now - run.last_request >= _QUIET:
                return
            if now >= deadline:  # a page that polls for ever has still been built
                if not is_ready:
                    raise TimeoutError
                return
            if not is_ready:
                run.last_request = now
            await asyncio.sleep(max(0.1, run.last_request + _QUIET - now) if is_ready else 0.05)

    async def _leave(self) -> None:
        """What a page shows must not depend on which pages this tab ran before."""
        await self._page.evaluate(_FORGET)
        await self._page.goto("about:blank", timeout=0)
        await self._context.clear_cookies()
        for popup in self._context.pages[1:]:
            await popup.close()

    async def _dismiss(self, dialog: Dialog) -> None:
        asks_to_stay = dialog.type == "beforeunload"
        if self._run and not asks_to_stay:
            self._run.opened_dialog = True
        with suppress(Error):
            await (dialog.accept() if asks_to_stay else dialog.dismiss())

    async def _intercept(self, route: Route) -> None:
        request, run = route.request, self._run
        url = without_userinfo(request.url.partition("#")[0])
        with suppress(Error):  # the page has moved on meanwhile
            if run is None or not url.startswith(WEB_SCHEMES):
                await route.abort()
            elif not run.has_loaded:
                run.has_loaded = True
                await _answer(route, run.visit)
            elif request.method == "GET" and request.resource_type == "document":
                run.extra_markup[f'<a href="{escape(url)}"></a>'] = None  # a frame or a next page is crawled by itself
                await route.fulfill(status=204)  # which leaves the page where it is
            elif request.resource_type in _CHECKED_AS_LINKS:
                run.extra_markup[f'<link rel="preload" href="{escape(url)}">'] = None
                await route.abort()
            else:
                await self._pass_on(route, run, url)

    async def _pass_on(self, route: Route, run: _Run, url: str) -> None:
        request = route.request
        if request.resource_type in ("script", "stylesheet"):
            run.extra_markup[f'<link rel="preload" href="{escape(url)}">'] = None
            subrequest = Subrequest(url, request.method)
        else:
            subrequest = Subrequest(url, request.method, (("Accept", request.headers.get("accept", "*/*")),))
        run.pending += 1
        try:
            visit = await run.serve(subrequest)
            if visit.location and visit.raw and request.resource_type in ("script", "stylesheet"):
                visit = visit._replace(raw=visit.raw._replace(body=_forwarder(request, visit.location, visit.raw.body)))
            await (route.fulfill(status=204) if request.is_navigation_request() else _answer(route, visit))
        finally:
            run.pending -= 1
            run.last_request = time.monotonic()


def _forwarder(request: Request, target: str, body: bytes) -> bytes:
    """A browser would follow a redirect past our interception. But relative links must start from its end."""
    if request.resource_type == "stylesheet":
        return f"@import {json.dumps(target)};".encode()
    if not _IMPORTS.search(body):  # a classic script's links start from its page
        return body
    default = f"export {{default}} from {json.dumps(target)};" if _DEFAULT_EXPORT.search(body) else ""
    return f"export * from {json.dumps(target)}; {default}".encode()


async def _answer(route: Route, visit: Visit) -> None:
    if visit.raw is None:
        await route.abort()
        return
    headers = {
        name.lower(): value.encode("ascii", "replace").decode()
        for name, value in visit.raw.headers
        if name.lower() not in (*_PER_CONNECTION, "content-disposition", "location")
    }
    await route.fulfill(status=visit.status, headers=headers, body=visit.raw.body)
