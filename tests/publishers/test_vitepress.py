import pytest

from tests.publishers.conftest import dead_links
from tests.publishers.node import PICTURE, assert_sources_agree_with, build, links

SETTINGS = """
import { defineConfig } from 'vitepress'
import { sidebar } from './menus'

export default defineConfig({
  base: '/inn/', srcDir: 'pages', srcExclude: ['**/parts/*'], ignoreDeadLinks: true,
  rewrites: {'en/:rest*': ':rest*'},
  themeConfig: { sidebar: {'/guide/': {base: '/guide/', items: sidebar()}}, docFooter: {prev: false, next: false} },
})
"""
MENUS = "export function sidebar() { return [{text: 'rooms', link: 'rooms'}, {text: 'gone-menu', link: 'gone-menu'}] }"
FINE = (
    *("./rooms", "rooms.md#server-port", "/guide/rooms.html#_1-first-step", "rooms#own", "rooms#a-rarr-b", "/"),
    *("../index.md", "rooms#grosse", "rooms#same-1", "rooms#new", "rooms#from-a-part", "/list.txt", "/floors/1"),
    "rooms#_6-7",
)
DEAD = (
    *("./gone", "/guide/lost.md", "rooms#serverport", "rooms#Server.Port", "rooms#other"),
    *("/en/guide/rooms", "/parts/part", "/gone.txt", "rooms#_42"),
)
SITE = {
    ".vitepress/config.mts": SETTINGS,
    ".vitepress/menus.ts": MENUS,
    "package.json": '{"type": "module", "devDependencies": {"vitepress": "^1.6.4"}}',
    "pages/en/index.md": (
        "---\nlayout: home\nhero:\n  actions:\n    - text: /guide/start\n      link: /guide/start\n"
        "    - text: /gone-button\n      link: /gone-button\n---\n"
    ),
    "pages/en/guide/start.md": links(*FINE, *DEAD),
    "pages/en/guide/rooms.md": (
        "# Rooms\n## server.port\n## 1. First step\n## Other {#own}\n## Grösse\n## Same\n## Same\n"
        "## a &rarr; b\n## {{ 6 * 7 }}\n"
        '## New <Badge text="x" /> :tada:\n\n<!--@include: @/parts/part.md-->\n\n![a](/a.svg) ![b](b.svg)\n'
    ),
    "pages/en/guide/b.svg": PICTURE,
    "pages/parts/part.md": "## From a part\n\n" + links("./start", "#own"),
    "pages/floors/[number].md": "# Floor",
    "pages/floors/[number].paths.js": "export default {paths: () => [{params: {number: '1'}}]}",
    "pages/public/a.svg": PICTURE,
    "pages/public/list.txt": "list",
}
ALL_DEAD = [*DEAD, "gone-menu", "/gone-button"]


def test_routes_anchors_includes_and_menus():
    assert dead_links(SITE) == sorted(ALL_DEAD)


@pytest.mark.slow
def test_the_real_program_agrees():
    build(SITE, "vitepress", "build", "--outDir", "dist")
    assert_sources_agree_with("dist", ALL_DEAD, base_url="https://inn.example/inn/")


def test_version_2_makes_slugs_of_fragments():
    assert "rooms#Server.Port" not in dead_links(SITE | {"package.json": '{"dependencies": {"vitepress": "2.0.0"}}'})


def test_images_and_snippets_that_would_stop_a_build():
    page = '![a](gone.png) <img src="./a.png"> <img src="/a.png">\n\n<<< @/gone.js{2}\n\n```md\n<<< @/example.js\n```\n'
    page += '\n<svg><use href="./a.png?inline#a"/></svg>'
    files = {".vitepress/config.js": "export default {}", "guide/a.md": page, "guide/a.png": ""}
    assert dead_links(files) == ["/a.png", "@/gone.js", "gone.png"]


def test_a_plugin_of_the_sites_own_may_add_headings():
    files = {
        ".vitepress/config.js": "export default {}",
        "vite.config.ts": "import {types} from './types'; export default {plugins: [types()]}",
        "types.ts": "const end = '## All types'; export const types = () => ({transform: text => text + end})",
        "a.md": links("#all-types", "#gone"),
    }
    assert dead_links(files) == ["#gone"]


def test_functions_in_the_settings_leave_room_for_doubt():
    settings = "export default {rewrites: id => id.slice(3), markdown: {anchor: {slugify: s => s}}}"
    files = {
        ".vitepress/config/index.ts": settings,
        "en/rooms.md": "## a.b c\n" + links("/rooms", "/gone", "#ab_c", "#x"),
    }
    assert dead_links(files) == ["#x", "/gone"]
