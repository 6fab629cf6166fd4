"""A prefiltered page has the links and anchors of the whole one. The HTML parser is the judge."""

import random
from itertools import count, islice

import pytest

from checkweb.documents.html.boilerplate import boilerplate_near
from checkweb.documents.html.prefilter import prefiltered_contents
from checkweb.documents.html.tree import anchors_in, contents_of, links_in, parse_html
from tests.conftest import check, faults
from tests.server import anchors

FILLER = '<div class="row"><span>text</span></div>' * 1000
# Each % becomes a number of its own, so that no link can stand in for a lost one.
TAGS = r"""
    <a href="/%">|<a href="/%" title="a>b">|<A HREF=/% ID=%>|<a name='%'>|<a href="/same">|<a href = "/%"/>|<a href>
    <a title='say "x">' href="/%">|<a title="x=" href="/%">|<a title="<a href=/%>">|<a href="/%"">|<area href=/%>
    <div id="%">|<div class="x" id="%">|<div class="a>b">|<span class="x"id=%>|<p style="background:url(/%)">|<h2 id=%>
    <b id=%>|<font color=red>|<button id=%>|<object data=/%>|<img src=/% srcset="/% 2x">|<image src=/%>|<x-y id=%>
    <link rel=icon href=/%>|<meta property=og:image content=/%>|<body background=/%>|<html id=%>|<noscript>
    <div>|</div>|<p>|</p>|</a>|<li>|<br>|</span>|text|a < b|<3|<>|</>|"|'|>|-->|<?php x ?>|<!doctype html>|<![CDATA[>
    <!-- <a href=/%> -->|<!-->|<!--->|<!--!>|<!-- a > b --!>|<!--|<script src=/%></script>|<script>|</script>
    <script>'<a href=/%>'</script>|<SCRIPT class="x">a<b</SCRIPT >|<script><!-- <script></script><a href=/%>--></script>
    <style>a{background:url(/%)}</style>|<title><a href=/%></title>|<textarea id=%><a href=/%></textarea>|<plaintext>
    <iframe src=/%><a href=/%></iframe>|<iframe srcdoc="<img src=/%>"></iframe>|<xmp><a href=/%></xmp>|<base href=/%/>
    <template><a href=/% id=%></template>|<template><template></template><a href=/same></template>|<template>
    <template shadowrootmode=open><img src=/%></template>|<select id=%><option id=%></select>|<select>|<svg/>|<svg>
    <svg><title/><image href=/% /><a xlink:href=/% id=%></a></svg>|<svg><svg></svg><use href=/% /></svg>
    <math><mi id=%>x</mi></math>|<table id=%><tr id=%><td background=/%>|<table><caption id=%>|</table>
    <form id=%></form>|<FORM ID=%></FORM>|<template><!-- </template> --></template>|</template>|</svg>|</select>
    <div class="<a href=/%>">|<script>"</p </script>|<a title="</p" href=/%>
    <a class="x" href="/%" title="<a href=/%>" rel="y">|<a href="/%" href="/%">|<a href="/%" id="%">|<a href="">
    <a href="/%&amp;x&copy=1">|<h2 id="%&lt;">|<a href="/%" name="%">|<a id="%" title="x">|<p id="%" id="%">|<p id="">
    <li class="x" id="%" style="background:url(/%)">|<a  href="/%" >|<address id="%">|<a data-href="/%" href="#%">
    <div data-id="%">|<title>x</title>|<title id="%">x</title>|<button title="x" id="%">|<pre id="%">|<dd id="%">
    <link rel="next" title="x" href="/%" />|<link rel="up" href="/%" imagesrcset="/%">|<script src="/%"></script>
    <script type="x">a</script>|<script id="%"></script>|<meta name="twitter:Image" content="/%">|<td width="1">|<br/>
    <meta property="og:im&#97;ge" content="/%" />|<meta name="a" content="<a href=/%>">|<a href="/%&amp;lt;&gt;">
    <body class="x" background="/%">|<hr id="%" />|<table background="/%" id="%">|<head>|<a href="/%"/>
    <html lang="de">|<head lang="de">|<body lang="de">|<td lang="de">|<a lang="de" href="/%">|<p lang="de" id="%">
"""
TAGS += '    <a href="/%\r\n%">|<a\vhref="/%">|<a href="/%\0">|<p\fid="%\r">|<a href="/%"\n>\n'
MISPLACED = "<td id=%>|<tr id=%>|<col id=%>|<form id=%>|<frame src=/%>|<frameset>|<head id=%>|</p <a href=/%>|<! "


