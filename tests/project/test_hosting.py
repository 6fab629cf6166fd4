"""The expected values are those of netlify-redirector and of @vercel/routing-utils."""

import json

import pytest

from checkweb.model.hosting import Rules
from checkweb.project.hosting import netlify, vercel
from tests.conftest import check, faults, write
from tests.server import anchors

SITE = "https://inn.example"


def target(host, path):
    return next((target for _, target in Rules(host.rules).matching(SITE + path)), None)


@pytest.mark.parametrize(
    ("rule", "targets"),
    [
        ("/*/x/* /t/:splat", {"/a/b/x/c": "/t/a/b", "/a": None}),
        ("/p/:post-id /t/:post-id", {"/p/5": "/t/5", "/p/5/": "/t/5", "/p/": None}),
        ("/p/* /t/:splat 302!", {"/p": "/t/", "/p/a/": "/t/a/", "/pa": None}),
        ("/a(b)$c /t$1 # note", {"/a(b)$c": "/t$1"}),
        ("/a:1 /t", {"/a:1": "/t", "/ab": None}),
        ("/a id=5 /t", {"/a?x=1&id=5": "/t", "/a?id=6": None, "/a": None}),
        ("/a id=:id /t/:id", {"/a?id=5": "/t/5"}),
        ("https://inn.example/a/* /t/:splat", {"/a/b": "/t/b"}),
        ("https://old.example/* https://inn.example/:splat 301!", {"/a": None}),
        ("/a/* 200", {"/a/b": "/a/b"}),
        ("/a /t 302 Country=de", {"/a": None}),
    ],
)
def test_netlifys_rules(rule, targets):
    assert {path: target(netlify.host_in_redirects(rule), path) for path in targets} == targets


@pytest.mark.parametrize(
    ("source", "destination", "targets"),
    [
        ("/a", "/t", {"/a": "/t", "/a/": None}),
        ("/a{/}?", "/t", {"/a": "/t", "/a/": "/t"}),
        ("/a/:rest*", "/t/:rest*", {"/a": "/t/", "/a/b/c": "/t/b/c"}),
        ("/a/:rest+", "/t/:rest", {"/a": None, "/a/b/c": "/t/b/c"}),
        ("/:lang(en|de)?/a", "/t", {"/a": "/t", "/de/a": "/t", "/fr/a": None}),
        ("/a/(.*)", "/t/$1", {"/a/b/c": "/t/b/c"}),
        ("/((?!api/).*)", "/t", {"/a": "/t", "/api/a": None}),
        ("/a{-:n}?.:end", "/:end/:n", {"/a-1.x": "/x/1", "/a.x": "/x/"}),
        ("/a\\(1\\)", "/t", {"/a(1)": "/t"}),
        ("/:a(\\p{L}+)", "/t", {"/1": None}),
    ],
)
def test_vercels_rules(source, destination, targets):
    host = vercel.host_in(json.dumps({"redirects": [{"source": source, "destination": destination}]}))
    assert {path: target(host, path) for path in targets} == targets


def test_a_url_is_tried_only_against_the_rules_that_may_match_it():
    lines = (f"/blog/post-{n} /{n}\n/:lang/page-{n} /{n}\n/index.php id={n} /{n}\n" for n in range(1000))
    rules = Rules(netlify.host_in_redirects("".join(lines)).rules)
    for path in "/blog/post-7", "/de/page-7", "/index.php?id=7":
        assert [target for _, target in rules.matching(SITE + path)] == ["/7"]
    assert rules._compiled.cache_info().currsize < 10


@pytest.mark.parametrize(
    ("settings", "broken"),
    [
        ({}, {"/a/"}),
        ({"out/_redirects": ""}, set()),
        ({"netlify.toml": ""}, set()),
        ({"vercel.json": '{"cleanUrls": false}'}, {"/a", "/a/"}),
        ({"vercel.json": "{}"}, {"/a/"}),
        ({"vercel.json": '{"cleanUrls": true}'}, set()),
        ({"vercel.json": '{"cleanUrls": true, "trailingSlash": true}'}, set()),
        ({"vercel.json": '{"cleanUrls": true, "trailingSlash": false}'}, set()),
    ],
)
def test_the_names_of_a_file(tmp_path, settings, broken):
    links = anchors("/a", "/a/", "/a.html", "/b", "/b/", "/b/index.html")
    write(tmp_path, {"out/index.html": links, "out/a.html": "", "out/b/index.html": ""} | settings)
    assert set(faults(check("out"))) == {f"http://out.localhost{path}" for path in broken}


@pytest.mark.parametrize(("slash", "broken"), [(True, "/a/a.png"), (False, "/b.png")])
def test_relative_links_start_where_the_host_serves_a_page(tmp_path, slash, broken):
    pages = {"index.html": "", "a.html": "<img src=a.png>", "b/index.html": "<img src=b.png>"}
    settings = json.dumps({"cleanUrls": True, "trailingSlash": slash})
    write(tmp_path / "out", pages | {"a.png": "", "b/b.png": "", "vercel.json": settings})
    [finding] = check("out").findings
    assert (finding.url, next(iter(finding.sources)).line) == (f"http://out.localhost{broken}", 1)


def test_a_function_is_counted_as_not_checked(tmp_path):
    write(tmp_path / "out", {"index.html": anchors("/api/a"), "_redirects": "/api/* /.netlify/functions/:splat 200"})
    report = check("out")
    assert (report.findings, report.skipped) == ([], {"host-function": 1})


@pytest.mark.parametrize(
    "settings",
    [
        {"_redirects": "/* /index.html 200!"},
        {"vercel.json": '{"routes": [{"handle": "filesystem"}, {"src": "/(.*)", "dest": "/index.html"}]}'},
    ],
)
def test_an_application_that_answers_every_address(tmp_path, settings):
    report = check(write(tmp_path / "out", {"index.html": anchors("/a/b")} | settings))
    assert (report.findings, report.summary.pages) == ([], 1)


def test_an_error_page_has_a_base_and_links_its_own_heading(tmp_path):
    page = f'<base href="/"><h1 id=lost>Lost</h1>{anchors("#lost", "#nowhere")}'
    write(tmp_path / "out", {"index.html": "<p>", "404.html": page})
    assert list(faults(check("out"))) == ["http://out.localhost/#nowhere"]
