"""The sites to measure on: Debian's documentation packages, and one that nginx makes up as it goes."""

import random
import subprocess
import sys
from pathlib import Path

from tests.real_servers import nginx

DOCS = {
    "jdk": ("openjdk-17-doc", "openjdk-17-jre-headless/api"),
    "linux": ("linux-doc-6.1", "linux-doc-6.1/html"),
    "python": ("python3.11-doc", "python3.11/html"),
    "postgresql": ("postgresql-doc-15", "postgresql-doc-15/html"),
}


def folder_of(name):
    package, path = DOCS[name]
    folder = Path("/usr/share/doc", path)
    return folder if folder.is_dir() else sys.exit(f"This benchmark needs Debian's package {package}.")


def generated(digits, extra_link=None):
    """10**digits pages of 50 links: a menu of 30, and 20 pages whose number is this one's, shifted by a digit."""
    hrefs = [f"/pages/{number:0{digits}}.html" for number in range(30)]
    hrefs += [f"/pages/${{tail}}{digit}.html" for digit in range(10)]
    hrefs += [f"{digit}${{head}}.html" for digit in range(10)]
    items = "".join(f"<li><a href='{href}'>A page</a></li>\\n" for href in [*hrefs, *filter(None, [extra_link])])
    page = f"<!doctype html><title>Page $uri</title><h1 id=top>Page $uri</h1>\\n<ul>{items}</ul>"
    others = rf"\d{{{digits - 1}}}"
    return nginx(f"""
        location = / {{ return 302 /pages/{"0" * digits}.html; }}
        location ~ "^/pages/(?=(?<head>{others}))\\d(?<tail>{others})\\.html$" {{ return 200 "{page}"; }}
        location / {{ return 404; }}""")


def markdown_tree(folder, files=2000):
    """About 4 kB a file: six sections of prose, each with code, a list and two links."""
    chance = random.Random(1)
    words = "the a server page request is to of and reads `option` **each** when that returns with".split()  # noqa: SIM905

    def section(number):
        prose, target = " ".join(chance.choices(words, k=80)), chance.randrange(files)
        links = f"[more](../part{target % 40}/page{target}.md#section-{number}), [spec](https://a.example/{target})"
        return f"## Section {number}\n\n{prose}\n\n- One thing\n- See {links}.\n\n```sh\nrun --fast {number}\n```\n\n"

    for number in range(files):
        file = folder / f"part{number % 40}" / f"page{number}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"# Page {number}\n\n" + "".join(map(section, range(6))))
    return folder


def reorganised(tree, commits=10_000, moves=170):
    """Give a tree a history, over which pages move. Each has about six links to it."""

    def commit(change):
        return f"commit refs/heads/main\ncommitter a <a@a.example> 0 +0000\ndata 0\n{change}\n"

    def put(name, text):
        return f"M 100644 inline {name}\ndata {len(text)}\n{text}\n"

    names = sorted(file.relative_to(tree).as_posix() for file in tree.rglob("*.md"))
    stream = [commit("".join(put(name, (tree / name).read_text()) for name in names))]
    for number in range(1, commits):
        moved, rest = divmod(number, commits // moves)
        move = f"R {names[moved]} {names[moved].replace('page', 'topic')}\n"
        stream.append(commit(put(f"notes/{number % 50}.txt", str(number)) if rest else move))
    for command in "init -qb main", "fast-import --quiet", "reset -q --hard", "clean -qf":
        subprocess.run(["git", *command.split()], cwd=tree, input="".join(stream).encode(), check=True)
    return tree
