"""From what a built page shows to its *origin*: the place in a file at which somebody wrote it.

`projects.py` finds the generators near a build, `source_files.py` reads their files, and `tracer.py` matches the two.
"""
