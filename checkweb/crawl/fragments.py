"""Links with a fragment wait here until the anchors of their page are known."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import filterfalse

from checkweb.crawl.results import Results
from checkweb.model.fragments import indicates_a_part

_EXAMPLES = 20
_REMEMBERED = 250_000  # links; forgetting one costs only a second look


class FragmentChecks:
    def __init__(self, results: Results) -> None:
        self._results = results
        self._seen: set[str] = set()
        self._waiting: defaultdict[str, list[str]] = defaultdict(list)  # link -> the fragments wanted of it
        self._due: set[str] = set()

    def want(self, links: list[str]) -> None:
        if len(self._seen) > _REMEMBERED:
            self._seen.clear()
        for link in filterfalse(self._seen.__contains__, links):
            self._seen.add(link)
            url, _, fragment = link.partition("#")
            self._waiting[url].append(fragment)
            self._due.add(url)

    def concluded(self, link: str) -> None:
        if link in self._waiting:
            self._due.add(link)

    def look_at_all(self) -> None:
        self._due.update(self._waiting)

    def missing(self, unread: list[tuple[str, str]]) -> Iterator[str]:
        """Check what has become checkable, with one look at each page's anchors, and yield the links that fail.

        A link to a page whose anchors were not read goes on waiting, and is added to `unread` with that page.
        """
        due, self._due = self._due, set()
        for link in due:
            urls, end, replacement = self._results.chain(link)
            if end is None:
                continue
            if end.reason or not end.is_html:
                fragments = self._waiting.pop(link)
                if link in self._results.findings:
                    kept = self._results.fragments_in_vain
                    kept[link] = sorted({*kept.get(link, ()), *fragments})[:_EXAMPLES]
            elif not end.was_read:
                unread.append((link, urls[-1]))
            else:
                # Where a redirect names its own fragment, the link's plays no part.
                lacking = self._lacking(urls[-1], self._waiting[link]) if replacement is None else []
                if lacking is not None:
                    del self._waiting[link]
                    yield from (f"{link}#{fragment}" for fragment in lacking)

    def _lacking(self, page: str, fragments: list[str], forwarded: bool = False) -> list[str] | None:
        """None if the page forwards to one that has not answered yet."""
        anchors = self._results.store.anchors_of(page)
        lacking = [each for each in fragments if each not in anchors and not indicates_a_part(each, anchors)]
        stub = self._results.store.document(page) if lacking and not forwarded else None
        if stub is None or stub.forwards_to is None:
            return lacking
        urls, end, _ = self._results.chain(stub.forwards_to)
        if end is None:
            return None
        return self._lacking(urls[-1], lacking, forwarded=True) if end.was_read else []
