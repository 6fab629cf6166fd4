"""`checkweb fix`, and the evidence that its suggestions rest on."""

import json
import os
import posixpath
import random
import re
import subprocess
from pathlib import Path

import pytest

from checkweb.analysis.anchors import RenamedAnchors
from checkweb.errors import CheckError
from checkweb.project.edits import edit_of
from checkweb.report import Origin
from tests.conftest import COMMAND, check, commit, run, write
from tests.server import anchors, redirect, reply


def fix(*arguments, **more):
    return run("fix", *arguments, "--no-external", **more)


def prose(chance):
    return "".join(" ".join(f"w{chance.randrange(9999)}" for _ in range(6)) + "\n" for _ in range(4))


class Project:
    """Pages whose links are written for the places and the headings that they have when `link` is called."""

    def __init__(self, chance):
        self.chance, self.names = chance, (f"n{chance.randrange(10**9):x}" for _ in iter(int, 1))
        self.paths = [self.new_path() for _ in range(8)]
        self.headings = [[next(self.names) for _ in range(3)] for _ in self.paths]
        self.bodies = [[prose(chance) for _ in range(3)] for _ in self.paths]
        self.targets = [[(chance.randrange(8), chance.choice([None, 0, 1, 2])) for _ in range(3)] for _ in self.paths]
        self.links, self.line_end = self.right_links(), chance.choice(["\n", "\r\n"])

    def new_path(self):
        return self.chance.choice(["", "a/", "a/b/", "c d/"]) + next(self.names) + ".md"

    def right_links(self):
        def link(path, page, section):
            relative = posixpath.relpath(self.paths[page], posixpath.dirname(path) or ".").replace(" ", "%20")
            return relative + ("" if section is None else f"#{self.headings[page][section]}")

        return [[link(path, *each) for each in targets] for path, targets in zip(self.paths, self.targets, strict=True)]

    def files(self):
        def text(n):
            parts = zip(self.headings[n], self.bodies[n], self.links[n], strict=True)
            return "".join(f"## {heading}\n{body}`[é]({link})` [é]({link})\n" for heading, body, link in parts)

        return {path: text(n).replace("\n", self.line_end) for n, path in enumerate(self.paths)}

    def reorganise(self):
        for page in self.chance.sample(range(8), 3):
            os.remove(self.paths[page])
            self.paths[page] = self.new_path()
        for page in self.chance.sample(range(8), 3):
            self.headings[page][self.chance.randrange(3)] = next(self.names)
        write(Path(), self.files())


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(int(os.environ.get("CHECKWEB_TEST_SEEDS", 12))))
def test_after_any_reorganisation_a_link_leads_to_its_first_target_or_is_untouched(seed):
    project = Project(random.Random(seed))
    commit(project.files())
    for step in range(seed % 3 + 1):
        if step or seed % 2:  # the last change is left uncommitted
            commit({"other.txt": str(step)})
        project.reorganise()
    before, outside_code = project.files(), re.compile(r"(?<= \[é\]\()[^)]*")
    fix(".", "--write")
    untouched = 0
    for path, old, right in zip(project.paths, project.links, project.right_links(), strict=True):
        text = Path(path).read_bytes().decode()
        assert outside_code.sub("", text) == outside_code.sub("", before[path])
        for now, was, due in zip(outside_code.findall(text), old, right, strict=True):
            now = posixpath.basename(path) + now if now.startswith("#") else now
            assert (
                now in (was, due)
                or Path(path).parent.joinpath(now.replace("%20", " ")).resolve()
                == Path(path).parent.joinpath(due.replace("%20", " ")).resolve()
            )
            climbs_out = posixpath.normpath(posixpath.join(posixpath.dirname(path), was)).startswith("..")  # no finding
            untouched += now == was != due and not climbs_out
    assert untouched <= 2 and fix(".").stdout == ""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_patch_and_write_change_the_same_bytes(encoding):
    before = "# Inn\r\n\r\n[é](Rooms.md) `[é](Rooms.md)` [r]\r\n\r\n[r]: <./Rooms.md#Größe>"
    after = (
        before.replace(") `", "\0").replace("(Rooms.md\0", "(rooms.md) `").replace("Rooms.md#Größe", "rooms.md#größe")
    )
    commit({"read me.md": before.encode(encoding), "rooms.md": "# Größe"})
    Path("read me.md").chmod(0o750)
    if encoding != "utf-16":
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
    edit = edit_of(Path("large.md"), [Origin("large.md", 1, 5, "B.md", "b.md")])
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


