"""Sphinx, with reStructuredText, MyST and the extensions that are usual with it."""

from checkweb.publishers.sphinx.links import Sphinx

__all__ = ["Sphinx"]
