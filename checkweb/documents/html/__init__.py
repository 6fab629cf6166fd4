"""HTML and XHTML. `reader.py` is the way in."""
