"""Sphinx's sources. Each link that holds "gone" is dead, and no other is."""

import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.conftest import check, commit, faults, need, origins, run
from tests.publishers.conftest import dead_links

INDEX = """\
Inn
===

:doc:`rooms` :doc:`Notes </guide/notes>` :doc:`../rooms` :doc:`gone1` :ref:`The
prices <Our Prices>` :ref:`gone2` :ref:`genindex` :ref:`from-markdown` :ref:`in-a-part` :ref:`!off`
:term:`Suite` :term:`gone3` :download:`menu.txt` :download:`it <gone4.txt>` ``:doc:`code```

`a <rooms.html#our-prices>`__ `b <rooms.html#gone5>`__ `c <gone6.html>`__ `d <_static/map.txt>`__
`e <_static/gone7.txt>`__ `f <search.html>`__ `g <rooms.html#grosze>`__ target_

.. _target: gone8.html

.. image:: logo.*
.. figure:: /gone9.png

   See :doc:`gone10`.

.. note:: See :doc:`gone11`::

      :doc:`code`

   .. literalinclude:: gone12.py

+--------------+---------------+
| :ref:`Prices | :doc:`Lost    |
| <our         | <gone13>`     |
| prices>`     |               |
+--------------+---------------+

.. A comment
   :doc:`comment`

.. code-block:: rst

   :doc:`code`

.. include:: ../NEWS.rst

.. toctree::
   :glob:

   self
   Rooms <rooms.rst>
   guide/*
   gone14
   drafts/gone15
"""
ROOMS = """\
Rooms
=====

.. _our prices:

Größe
-----

.. glossary::

   suite
      Two rooms.

.. include:: parts/part.inc
"""
NOTES = """\
(from-markdown)=
# Notes

## 1. First step

[a](#1-first-step) [b](#first-step) [c](#from-markdown) [d](in-a-part) [e](../rooms.rst) [f](../rooms) [g](/menu.txt)
[h](notes.md#1-first-step) <project:../rooms.rst> {doc}`/rooms` ![i](../logo.svg) `` {doc}`code` ``

[j](gone16.md) [k](#gone17) [l](notes.md#gone18) {ref}`Text <gone19>` ![m](gone20.png)

% [comment](comment.md)

````{note}
:class: wide

[n](gone21.md)

```{image} gone22.png
```
```md
[code](code.md)
```
````

:::{admonition} See [o](gone23.md)
{doc}`gone24`
:::

```{eval-rst}
:doc:`gone25`
```

```{toctree}
---
maxdepth: 1
---
gone26
```
"""
PROJECT = {
    "docs/conf.py": (
        "extensions = ['myst_parser']\nexclude_patterns = ['_build']\nexclude_patterns += ['drafts']\n"
        "html_static_path = ['_static']\nmyst_heading_anchors = 2\nmyst_enable_extensions = ['colon_fence']\n"
    ),
    "docs/index.rst": INDEX,
    "docs/rooms.rst": ROOMS,
    "docs/guide/notes.md": NOTES,
    "docs/parts/part.inc": ".. _in-a-part:\n\nPart\n----\n\n.. image:: logo.svg\n\n:doc:`index` :doc:`gone27`\n",
    "docs/drafts/gone15.rst": "Draft\n=====\n",
    "docs/logo.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>',
    "docs/menu.txt": "",
    "docs/_static/map.txt": "",
    "NEWS.rst": ":doc:`rooms` :ref:`gone28`\n",
}


def numbers(text):
    return sorted({int(number) for number in re.findall(r"gone(\d+)", text)})


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_each_form_of_link(line_end):
    dead = dead_links({name: text.replace("\n", line_end) for name, text in PROJECT.items()})
    assert numbers(" ".join(dead)) == list(range(1, 29)) and len(dead) == 28


@pytest.mark.slow
def test_the_sources_have_the_findings_of_the_real_build():
    """Sphinx warns of the links that it resolves, and leaves the others in the build."""
    need("sphinx and myst-parser", find_spec("sphinx") and find_spec("myst_parser"))
    in_the_sources = dead_links(PROJECT)
    log = subprocess.run([sys.executable, "-m", "sphinx", "-q", "docs", "out"], capture_output=True, text=True).stderr
    in_the_build = [*re.findall(r"(?:WARNING|ERROR).*", log), *faults(check("out", no_external=True))]
    assert [each for each in in_the_build if "gone" not in each] == []
    assert numbers(" ".join(in_the_build)) == numbers(" ".join(in_the_sources))


def test_what_an_extension_may_make_is_skipped():
    conf = (
        "extensions = ['sphinx.ext.autodoc', 'sphinx.ext.autosummary', 'sphinx.ext.autosectionlabel']\n"
        "autosectionlabel_prefix_document = True\ndef setup(app): open('credits.rst', 'w')\n"
    )
    page = (
        "Inn\n===\n\n:doc:`stubs/inn.Room` :doc:`credits` :doc:`made/page` :doc:`gone1` :ref:`in-a-docstring`\n"
        ":ref:`index:inn` :ref:`index:gone2` `a <api.html#inn.Room>`__ `b <#gone3>`__\n"
        "`c <api.html#in-a-docstring>`__ `d <api.html#module-inn>`__ `e <api.html#gone-room>`__\n"
    )
    files = {
        "docs/conf.py": conf,
        "docs/index.rst": page,
        "docs/api.rst": ".. autosummary::\n   :toctree: stubs\n\n   inn.Room\n\n.. automodule:: inn\n",
        ".gitignore": "docs/made/*.rst\n",
        "inn.py": '"""\n.. _in-a-docstring:\n"""',
    }
    assert dead_links(files) == ["#gone3", "api.html#gone-room", "gone1", "index:gone2"]


