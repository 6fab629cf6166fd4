"""Generators that checkweb recognises without knowing their rules."""

import pytest

from tests.conftest import check, commit, origins


@pytest.mark.parametrize("settings", ["next.config.mjs", "_quarto.yml", ".vuepress/config.js"])
def test_only_what_holds_for_all_generators_is_checked(settings):
    page = "[a](/route/) [b](../route) [d](gone.md) [e](#own) [f](#not)\n## Part {#own}"
    commit({settings: "", "content/a.md": page, "README.md": "![a](gone.png)"})
    report = check(".")
    assert [written for *_, written in origins(report)] == ["gone.png", "#not", "gone.md"]
    assert report.skipped == {"needs-build": 2} and any("check its build" in note for note in report.notes)
