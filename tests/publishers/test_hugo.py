import shutil
import subprocess
from pathlib import Path

import pytest

from tests.conftest import check, commit, git, need, origins, run
from tests.publishers.builds import broken_texts, page_of
from tests.publishers.conftest import dead_links

SETTINGS = """baseURL = "https://inn.example/"
refLinksErrorLevel = "warning"
refLinksNotFoundURL = "/no-such-page/"
[permalinks]
news = "/:year/:month/:title/"
[markup.goldmark.renderer]
unsafe = true
"""
WORKING = {
    "page": "/docs/rooms/#prices",
    "relative": "../rooms/",
    "repeated heading": "../rooms/#prices-1",
    "own id": "../rooms/#own",
    "signs": "../rooms/#tea--cake-café",
    "html id": "../rooms/#by-hand",
    "section": "/docs/",
    "slug": "/docs/better-name/",
    "url": "/elsewhere.html",
    "alias": "/old/",
    "lower case": "/docs/big-hall/",
    "permalink": "/2020/03/we-open-at-last/",
    "static": "/logo.png",
    "resource": "/docs/tour/map.png",
    "json": "/docs/from-json/",
    "ref": '{{< ref "rooms.md#prices" >}}',
    "ref by name": '{{< relref "opening" >}}',
    "ref with an anchor behind": '{{% relref "/docs/rooms" %}}#own',
    "tag": "/tags/tea/",
}
DEAD = {
    "no page": "/docs/gone/",
    "no anchor": "../rooms/#gone",
    "path of a file": "rooms.md",
    "one level off": "rooms/",
    "name before the slug": "/docs/named/",
    "capitals": "/docs/Big-Hall/",
    "draft": "/docs/draft/",
    "cascaded": "/hidden/a/",
    "folder without an index": "/docs/deep/",
    "text in a bundle": "/docs/garden/notes/",
    "old place of a resource": "/docs/garden/map.png",
    "no ref": '{{< ref "gone.md" >}}',
    "no anchor in a ref": '{{< ref "rooms#gone2" >}}',
    "no anchor behind a ref": '{{< ref "rooms" >}}#gone3',
}
PROJECT = {
    "hugo.toml": SETTINGS,
    "layouts/_default/single.html": "<!doctype html><title>Inn</title>{{ .Content }}",
    "layouts/_default/list.html": "<!doctype html><title>Inn</title><a href='/docs/links/'>all</a>",
    "static/logo.png": "",
    "content/docs/links.md": "---\ntitle: Links\ntags: [tea]\n---\n" + page_of(WORKING | DEAD),
    "content/docs/rooms.md": '## Prices\n## Prices\n## Other {#own}\n## Tea & cake: *Café*\n<p id="by-hand">x</p>',
    "content/docs/named.md": '+++\nSlug = "better-name"\n+++\n',
    "content/docs/moved.md": "---\n\nurl: /elsewhere.html\naliases: [/old/]\n---\n",
    "content/docs/json.md": '{\n"slug": "from-json"\n}\n',
    "content/docs/Big Hall.md": "---\ntitle: Hall\n---\n",
    "content/docs/draft.md": "---\ndraft: true\n---\n[in a draft](/gone/)",
    "content/docs/deep/a.md": "",
    "content/docs/garden/index.md": "---\nslug: tour\n---\n",
    "content/docs/garden/notes.md": "",
    "content/docs/garden/map.png": "",
    "content/hidden/_index.md": "---\ncascade: {draft: true}\n---\n",
    "content/hidden/a.md": "---\ntitle: A\n---\n",
    "content/news/opening.md": "---\ntitle: We open, at last!\ndate: 2020-03-04T23:00:00-08:00\n---\n",
}


@pytest.mark.slow
def test_the_sources_have_the_findings_of_the_real_build():
    need("hugo", shutil.which("hugo"))
    commit(PROJECT)
    in_the_sources = broken_texts(".")
    subprocess.run(["hugo", "--quiet"], check=True)
    assert in_the_sources == broken_texts("public") == set(DEAD)