@pytest.mark.parametrize(
    ("setting", "dead"),
    [("", ["gone"]), ("intersphinx_disabled_reftypes = ['*']", ["f-strings", "gone"])],
)
def test_another_project_may_have_a_label(setting, dead):
    conf = f"project = 'Inn'\nintersphinx_mapping = {{'python': ('https://python.example/', None)}}\n{setting}"
    page = ":ref:`f-strings` :ref:`python:f-strings` :doc:`python:library/re` :doc:`gone`"
    assert dead_links({"docs/conf.py": conf, "docs/index.rst": page}) == dead


def test_a_label_without_a_project_is_suspect_where_the_others_have_one():
    page = ":ref:`python:a` :ref:`python:b` :doc:`python:c` :ref:`gone`"
    commit({"conf.py": "intersphinx_mapping = {'python': ('https://python.example/', None)}", "index.rst": page})
    assert faults(check(".")) == {"gone": "warning foreign-label"}


def test_a_label_that_is_close_to_one_of_the_projects_is_suspect():
    labels = ".. _guest-rooms:\n.. _version-1.2:\n\nRooms\n=====\n\n"
    page = labels + ":ref:`guest-room` :ref:`version-1.3` :ref:`tut-venv`"
    commit({"conf.py": "intersphinx_mapping = {'python': ('https://python.example/', None)}", "index.rst": page})
    assert faults(check(".")) == {"guest-room": "warning foreign-label"}


@pytest.mark.parametrize("conf", ["from shared import *", "project = (", "a = 'x'\n" + "a = a + a\n" * 60 + "exec(a)"])
def test_settings_that_cannot_be_worked_out(conf):
    files = {"docs/conf.py": conf, "docs/index.rst": ":doc:`notes` :ref:`label` :doc:`gone`", "docs/notes.md": ""}
    assert dead_links(files) == ["gone"]


def test_one_conf_py_for_several_manuals():
    files = {"docs/conf.py": "project = 'Inn'", "docs/user/index.rst": ":doc:`/index` :doc:`/staff`"}
    assert dead_links(files | {"docs/dev/index.rst": ":doc:`/staff`", "docs/dev/staff.rst": ""}) == ["/staff"]


def test_a_link_in_markdown_may_name_an_object():
    page = "```{confval} rooms\n```\n\n[](Guest.first_name) [](#Guest) [a](#rooms) [](Gone) [b](#gone)"
    code = "\nclass Guest:\n    first_name: str\n"
    assert dead_links({"docs/conf.py": "", "docs/index.md": page, "inn.py": code}) == ["#gone", "Gone"]


def test_conf_py_is_never_run():
    assert dead_links({"conf.py": "open('ran', 'w')", "index.rst": ":doc:`gone`"}) == ["gone"]
    assert not Path("ran").exists()


def test_links_for_the_dirhtml_builder():
    page = "`a <../rooms/#prices>`__ `b <../rooms/#gone>`__"
    files = {"conf.py": "", "index.rst": "", "page.rst": page, "rooms.rst": "Prices\n======\n"}
    assert dead_links(files) == ["../rooms/#gone"]


@pytest.mark.slow
def test_extlinks_are_expanded():
    commit({"conf.py": "base = 'https://a.example'\nextlinks = {'pr': (f'{base}/%s', '#%s')}", "index.rst": ":pr:`7`"})
    assert run("links", "index.rst").stdout.split() == ["https://a.example/7"]


def test_a_readme_as_github_shows_it():
    readme = (
        "Inn\n===\n\n`a <docs/b.rst#our-rooms>`_ `b <gone.rst>`_ `c <#gone>`_ `Inn`_ `lost name`_ :doc:`text`\n\n"
        ".. |logo| image:: gone.png\n   :target: LICENSE\n"
    )
    commit({"README.rst": readme, "docs/b.rst": "Our rooms\n---------\n", "LICENSE": ""})
    report = check(".")
    assert [written for *_, written in origins(report)] == ["#gone", "gone.rst", "gone.png"]
    assert origins(report, "warning") == [("README.rst", 4, "lost name")]


def test_a_term_or_a_document_that_is_close_to_one_of_the_projects_is_suspect():
    conf = "intersphinx_mapping = {'python': ('https://python.example/', None)}\nintersphinx_disabled_reftypes = []"
    conf += "\nextensions = ['myst_parser']"
    page = ".. glossary::\n\n   guest room\n      A room.\n\n"
    page += ":term:`guest rooms` :term:`iterator` :doc:`price` :doc:`faq`"
    commit({"conf.py": conf, "index.rst": page, "prices.rst": "", "notes.md": "[a](pricess) [b](tut-venv)"})
    assert faults(check(".")) == dict.fromkeys(["guest rooms", "price", "pricess"], "warning foreign-label")


def test_a_label_that_an_extension_may_write_is_suspect_only_if_it_is_very_close():
    page = ".. _debugging_modules:\n\nModules\n=======\n\n:ref:`debug_module` :ref:`debugging-modules`"
    commit({"conf.py": "extensions = ['sphinx_antsibull_ext']", "index.rst": page})
    assert faults(check(".")) == {"debugging-modules": "warning foreign-label"}


def test_an_extension_that_writes_pages_adds_no_image_to_a_folder_of_images():
    page = ".. image:: maps/gone.png\n.. image:: plots/made.png\n"
    files = {"conf.py": "extensions = ['sphinx_gallery.gen_gallery']", "index.rst": page, "maps/town.png": ""}
    assert dead_links(files) == ["maps/gone.png"]
