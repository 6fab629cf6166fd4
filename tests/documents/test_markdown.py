"""Markdown, MDX, notebooks and other text, as files and as a repository."""

import json
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import checkweb
from checkweb.documents.markdown.dialect import MARKDOWN, MDX
from checkweb.publishers.slugs import ascii_slug, github_slug, numbered
from tests.conftest import check, commit, faults, git, origins, run, write

FORMS = [
    "[é]({})",
    '![a]({} "t](u)")',
    "[![a](i.png)]({})",
    "[a](<{}>)",
    "> - [a\n>   b]({})",
    "[a][R%]\n\n[r%]:\n  {}",
    '<img alt="é"\n src="{}">',
    "| a |\n| - |\n| [a]({}) |",
    "# [a]({})",
    "x[^%]\n\n[^%]: [a]({})",
]
DECOYS = [
    "`[a]({})`",
    "    [a]({})",
    "```\n[a]({})\n```",
    "<!-- [a]({}) -->",
    "<!-- checkweb-ignore -->\n[a]({})",
    "\\[a]({})",
]


@given(
    st.lists(st.tuples(st.sampled_from(FORMS + DECOYS), st.sampled_from(["a.md", "ü.md#x", "a&amp;b", "a(1)"]))),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_each_link_is_found_with_its_own_text(parts, line_end):
    blocks = (form.replace("%", str(n)).format(link) for n, (form, link) in enumerate(parts))
    text = "\n\n***\n\n".join(["---\nsee: '[a](b)'\n---", *blocks]).replace("\n", line_end)
    found = [text[slice(*each.span)] for each in MARKDOWN.scan(text).links if each.written != "i.png"]
    assert found == [link for form, link in parts if form in FORMS]


LINES = [
    *("", "text", "a *b* `é`", "`open", "[open", "- item", "1. one", "  within", "    code", "   ", "> quote", "***"),
    *("[a](b)", "  [a](ü)", "    [a](b)", "[r]", "[r]:", "[r]: b", "[x][y]", "x[^1]", "[^1]: note", "www.a.example"),
    *("http://a.example", "# H", "    # H", "===", "-", "--- ", "```", "  ```", "~~~", "| a |", "|:-|", "$[a](m)$"),
    *("<!--", "-->", "<pre>", "</pre>", "<div>", '<a id="i">', '<img src="s">', "<!-- checkweb-ignore -->"),
    *(
        "![a](<b c>)",
        "[![i](j%20ü)](k?a&b)",
        "(https://a.example/__x__.py).",
        "## `a` & ![b](c) [d](e)",
        "<a@b.example>",
    ),
]


LINES_WITH_TAGS = [
    *('- <Card href="c" />', 'a <a href="d">', '<img src="e" />', '`<a href="f">`', "`open", "shut`", "$x", "y$"),
    *("<!-- note", "note -->", "```\n<a href='g'>\n```", "    deep", "www.a.example [two\nlines](https://b.example/)"),
]


@pytest.mark.parametrize(("dialect", "lines"), [(MARKDOWN, LINES), (MDX, LINES), (MDX, LINES_WITH_TAGS)])
def test_a_skim_finds_what_a_scan_finds(dialect, lines):
    def essence(markup):
        return {link[:2] for link in markup.links}, sorted(heading[:2] for heading in markup.headings), markup.ids

    chance = random.Random(1)
    for line_end in ["\n", "\r\n"] * 1500:
        text = "".join(line + line_end * chance.choice([1, 2, 2]) for line in chance.choices(lines, k=6))
        assert essence(dialect.skim(text)) == essence(dialect.scan(text)), text
        for link in dialect.skim(text).links:
            placed = [each for each in dialect.scan(text).links if each[:2] == link[:2]]
            assert [each for each in dialect.place(text, [link]) if each.form == link.form] == placed, text


def test_bare_urls_end_where_github_ends_them():
    text = 'See https://a.example/__init__.py.\n\n| a |\n| - |\n|https://b.example/x|\n\n"www.c.example" 见https://d.example/(y))'
    wanted = ["https://a.example/__init__.py", "https://b.example/x", "https://d.example/(y)"]
    assert [link.written for link in MARKDOWN.scan(text).links] == wanted


def test_a_file_is_located_as_utf8_whatever_charset_it_mentions(tmp_path):
    write(tmp_path, {"a.md": '<meta charset="latin-1">\n\né [a](ü.md)'})
    [source] = check(tmp_path).findings[0].sources
    assert (source.origin.line, source.origin.column, source.origin.written) == (3, 7, "ü.md")


def test_anchors_of_headings():
    headings = ["🚀 Start", "Größe (kg)", "A & B", "Same", "Same", "Same-1", "हिन्दी"]
    assert set(numbered(map(github_slug, headings))) == {
        "-start",
        "größe-kg",
        "a--b",
        "same",
        "same-1",
        "same-1-1",
        "हिन्दी",
    }
    assert list(numbered(map(ascii_slug, headings), "_", [""])) == [
        "start",
        "groe-kg",
        "a-b",
        "same",
        "same_1",
        "same-1",
        "_1",
    ]


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_repository_as_its_forge_shows_it(encoding):
    good = "docs", "docs#use", "/docs/README.md#Use", "../../issues", "x.py#L1-L2", "page.html#any", "#user-content-top"
    bad = "docs/readme.md", "docs#not", "x.py#L3", "built/a.txt", "page", "htps://a.example"
    text = (
        "# Top\r\n"
        + "".join(f"[a]({link})\r\n" for link in (*good, *bad))
        + "[a][undefined] m[i][j] [two\r\nlines][]\r\n\r\n[two lines]: docs"
    )
    files = {
        "README.md": text.encode(encoding),
        "docs/README.md": "Use\n---",
        "x.py": "1\n2\n",
        "page.html": "<a href=no>",
    }
    commit(files | {".gitignore": "built/", "built/a.txt": "", "built/b.md": "[a](no)"})
    report = check(".")
    assert [written for *_, written in origins(report)] == list(bad)
    assert origins(report, "warning") == [("README.md", 15, "[a][undefined]")]
    assert report.sites[0].kind == "repository"
    assert "localhost" not in run(".", "--all").stdout and "repository" in report.notes[0]


@pytest.mark.slow
def test_named_files_are_read_and_the_others_give_only_anchors(monkeypatch):
    commit(
        {
            "a/one.md": "[x](../b.md#here) [y](/B.md)",
            "b.md": "# Here\n[z](no)",
            "c.txt": "See (http://[bad).",
            "d.md": "[z](no)",
        }
    )
    monkeypatch.chdir("a")
    report = check(["one.md", "../c.txt"])
    assert origins(report) == [("../c.txt", 1, "http://[bad"), ("one.md", 1, "/B.md")]
    assert report.findings[-1].sources[0].origin.fix == "/b.md"
    assert run("links", "one.md").stdout.split()[:2] == ["../b.md#here", "../B.md"]


def test_mdx_and_notebooks_and_files_that_cannot_be_read(tmp_path):
    cells = [
        {"cell_type": "code", "source": "[a](code)"},
        {
            "cell_type": "markdown",
            "metadata": {"source": 1},
            "source": ["# My Part\n", "`no` [a](#My-Part)\n", "[é](no) ![a](attachment:a.png)"],
        },
    ]
    write(
        tmp_path,
        {
            "a.mdx": 'import X from "./x"\n\n<Tabs>\n    <Card\n      href="gone" />\n    [a](lost)\n</Tabs>\n'
            "{/* [a](no) */}",
            "n.ipynb": json.dumps({"cells": cells}, indent=1),
            "bad.ipynb": "{",
            "binary.md": b"\0\1",
        },
    )
    report = check(".")
    assert origins(report) == [("a.mdx", 5, "gone"), ("a.mdx", 6, "lost"), ("n.ipynb", 15, "no")]
    assert (report.summary.unverified, [gap.reason for gap in report.gaps]) == (2, ["unreadable"])


def test_changed_requests_only_the_changed_files_outside_links(other):
    commit({"a.md": f"{other.url}/old [b](b.md)", "b.md": ""})
    git("rm", "b.md")
    write(Path(), {"new.md": f"<{other.url}/new>."})
    report = check(".", changed="HEAD", allow_private=True)
    assert (origins(report), report.skipped) == (
        [("a.md", 1, "b.md"), ("new.md", 1, other.url + "/new")],
        {"unchanged": 1},
    )
    for revision in "no-such", "--output=x":
        with pytest.raises(checkweb.CheckError, match="revision"):
            check(".", changed=revision)


def test_a_baseline_and_a_state_serve_a_repository():
    commit({"a.md": "[a](no)", "b.md": "[a](nor)"})
    check(".", baseline="b.json", update_baseline=True, state="s.db")
    check("a.md", baseline="b.json", update_baseline=True)
    report = check(".", baseline="b.json", state="s.db")
    assert (report.exit_code, len(faults(report)), report.since_last_run) == (0, 2, ([], []))


def test_one_call_fails_a_test_with_the_report(tmp_path):
    write(tmp_path, {"a.md": "\n[a](no)", "b.md": "[a](a.md)"})
    checkweb.assert_no_broken_links("b.md")
    with pytest.raises(AssertionError, match=r"on a\.md:2"):
        checkweb.assert_no_broken_links("a.md")


@pytest.mark.parametrize("rubble", ["[a][b] `x` ", "{/* ", "[", "> "])
def test_markup_that_never_ends_does_not_hang_the_check(tmp_path, rubble):
    write(tmp_path, {"a.mdx": "[a](no)\n\n" + rubble * 40_000})
    assert origins(check("a.mdx")) == [("a.mdx", 1, "no")]


def test_a_tag_at_the_start_of_an_item_makes_no_code_of_it():
    text = '- <Badge kind="new" /> [a](one)\n  1. <a href="two">b</a>\n\n> <Icon /> [c](three)'
    assert [text[slice(*link.span)] for link in MDX.scan(text).links] == ["one", "two", "three"]


def test_an_image_whose_label_is_its_description_is_defined():
    assert [link.written for link in MARKDOWN.scan("![map][] ![key][]\n\n[map]: m.png").links] == ["m.png", "[key][]"]
