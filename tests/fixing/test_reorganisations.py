"""After random moves, renames and deletions, `fix` sends a link to the content that it was meant for, or leaves it."""

import os
import posixpath
import random
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote

import pytest

from tests.conftest import commit, run, write

# Few names, so that namesakes and near misses are common.
FOLDERS = ["", "server/", "client/", "server/api/", "how to/"]
NAMES = ["setup", "setups", "Setup", "install", "hot-reload", "hot_reload", "tools", "tool", "config", "faq", "usage"]
HEADINGS = ["tool", "tools", "enable-sharing", "never-enable-sharing", "on-windows", "on-windows-server", "ports"]
TEMPLATE = "Every page of this manual starts with these very same words, which say nothing of the page itself.\n" * 2
LINK = re.compile(r"(?<= \[é\]\()[^)]*")


@dataclass(eq=False)
class Section:
    heading: str
    text: str


@dataclass(eq=False)
class Page:
    path: str
    sections: list
    links: list = field(default_factory=list)


@dataclass
class Link:
    written: str
    page: Page
    section: Section | None


class Project:
    def __init__(self, chance):
        self.chance, self.pages, self.used = chance, [], set()
        for _ in range(10):
            self.add_page()
        for page in self.pages:
            for target in chance.sample(self.pages, 4):
                section = chance.choice([None, *target.sections])
                path = quote(posixpath.relpath(target.path, posixpath.dirname(page.path) or "."))
                page.links.append(Link(path + (f"#{section.heading}" if section else ""), target, section))

    def prose(self):
        return "".join(" ".join(f"w{self.chance.randrange(9999)}" for _ in range(6)) + "\n" for _ in range(4))

    def new_path(self):
        """No path serves twice, since a link that works can no longer be told from one that works by chance."""
        paths = [f"{folder}{name}.md" for folder in FOLDERS for name in NAMES]
        path = self.chance.choice([path for path in paths if path.lower() not in self.used])
        self.used.add(path.lower())
        return path

    def new_heading(self, page):
        heading = self.chance.choice([each for each in HEADINGS if (page, each) not in self.used])
        self.used.add((page, heading))
        return heading

    def add_page(self):
        page = Page(self.new_path(), [])
        page.sections = [Section(self.new_heading(page), self.prose()) for _ in range(3)]
        self.pages.append(page)

    def reorganise(self):
        moved, deleted, renamed, cut, edited = self.chance.sample(self.pages, 5)
        moved.path = self.new_path()
        self.pages.remove(deleted)
        self.add_page()
        self.chance.choice(renamed.sections).heading = self.new_heading(renamed)
        if cut.sections[1:]:
            cut.sections.remove(self.chance.choice(cut.sections))
        edited.sections[0].text += "One more line.\n"
        if self.chance.random() < 0.3:
            new = f"part{self.chance.randrange(10**6)}/"
            for page in self.pages:
                page.path = re.sub("^server/", new, page.path)

    def save(self):
        for file in Path().rglob("*.md"):
            file.unlink()
        write(Path(), {page.path: self.text_of(page) for page in self.pages})

    def text_of(self, page):
        links = "".join(f"`[é]({link.written})` [é]({link.written})\n" for link in page.links)
        return f"{TEMPLATE}\n{links}\n" + "".join(f"## {each.heading}\n{each.text}" for each in page.sections)

    def follow(self, page, written):
        """The page and the section that a link leads to, or None if it is broken."""
        path, _, fragment = unquote(written).partition("#")
        path = posixpath.normpath(posixpath.join(posixpath.dirname(page.path), path)) if path else page.path
        target = next((each for each in self.pages if each.path == path), None)
        sections = {each.heading: each for each in target.sections} if target else {}
        return (target, sections.get(fragment)) if target and (not fragment or fragment in sections) else None


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(int(os.environ.get("CHECKWEB_TEST_SEEDS", 12))))
def test_a_fix_harms_no_link_and_mends_those_that_history_proves(seed):
    project = Project(random.Random(seed))
    project.save()
    for _ in range(seed % 3 + 1):
        commit({})
        project.reorganise()
        project.save()
    if seed % 2:  # otherwise the last changes are not committed
        commit({})
    run("fix", ".", "--write", "--no-external")
    mendable = mended = 0
    for page in project.pages:
        text = Path(page.path).read_text()
        assert LINK.sub("", text) == LINK.sub("", project.text_of(page))
        for link, now in zip(page.links, LINK.findall(text), strict=True):
            if project.follow(page, link.written):
                assert now == link.written, "a working link was changed"
                continue
            if now != link.written:
                assert project.follow(page, now) == (link.page, link.section), f"{page.path}: {link.written} -> {now}"
                mended += 1
            mendable += link.page in project.pages and link.section in (None, *link.page.sections)
    assert mended >= mendable / 2
    assert run("fix", ".", "--no-external").stdout == "", "there was more to do the second time"
