"""The record of a publisher. Its defaults suit a plain site generator, and each publisher overrides what differs.

A *page* is a source file that becomes a page of the site. An *address* is the path of a URL on that site, without
escapes and without the base path at which the site is published: "/guide/rooms/".
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple
from urllib.parse import quote, urlsplit

from checkweb.documents import default_syntax
from checkweb.documents.body import Unreadable
from checkweb.documents.markup import Link, Markup, Syntax
from checkweb.model.fragments import indicates_a_part
from checkweb.model.hosting import Rules
from checkweb.model.sites import files_served_at
from checkweb.publishers.files import Files, ending_of, folder_of, join, looks_like_an_asset, without_ending
from checkweb.publishers.redirects import rules_near
from checkweb.publishers.settings import FrontMatter
from checkweb.publishers.slugs import github_slug, with_own_ids
from checkweb.publishers.targets import (
    NEEDS_BUILD,
    WORKS,
    Dead,
    File,
    Outside,
    Target,
    is_absolute,
    is_templated,
    split,
)

_MOST_HOPS = 5
_MOST_PARTS = 500  # that one page includes


class Anchors(NamedTuple):
    names: Collection[str]
    is_complete: bool = True  # or else a build may add more


class Publisher:
    name: ClassVar[str]
    is_known: ClassVar[bool] = True  # its rules are; otherwise nothing that it publishes is changed

    syntaxes: Mapping[str, Syntax] | None = None  # by the endings of its pages; None for Markdown, MDX and notebooks
    content: Sequence[str] = ()  # the folders of its pages, the main one first
    assets: Sequence[str] = ()  # the folders whose files are served from the top of the site
    templates: Sequence[str] = ()  # the files and folders that put links on many pages
    site_url: str = ""  # where it is published, if its settings say: a URL, or only a path

    def __init__(self, files: Files, folder: str = "", settings_file: str = "") -> None:
        """`folder` is the project's own, which its settings' paths start from."""
        self.files, self.folder, self.settings_file = files, folder, settings_file
        self.markups: dict[str, Markup] = {}  # the files that have been skimmed
        self._front_matters: dict[str, FrontMatter] = {}
        self._anchors: dict[str, Anchors] = {}

    @classmethod
    def recognise(cls, files: Files, folder: str, settings_file: str) -> Iterator["Publisher"]:
        """Yield the project that a settings file describes, or none if the file is another program's."""
        yield cls(files, folder, settings_file)

    # Which files it shows, and how they are written.

    def publishes(self, file: str) -> bool:
        """Whether the file is this publisher's to judge. One that no generator publishes is left to GitHub.

        This is asked of every file before any has been skimmed, so it should not need their texts.
        """
        return file.startswith(tuple(self.content)) and self.syntax_of(file) is not None

    def syntax_of(self, file: str) -> Syntax | None:
        return default_syntax(file) if self.syntaxes is None else self.syntaxes.get(ending_of(file))

    def markup_of(self, file: str) -> Markup:
        """What a file holds. If it cannot be read, that is reported elsewhere, and nothing is known of it."""
        if (markup := self.markups.get(file)) is None:
            syntax = self.syntax_of(file)
            try:
                markup = syntax.skim(self.files.read(file)) if syntax else Markup(has_hidden_anchors=True)
            except Unreadable:
                markup = Markup(has_hidden_anchors=True)
            self.markups[file] = markup
        return markup

    def learn(self, file: str, markup: Markup, anchors: Anchors | None = None) -> None:
        """Take what was worked out elsewhere, as in another process."""
        self.markups[file] = markup
        if anchors:
            self._anchors[file] = anchors

    def front_matter(self, file: str) -> FrontMatter:
        if file not in self._front_matters:
            self._front_matters[file] = FrontMatter(self.markup_of(file).front_matter)
        return self._front_matters[file]

    def title_of(self, file: str) -> str:
        """Its first heading, if that is of the first level. Otherwise the title that its front matter gives it."""
        headings = self.markup_of(file).headings
        title = headings[0].text if headings and headings[0].level == 1 else self.front_matter(file).text("title")
        return " ".join(title.split())

    @cached_property
    def sources(self) -> list[str]:
        """The files that it publishes below its folders of content."""
        below = (file for folder in self.content for file in self.files.below(folder))
        return [file for file in dict.fromkeys(below) if self.publishes(file)]

    # Files and addresses, both ways.

    def address_of(self, file: str) -> str | None:
        """The address of a source's page. None if it has none, as for a draft or a part of other pages."""
        path = without_ending(self.below_content(file))
        folder, name = folder_of(path), path.rpartition("/")[2]
        return f"/{folder}" if name.lower() in ("index", "readme") else f"/{path}/"

    def aliases_of(self, file: str) -> Iterable[str]:
        """More addresses that lead to a source's page."""
        return ()

    def file_at(self, address: str) -> str | None:
        """The page or the asset that a static host would serve at an address."""
        served = files_served_at(address[1:])
        pages = (self._pages_by_output.get(name) for name in served)
        return next(filter(None, pages), None) or next(filter(None, map(self.asset_at, served)), None)

    def asset_at(self, path: str) -> str | None:
        """The file that the build copies to this path, which has no slash at its start."""
        names = (folder + path for folder in self.assets)
        return next((name for name in names if self.files.is_file(name) and not self.publishes(name)), None)

    def may_generate(self, address: str) -> bool:
        """Whether the build may put something at an address for which there is no file."""
        return address in ("/sitemap.xml", "/404.html")

    def answers_for(self, address: str) -> bool:
        """Whether an absolute URL with this address is dead if the sources have nothing for it.

        A published site often has more than one build gives it: older versions, other projects, the host's
        redirects, files that a script writes. So the sources answer only for a folder that holds some of their pages,
        or for an asset, some of their files with that ending.
        """
        folder = folder_of(address.rstrip("/"))[1:]
        if not folder:
            return False
        if looks_like_an_asset(address):
            beside = (name for top in (*self.assets, *self.content) for name in self.files.listing(top + folder))
            alike = (name for name in beside if ending_of(name) == ending_of(address))
            return any(self.file_at(f"/{folder}{name}") for name in alike)
        return folder in self._folders_with_pages

    @cached_property
    def _folders_with_pages(self) -> set[str]:
        """One that holds only folders, such as those of versions, is often redirected into one of them."""
        paths = {output.removesuffix("index.html").rstrip("/") for output in self._pages_by_output}
        folders = set(map(folder_of, paths))
        return {folder_of(path) for path in paths if f"{path}/" not in folders}

    def below_content(self, file: str) -> str:
        """A file's path from its folder of content."""
        return file.removeprefix(max((each for each in self.content if file.startswith(each)), key=len, default=""))

    @cached_property
    def base_path(self) -> str:
        """The path at which the site is published, with a slash at each end."""
        try:
            return "/" + join("", f"{split(urlsplit(self.site_url).path)[0]}/")
        except ValueError:
            return "/"

    @cached_property
    def _pages_by_output(self) -> dict[str, str]:
        aliases = ((alias, file) for file in self.sources for alias in self.aliases_of(file))
        own = ((address, file) for file in self.sources if (address := self.address_of(file)))
        return {_output_of(address): file for address, file in (*aliases, *own)}

    # Where links lead.

    def resolve(self, link: Link, file: str) -> Target:
        """Say where a link of one of its files leads. Override this for forms of link that only it has."""
        if link.form == "undefined":
            return WORKS  # a plug-in may define it
        if is_templated(link.written):
            return NEEDS_BUILD
        if is_absolute(link.written):
            return Outside(link.written)
        path, fragment = split(link.written)
        return self.resolve_path(path, fragment, link, file) if path else File(self.page_showing(file), fragment)

    def resolve_path(self, path: str, fragment: str, link: Link, file: str) -> Target:
        """Say where a local link leads. `path` has no escapes, and is not empty."""
        return self.as_a_browser(path, fragment, file)

    def as_a_browser(self, path: str, fragment: str, file: str) -> Target:
        """Resolve a link that the build leaves as it is, from the address of its page."""
        if not path.startswith("/"):
            if (own := self.address_of(self.page_showing(file))) is None:
                return NEEDS_BUILD
            path = folder_of(self.base_path + own[1:]) + path
        path = "/" + join("", path)
        while path.startswith("/../"):  # a browser stays at the top
            path = path[3:]
        if not f"{path}/".startswith(self.base_path):
            return NEEDS_BUILD  # some other site of the same host may be there
        return self.at_address(path[len(self.base_path) - 1 :] or "/", fragment)

    def at_address(self, address: str, fragment: str) -> Target:
        if found := self.file_at(address):
            return File(found, fragment)
        if self.may_generate(address):
            return NEEDS_BUILD
        if redirected := self._after_redirects(address, fragment):
            return redirected
        is_an_asset = self.assets and ending_of(address) not in ("", ".html")
        return Dead((self.assets if is_an_asset else self.content)[0] + address[1:], fragment)

    def _after_redirects(self, address: str, fragment: str) -> Target | None:
        """Where the host's rules take an address that has no page. None unless that may work."""
        for _ in range(_MOST_HOPS):
            url = f"https://host{quote(self.base_path + address[1:], errors='replace')}"
            target = next((target for _, target in self._hosts_rules.matching(url)), None)
            if target is None:
                return None
            path, own_fragment = split(target)
            if is_absolute(target) or not path.startswith(self.base_path):
                return NEEDS_BUILD
            address, fragment = path[len(self.base_path) - 1 :], own_fragment or fragment
            if found := self.file_at(address):
                return File(found, fragment)
            if self.may_generate(address):
                return NEEDS_BUILD
        return None

    @cached_property
    def _hosts_rules(self) -> Rules:
        return rules_near(self.files, [*self.assets, *self.content[:1], self.folder, ""])

    # Anchors, and the parts that pages include.

    def heading_anchors(self, markup: Markup, file: str) -> list[str]:
        """One anchor for each heading, in order."""
        return with_own_ids((heading.text for heading in markup.headings), github_slug)

    def other_anchors(self, markup: Markup, file: str) -> Iterable[str]:
        """Those that the author named, and any that the theme gives to every page."""
        return markup.ids

    def has_anchor(self, file: str, fragment: str) -> bool | None:
        """None if only a build can tell."""
        if self.syntax_of(file) is None:
            return True
        names, is_complete = self.anchors_of(file)
        return indicates_a_part(fragment, names) or (False if is_complete else None)

    def anchors_of(self, file: str) -> Anchors:
        if file not in self._anchors:
            markup = self._whole_page(file)
            names = {*self.heading_anchors(markup, file), *self.other_anchors(markup, file)}
            self._anchors[file] = Anchors(names, not markup.has_hidden_anchors)
        return self._anchors[file]

    def sections(self, text: str, file: str) -> dict[str, str]:
        """For any version of a file's text: each heading's anchor, and the text below the heading."""
        syntax = self.syntax_of(file)
        try:
            markup = syntax.headings(text) if syntax else Markup()
        except Unreadable:
            return {}
        anchors = self.heading_anchors(markup, file)
        placed = sorted((heading.span, anchor) for heading, anchor in zip(markup.headings, anchors, strict=True))
        ends = [start for (start, _), _ in placed[1:]] + [len(text)]
        return {anchor: text[start:end] for ((_, start), anchor), end in zip(placed, ends, strict=False) if start}

    def included_by(self, link: Link, file: str) -> str | None:
        """The file that a link of the form "include" pulls in, if that is known."""
        name = join(folder_of(file), split(link.written)[0])
        return name if self.files.is_file(name) else None

    def parts_of(self, file: str) -> list[str | None]:
        """The files that a page includes, directly or not. None stands for one that is not known."""
        parts: dict[str | None, None] = {}
        waiting = [file]
        while waiting and len(parts) < _MOST_PARTS:
            including = waiting.pop(0)
            for link in self.markup_of(including).links:
                if link.form == "include" and (part := self.included_by(link, including)) not in parts:
                    parts[part] = None
                    waiting += [part] if part else []
        return [part for part in parts if part != file]

    def page_showing(self, file: str) -> str:
        """The file itself, or for a part without an address of its own, the first page that includes it."""
        return file if self.address_of(file) else self._pages_by_part.get(file, file)

    @cached_property
    def _pages_by_part(self) -> dict[str | None, str]:
        pages = filter(self.address_of, reversed(self.sources))
        return {part: page for page in pages for part in self.parts_of(page)}

    def _whole_page(self, file: str) -> Markup:
        """A page's markup, with the headings and ids of its parts."""
        own, parts = self.markup_of(file), self.parts_of(file)
        if not parts:
            return own
        markups = [own, *(self.markup_of(part) for part in parts if part)]
        return own._replace(
            headings=[heading for markup in markups for heading in markup.headings],
            ids={name for markup in markups for name in markup.ids},
            has_hidden_anchors=None in parts or any(markup.has_hidden_anchors for markup in markups),
        )


def _output_of(address: str) -> str:
    """The file that a build writes for an address."""
    path = address.lstrip("/")
    if not path or path.endswith("/"):
        return f"{path}index.html"
    return path if path.endswith((".html", ".htm")) else f"{path}.html"
