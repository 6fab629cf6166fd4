"""reStructuredText.

docutils is not used, for three reasons. It knows no columns, which `fix` needs. It drops the content of every directive
that it was not taught, as all of Sphinx's are. And it alone takes longer than a check of a Sphinx project may.
"""
