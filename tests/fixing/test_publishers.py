"""Under each publisher, a link to a page that has moved is repaired in the publisher's own style."""

from pathlib import Path

import pytest

from tests.conftest import commit, run

TEXT = "A single room costs forty pounds a night, and breakfast is served until ten.\n"
STARLIGHT = "import starlight from '@astrojs/starlight';\nexport default { integrations: [starlight({})] }"

# Its settings, its folder of content, and a link to old.md#prices as it is before and after the move.
PUBLISHERS = {
    "GitHub": ({}, "docs/", "/docs/old.md#prices", "/docs/inn/new.md#rates"),
    "MkDocs": ({"mkdocs.yml": "site_name: Inn"}, "docs/", "old.md#prices", "inn/new.md#rates"),
    "Docusaurus": ({"docusaurus.config.js": "export default {}"}, "docs/", "/docs/old#prices", "/docs/inn/new#rates"),
    "VitePress": ({"docs/.vitepress/config.ts": "export default {}"}, "docs/", "./old#prices", "./inn/new#rates"),
    "Starlight": ({"astro.config.mjs": STARLIGHT}, "src/content/docs/", "/old/#prices", "/inn/new/#rates"),
    "Hugo": ({"hugo.toml": 'baseURL = "/"'}, "content/", "/old/#prices", "/inn/new/#rates"),
    "Hugo's ref": (
        {"hugo.toml": 'baseURL = "/"'},
        "content/",
        '{{< ref "/old.md#prices" >}}',
        '{{< ref "/inn/new.md#rates" >}}',
    ),
    "Jekyll": ({"_config.yml": "title: Inn"}, "", "/old.html#prices", "/inn/new.html#rates"),
    "mdBook": ({"book.toml": "[book]"}, "src/", "old.md#prices", "inn/new.md#rates"),
    "GitBook": ({".gitbook.yaml": "root: ./docs/"}, "docs/", "old.md#prices", "inn/new.md#rates"),
    "Sphinx": ({"docs/conf.py": 'extensions = ["myst_parser"]'}, "docs/", "old.md", "inn/new.md"),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", PUBLISHERS)
def test_a_link_follows_its_page_and_its_section(name):
    settings, content, before, after = PUBLISHERS[name]
    front_matter = "" if name in ("GitHub", "mdBook") else "---\ntitle: Rooms\n---\n"

    def files(page, heading):
        listed = {f"{content}SUMMARY.md": f"- [A](a.md)\n- [Rooms]({page})\n"} if name.endswith("Book") else {}
        return {content + page: f"{front_matter}# Rooms\n\n## {heading}\n\n{TEXT}", **listed}

    commit({**settings, f"{content}a.md": f"{front_matter}[x]({before})\n", **files("old.md", "Prices")})
    Path(content, "old.md").unlink()
    commit(files("inn/new.md", "Rates"))
    result = run("fix", ".", "--write", "--no-external")
    assert (Path(content, "a.md").read_text(), result.returncode) == (f"{front_matter}[x]({after})\n", 0), result.stderr
