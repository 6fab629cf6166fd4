"""The links and destinations of a PDF. `reader.py` is the way in."""
