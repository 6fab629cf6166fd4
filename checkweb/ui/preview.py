"""A page as one still document, with its styles and images inside it.

So a site that forbids framing can be shown, and the user's browser contacts nobody. What keeps its scripts
from running is the frame's sandbox and the policy below; the elements removed here would only be in the way.
"""

import asyncio
import re
from base64 import b64encode
from contextlib import suppress

from selectolax.lexbor import LexborNode

from checkweb.crawl.lone_page import LonePage
from checkweb.documents.body import decode
from checkweb.documents.css import css_links
from checkweb.documents.html.elements import srcset_urls
from checkweb.model.urls import resolve

POLICY = (
    "sandbox; default-src 'none'; img-src data:; font-src data:; style-src data: 'unsafe-inline'; "
    "form-action 'none'; base-uri 'none'; frame-ancestors 'self'"
)
_REMOVED = "script, base, meta, iframe, frame, object, embed, source, template, link:not([rel~=stylesheet i])"
_MOST_RESOURCES, _MOST_BYTES, _SECONDS, _DEEPEST_IMPORT = 80, 15_000_000, 6, 3


async def still_page(page: LonePage) -> str:
    tree, inliner = page.tree, _Inliner(page)
    for element in tree.css(f":is({_REMOVED})"):
        element.remove(recursive=False)
    for element in tree.css("a[href], area[href]"):
        element.attrs["href"] = "#"
    await asyncio.gather(*map(inliner.inline, [*tree.css("link, style"), *tree.tags("img")]))
    return tree.html or ""


class _Inliner:
    def __init__(self, page: LonePage) -> None:
        self._page = page
        self._requests = self._bytes = 0
        self._deadline = asyncio.get_running_loop().time() + _SECONDS

    async def inline(self, element: LexborNode) -> None:
        base, attributes = self._page.document.base, element.attrs
        if element.tag == "style":
            element.inner_html = await self._in_css(element.text(), base, 0)
            return
        name = "href" if element.tag == "link" else "src"
        written = attributes.sget(name) or next(srcset_urls(attributes.sget("srcset")), "")
        for stale in {"srcset", "integrity", "crossorigin"}.intersection(attributes):
            del attributes[stale]
        if written and not written.startswith("data:"):
            attributes[name] = await self._as_data(written, base, 0)

    async def _in_css(self, css: str, base: str, depth: int) -> str:
        links = list({written: None for written in css_links(css) if not written.startswith("data:")})
        for written, data in zip(
            links, await asyncio.gather(*(self._as_data(w, base, depth) for w in links)), strict=True
        ):
            css = re.sub(rf"""(?<=[("'\s]){re.escape(written)}(?=[)"'\s])""", data, css)
        return css

    async def _as_data(self, written: str, base: str, depth: int) -> str:
        with suppress(ValueError, TimeoutError):
            url = (resolve(written, base) or "").partition("#")[0]
            has_room = self._requests < _MOST_RESOURCES and depth <= _DEEPEST_IMPORT
            if url and has_room and not self._page.scope.withholds(url):
                self._requests += 1
                async with asyncio.timeout_at(self._deadline):
                    url, visit, _ = await self._page.dispatcher.load(url, "bytes")
                self._bytes += visit.size
                if visit.raw and visit.status == 200 and self._bytes <= _MOST_BYTES:
                    kind, body = re.sub(r"[^\w/+.-]", "", visit.content_type), visit.raw.body
                    if kind == "text/css":
                        css = await self._in_css(decode(kind, body)[1], url, depth + 1)
                        kind, body = "text/css;charset=utf-8", css.encode()
                    return f"data:{kind};base64,{b64encode(body).decode()}"
        return "data:,"
