"""A prefiltered page has the links and anchors of the whole one. The HTML parser is the judge."""

import random
from itertools import count, islice

import pytest

from checkweb.documents.html.prefilter import prefilter
from checkweb.documents.html.tree import anchors_in, contents_of, links_in, parse_html
from tests.conftest import check, faults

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
"""
MISPLACED = "<td id=%>|<tr id=%>|<col id=%>|<form id=%>|<frame src=/%>|<frameset>|<head id=%>|</p <a href=/%>|<! "


def contents(html):
    tree = parse_html(html)
    return {link.written for link in links_in(tree)} | anchors_in(tree)


def contents_when_prefiltered(html):
    found = contents_of(parse_html(prefilter(html)))
    return {*found.hrefs, *(link.written for link in found.others), *found.anchors}


def soups(tags, seed):
    choices, chance, numbers = tags.strip().replace("\n    ", "|").split("|"), random.Random(seed), count()
    while True:
        parts = "".join(chance.choices(choices, k=chance.choice([2, 5, 12, 40]))).split("%")
        yield chance.choice(["", "<p>"]) + "".join(f"{part}{next(numbers)}" for part in parts)


def pages(tags, seed):
    return [(soup + FILLER).encode() for soup in islice(soups(tags, seed), 400)]


@pytest.mark.parametrize("tags", [TAGS, f"{TAGS.strip()}|{MISPLACED}"], ids=["in place", "misplaced"])
@pytest.mark.parametrize("seed", range(2))
def test_it_changes_no_link_or_anchor(tags, seed):
    site = pages(tags, seed)
    for page in site:
        assert contents_when_prefiltered(page) == contents(page), page[: -len(FILLER)]
    assert sum(len(prefilter(page)) < len(page) / 10 for page in site) > len(site) / 5


def test_a_large_page_is_checked_like_a_small_one(site):
    sections = "".join(f"<section id=s{n}><b id=b{n}><a href=#s{n}>x</a></b></section>\n" for n in range(9000))
    site["/"] = f'{sections}<!-- <a href="/old"> --><a href="#b8999">x</a><a href="#b9000">x</a><img src="/lost">\n'
    report = check(site.url)
    assert faults(report, site) == {"/#b9000": "broken missing-fragment", "/lost": "broken not-found"}
    assert [source.line for finding in report.findings for source in finding.sources] == [9001, 9001]
