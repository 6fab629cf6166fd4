import json
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checkweb import CheckError
from checkweb.comparing.rules.file import RulesFile
from checkweb.model.urls import resolve
from checkweb.report import Advice, Finding
from tests.comparing.conftest import compare, found
from tests.conftest import check, need, write
from tests.prose import prose
from tests.real_servers import apache, find, nginx
from tests.server import anchors

SITE = "https://inn.example"
NAMES = "_redirects", ".htaccess", "moved.conf", "vercel.json", "moved.csv"
ODD = [
    "a b",
    "$uri",
    'q"x',
    "it's",
    "semi;{c}",
    "line\nbreak",
    "é✓",
    "100%",
    "(a)+[b]",
    "a#b",
    "back\\slash",
    "${HOME}",
]


def lost(source, target, reason="lost-page", status=404):
    return Finding(SITE + source, "broken", reason, status, "", advice=Advice(SITE + target), check="compare")


def added(name, text, *findings):
    """The file's new text, and what was said."""
    if text is not None:
        Path(name).write_bytes(text.encode())
    said = list(RulesFile(name).add(findings))
    return Path(name).read_bytes().decode() if Path(name).exists() else None, " ".join(said)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("_redirects", "/a.html /b/ 301\n"),
        (".htaccess", 'RedirectMatch 301 "^/a\\.html$" "/b/"\n'),
        ("moved.conf", "location = /a.html { return 301 /b/$is_args$args; }\n"),
        ("moved.csv", "source,target,status\n/a.html,/b/,301\n"),
    ],
)
def test_a_new_file(name, text):
    assert added(name, None, lost("/a.html", "/b/"))[0] == text


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=40)
@given(st.lists(st.text("a/ $\"'\\\n{};%#?&=é.*:(", min_size=1, max_size=6), min_size=2, max_size=2, unique=True))
def test_any_address_can_be_read_back_and_is_added_only_once(name, paths):
    source, target = (
        resolve(f"/{start}{quote(path, '/$?&=;*:(')}", SITE) for start, path in zip("st", paths, strict=True)
    )
    finding = lost(source.removeprefix(SITE), target.removeprefix(SITE))
    first, _ = added(name, "", finding)
    assert added(name, first, finding)[0] == first


def test_a_file_keeps_its_bytes():
    before = b"\xef\xbb\xbf# caf\xe9\r\n/shop / 302"
    Path("_redirects").write_bytes(before)
    list(RulesFile("_redirects").add([lost("/a", "/b")]))
    assert Path("_redirects").read_bytes() == before + b"\r\n/a /b 301\r\n"


def test_a_table_keeps_its_columns():
    before = "From;To;Regex;Code\n/x;/y;0;302\n"
    assert added("moved.csv", before, lost("/a", "/b"))[0] == before + "/a;/b;;301\n"


def test_vercel_keeps_its_settings_and_sees_paths_after_its_own_redirects():
    before = {"cleanUrls": True, "redirects": [{"source": "/x", "destination": "/y"}]}
    text, _ = added("vercel.json", json.dumps(before), lost("/a(1).html", "/b.html"), lost("/a(1)", "/b.html"))
    rule = {"source": "/a\\(1\\)", "destination": "/b", "permanent": True}
    assert json.loads(text) == before | {"redirects": [*before["redirects"], rule]}


def test_a_new_rule_comes_before_one_that_would_catch_it():
    assert added("_redirects", "/* /404.html 404\n", lost("/a", "/b"))[0] == "/a /b 301\n/* /404.html 404\n"


def test_no_chain_is_made():
    before = "/oldest /older 301\n/older /a 301\n"
    assert added("_redirects", before, lost("/a", "/b"))[0] == f"/older /b 301\n/oldest /b 301\n{before}/a /b 301\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("_redirects", "/b /a 301\n"),
        (".htaccess", "Redirect permanent /b /a\n"),
        (".htaccess", "RewriteEngine On\nRewriteRule ^b$ /a [R=301,L]\n"),
        ("moved.conf", "rewrite ^/b$ /a permanent;\n"),
        ("moved.conf", "location = '/b' {\n  return 301 /a; # back\n}\n"),
        ("vercel.json", '{"redirects": [{"source": "/b", "destination": "/a"}]}'),
        ("moved.csv", "/b,/a\n"),
    ],
)
def test_no_loop_is_made(name, text):
    after, said = added(name, text, lost("/a", "/b"))
    assert (after, "redirects its new page" in said) == (text, True)


