"""Files that no generator publishes, as the forge shows them."""

from pathlib import Path

import pytest

from checkweb.crawl.roots import sites_for
from checkweb.documents.markup import Link
from checkweb.options import Options
from tests.conftest import check, commit, faults, git, origins, write
from tests.publishers.conftest import dead_links


def test_html_formulas_and_statements():
    page = (
        '<h2 align="center">Getting started</h2>\n\n<a id="one" name="two"></a>\n\n'
        "[a](#getting-started) [b](#one) [c](#two) [d](#gone) $f[x](y)$\n\n$$\nE[X](t)\n$$\n\n"
        '<div data-checkweb-ignore>\n\n[e](absent.md) <img src="absent.png">\n\n</div>\n\n[f](gone.md)\n'
    )
    mdx = "export const first = handlers[0](event)\n\n#### `<Card>` 타입\n\n[a](#card-타입) [b](#lost)\n"
    assert dead_links({"README.md": page, "a.mdx": mdx}) == ["#gone", "#lost", "gone.md"]


def test_a_link_that_climbs_out_must_name_a_page_of_the_forge():
    fine = "../../../issues/4", "../../../../other", "../../v2/guide/b.md", "../../../releases"
    dead = "../../../nowhere/b.md", "../../gone.md", "../../guide/b.md"
    page = "".join(f"[a]({link})\n" for link in (*fine, *dead))
    assert dead_links({"docs/a.md": page, "guide/b.md": ""}) == list(dead)


def test_a_template_is_shown_beside_the_issues():
    page = "[a](../blob/main/README.md) [b](../blob/main/gone.md) [c](../labels) [d](../README.md)"
    assert dead_links({"README.md": "", ".github/pull_request_template.md": page}) == ["../blob/main/gone.md"]


def test_a_wiki_knows_its_pages_by_name():
    git("init")
    git("remote", "add", "origin", "https://github.com/inn/inn.wiki.git")
    page = "[a](first-steps#rooms) [[First Steps]] [[Start|First Steps#gone]] [b](gone) [[gone too]] `[[code]]`"
    assert dead_links({"Home.md": page, "a/First-Steps.md": "# Rooms"}) == ["First Steps#gone", "gone", "gone too"]


def test_links_to_the_default_branch_are_judged_from_the_files():
    git("init", "-b", "main")
    git("remote", "add", "origin", "git@github.com:Inn/inn.git")
    own = "https://github.com/inn/inn"
    links = "blob/main/a.md#rooms", "tree/main/docs", "blob/v1/old.md", "blob/main/gone.md", "blob/main/a.md#gone"
    files = {"README.md": "".join(f"[a]({own}/{link})\n" for link in links), "a.md": "# Rooms", "docs/b.md": ""}
    assert dead_links(files) == [f"{own}/blob/main/a.md#gone", f"{own}/blob/main/gone.md"]
    assert check(".", no_external=True).skipped == {"external": 1}


def test_what_is_not_checked_out_is_skipped():
    modules = '[submodule "lib"]\n\tpath = vendor/lib\n\turl = ./lib\n'
    page = "[a](vendor/lib/LICENSE) [b](b/install.md) [c](b) [d](b/gone.md)"
    commit({"README.md": page, "a/x.md": "", "b/install.md": "", ".gitmodules": modules})
    git("sparse-checkout", "set", "a")
    report = check(".")
    assert (origins(report), report.skipped) == ([("README.md", 1, "b/gone.md")], {"not-checked-out": 3})


@pytest.mark.parametrize("root", [".", "pages/p3.md"])
def test_a_style_that_mostly_fails_in_a_folder_is_an_unknown_convention(root):
    pages = {f"pages/p{n}.md": f"[next](/guide/p{n + 1}) [a](gone{n}.md)" for n in range(6)}
    commit({"README.md": "[a](/gone)", **pages})
    report = check(root)
    assert not [written for *_, written in origins(report) if "guide" in written]
    assert ("pages/p3.md", 1, "gone3.md") in origins(report) and report.skipped["needs-build"]
    assert (("README.md", 1, "/gone") in origins(report)) == (root == ".")


def test_a_translation_may_link_pages_that_only_the_original_has():
    original = {"en/mkdocs.yml": "site_name: Inn", "en/docs/index.md": "", "en/docs/rooms.md": ""}
    assert dead_links(original | {"es/docs/index.md": "[a](rooms.md) [b](gone.md)"}) == ["gone.md"]


def test_one_moved_file_is_no_convention():
    assert len(dead_links({f"docs/p{n}.md": "[a](/setup.md)" for n in range(8)})) == 8


def test_fixtures_and_other_kinds_of_documents_are_counted():
    files = {"README.md": "[a](tests/fixtures/a.md)", "tests/fixtures/a.md": "[b](absent.md)", "notes.org": ""}
    commit(files | {"a.adoc": "xref:gone.adoc[] http://a:b/[text]", "b.qmd": "[c](gone.qmd)"})
    report = check(".")
    assert [written for *_, written in origins(report)] == ["http://a:b/", "gone.qmd"]
    assert all(word in " ".join(report.notes) for word in ("1 file in folders of test fixtures", ".org", ".adoc"))
    assert origins(check("tests/fixtures")) == [("tests/fixtures/a.md", 1, "absent.md")]


