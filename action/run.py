"""The GitHub Action: install checkweb from this checkout, run it, and write the job's summary.

It uses only the standard library, since nothing is installed yet, and no shell, so it runs alike on every system.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent
EXTRAS = ("spelling", "pdf", "render", "cluster")  # each has the name of the option that needs it


def main() -> int:
    try:
        arguments = split(os.environ["ARGS"])
    except ValueError:
        print("::error title=checkweb::A quotation mark in args is never closed.")
        return 2
    scratch = Path(os.environ["RUNNER_TEMP"])
    python = install(scratch / "checkweb", extras_for(arguments))
    summary = Path(tempfile.mkdtemp(dir=scratch), "summary.md")  # its own, as a job may have several such steps
    if not any(each.partition("=")[0] == "--format" for each in arguments):
        arguments += ["--format", "github"]
    # With -P, a folder named checkweb in the repository that is checked cannot stand in for the program.
    code = subprocess.run([python, "-P", "-m", "checkweb", *arguments, "--output", summary]).returncode
    text = summary.read_bytes() if summary.exists() else b"## checkweb\n\n**Not run.** The step's log says why.\n"
    with open(os.environ["GITHUB_STEP_SUMMARY"], "ab") as file:
        file.write(text)
    return code


def split(text: str) -> list[str]:
    """At blanks and line ends, except within quotes. A backslash is an ordinary character, as patterns need it."""
    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.escape, words.commenters = True, "", ""
    return list(words)


def extras_for(arguments: list[str]) -> list[str]:
    """Those that the arguments or a settings file may need. One too many costs only a few seconds."""
    words = [word for argument in arguments for word in argument.split("=", 1)]
    named = [words[index + 1] for index, word in enumerate(words[:-1]) if word == "--config"]
    files = [Path(name) for name in named or ("checkweb.toml", "pyproject.toml")]
    settings = "\n".join(file.read_text("utf-8-sig", "replace") for file in files if file.is_file())
    return [name for name in EXTRAS if f"--{name}" in words or re.search(rf"(?im)^\s*{name}\s*=", settings)]


def install(environment: Path, extras: list[str]) -> Path:
    """Returns the Python that has checkweb."""
    python = environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        venv.create(environment, with_pip=True, symlinks=os.name != "nt")
    requirement = f"{SOURCE}[{','.join(extras)}]" if extras else str(SOURCE)
    pip = [python, "-P", "-m", "pip", "--disable-pip-version-check"]
    if subprocess.run([*pip, "install", "--quiet", requirement]).returncode:
        print("::error title=checkweb::pip could not install checkweb.")
        sys.exit(2)
    return python


if __name__ == "__main__":
    sys.exit(main())