def test_a_ref_is_placed_inside_its_tag():
    page = '[a]({{< ref "gone.md" >}}) [b][r] <a href="{{< ref "b" >}}#gone">c</a>\n\n[r]: {{< relref gone2 >}}\n'
    files = {"config/_default/hugo.toml": "", "content/a.md": page, "content/b.md": "## Rooms"}
    assert dead_links(files) == ["#gone", "gone.md", "gone2"]


def test_languages_by_folder_and_by_name():
    files = {
        "config/_default/hugo.yaml": "defaultContentLanguageInSubdir: true",
        "config/_default/languages.yaml": "en: {contentDir: english}\nfr: {contentDir: french}\nno: {}",
        "english/a.md": "[a](/fr/b/#prix) [b](/no/c/) [c](/gone/) [d](/en/b/#prix) [e](/) [f](b.md#prices)",
        "english/b.md": "## Prices",
        "french/b.md": '## Prix\n[a]({{< ref "a" >}})',
        "content/c.no.md": "",
    }
    assert dead_links(files) == ["/en/b/#prix", "/gone/", "a"]


def test_mounts_and_a_themes_files():
    mounts = "[{source: ../docs, target: content/manual}, {source: ../generated, target: content/api}]"
    files = {
        "site/hugo.yaml": f"theme: plain\nmodule:\n  mounts: {mounts}",
        "site/themes/plain/static/logo.png": "",
        "docs/a.md": "[a](/manual/b/) [b](/api/any/) ![c](/logo.png) [d](/b/)",
        "docs/b.md": "",
    }
    assert dead_links(files) == ["/b/"]


def test_a_render_hook_takes_the_paths_of_files():
    files = {
        "hugo.toml": "",
        "layouts/_markup/render-link.html": '{{ if eq .Destination "g" }}',
        "content/docs/a.md": "[a](b.md#rooms) [b](g) [c](b.md#gone) [d](gone.md)",
        "content/docs/b.md": "## Rooms",
    }
    assert dead_links(files) == ["b.md#gone", "gone.md"]


def test_a_theme_that_is_not_here_may_have_a_hook():
    commit({"hugo.toml": "theme = 'x'", "content/a.md": "[a](b.md) [b](gone.md) [c](/css/x.css)", "content/b.md": ""})
    report = check(".")
    assert origins(report) == [("content/a.md", 1, "gone.md")] and report.skipped["needs-build"] == 2


def test_anchors_from_shortcodes_and_layouts():
    links = "[a](/b/#term-tea) [b](/b/#main) [c](/b/#shared) [d](/c/#any) [e](/b/#gone)"
    files = {
        "hugo.toml": "",
        "layouts/_default/baseof.html": '<main id="main">',
        "layouts/shortcodes/term.html": '<dt id="term-{{ .Get 0 }}">',
        "content/a.md": links + "\n\n{{< highlight md >}}\n[f](/example/)\n{{< /highlight >}}",
        "content/b.md": '{{< term tea >}}\n{{% include "/parts/one" %}}\n',
        "content/c.md": "{{< unknown >}}",
        "content/parts/one.md": "---\nbuild: {render: never}\n---\n## Shared",
    }
    assert dead_links(files) == ["/b/#gone"]


def test_a_shortcode_makes_its_anchors_from_its_arguments():
    files = {"hugo.toml": "", "layouts/shortcodes/term.html": '<b id="term-{{ .Get "id" }}">'}
    page = '{{< term id="bed" >}} [a](#term-bed) [b](#term-gone) [c](#-baths)\n\n## :bath: Baths'
    assert dead_links(files | {"content/a.md": page}) == ["#term-gone"]


