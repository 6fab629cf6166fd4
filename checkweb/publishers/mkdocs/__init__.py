"""MkDocs, with the extensions and plug-ins that are usual with it."""

from checkweb.publishers.mkdocs.project import MkDocs

__all__ = ["MkDocs"]
