"""Find the broken links of a web site.

report = checkweb.check("https://example.org/docs/", checkweb.Options(no_external=True))
"""

from importlib import import_module
from typing import TYPE_CHECKING

from checkweb.version import __version__

if TYPE_CHECKING:
    from checkweb.api import Crawl, assert_no_broken_links, check, check_async
    from checkweb.errors import CheckError
    from checkweb.events import Event, Found, Progress, Requested
    from checkweb.options import Options
    from checkweb.output import write_report
    from checkweb.report import Finding, Origin, Page, Report, Source

__all__ = [
    "CheckError", "Crawl", "Event", "Finding", "Found", "Options", "Origin", "Page", "Progress", "Report", "Requested",
    "Source", "__version__", "assert_no_broken_links", "check", "check_async", "write_report",
]  # fmt: skip


def __getattr__(name: str) -> object:
    """Import on first use, so that --help and the worker processes start quickly."""
    if name in __all__:
        for module in ("errors", "options", "report", "events", "output", "api"):
            if hasattr(found := import_module(f"checkweb.{module}"), name):
                return getattr(found, name)
    raise AttributeError(f"module 'checkweb' has no attribute {name!r}")
