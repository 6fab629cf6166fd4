"""MkDocs's sources. The test with the real program is in tests/analysis/origins/test_origins.py."""

from tests.conftest import check, commit, origins
from tests.publishers.conftest import dead_links


def test_its_syntax_its_menu_and_what_it_leaves_out():
    settings = (
        "site_name: Inn\nexclude_docs: /private/\nx: !!python/name:os.exit\nnav:\n  - index.md\n  - Ö: gone1.md\n"
    )
    page = (
        "# Inn\n## Set-up { id=go }\n\n<div markdown>\n## Cards\n[a](gone2.md)\n</div>\n\n#Tight\n\n"
        "[b](#go) [c](#cards) [d](private/x.md) [e](#tight) [f](../README.md) www.example.invalid\n"
    )
    files = {"mkdocs.public.yml": settings, "docs/index.md": page, "docs/private/x.md": "", "README.md": ""}
    assert dead_links(files) == ["../README.md", "gone1.md", "gone2.md", "private/x.md"]


def test_links_that_it_leaves_to_the_browser():
    settings = "site_url: https://inn.example/book/\nplugins:\n- redirects: {redirect_maps: {old.md: b.md}}\n"
    fine = "../../b/#rooms", "/book/b/", "/book/old/", "../../logo.png", "/shop/", "https://inn.example/book/a/page/"
    dead = "../b/", "/book/b/#gone", "/book/gone/", "https://inn.example/book/a/gone/"
    page = "".join(f"[a]({link})\n" for link in (*fine, *dead)) + '<img src="../logo.png">'
    files = {"mkdocs.yml": settings, "docs/a/page.md": page, "docs/b.md": "# Rooms", "docs/logo.png": ""}
    assert dead_links(files) == sorted([*dead, "../logo.png"])


def test_snippets_give_their_anchors_and_plugins_may_give_more():
    files = {
        "mkdocs.yml": "plugins: [{gen-files: {scripts: [gen.py]}}]",
        "gen.py": "open('credits.md')",
        "NEWS.md": "# Release 1",
        "docs/news.md": '--8<-- "NEWS.md"',
        "docs/api.md": "::: inn.rooms",
        "docs/index.md": "[a](news.md#release-1) [b](news.md#gone) [c](api.md#inn.Room) [d](credits.md) [e](gone.md)",
        "docs/b.md": "[a](api.md#gone) [b](#with-pip) [c](#lost) [d](#go)\n\n## :zap: Go\n\n"
        '=== "With pip"\n\n`{% include x %}`',
    }
    assert dead_links(files) == ["#lost", "api.md#gone", "gone.md", "news.md#gone"]


def test_settings_that_cannot_be_read_are_named():
    commit({"mkdocs.yml": "nav: [", "docs/index.md": "[a](gone.md) [b](/route/)"})
    report = check(".")
    assert origins(report) == [("docs/index.md", 1, "gone.md")] and "mkdocs.yml" in " ".join(report.notes)


def test_a_page_that_git_ignores_by_name_is_written_by_a_script():
    page = "[a](cli.md) [b](index.md/#top) [c](gone.md)"
    assert dead_links({"mkdocs.yml": "", ".gitignore": "/docs/cli.md", "docs/index.md": page}) == ["gone.md"]


def test_the_hosts_redirects_count():
    rules = "/old/* /new/:splat\n/away https://else.example/\n/stale /nowhere/\n/* /index.html 200\n"
    page = "[a](/old/b/#rooms) [b](/away) [c](/stale) [d](/old/b/#gone) [e](/gone/)"
    files = {"mkdocs.yml": "site_url: https://inn.example/", "docs/_redirects": rules, "docs/new/b.md": "# Rooms"}
    assert dead_links(files | {"docs/index.md": page}) == ["/gone/", "/old/b/#gone", "/stale"]


def test_what_a_script_puts_together_for_the_build():
    english = {
        "en/mkdocs.yml": "site_name: Inn",
        "en/docs/index.md": "{{ news }}",
        "en/docs/b.md": "",
        "en/docs/i.png": "",
    }
    german = {"de/mkdocs.yml": "INHERIT: ../en/mkdocs.yml", "de/docs/index.md": "[a](b.md) ![b](/i.png) [c](gone.md)"}
    sheets = {f"sheets/docs/p{n}.md": "![a](../logo.png)" for n in range(11)}
    sheets |= {"sheets/mkdocs.yml": "", "sheets/logo.png": "", "sheets/docs/x.md": "![a](../gone.png)"}
    assert dead_links(english | german | sheets) == ["../gone.png", "gone.md"]


def test_a_link_into_another_version():
    settings, page = "site_url: https://inn.example/\n", "[a](/dev/guide/a/) [b](/guide/gone/) [c](gone.md)"
    assert dead_links({"mkdocs.yml": settings, "docs/guide/a.md": page}) == ["/dev/guide/a/", "/guide/gone/", "gone.md"]
    assert dead_links({"mkdocs.yml": settings + "extra: {version: {provider: mike}}"}) == ["/guide/gone/", "gone.md"]
