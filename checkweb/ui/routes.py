"""What the page can ask for: its own files, previews, and crawls with their reports."""

from dataclasses import replace
from importlib.resources import files
from itertools import count
from typing import Any

from aiohttp import web

from checkweb.crawl.lone_page import load_page
from checkweb.errors import CheckError
from checkweb.output import viewer
from checkweb.ui import preview
from checkweb.ui.crawls import Crawls, KeptCrawl
from checkweb.ui.form import Form
from checkweb.ui.remarks import remark_on

_PREVIEWS_KEPT = 4  # only until their frames have loaded


class Routes:
    def __init__(self, form: Form, crawls: Crawls) -> None:
        self._form, self._crawls = form, crawls
        self._previews: dict[str, str] = {}
        self._preview_numbers = count(1)

    def routes(self, prefix: str) -> list[web.RouteDef]:
        crawl = prefix + "crawls/{number:[0-9]{1,9}}"
        return [
            web.get(prefix + "{name:|script.js|style.css}", self._asset),
            web.post(prefix + "previews", self._preview),
            web.get(prefix + "previews/{number}", self._frame),
            web.get(prefix + "crawls", self._list),
            web.post(prefix + "crawls", self._start),
            web.get(crawl, self._status),
            web.post(crawl + "/stop", self._stop),
            web.post(crawl + "/go-on", self._go_on),
            web.get(crawl + r"/{name:(data|report)\.json|report\.html|(pages|findings)\.csv}", self._download),
        ]

    async def _asset(self, request: web.Request) -> web.Response:
        shared, own, kind = {
            "": ("", ["index.html"], "text/html"),
            "script.js": (viewer.script(), ["client.js", "setup.js", "crawl.js", "app.js"], "text/javascript"),
            "style.css": (viewer.style(), ["app.css"], "text/css"),
        }[request.match_info["name"]]
        text = shared + "\n".join(files("checkweb.ui").joinpath(name).read_text("utf-8") for name in own)
        return web.Response(text=text, content_type=kind)

    async def _preview(self, request: web.Request) -> web.Response:
        root, options = self._form.read(await _fields(request))
        async with load_page(root, options) as page:
            title, remark = page.tree.css_first("title"), remark_on(page)
            facts = {
                "url": root if page.scope.sites[0].directory else page.url,
                "title": title and title.text().strip(),
                "links": len(page.links()),
                "remark": remark and remark._asdict(),
            }
            still_page = await preview.still_page(page)
        number = str(next(self._preview_numbers))
        self._previews = dict([*self._previews.items(), (number, still_page)][-_PREVIEWS_KEPT:])
        return web.json_response(facts | {"frame": f"previews/{number}"})

    async def _frame(self, request: web.Request) -> web.Response:
        still_page = self._previews.get(request.match_info["number"], "This preview is no longer kept.")
        policy = {"Content-Security-Policy": preview.POLICY}
        return web.Response(text=still_page, content_type="text/html", headers=policy)

    async def _list(self, request: web.Request) -> web.Response:
        crawls = [each.status() for each in self._crawls]
        return web.json_response({"defaults": self._form.defaults.fields(), "crawls": crawls[::-1]})

    async def _start(self, request: web.Request) -> web.Response:
        return web.json_response(self._crawls.start(self._form.read(await _fields(request))).status())

    async def _status(self, request: web.Request) -> web.Response:
        return web.json_response(self._crawl(request).status())

    async def _stop(self, request: web.Request) -> web.Response:
        self._crawl(request).stop()
        return await self._status(request)

    async def _go_on(self, request: web.Request) -> web.Response:
        """Go on with a crawl as a new one, so that the earlier report stays."""
        max_urls, earlier = (await _fields(request)).get("max_urls"), self._crawl(request)
        if not earlier.status().get("canGoOn"):
            raise CheckError("This crawl has not stopped short.")
        options = replace(earlier.settings.options, max_urls=max_urls or None)
        if options.max_urls and options.max_urls <= earlier.urls:
            raise CheckError(f"This crawl has {earlier.urls:,} URLs already. Give a higher limit, or none.")
        return web.json_response(self._crawls.start(earlier.settings._replace(options=options), earlier).status())

    async def _download(self, request: web.Request) -> web.FileResponse:
        crawl, name = self._crawl(request), request.match_info["name"]
        if "outcome" not in crawl.status():
            raise CheckError("This crawl has no report.")
        saving = {"Content-Disposition": f'attachment; filename="{crawl.download_name(name)}"'}
        return web.FileResponse(crawl.directory / name, headers=saving)

    def _crawl(self, request: web.Request) -> KeptCrawl:
        return self._crawls[int(request.match_info["number"])]


async def _fields(request: web.Request) -> dict[str, Any]:
    try:
        return {**await request.json()}
    except (ValueError, TypeError):
        raise CheckError("The request is not a JSON object.") from None
