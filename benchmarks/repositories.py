"""checkweb beside lychee on real repositories, with their history and their faults."""

import subprocess
from contextlib import chdir
from pathlib import Path

from benchmarks.measure import CHECKWEB, compare


def compare_on(repository, runs, with_lychee):
    """Both run in the repository, offline and with fragments, as a maintainer would run them."""
    with chdir(repository):
        sources = subprocess.check_output(["git", "ls-files", "*.md", "*.mdx", "*.markdown"]).count(b"\n")
        contenders = {"checkweb": [CHECKWEB, ".", "--no-external"]}
        if with_lychee:
            lychee = ["lychee", "--offline", "--include-fragments", "--no-progress", "--root-dir", Path.cwd()]
            contenders = {"lychee": [*lychee, "--extensions", "md,mdx,markdown", "."], **contenders}
        compare(f"{Path.cwd().name}, {sources:,} files", contenders, runs)
