"""reStructuredText and MyST. Where docutils is installed, it is the judge."""

from importlib.util import find_spec

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checkweb.documents.body import Unreadable
from checkweb.documents.rst.inline import id_for
from checkweb.documents.rst.myst import Myst
from checkweb.documents.rst.syntax import RESTRUCTURED_TEXT, RestructuredText
from tests.conftest import need

BLOCKS = [
    "`a <{}>`__",
    "A `long\ntitle <{}>`__, wrapped.",
    "See http://a.example/{}.",
    "(http://a.example/{})",
    "``http://a.example/{}``",
    "**not `a <{}>`__ link**",
    "x`a <{}>`__",
    "Code::\n\n  `a <{}>`__",
    "Quoted::\n\n> `a <{}>`__\n\nEnd.",
    ">>> print('http://a.example/{}')",
    "- Item::\n\n    code\n\n  `a <{}>`__",
    "1. .. image:: {}",
    ":field: `a\n   <{}>`__",
    "term\n  `a <{}>`__",
    "| `a\n  <{}>`__",
    ".. [#] `a <{}>`__",
    ".. comment\n\n   `a <{}>`__",
    "..\n\n   `a <{}>`__",
    ".. note:: Text::\n\n      code\n\n   `a <{}>`__",
    ".. code:: rst\n\n   `a <{}>`__",
    ".. image:: a.png\n   :target: {}",
    "`anonymous`__\n\n__ http://a.example/\n   {}",
    "+---------+-----+\n| `a      | x   |\n| <{}>`__ | 日  |\n+---------+-----+",
    "+----+---------+\n| 日 | `a      |\n| 本 | <{}>`__ |\n+----+---------+",
    "=====  =====\nx      `a\n       <{}>`__\ny      z\n=====  =====",
]


def destinations_by_docutils(text):
    from docutils.core import publish_doctree

    tree = publish_doctree(text, settings_overrides={"report_level": 5, "syntax_highlight": "none"})
    nodes = tree.findall(lambda node: node.tagname in ("reference", "image") and node.parent.tagname != "literal_block")
    return {node.get("refuri") or node.get("uri") for node in nodes} - {None}


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(BLOCKS), min_size=1, max_size=8))
def test_it_finds_the_links_that_docutils_finds(blocks):
    need("docutils", find_spec("docutils"))
    text = "\n\n".join(block.format(f"p{number}") for number, block in enumerate(blocks)) + "\n"
    links = RESTRUCTURED_TEXT.scan(text).links
    assert {link.written for link in links} == destinations_by_docutils(text)
    assert all("".join(text[slice(*link.span)].split()) == link.written for link in links)


@pytest.mark.parametrize("title", ["1. First step", "Größe & Maß", "snake_case()", "日本語", "Łódź -- 2"])
def test_anchors_are_those_of_docutils(title):
    need("docutils", find_spec("docutils"))
    from docutils.nodes import make_id

    assert id_for(title) == make_id(title)


PIECES = ["\n", "\n\n", "  ", "\t", "\r\n", "a", "日", "`", "_", "::", ".. ", ":doc:", "{doc}", "<", ">", "- ", "|"]
PIECES += ["+--+", "== ==", "====", "note", "image", "toctree", "raw:: html", "```", ":::", "{note}", "---", ":x: "]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_can_be_read(text):
    for syntax in RestructuredText({"doc"}), Myst({"doc"}, links_bare_urls=True):
        assert all(0 <= link.span[0] <= link.span[1] <= len(text) for link in syntax.scan(text).links)
        syntax.as_html(text)


def test_nesting_has_a_limit():
    with pytest.raises(Unreadable):
        RESTRUCTURED_TEXT.scan("".join(f"{' ' * depth}.. note::\n\n" for depth in range(100)))


def test_a_comment_turns_the_next_block_off():
    text = ".. checkweb-ignore\n\n`a <one>`__\n\n`b <two>`__"
    assert [link.written for link in RESTRUCTURED_TEXT.scan(text).links] == ["two"]


def test_only_prose_is_proofread():
    page = RESTRUCTURED_TEXT.as_html("Title\n=====\n\n*One* ``two`` `three <four>`_ :ref:`five`\n\n.. six\n")
    assert page == "<h2>Title</h2>\n<p>One <code>two</code> three <code>five</code></p>"
