"""What a page says, for comparing it with others. It takes a parse, so the crawl asks this of few pages."""

import re
from itertools import islice

from checkweb.documents.html.tree import parse_html
from checkweb.model.document import Document, PageText
from checkweb.model.urls import resolve_all
from checkweb.patterns import regex

_NOT_READ = ["head", "script", "style", "template", "noscript", "select", "textarea", "button", "svg"]
_HEADING = regex(r"<[hH]1[\s>].{0,400}?</[hH]1", re.DOTALL)
_FIRST_HEADINGS = 2  # the very first may be the name of the site


def first_headings(page: Document) -> list[str]:
    """The texts of a page's first <h1> elements. Only those are parsed."""
    headings = islice(_HEADING.finditer(page.final_source), _FIRST_HEADINGS)
    return [" ".join(parse_html(heading[0] + ">").text().split()) for heading in headings]


def text_of(page: Document) -> PageText:
    tree = parse_html(page.final_source)
    hrefs = [link.attrs.sget("href") for link in tree.css("a[href][rel~=nofollow i]")]
    labels = [label for link in tree.tags("a") if (label := link.text().strip())]
    tree.strip_tags([*_NOT_READ, "a"], recursive=True)
    runs = [run for run in map(str.strip, tree.text(separator="\0").split("\0")) if run]
    return PageText(runs, labels, resolve_all(hrefs, page.base, page.encoding).urls)
