"""GitHub, which shows every file that no generator publishes. Other forges do much the same."""

from collections.abc import Iterable
from urllib.parse import unquote

from checkweb.documents.markup import Link, Markup
from checkweb.model.fragments import LINES, indicates_a_part, is_found_by_a_forge
from checkweb.patterns import regex
from checkweb.publishers.files import Files, ending_of, folder_of, join
from checkweb.publishers.publisher import Publisher
from checkweb.publishers.slugs import github_slug, numbered, with_own_ids
from checkweb.publishers.targets import WORKS, Dead, File, Flawed, Outside, Target, is_absolute, split

_READMES = ("README.md", "readme.md", "Readme.md")
# What may follow /OWNER/NAME/ in an address of the forge.
_PAGE_OF_A_REPOSITORY = regex(
    "-|actions|activity|archive|assets|attestations|blame|blob|branches|commits?|community|compare|contribute"
    "|deployments|discussions|edit|files|find|forks?|graphs|issues|labels|merge_requests|milestones?|network|new"
    "|packages|pipelines|pkgs|projects|pulls?|pulse|raw|releases|search|security|settings|stargazers|tags|tree"
    "|watchers|wikis?|workflows"
)


class GitHub(Publisher):
    name = "GitHub"
    content = ("",)

    def __init__(self, files: Files, folder: str = "", settings_file: str = "") -> None:
        super().__init__(files, folder, settings_file)
        self._generators_anchors: dict[str, set[str]] = {}

    def address_of(self, file: str) -> str:
        return f"/{file}"

    def resolve(self, link: Link, file: str) -> Target:
        if link.form == "undefined":
            return Flawed("undefined-reference")
        if is_absolute(link.written):
            return Outside(link.written)
        path, fragment = split(link.written)
        return self.resolve_path(path, fragment, link, file) if path else File(file, fragment)

    def resolve_path(self, path: str, fragment: str, link: Link, file: str) -> Target:
        if _is_a_template(file) and (on_the_forge := self._from_an_issue(path, fragment)):
            return on_the_forge
        name = join("" if path.startswith("/") else folder_of(file), path)
        if name.startswith("../"):
            return self._above_the_top(name)
        return self.at_name(name, fragment)

    def at_name(self, name: str, fragment: str) -> Target:
        """What git ignores never reaches the forge."""
        if name.endswith("/") and self.files.is_file(name[:-1]):
            name = name[:-1]
        return Dead(name, fragment) if self.files.is_ignored(name) else File(name, fragment)

    def _above_the_top(self, name: str) -> Target:
        """Files are shown below /OWNER/NAME/blob/BRANCH/, so each step up leaves one of those parts."""
        rest = name
        while rest.startswith("../"):
            rest = rest[3:]
        steps, (first, _, after) = (len(name) - len(rest)) // 3, rest.partition("/")
        if self.files.kind_of(rest) == "file" or (steps == 1 and self.files.kind_of(first) and not _is_a_page(first)):
            return Flawed("outside-repository")
        if steps == 2 and first and not _is_a_page(first):
            return Flawed("outside-repository")
        if steps == 1 and not after and ending_of(first)[1:].isalpha():  # a file's name, where a branch's belongs
            return Flawed("outside-repository")
        return WORKS  # another branch, a page such as the issues, or another repository

    def _from_an_issue(self, path: str, fragment: str) -> Target | None:
        """A template's text is shown at /OWNER/NAME/issues/1 or /OWNER/NAME/pull/1."""
        first, _, rest = path.removeprefix("../").partition("/")
        if path.startswith("../") and _is_a_page(first):
            branch, _, name = rest.partition("/")
            is_ours = first in ("blob", "tree") and branch in ("main", "master", "HEAD")
            return self.at_name(join("", name), fragment) if is_ours else WORKS
        return WORKS if path.startswith("/") and not self.files.kind_of(path[1:]) else None

    def readme_of(self, folder: str) -> str | None:
        listing = self.files.listing(folder)
        return next((folder + name for name in _READMES if listing.get(name) == "file"), None)

    def heading_anchors(self, markup: Markup, file: str) -> list[str]:
        texts = (heading.text for heading in markup.headings)
        if ending_of(file) == ".mdx":  # it is written for some other program
            return with_own_ids((text.strip() for text in texts), github_slug)
        return list(numbered(map(github_slug, texts)))

    def other_anchors(self, markup: Markup, file: str) -> Iterable[str]:
        return [*markup.ids, *map(str.lower, markup.ids)]

    def has_anchor(self, file: str, fragment: str) -> bool | None:
        if self.syntax_of(file) is None:
            return self._has_lines(file, fragment)
        names, is_complete = self.anchors_of(file)
        if indicates_a_part(fragment, names) or is_found_by_a_forge(fragment, names, from_source=True):
            return True
        return False if is_complete and not self._is_for_a_generator(file, fragment) else None

    def _is_for_a_generator(self, file: str, fragment: str) -> bool:
        """GitHub takes a heading's {#id} for text, so a file that has the anchor that way is shown elsewhere."""
        if file not in self._generators_anchors:
            texts = [heading.text for heading in self.markup_of(file).headings]
            has_own_ids = any("{" in text for text in texts)
            self._generators_anchors[file] = set(with_own_ids(texts, github_slug) if has_own_ids else ())
        return unquote(fragment) in self._generators_anchors[file]

    def _has_lines(self, file: str, fragment: str) -> bool:
        """A file that is no page is shown as numbered lines, which a fragment such as L2-L3 names."""
        lines = LINES.fullmatch(fragment)
        text = self.files.text(file) if lines else ""
        if not (lines and text):
            return True
        return int(lines[2] or lines[1] or 0) <= text.count("\n") + (not text.endswith("\n"))


def _is_a_page(name: str) -> bool:
    return bool(_PAGE_OF_A_REPOSITORY.fullmatch(name))


def _is_a_template(file: str) -> bool:
    return "_template" in (name := file.lower()) and ("issue_template" in name or "request_template" in name)