@pytest.mark.parametrize(
    ("link", "text", "suggestion"),
    [
        ("b.md#custom-transports", "x", "b.md#writing-custom-transports"),
        ("b.md#sending-file-uploads", "x", "b.md#sending-uploads"),
        ("b.md#old", "Where requests go", "b.md#where-requests-go"),
        ("b.md#old", "The title", None),
        ("b.md#step-one", "x", None),
        ("install.md", "Install on Linux", "linux/install.md"),
        ("\u200bhttps://a.example/x", "x", "https://a.example/x"),
    ],
)
def test_evidence_on_the_site_itself(tmp_path, link, text, suggestion):
    headings = "The title", "Writing custom transports", "Sending uploads", "Where requests go", "Step one 2"
    files = {"b.md": "".join(f"# {each}\n" for each in headings), "mac/install.md": "", "linux/install.md": ""}
    write(tmp_path, files | {"a.md": f"[{text}]({link})", "c.md": "[Install on Linux](linux/install.md)"})
    [finding] = check(".", no_external=True).findings
    assert (finding.sources[0].fix, bool(finding.evidence)) == (suggestion, bool(suggestion))


def test_a_link_stays_in_its_version_and_its_copies_have_one_cause(tmp_path):
    for tree in "1.0", "2.0", "latest":
        write(
            tmp_path / "out" / tree,
            {
                "index.html": anchors("setup.html", "faq.html#proxies"),
                "guide/setup.html": "<p id=proxies>",
                "faq.html": "",
            },
        )
    findings = check("out").findings
    assert {source.fix for each in findings for source in each.sources} == {
        "guide/setup.html",
        "guide/setup.html#proxies",
    }
    assert (len(findings), len({each.cause for each in findings})) == (6, 2)


def test_a_state_knows_what_has_gone(site):
    body = "<p>Requests go to the first server that answers."
    site["/"], site["/old"], site["/t"] = (
        anchors("/old", "/t#routing", "/list"),
        "<title>Prices</title>",
        f"<h2 id=routing>R</h2>{body}",
    )
    site["/list"] = anchors("/old")
    check(site.url, state="s.db")
    site["/new"], site["/old"], site["/list"] = site.routes["/old"], reply(404), anchors("/new")
    site["/t"] = f"<h2 id=first>F</h2>Other words.<h2 id=where>W</h2>{body}"
    for _ in range(2):
        assert [each.suggestion for each in check(site.url, state="s.db").findings] == [
            site.url + "/new",
            site.url + "/t#where",
        ]


def test_the_wayback_machine_is_asked_only_on_request_and_only_of_public_links(tmp_path, site, other):
    def answer(request):
        url = request.query["url"]
        copy = {"available": True, "status": "200", "url": f"http://web.archive.org/web/2020/{url}"}
        copies = {"kept": {"closest": copy}, "never": {}, "odd": {"closest": copy | {"url": "javascript:1"}}}
        return reply(body=json.dumps({"archived_snapshots": copies[url.rpartition("/")[2]]}))(request)

    text = f"https://a.example/kept https://a.example/never https://a.example/odd {site.url}/private"
    write(tmp_path, {"a.md": text})
    other.otherwise = answer
    flags = "fix", "a.md", "--write", "--allow-private", "--rate", "50", "--rewrite", f"^https://a.example {site.url}"
    flags += "--rewrite", f"^https://archive.org {other.url}"
    run(*flags)
    assert not other.log
    run(*flags, "--archive")
    assert (Path("a.md").read_text(), len(other.log)) == ("https://web.archive.org/web/2020/" + text, 3)


def test_a_heading_on_another_page_counts_only_if_git_saw_it_move():
    text = prose(random.Random(0))
    commit({"a.md": f"[x](#routing) [y](#summary)\n## Routing\n{text}", "b.md": "## Summary\n"})
    write(Path(), {"a.md": "[x](#routing) [y](#summary)\n", "b.md": f"## Summary\n## Routing\n{text}"})
    fix(".", "--write")
    assert Path("a.md").read_text() == "[x](b.md#routing) [y](#summary)\n"


def test_a_letter_more_in_a_short_word_is_no_slip():
    anchors = RenamedAnchors({"java.io", "java.security"})
    assert (anchors.mistyped("java.nio"), anchors.mistyped("java.securty")) == ([], ["java.security"])