def test_symbolic_links(tmp_path):
    write(tmp_path, {"secret.md": "[a](leak)", "repo/docs/real.md": "# Top\n[a](b.md)", "repo/docs/b.md": ""})
    write(tmp_path, {"repo/a.md": "[a](README.md#top) [b](README.md#gone)", "repo/.git/x": ""})
    Path("repo/README.md").symlink_to("docs/real.md")
    Path("repo/out.md").symlink_to("../secret.md")
    assert faults(check("repo")) == {
        "http://repo.localhost/README.md#gone": "broken missing-fragment",
        "http://repo.localhost/out.md": "unverified unreadable",
    }


def test_a_table_that_a_tool_wrote_is_counted_and_not_read():
    table = '<!-- ALL-CONTRIBUTORS-LIST:START - Do not edit -->\n<a href="#content-ann">x</a>\n'
    commit({"README.md": f"{table}<!-- ALL-CONTRIBUTORS-LIST:END -->\n\n[a](#gone)"})
    report = check(".")
    assert (origins(report), report.skipped) == ([("README.md", 5, "#gone")], {"generated-table": 1})


def test_a_project_among_tests_is_a_fixture():
    files = {"README.md": "", "tests/gui/book/mkdocs.yml": "", "tests/gui/book/docs/index.md": "[a](gone.md)"}
    assert (dead_links(files), len(origins(check("tests/gui/book")))) == ([], 1)


def test_the_inputs_beside_snapshots_are_fixtures():
    files = {"tests/format/__snapshots__/a.snap": "", "tests/format/a.md": "[a](gone1.md)"}
    assert dead_links(files | {"tests/format/README.md": "[a](gone2.md)"}) == ["gone2.md"]


def test_absolute_links_are_resolved_as_on_an_https_page():
    assert dead_links({"README.md": "[a](http:/a.example/x) [b](https:/a.example/x)"}) == ["https:/a.example/x"]


def test_a_heading_that_names_its_anchor_is_written_for_a_generator():
    assert dead_links({"a.md": "## Rooms { #own }\n\n[a](#own) [b](#gone)"}) == ["#gone"]


def test_a_home_page_with_front_matter_makes_no_build():
    commit({"index.html": "---\n---\n<a href='{{ x }}'>", "README.md": ""})
    assert check(".").sites[0].kind == "repository"


def test_a_link_to_a_folder_is_respelt_in_its_own_style():
    commit({"README.md": "[a](./guide/)", "guide/a.md": ""})
    [site] = sites_for(["."], Options())
    assert site.respell(Link("./Guide/"), "README.md", site.url_of("guide/")) == "./guide/"


@pytest.mark.parametrize(("index", "dead"), [("_index.md", []), ("index.md", ["../../map.png", "../rooms"])])
def test_hugos_pages_outside_their_site_may_link_from_their_addresses(index, dead):
    files = {f"docs/{index}": "", "docs/map.png": "", "docs/inn/rooms.md": ""}
    page = "![a](../../map.png) [b](../rooms) ![c](../../gone.png) [d](../rooms.md)"
    assert dead_links(files | {"docs/inn/a.md": page}) == sorted([*dead, "../../gone.png", "../rooms.md"])


def test_a_placeholder_that_a_script_fills_in():
    files = {"scripts/notes.py": "text.replace('RELEASE_URL', url)", "notes.md": "[a](RELEASE_URL) [b](OTHER_URL)"}
    assert dead_links(files) == ["OTHER_URL"]


def test_the_inputs_beside_a_tests_expected_outputs_are_not_read():
    files = dict.fromkeys(["tests/compare/a.md", "tests/compare/parts/b.md"], "[a](input)")
    files |= {"tests/compare/expected/a.txt": "", "tests/expected/b.txt": "", "tests/notes/plan.md": "[a](gone.md)"}
    assert dead_links(files) == ["gone.md"]


@pytest.mark.parametrize(("folder", "dead"), [("templates", ["gone.md"]), ("notes", ["gone.md", "{{url}}"])])
def test_a_template_may_leave_a_link_to_be_filled_in(folder, dead):
    assert dead_links({f"{folder}/mail.md": "[a]({{url}}) [b](gone.md)"}) == dead


def test_hugo_reads_the_definitions_that_follow_one_with_a_shortcode():
    commit({"docs/a.md": '[our chat][chat]\n\n[news]: {{< ref "/news" >}}\n[chat]: https://chat.example/'})
    assert [finding.reason for finding in check(".", no_external=True).findings] == ["undefined-reference"]
    commit({"docs/_index.md": ""})
    assert check(".", no_external=True).findings == []


def test_an_unknown_generator_has_its_own_rule_for_anchors():
    page = "## Options\n### envPrefix\n[a](#Options-envPrefix) [b](#gone)"
    assert dead_links({"docs/a.md": page}) == ["#Options-envPrefix", "#gone"]
    assert dead_links({"docs/b.md": " ".join(f"[a](page-{n})" for n in range(5))}) == ["#gone"]


def test_a_few_slips_among_many_files_are_no_convention():
    slips = [f"www.inn.example/{n}" for n in range(5)]
    assert dead_links({"docs/a.md": " ".join(f"[a]({each})" for each in slips)}) == []
    assert dead_links({f"docs/{n}.md": "" for n in range(60)}) == slips
