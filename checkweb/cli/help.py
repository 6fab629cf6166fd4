"""What --help says besides the options' own words."""

from collections.abc import Mapping

from checkweb.options import Spec, flag_of

_COMMON = (
    *("exclude", "no_external", "base_url", "spelling", "audit", "concurrency", "rate", "timeout"),
    *("format", "output", "all", "fail_on", "baseline", "term"),
)
OVERVIEW = """
ROOT is a URL, a sitemap's URL, a built site's folder, a repository, or a file.

  checkweb https://example.org/docs/   check a site, and its outside links
  checkweb . --no-external             check a repository's Markdown, offline
  checkweb fix . --write               repair the links
  checkweb compare OLD NEW             keep links to the old site alive
  checkweb links URL                   print one page's links
  checkweb inventory ROOT              report a site page by page
  checkweb ui                          crawl and browse on a page in your browser"""
EPILOG = """\
Each option is also a key in checkweb.toml, or under [tool.checkweb] in
pyproject.toml. CHECKWEB_USER, CHECKWEB_HEADER, CHECKWEB_COOKIES,
CHECKWEB_LOGIN_FIELD and CHECKWEB_PROXY keep secrets off the command line.

exit codes:
  0  nothing is broken     2  the check could not run     130  interrupted
  1  something is broken   3  the site was not covered"""


def is_common(name: str) -> bool:
    return name in _COMMON


def other_options(specs: Mapping[str, Spec]) -> str:
    """List the names of the options that are not common, by group."""
    import textwrap

    groups: dict[str, list[str]] = {}
    for name, spec in specs.items():
        if not is_common(name):
            groups.setdefault(spec.group.lower(), []).append(flag_of(name))
    wrapper = textwrap.TextWrapper(79, initial_indent="  ", subsequent_indent="      ", break_on_hyphens=False)
    lines = (wrapper.fill(f"{group}: {' '.join(flags)}") for group, flags in groups.items())
    return "\n".join(["more options, which --help-all explains:", *lines])
