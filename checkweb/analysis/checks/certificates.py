"""Certificates that are about to expire."""

import time
from collections.abc import Iterator

from checkweb.crawl.results import Results
from checkweb.model.urls import origin_of
from checkweb.report import Finding


def find(results: Results) -> Iterator[Finding]:
    """One warning for each origin, on its shortest link, since no one link is to blame."""
    soon = dict(results.certificates)
    links = [link for link in results.tracker.depths if origin_of(link) in soon] if soon else []
    for link in sorted(links, key=lambda link: (link in results.faulty_links, len(link), link)):
        if origin_of(link) in soon and results.works(link):
            day = time.strftime("%Y-%m-%d", time.gmtime(soon.pop(origin_of(link))))
            yield results.finding(link, "certificate-expiring", detail=f"on {day}")
