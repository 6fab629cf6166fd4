"""Markdown, MDX and notebooks, as GitHub or a site generator shows them. `reader.py` is the way in."""
