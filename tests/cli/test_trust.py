"""What is checked has no say over the user's files or credentials."""

import os
from pathlib import Path

import pytest

from checkweb.cli import trust
from checkweb.cli.settings import gather_options
from checkweb.errors import CheckError
from checkweb.options import FORMATS, SPECS
from tests.conftest import check, commit, faults, git, run, write
from tests.server import anchors


def found(settings):
    write(Path(), {"checkweb.toml": settings})
    return gather_options({}, [], None)


def test_every_option_has_a_rule_and_one_without_is_refused(monkeypatch):
    assert SPECS.keys() <= trust.RULES.keys(), "say in cli/trust.py what a found settings file may do with it"
    assert found("audit = true")[0].audit
    monkeypatch.delitem(trust.RULES, "audit")
    with pytest.raises(CheckError, match="--config"):
        found("audit = true")


@pytest.mark.parametrize("option", ["output", "baseline", "state", "warc"])
@pytest.mark.parametrize("path", ["notes.md", "alias.md", ".git/config", ".git/hooks/new", "../new.md"])
def test_found_settings_overwrite_nothing(option, path):
    write(Path(), {"notes.md": "Mine\n", ".git/config": ""})
    os.symlink("notes.md", "alias.md")
    with pytest.raises(CheckError, match=f"sets {option}, which could .*write"):
        found(f'{option} = "{path}"')


@pytest.mark.slow
@pytest.mark.parametrize("name", FORMATS)
def test_found_settings_replace_what_checkweb_wrote(name):
    settings = f'output = "out"\nformat = "{name}"' if name != "text" else 'output = "out.txt"'
    write(Path(), {"a.md": "[x](gone.md)", "checkweb.toml": settings})
    assert [run("a.md").returncode for _ in range(2)] == [1, 1]


@pytest.mark.slow
def test_found_settings_replace_an_inventory_and_what_checkweb_stored(site):
    site["/"] = anchors("/gone")
    settings = 'output = ["i.csv", "i.txt", "i.json", "i.html"]\nwarc = "w.warc.gz"\nstate = "s.db"\nbaseline = "b"'
    write(Path(), {"checkweb.toml": settings})
    assert [run("inventory", site.url, "--update-baseline").returncode for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    "setting",
    [
        *(f'{option} = "../other/key"' for option in ("roots", "words", "cookies", "cacert")),
        *(f'{option} = "{path}"' for option in ("root", "sources") for path in ("../other", "alias")),
        'roots = "list.txt"',
        'roots = ".env"',
    ],
)
def test_found_settings_reach_nothing_outside_and_show_no_file(tmp_path, monkeypatch, setting):
    write(tmp_path, {"other/key": "S3CRET", "repo/list.txt": "../other", "repo/.env": "KEY=S3CRET"})
    monkeypatch.chdir("repo")
    os.symlink("../other", "alias")
    with pytest.raises(CheckError, match="--config") as refusal:
        found(setting)
    assert "S3CRET" not in str(refusal.value)


@pytest.mark.slow
@pytest.mark.parametrize("root", [".", "site"])
def test_a_generators_settings_lead_to_nothing_outside(tmp_path, root):
    text = "# Home\n[S3CRET](Setup.md)\n"
    write(tmp_path, {"other/index.md": text, "other/setup.md": "", "repo/mkdocs.yml": "docs_dir: ../other"})
    write(tmp_path / "repo", {"README.md": "", "site/index.html": "<a href=Setup/>x</a>", "site/setup/index.html": ""})
    result = run("fix", root, "--write", cwd="repo")
    assert "other/index.md" not in result.stderr and Path("other/index.md").read_text() == text


def test_credentials_go_to_a_builds_address_only_if_the_user_named_it(other):
    other["/page"] = "<p>"
    write(Path(), {"out/index.html": f'<link rel=canonical href="{other.url}/x/">' + anchors(other.url + "/page")})
    for named in None, other.url + "/x/":
        check("out", allow_private=True, header=["X-Key: k3y"], base_url=named)
    assert [asked.headers.get("X-Key") for asked in other.log] == [None, "k3y"]


@pytest.mark.slow
def test_a_repository_runs_no_program(monkeypatch):
    script = "#!/bin/sh\ntouch ran\n"
    commit({"a.md": "[b](b.md)", "b.md": "Words\n", ".gitattributes": "* filter=x diff=x"})
    git("mv", "b.md", "c.md")
    commit({})
    for key in "core.fsmonitor", "filter.x.clean", "filter.x.process", "diff.x.textconv", "diff.external", "core.pager":
        git("config", key, "touch ran;")
    for program in "git", ".git/hooks/post-index-change":
        write(Path(), {program: script}).joinpath(program).chmod(0o755)
    monkeypatch.setenv("PATH", f".{os.pathsep}{os.environ['PATH']}")  # as Windows searches
    os.utime("a.md", (1, 1))
    assert run("fix", ".", "--write", "--changed", "HEAD").returncode == 0
    assert not Path("ran").exists()


@pytest.mark.slow
def test_a_repository_that_another_user_owns_keeps_its_gitignore(tmp_path):
    if os.name == "nt" or os.getuid():
        pytest.skip("only root can give files away")
    commit({"a.md": "[x](gone.md)", ".gitignore": "out/", "out/b.md": "[y](lost.md)"})
    for path in tmp_path, *tmp_path.rglob("*"):
        os.chown(path, 12345, 12345)
    assert [url.rpartition("/")[2] for url in faults(check("."))] == ["gone.md"]
