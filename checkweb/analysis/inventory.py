"""The site page by page, and its statistics."""

import heapq
import math
from collections import Counter
from collections.abc import Iterator, Mapping
from statistics import median

from checkweb.crawl.results import Results
from checkweb.model.sites import looks_like_a_page
from checkweb.model.urls import path_of
from checkweb.model.visit import HTML_TYPES, Visit
from checkweb.report import Image, Inventory, Page, Statistics

CONTROLS = ("input", "select", "option", "button")
_IMAGE_NAMES = {"jpg": "jpeg", "jpe": "jpeg", "pjpeg": "jpeg", "tif": "tiff", "svg+xml": "svg", "x-icon": "ico"}
_IMAGE_NAMES |= {"vnd.microsoft.icon": "ico", "x-ms-bmp": "bmp", "x-png": "png"}
_IMAGE_EXTENSIONS = {"gif", "jpeg", "png", "webp", "avif", "svg", "ico", "bmp", "tiff", "apng", "jxl", "heic"}
_SLOWEST = 10


def take_inventory(results: Results, terms: tuple[str, ...]) -> Inventory:
    pages = _Pages(results, terms)
    return Inventory(pages, _statistics(pages, results))


class _Pages:
    """Read from the store each time, since a large site's pages do not fit in memory."""

    def __init__(self, results: Results, terms: tuple[str, ...]) -> None:
        self._results = results
        self._controls = dict.fromkeys(CONTROLS, 0)  # and any other that some page has
        self._ignored = Page(
            url="", title="", type="ignored", images=[], controls=self._controls,
            terms=dict.fromkeys(terms, 0), links=[], links_in=0, depth=None, bytes=0, lines=0, seconds=0.0,
        )  # fmt: skip
        self._depths = results.true_depths(
            [site.root if site.directory else site.first_url for site in results.scope.sites]
        )
        self._image_types: dict[str, str] = {}
        self._links_in: Counter[str] = Counter()
        ends = {url: results.chain(url).urls[-1] for url, outcome in results.outcomes.items() if outcome.location}
        self._urls = []
        images = set()
        for url, document in results.documents():
            if document.facts:
                links = document.links
                self._links_in.update(set(map(ends.get, links, links)) - {url})
                self._urls.append(url)
                images.update(document.facts.images)
                self._controls.update(dict.fromkeys(document.facts.controls, 0))
        ignored = (url for url, outcome in results.outcomes.items() if outcome.reason in ("banned", "excluded"))
        self._urls += (url for url in ignored if url not in images and looks_like_a_page(url))
        self._urls.sort()

    def __iter__(self) -> Iterator[Page]:
        for url in self._urls:
            document = self._results.document(url)
            visit = self._results.store.visit(url)
            page = self._ignored._replace(url=url, links_in=self._links_in[url], depth=self._depths.get(url))
            if document and visit and (facts := document.facts):
                images = [Image(image, self._image_type(image)) for image in facts.images]
                page = page._replace(title=facts.title, type=facts.type, images=images, links=document.links)
                page = page._replace(controls=self._controls | facts.controls, terms=facts.terms, lines=facts.lines)
                page = page._replace(bytes=visit.size, seconds=round(visit.seconds, 4))
            yield page

    def _image_type(self, url: str) -> str:
        """An image's type, from its reply, or else from its extension."""
        if url not in self._image_types:
            reply = (
                Visit(content_type=url[5:].partition("#")[0]) if url.startswith("data:") else _reply(url, self._results)
            )
            is_image = reply is not None and reply.content_type.startswith("image/")
            name = reply.content_type[6:] if reply and is_image else path_of(url).rpartition(".")[2].lower()
            name = _IMAGE_NAMES.get(name, name)
            self._image_types[url] = name if is_image or name in _IMAGE_EXTENSIONS else "unknown"
        return self._image_types[url]


def _reply(url: str, results: Results) -> Visit | None:
    return results.store.visit(results.chain(url).urls[-1]) if results.works(url) else None


def _statistics(pages: _Pages, results: Results) -> Statistics:
    types: Counter[str] = Counter()
    controls: Counter[str] = Counter()
    terms: Counter[str] = Counter()
    depths: Counter[int] = Counter()
    images: set[Image] = set()
    times: list[tuple[float, str]] = []
    size = lines = links = 0
    for page in pages:
        types[page.type] += 1
        if page.type != "ignored":
            images.update(page.images)
            controls.update(page.controls)
            terms.update(page.terms)
            if page.depth is not None:
                depths[page.depth] += 1
            times.append((page.seconds, page.url))
            size, lines, links = size + page.bytes, lines + page.lines, links + len(page.links)
    files = {results.chain(image.url).urls[-1] for image in images}
    size += sum(reply.size for url in files if (reply := _reply(url, results)) and reply.content_type not in HTML_TYPES)
    seconds = sorted(time for time, _ in times) or [0.0]
    return Statistics(
        page_types=_by_count(types),
        images=_by_count(Counter(image.type for image in images)),
        files=_by_count(Counter(_file_types(results))),
        controls=dict(controls),
        terms=dict(terms),
        depths=dict(sorted(depths.items())),
        bytes=size,
        lines=lines,
        links=links,
        median_seconds=round(median(seconds), 4),
        p95_seconds=seconds[math.ceil(0.95 * len(seconds)) - 1],
        slowest=[(url, time) for time, url in heapq.nlargest(_SLOWEST, times)],
    )


def _file_types(results: Results) -> Iterator[str]:
    for url, outcome in results.outcomes.items():
        if (
            not (outcome.reason or outcome.location)
            and results.scope.site_of(url)
            and (visit := results.store.visit(url))
        ):
            yield visit.content_type or "unknown"


def _by_count(counts: Mapping[str, int]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
