"""`checkweb links URL`: one page's links on stdout, and their number on stderr."""

import sys
from contextlib import redirect_stdout
from pathlib import Path

from checkweb.cli.terminal import standard_output
from checkweb.crawl.lone_page import load_page
from checkweb.errors import CheckError
from checkweb.options import Options
from checkweb.output.wording import count
from checkweb.runtime.process import run


def print_links(addresses: list[str], options: Options) -> int:
    if not addresses and sys.stdin.isatty():
        print("URL: ", end="", file=sys.stderr, flush=True)
        addresses = sys.stdin.readline().split()
    if len(addresses) != 1:
        raise CheckError("Give one URL, as in: checkweb links https://example.org/")
    with redirect_stdout(sys.stderr):
        links = run(_links_of(addresses[0], options))
    with standard_output() as out:
        out.writelines(f"{link}\n" for link in links)
    print(count(len(links), "link"), file=sys.stderr)
    return 0


async def _links_of(address: str, options: Options) -> list[str]:
    async with load_page(address, options) as page:
        site = page.scope.sites[0]
        if not (site.is_unpublished and site.directory):
            return page.links()
        folder = "" if site.directory == Path() else f"{site.directory.as_posix()}/"
        return [link.replace(site.folder, folder, 1) or "./" for link in page.links()]
