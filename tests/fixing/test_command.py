"""`checkweb fix`: its patches, and what it writes and leaves."""

import asyncio
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from checkweb.analysis import sources
from checkweb.cli import fix as command
from checkweb.errors import CheckError
from checkweb.options import Options
from checkweb.project.edits import Original
from tests.conftest import COMMAND, check, commit, run, write
from tests.server import redirect

pytestmark = pytest.mark.slow


def fix(*arguments, **more):
    return run("fix", *arguments, "--no-external", **more)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_patch_and_write_change_the_same_bytes(encoding):
    before = "# Inn\r\n\r\n[é](Rooms.md) `[é](Rooms.md)` [r]\r\n\r\n[r]: <./Rooms.md#Größe>"
    after = (
        before.replace(") `", "\0").replace("(Rooms.md\0", "(rooms.md) `").replace("Rooms.md#Größe", "rooms.md#größe")
    )
    commit({"read me.md": before.encode(encoding), "rooms.md": "# Größe"})
    Path("read me.md").chmod(0o750)
    result = subprocess.run([*COMMAND, "fix", "."], capture_output=True)
    assert (result.returncode, Path("read me.md").read_bytes()) == (1, before.encode(encoding))
    subprocess.run(["git", "apply"], input=result.stdout, check=True, capture_output=True)
    assert Path("read me.md").read_bytes() == after.encode(encoding)
    write(Path(), {"read me.md": before.encode(encoding)}).joinpath("read me.md").chmod(0o750)
    assert "checkweb fix can repair 1 of these" in run(".").stdout and fix(".", "--write").returncode == 0
    assert (Path("read me.md").read_bytes(), Path("read me.md").stat().st_mode & 0o777) == (
        after.encode(encoding),
        0o750,
    )


def test_files_that_must_not_or_cannot_change_stay_whole():
    resource = pytest.importorskip("resource")
    text = "[a](B.md)" + " " * 5000
    commit({"locked.md": text, "large.md": text, "ignored.md": text, "b.md": "", ".gitignore": "ignored.md"})
    Path("locked.md").chmod(0o444)
    full = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))}
    result = fix(".", "ignored.md", "--write", **full)
    assert all(words in result.stderr for words in ("read-only", "Cannot write large.md", "git ignores it"))
    assert (result.returncode, {file.read_text() for file in Path().glob("[li]*")}, list(Path().glob(".*.tmp"))) == (
        1,
        {text},
        [],
    )
    edit = Original(Path("large.md")).edit_to("[a](b.md)")
    write(Path(), {"large.md": "newer"})
    with pytest.raises(CheckError, match="changed since"):
        edit.write()
    assert Path("large.md").read_text() == "newer"


def test_candidates_are_offered_one_key_each(tmp_path):
    write(
        tmp_path,
        {
            "a.md": "[x](install.md) [y](b.md#setup)",
            "mac/install.md": "",
            "linux/install.md": "",
            "b.md": "# Setup A\n# Setup B",
        },
    )
    assert [len(each.candidates) for each in check(".").findings] == [2, 2]
    result = fix(".", "--write", "--interactive", input="s\n2\n")
    assert (Path("a.md").read_text(), result.returncode) == ("[x](mac/install.md) [y](b.md#setup)", 1)


def test_text_from_a_server_stays_a_link(tmp_path, other):
    write(tmp_path, {"a.md": f"[a]({other.url}/old#part)", "www/index.html": f"<a href='{other.url}/old'>"})
    other["/old"], other.otherwise = redirect("/a)[b](c'?d&copy=`", 301), "<p>"
    for root in "a.md", "www":
        assert run("fix", root, "--write", "--allow-private", "--redirects").returncode == 0
    assert Path("a.md").read_text() == f"[a]({other.url}/a%29%5Bb%5D%28c%27?d&copy=%60#part)"
    assert Path("www/index.html").read_text() == f"<a href='{other.url}/a)[b](c&#x27;?d&amp;copy=`'>"


@pytest.mark.parametrize("name", ["tab\there.md", 'a "quote".md', "größe.md", "back\\slash.md"])
def test_git_applies_a_patch_for_any_name(name):
    commit({name: "[a](B.md)\n", "b.md": ""})
    subprocess.run(["git", "apply"], input=fix(".").stdout, text=True, check=True)
    assert Path(name).read_text() == "[a](b.md)\n"


@pytest.mark.parametrize(("root", "apply_in"), [(".", "."), (".", ".."), ("..", "..")])
def test_a_patch_from_a_subfolder_applies(root, apply_in):
    commit({"a.md": "[b](docs/B.md)\n", "docs/b.md": "[a](../A.md)\n"})
    result = fix(root, cwd="docs")
    subprocess.run(["git", "apply"], input=result.stdout, text=True, check=True, cwd=Path("docs", apply_in))
    assert Path("docs/b.md").read_text() == "[a](../a.md)\n"
    assert (Path("a.md").read_text() == "[b](docs/b.md)\n") == (root == "..") == ("Apply the patch in" in result.stderr)


