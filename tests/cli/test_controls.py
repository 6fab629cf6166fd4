"""What users can exempt, rewrite and set for one host."""

import pytest

from tests.conftest import check, faults, run, run_json, write
from tests.server import anchors, redirect, reply


@pytest.mark.parametrize("filler", ["", "<p>Some words.</p>" * 900], ids=["small", "large"])
def test_ignored_elements_lose_their_links_and_keep_their_anchors(site, filler):
    site["/"] = f"<div data-checkweb-ignore><p id=a><a href=/lost></a><img src=/b></div>{filler}\n<a href=/lost></a>"
    site["/"] = site.routes["/"] + "<p class=edit><a href=/edit></a></p><a href=#a></a>"
    assert list(faults(check(site.url), site)) == ["/edit", "/lost"]
    [finding] = check(site.url, ignore_selector=[".edit, .other"]).findings
    assert [source.line for source in finding.sources] == [2]


def test_an_unfollowed_page_is_checked_and_its_links_are_not(site):
    site["/"], site["/old/"] = anchors("/old/#here", "/old/#not", "/old/lost"), "<p id=here>" + anchors("/unseen")
    assert list(faults(check(site.url, no_follow=["/old/"]), site)) == ["/old/#not", "/old/lost"]
    assert site.methods("/old/") == ["GET"]


def test_a_rewritten_link_is_reported_as_written_and_credentials_go_by_its_end(site, other):
    site["/"], site["/in"] = anchors("https://live.invalid/in#no", "/away/a", "/away/lost"), "<p>"
    other["/x/a"] = "<p>"
    rules = [f"^https://live.invalid {site.url}", f"^{site.url}/away/(.*) {other.url}/x/$1"]
    report = check(site.url, rewrite=rules, user="ann:secret")
    assert list(faults(report, site)) == ["/away/lost", "https://live.invalid/in#no"]
    assert other.log and not any("Authorization" in asked.headers for asked in other.log)


def test_grace_lasts_from_when_a_link_last_worked(site, other):
    site["/"] = anchors(other.url + "/a", other.url + "/via")
    other["/a"], other["/via"], other["/b"] = "<p>", redirect("/b"), "<p>"
    check(site.url, state="s.db")
    other["/a"], other["/via"] = reply(500), redirect("/lost")
    for _ in range(2):
        report = check(site.url, state="s.db", grace="1h")
        assert (report.summary.broken, report.exit_code) == (2, 0)
    assert not any(each.in_grace for each in check(site.url, state="s.db", grace=0.001).findings)
    site["/"] = anchors(other.url + "/never")
    assert check(site.url, state="s.db", grace="1h").exit_code == 1


@pytest.mark.slow
def test_settings_for_one_host_and_for_the_roots(site, serve, tmp_path, monkeypatch):
    shy, plain = serve(), serve()
    site["/"] = anchors(*(f"{shy.url}/{n}" for n in range(6)), plain.url)
    shy.otherwise, plain.otherwise, shy.delay = reply(500), reply(500), 0.02
    table = f'[host."127.0.0.1:{shy.port}"]\naccept = [500]\nconcurrency = 1\nheader = "X-Key: ${{KEY}}"'
    write(tmp_path, {"mine.toml": f'root = "{site.url}"\nmax-retries = 0\n{table}'})
    assert "variable KEY" in run("--config", "mine.toml").stderr
    monkeypatch.setenv("KEY", "k3y")
    assert [each["url"] for each in run_json("--config", "mine.toml")["findings"]] == [plain.url + "/"]
    assert ({asked.headers["X-Key"] for asked in shy.log}, shy.most_busy) == ({"k3y"}, 1)
    assert not any("X-Key" in asked.headers for asked in site.log + plain.log)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setting", "flags"),
    [
        ("allow-private = true", []),
        ('[host."a.example"]\nheader = "X: ${HOME}"', []),
        ('rewrite = "a b"', ["--user", "ann:secret"]),
        ("", ["--user", "ann:secret"]),
    ],
)
def test_a_file_that_is_merely_found_cannot_misuse_them(site, tmp_path, setting, flags):
    write(tmp_path, {"checkweb.toml": f'root = "{site.url}"\n{setting}'})
    result = run(*flags)
    assert (result.returncode, "--config" in result.stderr, site.log) == (2, True, [])


@pytest.mark.slow
def test_files_do_not_lead_to_private_addresses_unless_allowed(site, tmp_path):
    write(
        tmp_path,
        {"out/index.html": anchors(site.url), "checkweb.toml": 'root = "out"\nbase-url = "http://localhost:1"'},
    )
    assert ([each["reason"] for each in run_json()["findings"]], site.log) == (["private-address"], [])
    assert run_json("--allow-private")["summary"]["broken"] == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ('ignore-selector = "a[["', "'a[[' is none"),
        ('no-follow = "("', "'(' is none"),
        ("rewrite = 'a $2'", "does not fit 'a'"),
        ("[host.a.example]\nrate = 1", "Put the name in quotes"),
        ('[host."a.example"]\naccept = "all"', '[host."a.example"]: accept needs a status'),
        ("host = 1", "a table for each host"),
    ],
)
def test_a_bad_control_is_named(tmp_path, settings, words):
    write(tmp_path, {"checkweb.toml": settings})
    assert words in run("localhost:1").stderr
