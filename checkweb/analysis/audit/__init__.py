"""--audit. `documents/html/faults.py` has the rules for one page, and `check.py` is the way in."""
