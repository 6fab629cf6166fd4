"""The command line, settings files and baselines."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conftest import COMMAND, run, run_json, start, wait_until, write
from tests.server import anchors, redirect, reply, silence


@pytest.mark.slow
@pytest.mark.parametrize("flag", ["--help", "--version"])
def test_help_and_version_load_no_heavy_library(flag):
    result = run(flag, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "checkweb" in result.stdout and "argparse" in result.stderr
    assert not re.search("aiohttp|asyncio|rich|selectolax", result.stderr)


@pytest.mark.slow
def test_a_plain_check_loads_no_extra_and_says_nothing_on_stderr(site):
    site["/"] = "<p>"
    assert not re.search(
        r"\| +(playwright|ray|rich|warcio)\b", run(site.url, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    )
    assert run(site.url.removeprefix("http://")).stderr == ""
    assert re.search(rf"GET +200 +\d+ ms +{site.url}/\n", run(site.url, "--verbose").stderr)


@pytest.mark.slow
@pytest.mark.parametrize(("option", "package"), [(["--render"], "playwright"), (["--cluster", "local"], "ray")])
def test_a_missing_extra_says_what_to_install(option, package):
    script = f"import sys; sys.modules['{package}'] = None; import checkweb.__main__"
    result = subprocess.run([sys.executable, "-c", script, "localhost:1", *option], capture_output=True, text=True)
    assert (result.returncode, f"checkweb[{option[0][2:]}]" in result.stderr) == (2, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--concurrency", "0"], "--concurrency needs a whole number"),
        (["--timeout", "nan"], "--timeout needs a number"),
        (["--exclude", "("], "regular expression"),
        (["--format", "pdf"], "one of text"),
        (["--resume"], "needs --state"),
        (["--cacert", "absent.pem"], "absent.pem"),
        (["--cookies", "absent.txt"], "absent.txt"),
        (["--baseline", "absent.json"], "absent.json"),
        (["--output", "absent/r.json"], "Cannot write absent/r.json"),
        (["--output", "r.pdf"], "format of r.pdf"),
        (["--output", "b.json", "--baseline", "b.json"], "overwrite"),
    ],
)
def test_bad_usage_fails_before_the_crawl(site, arguments, words):
    result = run(site.url, *arguments)
    assert (result.returncode, result.stdout, site.log) == (2, "", [])
    assert words in result.stderr


@pytest.mark.slow
def test_several_reports_from_one_crawl(site):
    site["/"] = anchors("/lost")
    names = ["r.csv", "r.html", "r.json", "r.md", "r.sarif", "r.txt", "r.xml"]
    result = run(site.url, *(f"--output={name}" for name in names))
    assert (result.returncode, sorted(os.listdir())) == (1, names)
    assert [Path(name).read_text()[:4] for name in names] == ["url,", "<!do", "{\n  ", "## c", '{"$s', "Brok", "<?xm"]


@pytest.mark.slow
def test_a_closed_pipe_is_no_crash(site):
    site["/"] = anchors(*(f"#{n}" for n in range(2000)))
    with start(site.url, "--all", stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 1)


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_crawl_still_reports(site, other, number):
    site["/"], other["/stall"] = anchors(other.url + "/lost", "#nowhere", other.url + "/stall"), silence
    with start(site.url, "--format", "json", "--concurrency", "1") as process:
        wait_until(lambda: other.methods("/stall"))
        process.send_signal(number)
        report = json.load(process.stdout)
    assert (process.returncode, report["complete"], report["summary"]["broken"]) == (130, False, 2)


@pytest.mark.slow
@pytest.mark.parametrize(("flags", "environment"), [([], {}), ([], {"NO_COLOR": "1"}), (["--quiet"], {})])
def test_the_live_display_in_a_narrow_terminal(site, flags, environment):
    pty = pytest.importorskip("pty")
    site["/"], site.delay = anchors("/lost[bold]:smile:", *site.pages(8)), 0.1
    ours, theirs = pty.openpty()
    env = os.environ | {"TERM": "xterm", "COLUMNS": "66"} | environment
    subprocess.run(
        [*COMMAND, site.url, "--concurrency", "1", *flags], stdout=subprocess.DEVNULL, stderr=theirs, env=env
    )
    os.write(theirs, b"end")
    shown = b""
    while not shown.endswith(b"end"):
        shown += os.read(ours, 65536)
    assert (b"in flight" in shown, b"/lost[bold]:smile:" in shown) == (not flags, not flags)
    assert (b"\x1b[31m" in shown) == (not flags and not environment)


@pytest.mark.slow
def test_roots_from_a_file_or_stdin(site, other, tmp_path):
    site["/"] = other["/"] = "<p>"
    listing = f"# Ours\r\n\r\n {site.url} \r\n{other.url}  # theirs\r\n"
    write(tmp_path, {"roots.txt": listing.encode("utf-16")})
    assert (
        run_json("--roots", "roots.txt")["roots"]
        == run_json("-", input=listing)["roots"]
        == [site.url + "/", other.url + "/"]
    )
    assert "Line 5 of stdin" in run("-", input=listing + "http://[").stderr


@pytest.mark.slow
@pytest.mark.parametrize(("name", "start"), [("checkweb.toml", "\ufeff"), ("pyproject.toml", "[tool.checkweb]\r\n")])
def test_settings_come_from_a_file_and_the_command_line_adds_to_them(site, tmp_path, name, start):
    site["/"] = anchors("/a", "/b", "/c")
    write(tmp_path, {name: f'{start}exclude = "/a"\r\nformat = "csv"\r\n'})
    assert [finding["url"] for finding in run_json(site.url, "--exclude", "/b")["findings"]] == [site.url + "/c"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("no-externals = true", "Did you mean no-external?"),
        ("rate = 'fast'", "In checkweb.toml: rate needs"),
        ("rate =", "not valid TOML"),
    ],
)
def test_a_bad_setting_is_named(site, tmp_path, settings, words):
    write(tmp_path, {"checkweb.toml": settings})
    result = run(site.url)
    assert result.returncode == 2 and words in result.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    "setting", ['proxy = "{}"', "insecure = true", 'header = "Host: a"', 'browser = "./x"', 'output = "../r.json"']
)
def test_a_file_that_is_merely_found_cannot_do_harm(site, other, tmp_path, setting):
    site["/"], other.otherwise = "<p>", "<p>"
    folder = write(tmp_path / "work", {"checkweb.toml": setting.format(other.url)})
    result = run(site.url, "--user", "ann:secret", cwd=folder)
    assert (result.returncode, "--config" in result.stderr, site.log, other.log) == (2, True, [], [])
    assert run(site.url, "--user", "ann:secret", "--config", "checkweb.toml", cwd=folder).returncode == 0


# Version 1, as users have stored it. Every later release must read this.
BASELINE = {
    "checkweb-baseline": 1,
    "broken": {"./old": ["./"], "~/beside": ["./"]},
    "unverified": {},
    "warning": {"./moved": ["./"]},
}


@pytest.mark.slow
def test_a_baseline_tells_new_known_and_fixed(site, other):
    site["/docs/"], site["/docs/moved"], site["/docs/new"] = (
        anchors("old", "/beside", "moved"),
        redirect("new", 301),
        "<p>",
    )
    assert run(site.url + "/docs/", "--baseline", "b.json", "--update-baseline").returncode == 0
    assert json.loads(Path("b.json").read_text()) == BASELINE
    other["/v2/"] = anchors("old")
    assert run(other.url + "/v2/", "--baseline", "b.json").returncode == 0
    other["/v2/"] = anchors("old", "moved")  # once a warning, now broken
    report = run_json(other.url + "/v2/", "--baseline", "b.json")
    assert report["since_baseline"] == {"new": [other.url + "/v2/moved"], "fixed": [other.url + "/beside"]}
    assert run_json(other.url + "/v2/", "--baseline", "b.json", "--max-urls", "1")["since_baseline"]["fixed"] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("content", "words"), [("my notes", "not a checkweb baseline"), ('{"checkweb-baseline": 2}', "newer")]
)
def test_another_file_is_never_overwritten_as_a_baseline(site, tmp_path, content, words):
    write(tmp_path, {"b.json": content})
    assert words in run(site.url, "--baseline", "b.json", "--update-baseline").stderr
    assert Path("b.json").read_text() == content


@pytest.mark.slow
def test_an_incomplete_crawl_records_no_baseline(site):
    site["/"] = anchors("/a", "/b")
    assert run(site.url, "--baseline", "b.json", "--update-baseline", "--max-urls", "2").returncode == 3
    assert os.listdir() == []


@pytest.mark.slow
@pytest.mark.parametrize("status", [502, 404])
def test_a_baseline_keeps_what_was_not_seen(site, other, status):
    site["/"], site["/hub"], site["/deep"] = (
        anchors("/hub", other.url + "/lost"),
        anchors("/deep"),
        anchors("/lost", "#no"),
    )
    flags = site.url, "--baseline", "b.json", "--max-retries", "0"
    run(*flags, "--update-baseline")
    site["/hub"] = reply(status)
    assert run_json(*flags, "--no-external")["since_baseline"]["fixed"] == []
    run(*flags, "--no-external", "--update-baseline")
    site["/hub"] = anchors("/deep")
    assert run_json(*flags)["since_baseline"] == {"new": [], "fixed": [site.url + "/hub"]}


@pytest.mark.slow
def test_only_the_new_source_of_a_known_finding_is_new(tmp_path):
    write(tmp_path, {f"out/{name}.html": anchors("lost") for name in ("index", "old")})
    run("out", "--baseline", "b.json", "--update-baseline")
    Path("out/old.html").rename("out/new.html")
    [finding] = run_json("out", "--baseline", "b.json")["findings"]
    assert [source["known"] for source in finding["sources"]] == [True, False]
    for format in "text", "github", "junit", "markdown":
        out = run("out", "--baseline", "b.json", "--format", format).stdout
        assert "new.html" in out and "index.html" not in out


@pytest.mark.slow
@pytest.mark.parametrize("descriptor", [0, 1, 2])
def test_a_closed_standard_stream(site, descriptor):
    site["/"] = anchors("/lost")
    assert run(site.url, "-o", "r.json", preexec_fn=lambda: os.close(descriptor)).returncode == 1
    assert json.loads(Path("r.json").read_text())["summary"]["broken"] == 1


@pytest.mark.slow
def test_a_report_to_dev_stdout_is_added_to_the_log(site, tmp_path):
    site["/"] = "<p>"
    with write(tmp_path, {"log": "earlier\n"}).joinpath("log").open("a") as log:
        subprocess.run([*COMMAND, site.url, "--format", "csv", "-o", "/dev/stdout"], stdout=log, check=True)
    assert [line[:4] for line in Path("log").read_text().splitlines()] == ["earl", "url,", "url,"]


@pytest.mark.slow
def test_a_baseline_that_cannot_be_saved_costs_no_report(site):
    resource = pytest.importorskip("resource")
    site["/"] = anchors("/lost")
    full = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))}
    result = run(site.url, "--baseline", "b.json", "--update-baseline", **full)
    assert (result.returncode, "/lost" in result.stdout, "Cannot write b.json" in result.stderr) == (2, True, True)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_running_out_of_memory_leaves_a_report(site):
    import resource

    site.otherwise = lambda request: reply(body=anchors(*(f"/{os.urandom(500).hex()}" for _ in range(300))))(request)
    limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (400_000_000,) * 2)}
    assert "out-of-memory" in [gap["reason"] for gap in run_json(site.url, "--processes", "1", **limit)["gaps"]]


@pytest.mark.slow
def test_ctrl_c_ends_a_check_inside_a_running_loop(site):
    site["/"] = silence
    script = "import asyncio, sys, checkweb\nasync def main(): checkweb.check(sys.argv[1])\nasyncio.run(main())"
    with subprocess.Popen([sys.executable, "-c", script, site.url], stderr=subprocess.PIPE) as process:
        wait_until(lambda: site.log)
        process.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in process.communicate(timeout=10)[1]


@pytest.mark.slow
def test_a_login_for_all_is_refused_with_a_list_of_several_hosts(site, other):
    result = run("-", "--user", "ann:secret", input=f"{site.url}\n{other.url}\n")
    assert (result.returncode, "its own login" in result.stderr, site.log + other.log) == (2, True, [])