def test_no_page_is_hidden_and_no_wildcard_is_written():
    text, said = added("_redirects", None, lost("/a", "/b", "wrong-page", 200), lost("/c/*", "/d"), lost("/:e", "/f"))
    assert (text, "another page lives there" in said, "cannot match" in said) == (None, True, True)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("_redirects", "/a /b\n/c\n", "line 2"),
        ("_redirects", "/a /b\n".encode("utf-16"), "UTF-8"),
        (".htaccess", "<IfModule mod_rewrite.c>\n", "not closed"),
        ("site.conf", "location / {\n", "does not end"),
        ("site.conf", "return 301 'x;\n", "line 1"),
        ("site.conf", "server { listen 80; }", "include it there"),
        ("vercel.json", "{", "line 1"),
        ("vercel.json", "[]", "an object"),
        ("vercel.json", '{"redirects": [{}]}', "no 'source'"),
        ("people.csv", "name,age\nAnn,7\n", "row 2"),
    ],
)
def test_a_file_that_cannot_be_read(tmp_path, name, text, message):
    write(tmp_path, {name: text})
    with pytest.raises(CheckError, match=message):
        RulesFile(name)


def relaunch(old, tmp_path, names):
    """An old site whose pages are all in new places in the folder `new`, and two of them have had a query."""
    sources = [f"/{quote(name, '$;+[]()')}.html" for name in names] + ["/page.php?id=1", "/page.php?id=12&x=a.b"]
    files = [f"to/{name}.html" for name in names] + ["one.html", "twelve.html"]
    old.routes.update({source: prose(number) for number, source in enumerate(sources)})
    old["/"] = anchors(*sources)
    write(tmp_path / "new", {file: prose(number) for number, file in enumerate(files)})
    write(tmp_path / "new", {"index.html": anchors(*(quote(file) for file in files))})
    return len(sources)


@pytest.mark.parametrize("name", ["_redirects", "vercel.json"])
def test_a_build_passes_with_its_rules(other, tmp_path, name):
    count = relaunch(other, tmp_path, ["plain", *ODD])
    report = compare(other.url, "new")
    assert sum(bool(each.suggestion) for each in report.findings) == count
    list(RulesFile(f"new/{name}").add(report.findings))
    assert found(compare(other.url, "new")) == {}


@contextmanager
def in_nginx(folder):
    with nginx(f"root {folder}; include {folder}/moved.conf;") as url:
        yield url


@pytest.mark.slow
@pytest.mark.parametrize(
    ("program", "serving", "name", "before"),
    [
        (
            "nginx",
            in_nginx,
            "moved.conf",
            "location = /older { return 301 /plain.html; }\nrewrite ^/caught /one.html redirect;",
        ),
        ("apache2", apache, ".htaccess", "Redirect 301 /older /plain.html\nRedirectMatch ^/caught /one.html"),
    ],
)
def test_a_real_server_passes_with_the_rules(other, site, tmp_path, program, serving, name, before):
    need(program, find(program))
    count = relaunch(other, tmp_path, ["plain", "caught", *ODD])
    write(tmp_path, {f"new/{name}": before, "older.txt": "/older\n/plainXhtml\n/page.php?id=11"})
    with serving(tmp_path / "new") as url:
        report = compare(other.url, url)
    assert sum(bool(each.suggestion) for each in report.findings) == count
    list(RulesFile(f"new/{name}").add(report.findings))
    assert before in Path("new", name).read_text()
    with serving(tmp_path / "new") as url:
        report = compare(other.url, url)
        assert (found(report), report.exit_code, report.summary.urls) == ({}, 0, count + 1)
        assert set(found(compare("older.txt", url))) == {"/plainXhtml", "/page.php?id=11"}
        site["/"] = anchors(f"{url}/older")
        [finding] = check(site.url).findings
        assert finding.redirects == (f"{url}/to/plain.html",)
