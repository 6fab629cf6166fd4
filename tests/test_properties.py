"""Seeded properties of our own parsers and rules, and of the crawl as a whole."""

import asyncio
import html
import random
from contextlib import suppress

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from checkweb.analysis.repairs import rewritten
from checkweb.documents.html.elements import refresh_url, srcset_urls
from checkweb.documents.html.locate import locate
from checkweb.model.urls import resolve, resolve_all, without_userinfo
from checkweb.options import Options
from checkweb.parse import Parser
from checkweb.storage import store
from tests.conftest import check, faults
from tests.random_site import random_site

PIECES = [
    "/",
    "//",
    "../",
    "./",
    "..",
    ".",
    "a",
    "b.html",
    "?",
    "#",
    "%2e",
    " ",
    "\\",
    "http:",
    "https://h",
    "é",
    ":",
    "@",
    "\t",
    "`",
    "../" * 6,
]
links = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
bases = st.sampled_from(
    [
        "http://h/",
        "http://h/a/b?q=/x#f",
        "http://h/a/",
        "https://h/a//b/c",
        "http://h/a/c",
        "http://h" + "/a" * 15,
        "file:///a/",
    ]
)


@given(st.lists(links, max_size=8), bases)
def test_shortcuts_and_memory_never_change_what_a_link_means(written, base):
    whole, malformed = [], []
    for link in written:
        try:
            whole.append(resolve(link, base))
        except ValueError:
            malformed.append(without_userinfo(link))
    whole = list(filter(None, whole))
    found = resolve_all(written, base)
    assert found.urls.keys() == {url.partition("#")[0] for url in whole}
    assert set(found.fragments) == {url for url in whole if url.partition("#")[2]}
    assert found.malformed == malformed


@given(links, bases.filter(lambda base: base.startswith("http")), links)
@example("/", "http://h/", "/.//a")
def test_a_fix_leads_to_its_suggestion(written, base, target):
    with suppress(ValueError):
        if suggestion := resolve(target, base):
            fix = rewritten(written.partition("#")[0], base, suggestion)
            assert resolve(fix, base) == suggestion


@given(
    st.lists(
        st.tuples(
            st.from_regex(r"[a-z/][a-z,()]{0,5}[a-z]", fullmatch=True),
            st.sampled_from([", ", " 2x,", "\t9w ,\n", " (a,b) 1x, "]),
        )
    )
)
def test_srcset_gives_back_its_urls(candidates):
    assert list(srcset_urls("".join(url + rest for url, rest in candidates))) == [url for url, _ in candidates]


@given(
    st.sampled_from(["0;", " 1.5 , ", "3 "]),
    st.sampled_from(["", "url=", "URL = "]),
    st.sampled_from(["", "'", '"']),
    st.sampled_from(["/a", "b?c=d;e", "urgent"]),
)
def test_a_refresh_gives_back_its_url(delay, label, quote, url):
    assert refresh_url(f"{delay}{label}{quote}{url}{quote}") == url


DECOYS = [
    "<!-- <a href=/page-1> -->",
    "<script>'<a href=/page-1>'</script>",
    "<p title=/page-1>/page-1",
    "<textarea><a href=/page-1></textarea>",
    "a < b",
    "",
]
TAGS = [
    '<a href="{}">x</a>',
    "<IMG alt='a>b' SRC='{}'>",
    '<p style="background:url({})">',
    '<a data-href=/no href = "{}"></a>',
]


@given(
    st.lists(
        st.tuples(
            st.sampled_from(DECOYS), st.sampled_from(TAGS), st.sampled_from(["/page-1", "page-2?a&b", "../", "é"])
        )
    ),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_every_place_of_a_link_is_found_on_its_line(lines, line_end):
    source = line_end.join(decoy + tag.format(html.escape(link)) for decoy, tag, link in lines)
    document = asyncio.run(Parser(Options()).parse("http://h/a/b", "text/html", source.encode()))
    for url in document.links.split():
        expected = [
            (number, link) for number, (*_, link) in enumerate(lines, 1) if resolve(link, "http://h/a/b") == url
        ]
        assert [(place.line, place.written) for place in locate(source, document, {url})[url]] == expected


@pytest.mark.parametrize(
    ("seed", "concurrency", "processes", "memory"),
    [(1, 1, 1, 0), (2, 5, 1, 50_000), (3, 64, 1, 10**8), (4, 3, 2, 10**8), (5, 64, 3, 50_000)],
)
def test_the_findings_equal_the_truth(site, other, monkeypatch, seed, concurrency, processes, memory):
    monkeypatch.setattr(store, "_HELD_IN_MEMORY", memory)  # none of the pages, some, or all
    truth = random_site(site, other, random.Random(seed))
    site.delay = 0.1 * (processes > 1) * concurrency / 64  # long enough for the workers to join in
    report = check(site.url, concurrency=concurrency, processes=processes)
    verdicts = faults(report, site)
    assert {
        link: (verdicts[link], set(each.pages)) for link, each in zip(verdicts, report.findings, strict=True)
    } == truth
    assert (report.summary.pages, report.complete) == (120, True)
