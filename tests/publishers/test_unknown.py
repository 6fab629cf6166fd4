"""Generators that checkweb recognises without knowing their rules."""

import pytest

from checkweb.documents.markdown.dialect import MARKDOWN
from checkweb.publishers.settings import FrontMatter
from tests.conftest import check, commit, origins


@pytest.mark.parametrize("settings", ["next.config.mjs", "astro.config.mjs", "_quarto.yml", ".vuepress/config.js"])
def test_only_what_holds_for_all_generators_is_checked(settings):
    page = "[a](/route/) [b](../route) [d](gone.md) [e](#own) [f](#not)\n## Part {#own}"
    commit({settings: "", "content/a.md": page, "README.md": "![a](gone.png)"})
    report = check(".")
    assert [written for *_, written in origins(report)] == ["gone.png", "#not", "gone.md"]
    assert report.skipped == {"needs-build": 2} and any("check its build" in note for note in report.notes)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_front_matter_with_any_line_ends(line_end):
    text = "---\ndraft: true\nslug: rooms\naliases: [a, b]\n---\nText".replace("\n", line_end)
    front_matter = FrontMatter(MARKDOWN.skim(text).front_matter)
    values = front_matter.flag("draft"), front_matter.text("slug"), front_matter.texts("aliases")
    assert values == (True, "rooms", ["a", "b"])
