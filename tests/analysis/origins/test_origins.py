"""From a built page to the line to edit. MkDocs, Sphinx, Hugo and pre-commit are the real ones."""

import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.conftest import check, commit, git, need, origins, run, write
from tests.server import anchors

PROJECT = Path(__file__).parents[3]


def build(module, *arguments):
    need(module, find_spec(module))
    return subprocess.run([sys.executable, "-m", module, *arguments], capture_output=True, text=True, check=True)


@pytest.mark.slow
def test_mkdocs_and_its_own_verdicts():
    page = """# Größe & Maß
`[x](../index.md#gone)` [fine](#groe-ma) [fine](../index.md#own) [fine](../index.md#same_1)

!!! note
    [in a box](../index.md#Our_Prices)

        [code](no.md)

        [code](no.md)

[again][r] [moved](Rooms.md) [outside](../../README.md) [a route](../other/)

[r]: ../index.md#gone
"""
    settings = "site_name: Inn\nvalidation: {anchors: warn}\nmarkdown_extensions: [attr_list, admonition]\n"
    commit(
        {
            "mkdocs.yml": settings + "nav:\n  - index.md\n  - a/b.md\n  - Old: old.md\n",
            ".gitignore": "site/",
            "README.md": "",
            "docs/index.md": "# Inn {#own}\n## Our prices\n## Same\n## Same\n",
            "docs/a/b.md": page,
            "docs/a/rooms.md": "",
        }
    )
    log = build("mkdocs", "build").stderr
    written = origins(check("docs"))
    warned = re.findall(r"contains (?:a|an unrecognized relative) link '([^']*)'", log)
    assert {each for *_, each in written} == set(warned) and written[3:]
    report = check("site", no_external=True)
    assert origins(report) == [*written, ("mkdocs.yml", 7, "old.md")] == origins(check("."))
    fixes = {source.origin.fix for each in report.findings for source in each.sources if source.origin}
    assert "../index.md#our-prices" in fixes


@pytest.mark.slow
def test_sphinx():
    page = "Inn\n===\n\n`One <gone.html>`_ and two_, not ``<gone.html>``.\n\n.. _two: lost.html\n\n"
    write(
        Path(),
        {
            "docs/conf.py": "project = 'Inn'\ntemplates_path = ['_templates']",
            "NEWS.rst": "`Three <news.html>`_",
            "docs/index.rst": page + ".. include:: ../NEWS.rst\n\n.. toctree::\n\n   b\n",
            "docs/b.rst": "B\n=\n\n::\n\n  `One <gone.html>`_\n\n`One <gone.html>`_",
            "docs/_templates/layout.html": '{% extends "!layout.html" %}\n'
            '{% block footer %}<a href="/imprint">x</a>{% endblock %}',
        },
    )
    build("sphinx", "-q", "docs", "docs/_build/html")
    assert origins(check("docs/_build/html", no_external=True)) == [
        ("NEWS.rst", 1, "news.html"),
        ("docs/_templates/layout.html", 2, "/imprint"),
        ("docs/b.rst", 8, "gone.html"),
        ("docs/index.rst", 4, "gone.html"),
        ("docs/index.rst", 6, "lost.html"),
    ]


@pytest.mark.slow
def test_hugo_below_a_base_path():
    need("hugo", shutil.which("hugo"))
    layout = '{{ .Content }}\n<a href="{{ "imprint/" | relURL }}">Imprint</a>'
    write(
        Path(),
        {
            "config.toml": "baseURL = 'https://inn.example/book/'\ndisableKinds = ['taxonomy', 'term', 'RSS']",
            "layouts/_default/single.html": layout,
            "layouts/_default/list.html": "{{ .Content }}",
            "content/_index.md": "[a](/b/)",
            "content/a.md": '---\nslug: first\n---\n[b]({{< relref "b.md#gone" >}})\n[c](../c/)',
            "content/b.md": '---\ntitle: B\n---\n{{< figure alt="x" src="/book/lost.png" >}}',
        },
    )
    subprocess.run(["hugo", "--quiet"], check=True)
    assert origins(check("public", no_external=True)) == [
        ("content/_index.md", 1, "/b/"),
        ("content/a.md", 4, "b.md#gone"),
        ("content/a.md", 5, "../c/"),
        ("content/b.md", 4, "/book/lost.png"),
        ("layouts/_default/single.html", 2, "imprint/"),
    ]


