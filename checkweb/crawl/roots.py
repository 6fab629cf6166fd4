"""What the user's roots stand for: sites on the web, or built sites on disk."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from checkweb.backends.disk import has_pages
from checkweb.errors import CheckError
from checkweb.files import as_text, read_text
from checkweb.model.sites import Site, bare_host, unpublished_address
from checkweb.model.urls import port_of
from checkweb.options import FilePath, Options

_LOOKS_LIKE_A_PATH = re.compile(r"[./\\~]|[A-Za-z]:[\\/]|(?!localhost\b)[^.:@/\[]+(/|$)")


def sites_for(roots: Sequence[FilePath], options: Options) -> list[Site]:
    named = [_site_for(root, options) for root in roots if root != "-"]
    for file in dict.fromkeys(filter(None, ("-" if "-" in roots else None, options.roots))):
        named += _sites_listed_in(file, options)
        if (options.user or options.header) and len({(bare_host(s.root), port_of(s.root)) for s in named}) > 1:
            raise CheckError(
                "--user and --header would go to every host in the list of roots. Give each host its own login: "
                "as https://NAME:PASSWORD@host/ in the list, by --cookies, or by a [host] table in the settings."
            )
    sites = list({(site.root, site.directory): site for site in named}.values())
    folders = [site.folder for site in sites if site.directory]
    if not sites:
        raise CheckError("There is nothing to check. Give a URL or a folder.")
    if options.base_url and not folders:
        raise CheckError("--base-url is for checking a folder, and no root is one.")
    if len(set(folders)) < len(folders):
        raise CheckError("Two of the folders would have the same address. Check them one at a time.")
    return sites


def _sites_listed_in(file: FilePath, options: Options) -> Iterator[Site]:
    text = as_text(sys.stdin.buffer.read()) if file == "-" else read_text(file, "list of roots")
    for number, line in enumerate(text.splitlines(), 1):
        root = re.sub(r"(^|\s)#.*", "", line).strip().strip('"')
        try:
            if root:
                yield _site_for(root, options)
        except CheckError as error:
            raise CheckError(f"Line {number} of {'stdin' if file == '-' else file}: {error}") from None


def _site_for(root: FilePath, options: Options) -> Site:
    typed = os.fspath(root)
    if os.path.isdir(typed):
        directory = Path(typed)
        if not has_pages(directory):
            raise CheckError(f"The folder {typed} holds no HTML file. Has the site been built?")
        if directory.is_absolute() and directory.is_relative_to(Path.cwd()):
            directory = directory.relative_to(Path.cwd())  # annotations need paths within the repository
        return Site(options.base_url or unpublished_address(directory.resolve()), directory)
    if os.path.isfile(typed):
        raise CheckError(f"{typed} is a file. Give its folder to check a built site, or --roots for a list of sites.")
    if not isinstance(root, str) or _LOOKS_LIKE_A_PATH.match(typed):
        raise CheckError(f"There is no folder {typed}. For a site on the web, give a URL that starts with https://")
    return Site(typed)
