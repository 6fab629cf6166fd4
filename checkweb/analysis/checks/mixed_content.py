"""Resources that an https page loads over http."""

from collections import defaultdict
from collections.abc import Iterator

from checkweb.crawl.results import Results
from checkweb.report import Finding


def find(results: Results) -> Iterator[Finding]:
    loaders = defaultdict(list)  # a page that merely links the resource is not to blame
    for page, document in results.documents() if results.insecure else ():
        for url in document.insecure:
            loaders[url].append(page)
    for url in loaders:
        end = results.chain(url).end
        if end and end.reason in ("excluded", "banned"):
            continue
        finding = results.finding(url, "mixed-content")
        finding.pages = sorted(loaders[url])
        yield finding
