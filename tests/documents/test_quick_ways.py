"""Each quick way gives what the plain one gives."""

import re
from itertools import islice, product
from random import Random

import pytest

from checkweb.documents import css, locate
from checkweb.documents.body import Body
from checkweb.documents.html import locate as html_locate
from checkweb.documents.html.pieces import piece_pattern
from checkweb.documents.html.reader import read
from checkweb.documents.html.search import all_tags
from checkweb.model.document import Document
from checkweb.model.urls import resolve_all
from checkweb.options import Options
from checkweb.runtime.batches import run_alone
from tests.documents.test_prefilter import FILLER, TAGS, contents, contents_when_prefiltered, soups

PAGE = "http://h/a/page"
PLAIN_OR_NEARLY = r"""
    <a href="page">|<a href="#%" class="x">|<a href="">|<a href="p&#97;ge">|<a href="other" id="%" title="a>b">
    <a href="other" style="background:url(page)">|<a class="x" href="page">|<a href=" page">|<a href="http://[">
    <style class="x">a{background:url(page)}</style>|<STYLE>@import "page";</STYLE>|<img title="(" src="page">
"""


def test_links_in_a_row_resolve_as_each_does_alone():
    links = ["b#1", "b#2", "b", "#here", "#gone", "", "b?q#1", "b?q#2", "mailto:x#1", "http://[#1", "/c#1"]
    for row in product(links, repeat=3):
        together, alone = (
            resolve_all(row, PAGE, anchors={"here"}),
            [resolve_all([n], PAGE, anchors={"here"}) for n in row],
        )
        assert list(together.urls) == list(dict.fromkeys(url for each in alone for url in each.urls))
        assert together.fragments == [link for each in alone for link in each.fragments]
        assert together.malformed == [link for each in alone for link in each.malformed]


@pytest.mark.parametrize("others", [0, 10])
def test_a_part_of_a_name_is_not_among_a_documents(others):
    document = Document("html", PAGE, "utf-8", joined_anchors="f g\0hi")
    absent = {f"absent{number}" for number in range(others)}
    assert document.anchors_among({"f", "f g", "h"} | absent) == {"f g"}
    assert Document("html", PAGE, "utf-8").anchors_among({""} | absent) == set()


@pytest.mark.parametrize("tags", [PLAIN_OR_NEARLY, f"{TAGS.strip()}|{PLAIN_OR_NEARLY.strip()}"], ids=["plain", "mixed"])
def test_ruling_out_plain_tags_loses_no_place(tags, monkeypatch):
    def places(source):
        document = run_alone(read(Body(PAGE, "text/html", source.encode(), Options())))
        return list(locate(source, document, {PAGE, *document.fragments[::2], *document.malformed}))

    sources = list(islice(soups(tags, 0), 300))
    quickly = list(map(places, sources))
    monkeypatch.setattr(html_locate, "_tags_that_may_name", lambda source, *_: all_tags(source))
    monkeypatch.setattr(html_locate, "_PLAIN_TEXT", re.compile("(?!)"))
    assert any(quickly)
    assert quickly == list(map(places, sources))


@pytest.mark.parametrize(
    ("tag", "is_kept"),
    [
        ('<meta name="keywords" content="a > b">', False),
        ('<meta name="description" content="a">', False),
        ('<meta name="keywords" content="/x" property="og:image">', True),
        ('<meta name="keywords" content="<a href=/x>">', False),
        ('<meta name="twitter:image" content="/x">', True),
    ],
)
def test_only_a_meta_that_cannot_link_is_cut(tag, is_kept):
    page = f"{tag}<a href=/>{FILLER}"
    assert any("meta" in tag for _, _, tag in piece_pattern().findall(page)) == is_kept
    assert contents_when_prefiltered(page) == contents(page)


CSS_RULES = r"""
    a{b:c}|a:not(.b) > c{width:calc(1px + (2%))}|a{content:"}url(no)"}|a{content:'\'{'}|a{background:url(x})}
    a{background:URL( "y" )}|/* a{b:url(no)} */|@import "z";|@import url(w);|@media print{|}|a\{b{c:d}|a{b:"open
    a{b:image-set("v" 1x)}|@font-face{src:src("u")}|a{b:u\72l(t{a{b:c})}|@supports (b:url(no)){a{b:c}}|a{font:1/2 b}
"""


def test_a_sheet_has_the_same_links_without_its_plain_rules(monkeypatch):
    rules, chance = [rule for line in CSS_RULES.strip().splitlines() for rule in line.strip().split("|")], Random(1)
    sheets = [
        "".join(rule + chance.choice(["", "\n", "\r\n"]) for rule in chance.sample(rules, 6)) for _ in range(1500)
    ]
    sheets = [sheet for sheet in sheets if not re.search("open(?![\r\n])", sheet)]
    assert sum(css.without_plain_rules(sheet) != sheet for sheet in sheets) > 500

    def links():
        return [[(offset, token.value) for offset, token in css._parsed_links(sheet)] for sheet in sheets]

    quick = links()
    monkeypatch.setattr(css, "without_plain_rules", str)
    assert quick == links()
