"""A check of a Sphinx project's sources beside `sphinx-build -b dummy`, which resolves its links and writes nothing."""

import sys
import tempfile
from pathlib import Path

from benchmarks.measure import CHECKWEB, compare

_SECTION = """
.. _page-{page}-part-{part}:

Part {part}
----------

A guest who has read :doc:`page-{other}` will find *more* in :ref:`that page's own part <page-{other}-part-{part}>`,
and in `the brochure <https://example.org/{page}>`__. The ``rooms`` setting says how many there are::

    rooms = {page}

- Breakfast is served until ten.
- Dogs are welcome.
"""


def generated_manual(folder, pages=200):
    (docs := folder / "docs").mkdir(parents=True)
    (docs / "conf.py").write_text("project = 'Inn'\n")
    (docs / "index.rst").write_text("Inn\n===\n\n.. toctree::\n   :glob:\n\n   page-*\n")
    for page in range(pages):
        sections = (_SECTION.format(page=page, part=part, other=(page + part) % pages) for part in range(10))
        (docs / f"page-{page}.rst").write_text(f"Page {page}\n==========\n{''.join(sections)}")
    return folder


def compare_with_sphinx(repository, runs):
    """Sphinx runs the project's conf.py, so it needs its extensions. It gets no network, for intersphinx's sake."""
    settings = sorted(Path(repository).glob("doc*/**/conf.py"), key=lambda path: len(path.parts))
    if not settings:
        return
    with tempfile.TemporaryDirectory() as output:
        offline = ["unshare", "--net", "--map-root-user"]
        sphinx = [*offline, sys.executable, "-m", "sphinx", "-q", "-E", "-b", "dummy", settings[0].parent, output]
        contenders = {"sphinx-build -b dummy": sphinx, "checkweb": [CHECKWEB, repository, "--no-external"]}
        compare(f"{Path(repository).resolve().name}, under Sphinx", contenders, runs)