def test_what_adapters_scripts_and_the_host_may_serve():
    files = {
        "hugo.toml": "",
        "layouts/index.redirects": "/latest/* /{{ site.Params.latest }}/:splat",
        "content/.gitignore": "cli*.md",
        "content/v1/_content.gotmpl": '{{ $.AddPage (dict "path" (printf "metrics/%s" .)) }}',
        "content/a.md": "[a](/latest/x/) [b](/cli-run/) [c](/v1/metrics/x/) [d](/v1/gone/) [e](/index.xml)",
    }
    assert dead_links(files) == ["/v1/gone/"]


def test_running_text_has_fewer_links_than_on_github():
    page = "http://localhost:1,http://localhost:2 https://inn.example/b/。 https://inn.example/b/#gone"
    files = {"hugo.toml": "baseURL = 'https://inn.example/'", "content/a.md": page, "content/b.md": "## B"}
    assert dead_links(files) == ["https://inn.example/b/#gone"]


def test_another_programs_settings_are_not_taken_for_hugos():
    files = {"config.toml": "base_url = '/'", ".github/workflows/hugo.yml": "on: push", "content/b.md": ""}
    assert dead_links(files | {"content/a.md": "[a](b.md)"}) == []


@pytest.mark.slow
def test_fix_keeps_a_links_tag_and_style():
    page = '[a]({{< ref "/docs/old.md" >}}#beds) [b](/docs/old/) [c]({{< ref "c" >}}#prices) '
    page += '[d]({{< ref "c#prices" >}})'
    section = "## Prices\n\nA room costs ten coins a night, with breakfast and a bath.\n"
    commit({"hugo.toml": "", "content/a.md": page, "content/docs/old.md": "## Beds\n\nSoft.", "content/c.md": section})
    git("mv", "content/docs/old.md", "content/docs/new.md")
    commit({"content/c.md": section.replace("Prices", "Costs")})
    run("fix", ".", "--write", "--no-external")
    assert Path("content/a.md").read_text() == page.replace("old", "new").replace("prices", "costs")


def test_a_file_that_a_bundle_lacks_is_not_taken_for_one_that_a_script_writes():
    files = {"hugo.toml": "[permalinks]\nblog = '/blog/:year/:slug/'", "Makefile": "lint content/blog/"}
    files["content/blog/opening/index.md"] = "---\ntitle: Open\ndate: 2020-03-04\n---\n![a](map.png) ![b](gone.png)"
    commit(files | {"content/blog/opening/map.png": ""})
    [finding] = check(".").findings
    assert finding.url.endswith("/content/blog/opening/gone.png")


def test_a_shortcode_that_reads_one_file_adds_only_its_anchors():
    files = {"hugo.toml": "", "layouts/shortcodes/why.html": '{{ readFile "parts/why.md" | markdownify }}'}
    files["content/a.md"] = "{{< why >}} [a](#reasons) [b](#gone) [c](#code-3) `anchorLineNos`"
    assert dead_links(files) == []
    assert dead_links({"parts/why.md": "## Reasons"}) == ["#gone"]


def test_a_script_may_import_the_pages_of_a_list():
    files = {"hugo.toml": "", "hack/import.py": "read('imports')", "imports/inn/rules": '"/HELP.md","/support.md"'}
    assert dead_links(files | {"content/a.md": "[a](/support/) [b](/gone/)"}) == ["/gone/"]


def test_a_template_may_write_a_redirect_for_each_name_of_a_list():
    rules = '{{ range slice "faq" "setup" }}\n{{ printf "/docs/%s/*" . }} /docs/2/{{ . }}/:splat\n{{ end }}'
    page = "[a](/docs/faq) [b](/docs/setup/linux/) [c](/docs/gone/) [d](/docs/2/setup/)"
    files = {"hugo.toml": "", "layouts/index.redirects": rules, "content/docs/a.md": page}
    assert dead_links(files) == ["/docs/2/setup/", "/docs/gone/"]
