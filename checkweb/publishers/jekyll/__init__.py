"""Jekyll, by itself and as GitHub Pages runs it."""

from checkweb.publishers.jekyll.project import Jekyll

__all__ = ["Jekyll"]
