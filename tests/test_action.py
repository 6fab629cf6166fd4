"""The GitHub Action. Its step runs as a runner would run it, and really installs checkweb."""

import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.conftest import write
from tests.server import anchors

PROJECT = Path(__file__).parent.parent
SCRIPT = runpy.run_path(str(PROJECT / "action/run.py"))
ENVIRONMENT = dict(os.environ)  # with the proxy variables that pip may need


@pytest.fixture(scope="module")
def run_step(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("runner")
    step = yaml.safe_load((PROJECT / "action.yml").read_text())["runs"]["steps"][-1]

    def run_step(args):
        expressions = {"${{ inputs.args }}": args, "${{ steps.python.outputs.python-path }}": sys.executable}
        summary = Path("summary").resolve()
        summary.write_text("")
        variables = {"RUNNER_TEMP": scratch, "GITHUB_ACTION_PATH": PROJECT, "GITHUB_STEP_SUMMARY": summary}
        variables |= {name: expressions[value] for name, value in step["env"].items()}
        command = [step["shell"], "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        result = subprocess.run(command, env=ENVIRONMENT | variables, capture_output=True, text=True)
        return result.returncode, result.stdout, summary.read_text()

    return run_step


@pytest.mark.slow
def test_it_annotates_writes_the_summary_and_keeps_the_exit_code(run_step):
    page = "<html lang=en><p>You will recieve the letter in the morning." + anchors("/v12/gone", "lost")
    write(Path(), {"my site/index.html": page, "checkweb/__init__.py": "raise SystemExit(9)"})
    code, log, summary = run_step("'my site'\n  --exclude /v\\d+/ --spelling")
    assert code == 1 and "::error file=my site/index.html,line=2" in log
    assert "lost" in summary and "recieve" in summary and "v12" not in log + summary

    code, _, summary = run_step("./absent")
    assert code == 2 and "Not run" in summary and "lost" not in summary
    assert run_step("'unclosed")[0] == 2


def test_arguments_are_split_and_never_expanded():
    words = SCRIPT["split"](r"""a\b "c d" '$(e)' * #f --header="G: h" """)
    assert words == ["a\\b", "c d", "$(e)", "*", "#f", "--header=G: h"]


def test_the_extras_follow_the_arguments_and_the_settings():
    assert SCRIPT["extras_for"](["docs"]) == []
    write(Path(), {"checkweb.toml": "\ufeffpdf = true", "other.toml": "render = true"})
    assert SCRIPT["extras_for"](["docs", "--spelling"]) == ["spelling", "pdf"]
    assert SCRIPT["extras_for"](["--config=other.toml"]) == ["render"]