def contents(html):
    tree = parse_html(html)
    return {link.written for link in links_in(tree)} | anchors_in(tree) | {("base", contents_of(tree).base)}


def contents_when_prefiltered(html, url="http://h/"):
    found = prefiltered_contents(html, url) or contents_of(parse_html(html))
    return {*found.hrefs, *(link.written for link in found.others), *found.anchors, ("base", found.base)}


def soups(tags, seed):
    choices, chance, numbers = tags.strip().replace("\n    ", "|").split("|"), random.Random(seed), count()
    while True:
        parts = "".join(chance.choices(choices, k=chance.choice([2, 5, 12, 40]))).split("%")
        yield chance.choice(["", "<p>"]) + "".join(f"{part}{next(numbers)}" for part in parts)


def pages(tags, seed):
    return [soup + FILLER for soup in islice(soups(tags, seed), 400)]


@pytest.mark.parametrize("tags", [TAGS, f"{TAGS.strip()}|{MISPLACED}"], ids=["in place", "misplaced"])
@pytest.mark.parametrize("seed", range(2))
def test_it_changes_no_link_or_anchor(tags, seed):
    site = pages(tags, seed)
    for page in site:
        assert contents_when_prefiltered(page) == contents(page), page[: -len(FILLER)]
    assert sum(prefiltered_contents(page, "http://h/") is not None for page in site) > len(site) / 5


@pytest.mark.parametrize(
    "markup",
    [
        '<div class="<a href=/x>">',
        "</p <a href=/x>",
        "</x-y\n<a href=/x>",
        "<template></p </template><a href=/x>",
        "<! <form id=x>",
        "<svg/><col id=x></svg>",
    ],
)
def test_what_only_looks_like_a_tag_stays_none(markup):
    page = markup + FILLER
    assert contents_when_prefiltered(page) == contents(page)


def test_a_large_page_is_checked_like_a_small_one(site):
    sections = "".join(f"<section id=s{n}><b id=b{n}><a href=#s{n}>x</a></b></section>\n" for n in range(9000))
    site["/"] = f'{sections}<!-- <a href="/old"> --><a href="#b8999">x</a><a href="#b9000">x</a><img src="/lost">\n'
    report = check(site.url)
    assert faults(report, site) == {"/#b9000": "broken missing-fragment", "/lost": "broken not-found"}
    assert [source.line for finding in report.findings for source in finding.sources] == [9001, 9001]


def test_tags_that_pages_share_count_only_where_they_stand():
    supply, chance, spared = soups(TAGS, seed=2), random.Random(2), 0
    for site in range(90):
        url, header, footer = f"http://site{site}/", next(supply), next(supply)
        for number in range(12):
            parts = [part for part in (header, f"<a href=/own{number}>", footer) if number < 6 or chance.random() < 0.6]
            page = "".join(parts) + FILLER
            assert contents_when_prefiltered(page, url) == contents(page), parts
        spared += bool(boilerplate_near(url)._shared)
    assert spared > 5


def test_a_menu_is_blamed_only_on_the_pages_that_have_it(site):
    menu = '<a href="/lost">x</a><a href="#main">x</a><img src="logo.png">'
    for number in range(40):
        site[f"/{number}"] = (menu if number != 30 else "") + ("<main id=main>" if number != 20 else "") + FILLER
    site["/"] = anchors(*(f"/{number}" for number in range(40)))
    report = check(site.url, concurrency=1)
    pages = {finding.url.removeprefix(site.url): len(finding.pages) for finding in report.findings}
    assert pages == {"/lost": 39, "/logo.png": 39, "/20#main": 1}


def test_a_page_as_a_content_management_system_writes_it_is_prefiltered():
    head = (
        '<head profile="x"><base href="/a/"></head><form id=a></form><form id=b></form><table><tr><td class=x width=1>'
    )
    page = f"{head}{FILLER}<a href=b></a><!-- cached -->"
    assert prefiltered_contents(page, "http://cms/") and contents_when_prefiltered(page) == contents(page)


@pytest.mark.parametrize(
    "second",
    ['<a href="/lo\nst">', '<a href="/l&#111;st">', "<img src='/lo\tst'>", '<p style="background:url(/l\\6fst)">'],
)
def test_a_disguised_second_link_is_a_source_too(site, second):
    site["/"] = f'<a href="/lost">a</a>\n{second}{FILLER}'
    [finding] = check(site.url).findings
    assert [source.line for source in finding.sources] == [1, 2]
