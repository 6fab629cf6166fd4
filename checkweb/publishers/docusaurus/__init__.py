"""Docusaurus, with its plug-ins for docs, a blog and single pages, in all their versions and languages."""

from checkweb.publishers.docusaurus.project import Docusaurus

__all__ = ["Docusaurus"]
