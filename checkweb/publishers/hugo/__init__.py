"""Hugo."""

from checkweb.publishers.hugo.project import Hugo

__all__ = ["Hugo"]
