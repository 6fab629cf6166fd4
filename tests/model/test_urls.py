"""Seeded properties of resolving links and of writing them."""

from contextlib import suppress

from hypothesis import example, given
from hypothesis import strategies as st

from checkweb.analysis.restyle import rewritten
from checkweb.model.urls import resolve, resolve_all, without_userinfo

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
