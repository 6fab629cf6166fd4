"""mdBook's sources."""

import re
import shutil
import subprocess

import pytest

from tests.conftest import check, faults, need
from tests.publishers.conftest import dead_links

FINE = [
    *(
        "sub/index.md",
        "sub/index.html#rooms",
        "sub/",
        "index.html",
        "b.md#own",
        "b.mdx",
        "b.md#same-1",
        "b.md#from-a-part",
    ),
    *("b.md#the-vect-type", "b.md#größe--maß", "b.md#a-term", "b.md#footnote-1", "logo.png", "old.html", "print.html"),
]
DEAD = ["gone.md", "gone.html", "gone.png", "b.md#gone", "unlisted.md", "sub/README.md", "part.md"]
BOOK = {
    "book.toml": '[book]\nsrc = "text"\n[output.html.redirect]\n"/old.html" = "b.html"\n',
    "text/SUMMARY.md": "# Summary\n\n- [A](a.md)\n- [B](./b.md)\n  - [Sub](sub/README.md)\n- [Draft]()\n",
    "text/a.md": "# A\n\n" + "".join(f"[a]({link})\n" for link in (*FINE, *DEAD)),
    "text/b.md": (
        "# B {#own}\n## Same\n## Same\n## The `Vec<T>` type\n## Größe & Maß\n\nA term\n: Its meaning[^1] [c][c]\n\n"
        "[^1]: A note\n\n{{#include sub/part.md}}\n\n{{#include links.md}}\n"
    ),
    "text/sub/README.md": "# Rooms\n",
    "text/sub/part.md": "## From a part\n\n[a](a.md) [b](lost.md)\n",
    "text/links.md": "[c]: absent.md\n",
    "text/unlisted.md": "[a](a.html)\n",
    "text/logo.png": "",
}


def test_each_form_of_link():
    assert dead_links(BOOK) == sorted([*DEAD, "lost.md", "absent.md"])


@pytest.mark.slow
def test_the_sources_have_the_findings_of_the_real_build():
    need("mdbook", shutil.which("mdbook"))
    in_the_sources = {link.replace(".md", ".html") for link in dead_links(BOOK)}
    subprocess.run(["mdbook", "build"], check=True, capture_output=True)
    # These two pages are mdBook's own. One repeats each chapter's links in another form.
    in_the_build = faults(check("book", no_external=True, exclude=[r"/(print|404)\.html"]))
    assert {re.sub(r"http://[^/]+/", "", url) for url in in_the_build} == in_the_sources


def test_the_summary_and_includes():
    page = "```rust\n{{#include ../main.rs:2:5}}\n{{#rustdoc_include ../gone.rs:all}}\n\\{{#include shown.rs}}\n```\n"
    files = {"book.toml": "", "src/SUMMARY.md": "- [A](a%20b.md)\n- [B](gone.md)\n", "src/a b.md": page, "main.rs": ""}
    assert dead_links(files) == ["../gone.rs", "gone.md"]


def test_links_that_leave_the_book():
    page = "[a](../std/index.html) [b](/blog/) [c](../LICENSE) [d](../a.md) [e](/gone.md) [f](api/inn/index.html)"
    files = {"book.toml": "", "src/SUMMARY.md": "[A](a.md)", "src/a.md": page, "LICENSE": ""}
    assert dead_links(files | {"Makefile": "cp -r target/doc book/api"}) == ["../LICENSE", "../a.md", "/gone.md"]


def test_a_preprocessor_may_make_anchors_of_its_notation():
    page = '<Listing number="2-1">\n\n[a](#listing-2-1) [b](#listing-2-9) [c](b.md#any)\n'
    files = {"src/SUMMARY.md": "- [A](a.md)\n- [B](b.md)", "src/a.md": page, "src/b.md": "{{#cmd make}}"}
    assert dead_links(files | {"book.toml": "[preprocessor.listing]"}) == ["#listing-2-9"]


@pytest.mark.parametrize(("pages", "dead"), [(["b", "c"], ["../b.html#gone", "../gone.html"]), (["b"], [])])
def test_a_book_in_a_folder_of_the_one_that_it_links(pages, dead):
    files = {"book.toml": "", "src/SUMMARY.md": "".join(f"- [A]({page}.md)\n" for page in pages)}
    files |= {f"src/{page}.md": "## Rooms" for page in pages}
    page = "[a](../b.html#rooms) [b](../b.html#gone) [c](../c.html) [d](../gone.html) [e](../../std/index.html)"
    assert dead_links(files | {"old/book.toml": "", "old/src/SUMMARY.md": "[A](a.md)", "old/src/a.md": page}) == dead
