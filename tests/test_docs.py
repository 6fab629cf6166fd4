"""The manual says what the program does."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import checkweb
from checkweb.cli.arguments import parse_arguments
from checkweb.model.remedies import REMEDIES
from checkweb.model.verdict import REASONS
from checkweb.options import SPECS, Options, flag_of
from tests.conftest import COMMAND, run

PROJECT = Path(__file__).parent.parent
PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]
# Their console blocks need nothing but the sample site.
PAGES_WITH_SESSIONS = [
    "backends.md", "ci.md", "inventory.md", "options.md", "proofreading.md", "reports.md", "state.md",
]  # fmt: skip


def page(name):
    return (PROJECT / "docs" / name).read_text("utf-8")


def blocks(path, language):
    return re.findall(rf"```{language}\n(.*?)```", path.read_text("utf-8"), re.DOTALL)


def option_row(name, spec):
    usage = f"{flag_of(name)} {spec.placeholder}".strip()
    return f"| `{usage}` | {spec.help}{'; may repeat' * (spec.default == ())} | {spec.default or ''} |"


def test_the_option_reference_is_true():
    rows = [line for line in page("options.md").splitlines() if line.startswith("| `--")]
    assert rows == [option_row(name, spec) for name, spec in SPECS.items()]


def test_each_reason_is_explained_under_its_verdict():
    documented = {}
    for section in page("verdicts.md").split("\n## "):
        verdicts = re.findall("broken|unverified|warning", section.partition("\n")[0].lower()) or [None]
        documented |= dict.fromkeys(re.findall(r"(?m)^\| `([\w-]+)`", section), (verdicts[0], verdicts[-1]))
    assert documented == {name: reason[:2] for name, reason in REASONS.items()}


def test_the_manual_and_the_reports_give_the_same_remedies():
    assert dict(re.findall(r"(?m)^\| `([\w-]+)` \| .* \| (.*) \|$", page("verdicts.md"))) == REMEDIES


@pytest.mark.slow
def test_the_examples_run(tmp_path):
    """Those that need a network are only parsed."""
    shutil.copytree(PROJECT / "sample", tmp_path / "sample")
    scripts = "".join(block for path in PAGES for block in blocks(path, "sh") + blocks(path, "yaml"))
    commands = [
        shlex.split(line.partition(" > ")[0], comments=True)
        for line in re.findall(r"(?m)^(?: *- (?:run: )?)?checkweb (.*)", scripts)
    ]
    assert len(commands) > 10
    for arguments in commands:
        Options(**parse_arguments(arguments).options)
        if "sample" in arguments:
            assert run(*arguments).returncode in (0, 1)
    first, second = (
        subprocess.run([sys.executable, "-c", example], capture_output=True, text=True, check=True).stdout
        for example in blocks(PROJECT / "docs/library.md", "python")
    )
    assert [first] == blocks(PROJECT / "docs/library.md", "text") and "Brewing.html" in second


@pytest.mark.slow
@pytest.mark.parametrize("name", PAGES_WITH_SESSIONS)
def test_each_command_prints_what_the_manual_shows(request, tmp_path, name):
    """Times may differ, and "..." stands for what the manual leaves out."""
    shutil.copytree(PROJECT / "sample", tmp_path / "sample")
    session = "".join(blocks(PROJECT / "docs" / name, "console"))
    steps = re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", session)
    assert steps
    if "--render" in session:
        request.getfixturevalue("chromium_path")
    for command, shown in steps:
        script = f'checkweb() {{ {shlex.join(COMMAND)} "$@"; }}; {command} 2>&1'
        printed = subprocess.run(["bash", "-c", script], stdout=subprocess.PIPE, text=True).stdout
        pattern = ".*".join(map(re.escape, re.split(r"\.\.\.\n?", without_times(shown))))
        assert re.fullmatch(pattern, without_times(printed), re.DOTALL), printed


def without_times(text):
    return re.sub(r"[\d.]+ s\.|(?<=^textual.{10}).{6}", "", text, flags=re.MULTILINE)


def test_links_between_pages_lead_somewhere():
    checkweb.assert_no_broken_links(PAGES, checkweb.Options(no_external=True, fail_on="warning"))


@pytest.mark.slow
def test_the_help_names_every_option_within_two_screens():
    brief, whole = (run("inventory", flag).stdout for flag in ("--help", "--help-all"))
    assert all(flag_of(name) in brief.replace(",", " ").split() for name in SPECS)
    assert all(" ".join(spec.help.split()[:2]) in " ".join(whole.split()) for spec in SPECS.values())
    assert len(run("--help").stdout.splitlines()) <= 64 < len(whole.splitlines())
