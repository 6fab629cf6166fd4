"""--spelling. The site is its own dictionary, helped by a list of known slips. `check.py` is the way in."""
