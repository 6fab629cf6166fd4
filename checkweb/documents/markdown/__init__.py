"""Markdown, MDX and notebooks. `dialect.py` is the way in: it skims every file, and scans those with findings."""