@pytest.mark.parametrize(
    ("settings", "source", "text", "page", "sources"),
    [
        ("docusaurus.config.js", "docs/01-guide/a.mdx", "[Go](./b.md)", "/docs/guide/a", []),
        ("_config.yml", "_posts/2026-01-02-a.md", '[Go]({{ "/b" | relative_url }})', "/2026/01/02/a.html", []),
        ("book.toml", "src/a.md", "[Go](b.md)", "/a.html", []),
        ("other.txt", "text/a.adoc", "xref:b.adoc[Go]", "/a.html", ["text"]),
    ],
)
def test_a_served_page_of_other_generators(site, settings, source, text, page, sources):
    write(Path(), {settings: "", source: f"\n{text}\n"})
    link = "/b" if "relative_url" in text else "b"
    site["/"], site[page] = anchors(page), f"<a href={link}>Go</a>"
    assert [place[:2] for place in origins(check(site.url, sources=sources))] == [(source, 2)]


def test_a_doubt_gives_no_origin_and_a_templates_link_has_one():
    footer = "<a href=/twice.html>x</a><a href=/once.html>x</a>"
    commit(
        {
            "mkdocs.yml": "a: /twice.html\nb: /twice.html\nc: /once.html\n# d: /once.html",
            ".gitignore": "site/",
            **{f"docs/{n}.md": "" for n in "abc"},
            **{f"site/{n}/index.html": footer for n in ".abc"},
        }
    )
    once, twice = check("site").findings
    assert ({each.origin[:2] for each in once.sources}, {each.origin for each in twice.sources}) == (
        {("mkdocs.yml", 3)},
        {None},
    )


@pytest.mark.slow
def test_the_hook_under_pre_commit(tmp_path, monkeypatch):
    need("pre-commit", find_spec("pre_commit"))
    hook = tmp_path / "hook"
    shutil.copytree(PROJECT / "checkweb", hook / "checkweb", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.chdir(hook)
    commit({name: (PROJECT / name).read_bytes() for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml")})
    monkeypatch.chdir(write(tmp_path / "user", {"a.md": "[b](b.md) https://outside.invalid/", "b.md": ""}))
    commit({})
    git("rm", "b.md")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "cache"))
    result = subprocess.run([sys.executable, "-m", "pre_commit", "try-repo", hook], capture_output=True, text=True)
    assert (result.returncode, "on a.md:1" in result.stdout, "1 on other sites" in result.stdout) == (1, True, True)


@pytest.mark.slow
def test_a_build_is_fixed_in_its_sources_in_their_own_style():
    text = "".join(f"Sentence {n} says something of its own.\n" for n in range(12))
    files = {"mkdocs.yml": "site_name: Inn\nnav: [index.md, 'http2.md']", ".gitignore": "site/"}
    commit(files | {"docs/index.md": "[a](http2.md#routing)", "docs/http2.md": f"# H\n## Routing\n{text}[b](index.md)"})
    Path("docs/http2.md").unlink()
    write(Path(), {"docs/advanced/h2.md": f"# H\n## Where requests go\n{text}[b](index.md)"})
    build("mkdocs", "build")
    assert run("fix", "site", "--write", "--no-external").returncode == 0
    assert Path("docs/index.md").read_text() == "[a](advanced/h2.md#where-requests-go)"
    build("mkdocs", "build", "--strict")


@pytest.mark.slow
def test_an_origin_shows_no_password():
    link = "http://ann:hunter2@site.localhost/lost"
    write(Path(), {"mkdocs.yml": "", "docs/index.md": f"[a]({link})", "site/index.html": f"<a href={link}>a</a>"})
    assert "/lost" in (out := run("site", "--format", "json").stdout) and "hunter2" not in out


def test_of_two_generators_the_one_with_the_deeper_content_has_a_file():
    sources = {
        ".gitbook.yaml": "root: ./",
        "SUMMARY.md": "* [A](docs/a.md)",
        "mkdocs.yml": "",
        "docs/a.md": "[a](x.png)",
    }
    write(Path(), sources | {"site/index.html": "", "site/a/index.html": "<a href=../x.png>a</a>"})
    assert origins(check("site", no_external=True)) == [("docs/a.md", 1, "x.png")]
