"""--rules: add permanent redirects to a host's or a server's file. A new format is a module and a row in `file.py`."""
