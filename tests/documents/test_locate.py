"""Seeded properties of the attribute parsers, and of finding where a link is written."""

import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checkweb.documents import locate
from checkweb.documents.body import Body
from checkweb.documents.html.elements import refresh_url, srcset_urls
from checkweb.documents.html.reader import read
from checkweb.documents.spans import places_of
from checkweb.model.urls import resolve
from checkweb.options import Options
from checkweb.runtime.batches import run_alone
from tests.conftest import check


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
    "<template><a href=/page-1></a><a href=../></a></template>",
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
    document = run_alone(read(Body("http://h/a/b", "text/html", source.encode(), Options())))
    for url in document.links:
        found = [each for _, each in locate(source, document, {url})]
        places = places_of([each.span for each in found], source)
        assert [(places[each.span].line, each.written, html.unescape(places[each.span].written)) for each in found] == [
            (number, link, link) for number, (*_, link) in enumerate(lines, 1) if resolve(link, "http://h/a/b") == url
        ]


@pytest.mark.parametrize(
    ("source", "spans"),
    [
        ('<!-- <a href="/a/gone/"> --><a href="../">', ["../"]),
        ('<a href="../"></a><a href="/a/gone/">', ["../", "/a/gone/"]),
        (
            '<a href="/a/gone/"></a><a href="/a/&#103;one/"></a><a href="/a/go\nne/">',
            ["/a/gone/", "/a/&#103;one/", "/a/go\nne/"],
        ),
        ('<a title="<!--" href="/a/gone/"></a><a title="<b>" href=/a/gone/ >', ["/a/gone/"] * 2),
        (
            "<img srcset='/a/gone/ 1x, /a/gone/ 2x'><style>i{background:url(/a/\\67one/)}</style>",
            ["/a/gone/", "/a/gone/", "/a/\\67one/"],
        ),
        ("<td background=/a/gone/><template><img src=../></template><img src=..>", [".."]),
    ],
)
@pytest.mark.parametrize("page", ["http://h/a/gone/c/", "http://h/elsewhere"])
def test_nothing_is_guessed(source, spans, page):
    source = source.replace("..", "/a/gone/x/..") if "elsewhere" in page else source
    document = run_alone(read(Body(page, "text/html", source.encode(), Options())))
    found = [source[slice(*each.span)] for _, each in locate(source, document, {"http://h/a/gone/"})]
    assert [each.replace("/a/gone/x/..", "..") for each in found] == spans


def test_a_source_names_its_element_unless_that_is_an_a(site):
    site["/"] = """<LINK href=/a REL="Canonical"><meta http-equiv=refresh content="30; url=/b"><img src=/c><a href=/d>
        <style>p { background: url(/e) }</style>"""
    elements = [source.element for finding in check(site.url).findings for source in finding.sources]
    assert elements == ["<link rel=canonical>", "<meta http-equiv=refresh>", "<img>", "", "<style>"]
