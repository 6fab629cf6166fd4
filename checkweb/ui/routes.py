"""What the page can ask for: a preview, one crawl at a time, and the latest report."""

import io
import json
from collections import deque
from contextlib import AsyncExitStack
from dataclasses import replace
from importlib.resources import files
from typing import Any

from aiohttp import web

from checkweb.api import Crawl
from checkweb.crawl.lone_page import load_page
from checkweb.errors import CheckError
from checkweb.events import Found, Progress
from checkweb.model.sites import Site
from checkweb.options import Options
from checkweb.output import viewer, write_report
from checkweb.output.wording import plain
from checkweb.report import Report
from checkweb.ui import preview

_DEFAULT_MAX_URLS = 100
_BETWEEN_UPDATES = 0.15  # seconds
_TYPES = {"html": "text/html", "json": "application/json", "csv": "text/csv", "data": "application/json"}


class Routes:
    def __init__(self, options: Options, address: str) -> None:
        # These name files that belong to one site, and here the user may try many.
        self._options = replace(
            options, roots=None, base_url=None, changed=None, warc=None, baseline=None, update_baseline=False,
            state=None, resume=False, trust_for=None, grace=None,
        )  # fmt: skip
        self._site = Site(address) if address else None
        self._still_page = ""
        self._previews = 0
        self._crawl: Crawl | None = None  # while it runs
        self._report: Report | None = None
        self._report_files = AsyncExitStack()

    def routes(self, prefix: str) -> list[web.RouteDef]:
        return [
            web.get(prefix + "{name:|script.js|style.css}", self._asset),
            web.get(prefix + "start", self._start),
            web.post(prefix + "preview", self._preview),
            web.get(prefix + "frame", self._frame),
            web.post(prefix + "crawl", self._run),
            web.post(prefix + "stop", self._stop),
            web.get(prefix + "report.{format:html|json|csv|data}", self._download),
        ]

    async def close(self) -> None:
        self._report = None
        await self._report_files.aclose()

    async def _asset(self, request: web.Request) -> web.Response:
        own, shared, kind = {
            "": ("index.html", "", "text/html"),
            "script.js": ("app.js", viewer.script(), "text/javascript"),
            "style.css": ("app.css", viewer.style(), "text/css"),
        }[request.match_info["name"]]
        return web.Response(text=shared + files("checkweb.ui").joinpath(own).read_text("utf-8"), content_type=kind)

    async def _start(self, request: web.Request) -> web.Response:
        options = self._options
        fields = {"banned": ", ".join(options.ban_domain), "terms": ", ".join(options.term)}
        numbers = {"max_urls": options.max_urls or _DEFAULT_MAX_URLS, "concurrency": options.concurrency}
        url = self._site.root if self._site else ""
        return web.json_response({"url": url, "fields": fields | numbers, "hasReport": self._report is not None})

    async def _preview(self, request: web.Request) -> web.Response:
        site = Site((await _form(request)).get("url", ""))
        async with load_page(site.root, self._options_for(site)) as page:
            title = page.tree.css_first("title")
            facts = {"url": page.url, "title": plain(title.text().strip()) if title else "", "links": len(page.links())}
            self._still_page = await preview.still_page(page)
        self._previews += 1
        moved = not page.scope.sites[0].contains(page.url)
        return web.json_response(facts | {"moved": moved, "frame": f"frame?{self._previews}"})

    async def _frame(self, request: web.Request) -> web.Response:
        policy = {"Content-Security-Policy": preview.POLICY}
        return web.Response(text=self._still_page, content_type="text/html", headers=policy)

    async def _run(self, request: web.Request) -> web.StreamResponse:
        """Stream the progress, a line of JSON at a time. The crawl ends if the page goes away."""
        form = await _form(request)
        if self._crawl:
            raise CheckError("A crawl is already running in another tab.")
        site = Site(form.get("url", ""))
        chosen: dict[str, Any] = {
            "ban_domain": form.get("banned", "").replace(",", " ").split(),
            "term": [term.strip() for term in form.get("terms", "").split(",") if term.strip()],
            "max_urls": form.get("max_urls") or None,
            "concurrency": form.get("concurrency"),
        }
        self._crawl = crawl = Crawl(site.root, replace(self._options_for(site), **chosen), inventory=True)
        response = web.StreamResponse(headers={"Content-Type": "application/x-ndjson"})
        try:
            await response.prepare(request)
            async with AsyncExitStack() as stack:
                await _relay(await stack.enter_async_context(crawl), response)
                await self.close()
                self._report, self._report_files = await crawl.report(), stack.pop_all()
        except CheckError as error:
            await _send(response, error=str(error))
        finally:
            self._crawl = None
        return response

    async def _stop(self, request: web.Request) -> web.Response:
        if self._crawl:
            self._crawl.stop()
        return web.Response(status=204)

    async def _download(self, request: web.Request) -> web.Response:
        if self._report is None:
            raise CheckError("There is no report yet.")
        format, out = request.match_info["format"], io.StringIO()
        if format == "data":
            out.writelines(viewer.data(self._report))
        else:
            write_report(self._report, format, out)
        return web.Response(text=out.getvalue(), content_type=_TYPES[format])

    def _options_for(self, site: Site) -> Options:
        """Credentials are for the site that the command named, and not for whichever is typed here."""
        if self._site and self._site.origin == site.origin:
            return replace(self._options, user=site.login or self._site.login or self._options.user)
        return replace(self._options, user=site.login, header=(), login=None, login_field=())


async def _form(request: web.Request) -> dict[str, str]:
    try:
        return {name: str(value) for name, value in (await request.json()).items()}
    except (ValueError, AttributeError):
        raise CheckError("The request is not a JSON object.") from None


async def _relay(crawl: Crawl, response: web.StreamResponse) -> None:
    latest: deque[tuple[str, str]] = deque(maxlen=6)
    next_at = 0.0
    async for event in crawl:
        if isinstance(event, Found):
            latest.appendleft((event.finding.verdict, plain(event.finding.url)))
        elif isinstance(event, Progress) and event.seconds >= next_at:
            next_at = event.seconds + _BETWEEN_UPDATES
            await _send(response, progress=event._asdict(), latest=list(latest))


async def _send(response: web.StreamResponse, **message: Any) -> None:
    await response.write(json.dumps(message).encode() + b"\n")
