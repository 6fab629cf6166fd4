"""Small sites for the generators that run on Node.js, and their real builds."""

import os
import shutil
import subprocess
from pathlib import Path

from tests.conftest import check, commit, need, origins

PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>'
_QUIET = {"ASTRO_TELEMETRY_DISABLED": "1", "NO_UPDATE_NOTIFIER": "1", "CI": "1"}


def links(*destinations):
    """Each link has its destination for its text, so that it can be told in a build."""
    return "".join(f"[`{each}`]({each})\n\n" for each in destinations)


def build(files, program, *arguments):
    """Commit the files, and build them with the packages that the program on the PATH came with."""
    command = shutil.which(program)
    need(program, command)
    commit({**files, ".gitignore": "node_modules\nbuild/\ndist/\n.docusaurus/\n.astro/\n"})
    Path("node_modules").mkdir()
    for package in Path(command).parent.parent.iterdir():
        if program == "astro" and "astro" in package.name:  # it takes a far-off component's path for a relative one
            shutil.copytree(package, Path("node_modules", package.name), symlinks=True)
        else:
            Path("node_modules", package.name).symlink_to(package)
    result = subprocess.run([command, *arguments], env=os.environ | _QUIET, capture_output=True, text=True, timeout=900)
    assert result.returncode == 0, result.stdout + result.stderr


def assert_sources_agree_with(folder, dead, **options):
    """The same links are dead in both. Those in the build's pages are traced to the same places."""
    in_sources = origins(check(".", no_external=True))
    in_build = check(folder, no_external=True, **options)
    broken = (finding for finding in in_build.findings if finding.verdict == "broken")
    texts = {source.text for finding in broken for source in finding.sources}
    assert texts == {written for *_, written in in_sources} == set(dead), texts ^ set(dead)
    in_pages = {origin for origin in in_sources if origin[0].endswith(".md")}
    assert in_pages <= set(origins(in_build)) <= set(in_sources)
