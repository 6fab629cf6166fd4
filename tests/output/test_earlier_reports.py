"""What becomes of the reports at --output when a later check cannot run."""

import json
import os
import signal
from pathlib import Path

import pytest

from checkweb.output.recognition import format_of_report
from tests.conftest import run, start, write
from tests.server import reply

pytestmark = pytest.mark.slow

FILES = {
    "r.csv": "csv", "r.html": "html", "r.json": "json", "r.md": "markdown", "r.sarif": "sarif", "r.txt": "text",
    "r.xml": "junit",
}  # fmt: skip
OUTPUTS = [f"--output={name}" for name in FILES]


@pytest.mark.parametrize(
    ("mistake", "words"),
    [([], "has no page at"), (["--no-such"], "Unknown option"), (["--timeout", "x"], "needs a number")],
)
def test_a_green_report_gives_way_to_one_that_names_the_problem(site, mistake, words):
    site["/"] = ""
    assert run(site.url, *OUTPUTS).returncode == 0
    site["/"] = reply(404)
    for _ in range(2):  # the second time, it is the problem's own report that is replaced
        assert run(site.url, *mistake, *OUTPUTS).returncode == 2
        assert {name: format_of_report(name) for name in FILES} == FILES
    for name in FILES:
        assert words in Path(name).read_text() and "Passed" not in Path(name).read_text()
    assert json.loads(Path("r.json").read_text())["exit_code"] == 2
    assert "<error " in Path("r.xml").read_text()


def test_so_does_it_when_a_check_is_interrupted_before_it_has_a_report(site):
    site["/"] = ""
    run(site.url, "--output", "r.md")
    os.mkfifo("roots")
    with start("--roots", "roots", "--output", "r.md") as process, open("roots", "w"):
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    assert "interrupted" in Path("r.md").read_text()


def test_so_does_a_report_that_the_settings_file_names(site):
    site["/"] = ""
    write(Path(), {"checkweb.toml": 'output = ["r.md"]'})
    run(site.url)
    assert run("links", site.url + "/lost").returncode == 2 and "Passed" in Path("r.md").read_text()
    assert run(site.url + "/lost").returncode == 2 and "Not run" in Path("r.md").read_text()


def test_other_files_are_left_alone_and_none_is_made(site):
    mine = {"notes.md": "## checkweb\n\nMy notes on it.", "b.json": '{"checkweb-baseline": 1}', "empty.txt": ""}
    write(Path(), mine)
    assert run(site.url, *(f"--output={name}" for name in [*mine, "new.html"])).returncode == 2
    assert {name: Path(name).read_text() for name in os.listdir()} == mine


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_report_of_this_run_stays_when_another_cannot_be_written(site):
    site["/"] = ""
    run(site.url, "-o", "r.md")
    assert run(site.url, "-o", "r.md", "-o", "/dev/full", "--format", "json").returncode == 2
    assert "Passed" in Path("r.md").read_text()
