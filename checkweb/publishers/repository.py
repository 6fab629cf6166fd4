"""A repository: its files, the publisher of each, and what becomes of each link."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote, unquote

from checkweb.documents.body import Unreadable
from checkweb.documents.markup import Link, Syntax
from checkweb.documents.text import TEXT
from checkweb.model.sites import SiteOnDisk, unpublished_address
from checkweb.model.urls import WEB_SCHEMES, resolve_all
from checkweb.patterns import regex
from checkweb.publishers.checkout import Checkout
from checkweb.publishers.files import Files, join, join_folder
from checkweb.publishers.github import GitHub
from checkweb.publishers.publisher import Publisher
from checkweb.publishers.scripts import Scripts
from checkweb.publishers.table import publishers_among
from checkweb.publishers.targets import NEEDS_BUILD, Dead, File, Flawed, Outside, Target, Unchecked, split

OUTSIDE = "outside"
SKIPPED = ("needs-build", "not-checked-out", "generated-table")
_SOME_HTTPS_PAGE = "https://page.invalid/"  # forges and sites are on https, which decides what //host/x means
_SAFE_IN_A_FRAGMENT = "!#$%&'()*+,/:;=?@[\\]^{|}"
# Most URLs are written just as the standard would leave them. Telling that is several times as quick as parsing them.
_PLAIN_URL = regex(
    r"(https?://(?:(?!xn--)[a-z0-9-]+\.)+[a-z]+(?:/(?!\.|cdn-cgi)[\w.~+,@:-]*+)+)(?:#([\w.~+,@:=/-]*))?", re.ASCII
)
_PLACEHOLDER = regex(r"[A-Z]+(?:_[A-Z]+)+")  # such as RELEASE_URL, which a script may fill in
_NEEDS_ESCAPING = regex(r"""[^!#-;=?-_a-~]""")


class Judged(NamedTuple):
    """What becomes of a link."""

    url: str = ""  # without a fragment; as it was written if it is flawed; empty if it leads to nothing that we see
    fragment: str = ""
    reason: str | None = None  # None if it works; OUTSIDE; one of SKIPPED; or a reason from the verdict table
    page: str = ""  # the file that it shows, if there is one
    is_flawed: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        """The URLs by which a finding may know it."""
        return (self.url, f"{self.url}#{self.fragment}") if self.fragment else (self.url,)


class Repository(SiteOnDisk):
    kind = "repository"

    def __init__(self, files: Files, checkout: Checkout, settings_files: Sequence[str]) -> None:
        """`settings_files` are the names among which the generators' settings are looked for."""
        super().__init__(unpublished_address(files.top.resolve()), files.top)
        self.files, self.checkout = files, checkout
        self.to_read: list[str] = []
        self.texts: set[str] = set()  # those of them that are no sources, and are only searched for URLs
        self.changed: Collection[str] | None = None  # only these files' outside links are requested
        self.unknown_conventions: set[str] = set()  # the files that link in a way that checkweb does not know
        self.notes: list[str] = []
        self.forge = _forge_for(files, checkout)
        self.generators = list(publishers_among(settings_files, files, self.notes))
        self._publishers: dict[str, Publisher] = {}
        self._outside: dict[str, Judged] = {}
        self._scripts = Scripts(files, "")

    def for_visitors(self) -> SiteOnDisk:
        return SiteOnDisk(self.folder, self.directory)

    def publisher_of(self, file: str) -> Publisher:
        """Where several generators publish a file, the one whose content lies deepest has it."""
        if (publisher := self._publishers.get(file)) is None:
            claims = [each for each in self.generators if each.publishes(file)]
            publisher = min(claims, key=lambda each: len(each.below_content(file)), default=self.forge)
            self._publishers[file] = publisher
        return publisher

    def is_understood(self, file: str) -> bool:
        """Whether it is known which links work in a file."""
        return self.publisher_of(file).is_known and file not in self.unknown_conventions

    def syntax_of(self, file: str) -> Syntax | None:
        return TEXT if file in self.texts else self.publisher_of(file).syntax_of(file)

    def links_in(self, file: str) -> Sequence[Link]:
        """Every link of a file, with its place."""
        syntax = self.syntax_of(file)
        try:
            return syntax.scan(self.files.read(file)).links if syntax else ()
        except Unreadable:
            return ()

    def links_to(self, urls: Collection[str], file: str) -> Sequence[Link]:
        """The links of a file that lead to these URLs, with their places."""
        syntax, skimmed = self.syntax_of(file), self.publisher_of(file).markup_of(file).links
        wanted = [link for link in skimmed if any(name in urls for name in self.judge(link, file).names)]
        try:
            return syntax.place(self.files.read(file), wanted) if syntax and wanted else ()
        except Unreadable:
            return ()

    def judge(self, link: Link, file: str) -> Judged:
        if link.form == "generated-table":
            return Judged(reason=link.form)
        publisher = self.publisher_of(file)
        target = publisher.resolve(link, file)
        if isinstance(target, Outside):
            if (judged := self._outside.get(target.url)) is None:
                judged = self._outside[target.url] = self._judge_url(target.url)
            return judged
        judged = self._judge_target(target, link.written, publisher)
        if judged.reason != "not-found":
            return judged
        if _PLACEHOLDER.fullmatch(link.written) and self._scripts.quote(link.written):
            return Judged(reason="needs-build")
        if "?" in link.written:
            query = "".join(link.written.partition("#")[0].partition("?")[1:])
            return judged._replace(url=judged.url + _escaped(query))
        return judged

    def works(self, url: str) -> bool:
        """Whether a URL of the repository names a file or a folder, and an anchor that it has."""
        address, _, fragment = url.partition("#")
        return self._judge_target(File(self.name_of(address), fragment), url, self.forge).reason is None

    def respell(self, link: Link, file: str, url: str) -> str | None:
        """Return a link in the style of this one that leads to a URL of the repository, if there is such a link."""
        from checkweb.publishers.styles import paths_to

        address, _, fragment = url.partition("#")
        old_address, _, old_fragment = link.written.partition("#")
        ending = f"#{fragment or old_fragment}".removesuffix("#")
        target, query = self.name_of(address), "".join(old_address.partition("?")[1:])
        if old_address.startswith(WEB_SCHEMES):
            addresses = [start + quote(path) for start, path in self._absolute_paths_to(target, old_address)]
        else:
            paths = paths_to(target, file, self.publisher_of(file), split(link.written)[0])
            addresses = [quote(path, "/!$&'()*+,;=:@", errors="surrogateescape") + query for path in paths]
        nearest = [old_address, ""] if fragment else []
        for written in (each + ending for each in (*nearest, *addresses)):
            judged = self.judge(link._replace(written=written), file)
            if judged.reason is None and judged.url and target in (judged.page, self.name_of(judged.url)):
                return written
        return None

    def _absolute_paths_to(self, target: str, like: str) -> Iterator[tuple[str, str]]:
        for start, publisher in self._own_addresses:
            if like.lower().startswith(start):
                has_it = publisher is self.forge or publisher.publishes(target)
                if has_it and (address := publisher.address_of(target)):
                    yield like[: len(start)], address[1:]

    def _judge_target(self, target: Target, written: str, linking: Publisher) -> Judged:
        if isinstance(target, Flawed):
            return Judged(written, reason=target.reason, is_flawed=True)
        if isinstance(target, Unchecked):
            return Judged(reason=target.reason or None)
        if isinstance(target, Outside):
            return Judged(target.url, reason=OUTSIDE)
        name, fragment = target.name, _escaped(target.fragment)
        if name.startswith("../"):
            return Judged(written, reason="outside-repository", is_flawed=True)
        url, kind = self.url_of(name), self.files.kind_of(name)
        if not kind and self.checkout.lacks(name):
            return Judged(reason="not-checked-out")
        if not kind and linking is not self.forge and self.checkout.expects(name):
            return Judged(reason="needs-build")
        if not kind or isinstance(target, Dead):
            return Judged(url, fragment, "not-published" if kind and linking is not self.forge else "not-found")
        page = self.forge.readme_of(join_folder("", name)) if kind == "folder" else name
        if page and linking is self.forge:
            page = self.files.real_name(page)
        if not (page and fragment):
            return Judged(url, fragment, None, page or "")
        has_anchor = self._has_anchor(page, fragment, linking)
        return Judged(url, fragment, None if has_anchor else _LACKING[has_anchor], page)

    def _has_anchor(self, page: str, fragment: str, linking: Publisher) -> bool | None:
        """A link from outside a generator's content opens the page on the forge. Either's anchors may be meant."""
        owner = self.publisher_of(page)
        if owner is linking or (owner is self.forge and linking.syntax_of(page) is None):
            return linking.has_anchor(page, fragment)
        answers = owner.has_anchor(page, fragment), linking.has_anchor(page, fragment)
        return True if any(answers) else None if None in answers else False

    def _judge_url(self, written: str) -> Judged:
        if plain := _PLAIN_URL.fullmatch(written):
            url, fragment = plain[1], plain[2] or ""
        else:
            urls, fragments, malformed = resolve_all([written], _SOME_HTTPS_PAGE)
            if any(url.startswith(_SOME_HTTPS_PAGE) for url in urls):  # https:/x is a path of the page's own site
                return Judged(written, reason="malformed-url", is_flawed=True)
            if not urls:
                return Judged(malformed[0], reason="malformed-url", is_flawed=True) if malformed else Judged()
            url, fragment = next(iter(urls)), fragments[0].partition("#")[2] if fragments else ""
        may_be_ours = url.lower().startswith(self._own_starts)
        return (may_be_ours and self._judge_own_url(url, fragment)) or Judged(url, fragment, OUTSIDE)

    def _judge_own_url(self, url: str, fragment: str) -> Judged | None:
        """A link to the default branch on the forge, or to a generator's published site, is judged from the files."""
        for start, publisher in self._own_addresses:
            if url[: len(start)].lower() == start:
                path = unquote(url[len(start) :].partition("?")[0], errors="surrogateescape")
                if publisher is self.forge:
                    return self._judge_target(self.forge.at_name(join("", path), fragment), url, publisher)
                target = publisher.at_address(f"/{path}", fragment)
                if target is NEEDS_BUILD or (isinstance(target, Dead) and not publisher.answers_for(f"/{path}")):
                    return None
                judged = self._judge_target(target, url, publisher)
                return None if judged.reason in SKIPPED else judged
        return None

    @cached_property
    def _own_starts(self) -> tuple[str, ...]:
        return tuple(start for start, _ in self._own_addresses)

    @cached_property
    def _own_addresses(self) -> list[tuple[str, Publisher]]:
        """The starts of the URLs that the files answer for, in lower case."""
        branch = self.checkout.default_branch
        starts: list[tuple[str, Publisher]] = [(self.folder, self.forge)]
        if branch:
            for home in self.checkout.homes:
                views = (f"{home}{infix}/{view}" for infix in ("", "/-") for view in ("blob", "tree", "raw"))
                raw = home.replace("//github.com/", "//raw.githubusercontent.com/")
                starts += (
                    (f"{view}/{each}/".lower(), self.forge) for view in (*views, raw) for each in (branch, "HEAD")
                )
        for generator in self.generators:
            if generator.is_known and generator.site_url.startswith(WEB_SCHEMES):
                starts.append((generator.site_url.lower().rstrip("/") + "/", generator))
        return sorted(starts, key=lambda start: -len(start[0]))


_LACKING = {False: "missing-fragment", None: "needs-build"}


def _forge_for(files: Files, checkout: Checkout) -> GitHub:
    if any(home.endswith(".wiki") for home in checkout.homes):
        from checkweb.publishers.wiki import Wiki

        return Wiki(files)
    return GitHub(files)


def _escaped(text: str) -> str:
    """Escape a query or a fragment as a browser does."""
    return quote(text, _SAFE_IN_A_FRAGMENT, errors="replace") if _NEEDS_ESCAPING.search(text) else text
