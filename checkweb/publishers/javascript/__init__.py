"""What Docusaurus, VitePress and Starlight share: their settings are programs, and their pages use components.

`modules.py` and `expressions.py` read such settings as data, into the values of `values.py`. `site.py` has the
publisher that the three derive from, and `additions.py` and `components.py` say what only a build could tell.
"""
