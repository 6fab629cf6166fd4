import pytest

from tests.publishers.conftest import dead_links
from tests.publishers.node import PICTURE, assert_sources_agree_with, build, links

DOCS = "src/content/docs"
SETTINGS = """
import { defineConfig } from 'astro/config'
import starlight from '@astrojs/starlight'

const locales = {root: {label: 'English', lang: 'en'}, fr: {label: 'Français'}}
export default defineConfig({
  redirects: {'/old': '/guide/rooms/'},
  integrations: [starlight({
    title: 'Inn', locales, favicon: '/a.svg', pagefind: false, pagination: false, disable404Route: true,
    sidebar: ['guide/rooms', {label: '/gone-menu/', link: '/gone-menu/'}],
  })],
})
"""
COLLECTIONS = """
import { docsLoader } from '@astrojs/starlight/loaders'
import { docsSchema } from '@astrojs/starlight/schema'
import { defineCollection } from 'astro:content'

export const collections = {docs: defineCollection({loader: docsLoader(), schema: docsSchema()})}
"""
FINE = (
    *("#_top", "../rooms/#prices", "/guide/rooms#prices-1", "/guide/rooms/#from-a-part", "/elsewhere/", "/old/", "/"),
    *("/guide/v12-notes/", "/fr/guide/rooms/#prices", "/fr/guide/v12-notes/#un", "/app/", "/floors/1/", "/a.svg"),
    *("../rooms/#ab-c", "../rooms/#a--b"),
)
DEAD = (
    *("./rooms/", "../rooms.mdx", "/guide/rooms/#gone", "/moved/", "/draft/", "/guide/_part/", "/de/guide/rooms/"),
    *("/fr/guide/v12-notes/#one", "/gone.svg"),
)


def page(text="", front_matter=""):
    return f"---\ntitle: Inn\n{front_matter}---\n{text}\n"


SITE = {
    "astro.config.mjs": SETTINGS,
    "package.json": '{"type": "module"}',
    "src/content.config.ts": COLLECTIONS,
    f"{DOCS}/index.md": page("", "hero:\n  actions:\n    - text: /gone-button/\n      link: /gone-button/\n"),
    f"{DOCS}/guide/start.md": page(links(*FINE, *DEAD)),
    f"{DOCS}/guide/rooms.mdx": page(
        "import Part from './_part.md'\n\n## Prices\n## Prices\n## <code>a</code>.b c\n## a -- b\n\n<Part/>"
    ),
    f"{DOCS}/guide/_part.md": "## From a part",
    f"{DOCS}/guide/V1.2 Notes.md": page("## One"),
    f"{DOCS}/fr/guide/V1.2 Notes.md": page("## Un"),
    f"{DOCS}/moved.md": page("", "slug: elsewhere\n"),
    f"{DOCS}/draft.md": page(links("/nowhere/"), "draft: true\n"),
    "src/pages/app.astro": "<p>App</p>",
    "src/pages/floors/[number].astro": "---\nexport const getStaticPaths = () => [{params: {number: '1'}}]\n---\n1",
    "public/a.svg": PICTURE,
}
ALL_DEAD = [*DEAD, "/gone-menu/", "/gone-button/"]


def site(settings="", options=""):
    start = "import starlight from '@astrojs/starlight'\nimport links from 'rehype-relative-links'\n"
    return {"astro.config.ts": f"{start}export default {{integrations: [starlight({{{options}}})], {settings}}}"}


def test_routes_anchors_languages_and_menus():
    assert dead_links(SITE) == sorted(ALL_DEAD)


@pytest.mark.slow
def test_the_real_program_agrees():
    build(SITE, "astro", "build")
    assert_sources_agree_with("dist", ALL_DEAD)


def test_images_are_files():
    files = {
        "tsconfig.json": '{"compilerOptions": {"paths": {"~/*": ["./src/*"]}}, /* aliases */}',
        f"{DOCS}/a.md": page("![a](../../a.png) ![b](~/a.png) ![c](~/gone.png) ![d](gone.png) ![e](@other/b.png)"),
        "src/a.png": "",
    }
    assert dead_links(site() | files) == ["gone.png", "~/gone.png"]


def test_links_spell_out_the_base_but_the_sidebar_does_not():
    settings = site("base: process.env.CI ? '/inn' : '/'", "sidebar: [{link: '/a/'}, {slug: 'gone'}]")
    assert dead_links(settings | {f"{DOCS}/a.md": page(links("/inn/a/", "/inn/lost/"))}) == ["/inn/lost/", "gone"]


def test_a_route_of_the_sites_own_may_show_more_than_a_source():
    files = {
        f"{DOCS}/cli/run.md": page(),
        "src/pages/cli/[name].astro": "",
        f"{DOCS}/a.md": page(links("/cli/run#all", "#b")),
    }
    assert dead_links(site() | files) == ["#b"]


def test_a_route_may_publish_each_pages_text():
    files = {"src/pages/[...slug].md.ts": "", f"{DOCS}/a.md": page(links("/a.md", "/gone.md"))}
    assert dead_links(site() | files) == ["/gone.md"]


def test_a_plugin_may_let_links_name_files():
    files = {f"{DOCS}/a.md": page(links("./b.md#one", "./b.md#gone", "./gone.md")), f"{DOCS}/b.md": page("## One")}
    assert dead_links(site("markdown: {rehypePlugins: [links]}") | files) == ["./b.md#gone", "./gone.md"]


def test_a_rewritten_link_is_judged_though_a_script_may_write_its_address():
    settings = site("markdown: {rehypePlugins: [links]}") | {".gitignore": f"{DOCS}/guide/a/"}
    files = {f"{DOCS}/guide/a.md": page(links("./b.md#one", "./b.md#gone")), f"{DOCS}/guide/b.md": page("## One")}
    assert dead_links(settings | files) == ["./b.md#gone"]


def test_a_component_that_renders_markdown_may_make_any_anchor():
    component = "---\nconst md = await createMarkdownProcessor()\n---\n<Fragment set:html={code} />"
    files = {"src/components/Rights.astro": component, f"{DOCS}/a.mdx": page("<Rights />\n\n" + links("#table"))}
    assert dead_links(site() | files) == []
