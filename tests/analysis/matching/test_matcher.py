import random
from contextlib import closing

import pytest

from checkweb.analysis.matching.matcher import Matcher, Pages
from checkweb.storage.spool import Spool
from tests.prose import edited, prose, themed

SITE = "https://site.example"


def matches(old, new):
    """Both map a path to a heading and a body. Each site gets a theme of its own, and some unrelated pages."""

    def pages(theme, site):
        site = site | {f"/{theme}{number}": ("", prose(f"{theme}{number}")) for number in range(8)}
        sources = {SITE + path: themed(theme, *page) for path, page in site.items()}
        return Pages(sources, sources.get)

    with closing(Spool()) as spool:
        matcher = Matcher(pages("old", old), pages("new", new), spool)
        found = {path: matcher.match(SITE + path).url for path in old}
    return {path: url.removeprefix(SITE) for path, url in found.items() if url}


def test_a_new_theme_a_new_title_and_editing_do_not_matter():
    old = {f"/a{n}": (f"Before {n}", prose(n)) for n in range(40)}
    new = {f"/b{n}": (f"After {n}", edited(prose(n, 5), 0.05, n) + prose(-n - 1, 1)) for n in range(40)}
    assert matches(old, new) == {f"/a{n}": f"/b{n}" for n in range(40)}


def test_a_namesake_with_other_text_is_no_match():
    assert matches({"/a/rooms": ("Rooms", prose(1))}, {"/b/rooms": ("Rooms", prose(2))}) == {}


def test_a_namesake_may_have_been_edited_more():
    old = {"/a/rooms": ("Rooms", prose(1))}
    rewritten = prose(1, 2) + prose(2, 4)
    assert matches(old, {"/b/rooms.html": ("Where to sleep", rewritten)}) == {"/a/rooms": "/b/rooms.html"}
    assert matches(old, {"/b/beds": ("Where to sleep", rewritten)}) == {}


def test_what_a_section_shares_makes_no_match():
    letter = prose("letter", 12)
    old = {f"/shop/{name}": (name, letter + prose(name, 1)) for name in ("kept", "dropped")}
    new = {f"/store/{name}": (name, letter + prose(name, 1)) for name in ("kept", "added")}
    assert matches(old, new) == {"/shop/kept": "/store/kept"}


def test_each_version_finds_its_own():
    old = {f"/v{n}/install": ("Install", prose("install") + prose(n, 1)) for n in range(3)}
    new = {f"/{name}/install": ("Install", prose("install") + prose(n, 1)) for n, name in enumerate("abc")}
    assert matches(old, new) == {"/v0/install": "/a/install", "/v1/install": "/b/install", "/v2/install": "/c/install"}


def test_a_post_is_not_taken_for_a_list_that_quotes_it():
    lists = {"/tag": ("Tag", prose("post")), "/news": ("News", prose("post") + prose("other"))}
    found = matches({"/post": ("Post", prose("post")), **lists}, {"/renamed": ("Post", prose("post")), **lists})
    assert found["/post"] == "/renamed"


def test_copies_are_told_apart_only_by_their_names():
    page = "Rooms", prose(1)
    assert matches({"/rooms": page}, {"/x": page, "/y": page}) == {}
    assert matches({"/rooms": page}, {"/x": page, "/inn/rooms/": page}) == {"/rooms": "/inn/rooms/"}
    assert matches({"/x": page, "/y": page}, {"/rooms": page}) == {"/x": "/rooms", "/y": "/rooms"}


def test_scripts_without_spaces():
    def han(seed):
        return "".join(chr(code) for code in random.Random(seed).choices(range(0x4E00, 0x5000), k=200))

    assert matches({"/a": ("", han(1)), "/b": ("", han(2))}, {"/c": ("", han(3)[:20] + han(1)[30:])}) == {"/a": "/c"}


def test_pages_without_text_match_nothing():
    assert matches({"/a": ("", "<img src=a.png>")}, {"/b": ("", "<img src=b.png>")}) == {}


@pytest.mark.parametrize("seed", range(10))
def test_no_page_is_ever_matched_with_a_stranger(seed):
    dice = random.Random(seed)
    forms = [prose(f"form{n}", dice.randrange(10)) for n in range(3)]

    def page(n):
        return f"Page {n}", forms[n % 3] + prose(n, 1 + n % 4)

    old = {f"/a{n}": page(n) for n in dice.sample(range(60), 40)}
    new = {f"/b{n}": page(n) for n in dice.sample(range(60), 40)}
    assert matches(old, new) == {path: f"/b{path[2:]}" for path in old if f"/b{path[2:]}" in new}


def test_a_copy_about_something_else_is_no_match():
    def page(model):
        return f"The {model}", "".join(f"<p>{model}</p>{prose(n, 1)}" for n in range(6))

    assert matches({"/a": page("gx1")}, {"/b": page("lx2")}) == {}


def test_a_heading_that_every_page_has_says_nothing():
    old = {f"/a{n}": ("Inn", prose(f"a{n}")) for n in range(12)} | {"/x": ("Inn", prose(1, 2) + prose(2, 4))}
    new = {f"/b{n}": ("Inn", prose(f"b{n}")) for n in range(12)} | {"/y": ("Inn", prose(1, 2) + prose(3, 4))}
    assert matches(old, new) == {}