def test_a_file_keeps_its_owner_and_its_other_names():
    write(Path(), {"a.md": "[x](C.md)", "b.md": "[x](C.md)", "c.md": ""})
    os.link("b.md", "b.backup")
    owner = (12345, 12346) if os.getuid() == 0 else (os.getuid(), os.getgid())
    os.chown("a.md", *owner)
    assert "hard link" in fix(".", "--write").stderr
    assert (Path("a.md").read_text(), os.stat("a.md").st_uid, os.stat("a.md").st_gid) == ("[x](c.md)", *owner)
    assert os.path.samefile("b.md", "b.backup")


@pytest.mark.parametrize(
    ("file", "text", "target", "fixed"),
    [
        ("a.md", "[x](Q&amp;amp;a.md)", "q&amp;a.md", "[x](q&amp;amp;a.md)"),
        ("a.md", "[x](Q&a.md)", "q&a.md", "[x](q&a.md)"),
        ("index.html", "<style>p{mask:url(A&b.png)}</style>", "a&b.png", "<style>p{mask:url(a&b.png)}</style>"),
        ("index.html", "<img src='A&amp;b.png'>", "a&b.png", "<img src='a&amp;b.png'>"),
        ("a.md", "[x](docs//B.md) [y](docs/B.md?u=https://a.example/)", "docs/b.md", "[x](docs/b.md) [y](docs/b.md?u=https://a.example/)"),
        ("index.html", "<a href='d//B.html?u=https://a.example/'>", "d/b.html", "<a href='d/b.html?u=https://a.example/'>"),
    ],
)  # fmt: skip
def test_a_new_link_is_written_as_its_place_needs(file, text, target, fixed):
    write(Path(), {file: text, target: ""})
    assert (fix(".", "--write").returncode, Path(file).read_text()) == (0, fixed)


@pytest.mark.parametrize(("signed", "edited"), [("index.html", []), ("z/api.html", ["about.html", "index.html"])])
def test_what_a_generator_wrote_is_not_edited(signed, edited):
    pages = dict.fromkeys(["about.html", "index.html", "z/api.html"], "<a href=/About.html>x</a>")
    write(Path(), pages | {signed: "<meta name=generator content=Acme>" + pages[signed]})
    fix(".", "--write")
    assert [name for name in pages if "/about.html" in Path(name).read_text()] == edited


def test_an_edit_that_would_not_work_is_dropped(monkeypatch, capsys):
    write(Path(), {"a.md": "[x](B.md) [y](C.md) [z](D.md)", "b.md": "", "c.md": "", "d.md": ""})
    faulty = {"b.md": "b.md) [new](c.md", "c.md": "d.md"}
    monkeypatch.setattr(sources, "escaped_like", lambda link, *_: faulty.get(link, link))
    asyncio.run(command.fix(["."], Options(), command.Wishes(write=True)))
    assert Path("a.md").read_text() == "[x](B.md) [y](C.md) [z](d.md)"
    assert capsys.readouterr().err.count("it would not work") == 2


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("step", ["run.assemble", "analysis.suggestions.for_pages.retyped"])
def test_after_a_signal_nothing_is_written(number, step):
    write(Path(), {"a.md": "[x](B.md) [y](www.a.example)", "b.md": ""})
    module, _, name = f"checkweb.{step}".rpartition(".")
    program = f"""
import os, {module} as module, checkweb.cli.main as command
work = module.{name}
module.{name} = lambda *given: os.kill(os.getpid(), {number}) or work(*given)
command.main()
"""
    result = subprocess.run([sys.executable, "-c", program, "fix", ".", "--write"], capture_output=True)
    assert (result.returncode, Path("a.md").read_text()) == (130, "[x](B.md) [y](www.a.example)")


@pytest.mark.parametrize("end", ["/login", "/gate?next=%2Fold%2Fguide", "/"])
def test_a_redirect_to_a_login_or_a_home_page_is_no_new_address(site, other, end):
    site["/old/guide"], other.otherwise = redirect(other.url + end, 301), "<p>"
    write(Path(), {"a.md": f"<{site.url}/old/guide>"})
    assert run("fix", "a.md", "--allow-private", "--redirects").stdout == ""


def test_what_nothing_proves_is_applied_only_by_a_person():
    write(Path(), {"a.md": "[x](server/settings.md)", "client/settings.md": ""})
    result = fix(".")
    assert (result.stdout, "Add --interactive to decide on 1 suggestion" in result.stderr) == ("", True)
    assert "can repair" not in run(".").stdout
    fix(".", "--write", "--interactive", input="1\n")
    assert Path("a.md").read_text() == "[x](client/settings.md)"
