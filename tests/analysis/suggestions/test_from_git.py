"""What history proves, and what it rules out."""

import random
import shutil
from pathlib import Path

import pytest

from tests.conftest import check, commit

pytestmark = pytest.mark.slow


def prose(seed, lines=4):
    chance = random.Random(seed)
    return "".join(" ".join(f"w{chance.randrange(9999)}" for _ in range(6)) + "\n" for _ in range(lines))


def change(gone, files):
    for name in gone:
        shutil.rmtree(name) if Path(name).is_dir() else Path(name).unlink()
    commit(files)


def advice():
    """Each broken link as it is written, with its fix. One that is not proven ends in a question mark."""
    return {
        source.written: source.fix and source.fix + ("" if finding.get_advice().is_proven else "?")
        for finding in check(".", no_external=True).findings
        for source in finding.sources
    }


def test_a_renamed_folder_takes_along_what_was_rewritten_or_is_empty():
    kept = {"a.md": prose(1), "b.md": prose(2), "empty.md": ""}
    links = "[1](old/) [2](old/c.md) [3](old/empty.md)"
    commit({"README.md": links, "old/c.md": prose(3)} | {f"old/{name}": text for name, text in kept.items()})
    change(["old"], {"new/c.md": prose(4)} | {f"new/{name}": text for name, text in kept.items()})
    assert advice() == {"old/": "new/", "old/c.md": "new/c.md", "old/empty.md": "new/empty.md"}


def test_what_was_deleted_gets_no_suggestion():
    links = "[1](server/settings.md) [2](tools.md) [3](d.md#tools)"
    files = {"server/settings.md": prose(1), "client/settings.md": prose(2), "tools.md": prose(3), "tool.md": prose(4)}
    commit({"README.md": links, "d.md": f"# Tool\n{prose(5)}# Tools\n{prose(6)}", **files})
    change(["server", "tools.md"], {"d.md": f"# Tool\n{prose(5)}"})
    assert advice() == {"server/settings.md": None, "tools.md": None, "d.md#tools": None}


def test_a_shared_template_is_no_move():
    template = prose(0, lines=20)
    commit({"README.md": "[x](p/ann.md)", "p/ann.md": template + prose(1), "p/bob.md": template + prose(2)})
    change(["p/ann.md"], {"p/cid.md": template + prose(3)})
    assert advice() == {"p/ann.md": None}


def test_a_file_may_be_copied_first_and_deleted_later():
    commit({"README.md": "[x](setup.md)", "setup.md": prose(1)})
    commit({"guide/setup.md": prose(1) + "More."})
    change(["setup.md"], {})
    assert advice() == {"setup.md": "guide/setup.md"}


def test_a_file_is_found_behind_the_note_that_it_left():
    commit({"README.md": "[x](setup.md)", "setup.md": prose(1)})
    commit({"guide/setup.md": prose(1), "setup.md": "This has moved to guide/setup.md."})
    change(["setup.md"], {})
    assert advice() == {"setup.md": "guide/setup.md"}


def test_a_file_that_was_shared_out_has_no_heir():
    commit({"README.md": "[x](roles.md)", "roles.md": f"# Roles\n{prose(1, lines=7)}{prose(2, lines=3)}"})
    change(["roles.md"], {"cook.md": f"# Cook\n{prose(1, lines=7)}", "waiter.md": f"# Waiter\n{prose(2, lines=3)}"})
    assert advice() == {"roles.md": None}


def test_a_file_is_followed_when_another_takes_its_place():
    commit({"README.md": "[x](a.md)", "a.md": prose(1), "other.md": prose(2)})
    change(["a.md"], {"b.md": prose(1)})
    change(["other.md"], {"c.md": prose(1), "b.md": prose(2)})
    assert advice() == {"a.md": "c.md"}


def test_a_path_that_has_served_two_files_proves_neither():
    commit({"README.md": "[x](a.md)", "a.md": prose(1)})
    change(["a.md"], {"first.md": prose(1)})
    commit({"a.md": prose(2)})
    change(["a.md"], {"second.md": prose(2)})
    assert advice() == {"a.md": None}


def test_a_link_keeps_its_language():
    commit({"zh/index.md": "[x](setup.md)", "zh/setup.md": prose(1)})
    change(["zh/setup.md"], {"setup.md": prose(1)})
    assert advice() == {"setup.md": "../setup.md?"}


def test_a_section_on_another_page_counts_only_if_it_moved_there():
    links = "[x](a.md#routing) [y](a.md#summary) [z](a.md#licence)"
    routing, licence = f"## Routing\n{prose(1)}", f"## Licence\n{prose(2)}"
    commit({"README.md": links, "a.md": routing + licence, "b.md": "## Summary\n", "c.md": licence})
    for number in range(25):
        commit({"count.txt": str(number)})
    commit({"a.md": "", "b.md": "## Summary\n" + routing})
    assert advice() == {"a.md#routing": "b.md#routing", "a.md#summary": None, "a.md#licence": None}
