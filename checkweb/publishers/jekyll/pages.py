"""Which of a Jekyll site's files are pages, and what the build writes for each file."""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

from checkweb.patterns import regex
from checkweb.publishers.files import Files, ending_of, folder_of, without_ending
from checkweb.publishers.jekyll.plugins import Plugins
from checkweb.publishers.jekyll.routes import Routes
from checkweb.publishers.jekyll.syntax import MARKDOWN, SYNTAXES
from checkweb.publishers.settings import FrontMatter, Settings

# Without front matter, these stay plain files even on GitHub Pages.
_FOR_THE_FORGE = regex(r"(?i)readme|licen[cs]e|copying|code_of_conduct|contributing|(issue|pull_request)_template")
_OTHER_PAGES = (".xml", ".json", ".txt", ".js", ".css", ".scss", ".sass", ".coffee", ".adoc", ".asciidoc", ".textile")
_PAGES = (*SYNTAXES, *_OTHER_PAGES)


class Pages:
    def __init__(
        self,
        files: Files,
        source: str,
        settings: Settings,
        plugins: Plugins,
        front_matter: Callable[[str], FrontMatter],
    ) -> None:
        self._files, self._source, self._settings, self._plugins = files, source, settings, plugins
        self._front_matter = front_matter
        self.routes = Routes(settings, lambda path: front_matter(source + path))
        self._addresses: dict[str, list[str]] = {}

    def path_of(self, file: str) -> str:
        return file[len(self._source) :]

    def is_a_source(self, file: str) -> bool:
        """Markdown in a folder such as _includes/ or _drafts/ is Jekyll's too, though it has no address."""
        path = self.path_of(file)
        if self.routes.place_of(path):
            return self._is_a_page(file)
        is_in_a_special_folder = "/_" in f"/{folder_of(path)}" and not self.routes.is_excluded(path)
        return is_in_a_special_folder and ending_of(file) in MARKDOWN and not _is_for_the_forge(file)

    def is_plain(self, file: str) -> bool:
        """Whether it has no front matter, and is outside Jekyll's own folders. Then people read it on the forge too."""
        return "/_" not in f"/{self.path_of(file)}" and not self._front_matter(file).fenced

    def is_written(self, file: str) -> bool:
        if self._is_a_page(file):
            return bool(self.addresses_of(file))
        return self.routes.copied_to(self.path_of(file)) is not None

    def is_copied_to(self, path: str) -> bool:
        """Whether the file with this path keeps it, and its text."""
        file = self._source + path
        is_there = self._files.is_file(file) and self.routes.copied_to(path) == f"/{path}"
        return is_there and not (ending_of(file) in _PAGES and self._front_matter(file).fenced)

    def addresses_of(self, file: str) -> list[str]:
        if file not in self._addresses:
            is_a_page = file.startswith(self._source) and self._is_a_page(file)
            self._addresses[file] = self._addresses_of_page(file) if is_a_page else []
        return self._addresses[file]

    def _addresses_of_page(self, file: str) -> list[str]:
        path = self.path_of(file)
        addresses = self.routes.addresses_of(path)
        if addresses and self._is_an_index(file) and not self.routes.value(path, "permalink"):
            is_moved = not self._front_matter(file).fenced or self._settings.flag("readme_index.with_frontmatter")
            return [f"/{folder_of(path)}"] if is_moved else addresses
        return addresses

    @cached_property
    def other_outputs(self) -> dict[str, str]:
        """By address: the pages that are neither Markdown nor HTML, and the plain files of collections."""
        outputs = {}
        for file in self._files.below(self._source):
            path, may_be_a_page = self.path_of(file), ending_of(file) in _OTHER_PAGES
            if not (may_be_a_page or "/_" in f"/{path}") or self.routes.place_of(path) is None:
                continue
            if may_be_a_page and (addresses := self.addresses_of(file)):
                outputs[addresses[0]] = outputs[addresses[0].removesuffix(".html").rstrip("/")] = file
            elif not self._is_a_page(file) and (address := self.routes.copied_to(path)):
                outputs[address] = file
        return outputs

    def post_named(self, name: str) -> str | None:
        """As the tag post_url finds it: by its file's name, or else by its slug and the date in its front matter."""
        folder, (day, slug) = folder_of(name), _day_and_slug(name)
        posts = self._posts.get(slug, [])
        named = [each for each in posts if _day_and_slug(without_ending(each))[0] == day]
        found = named or [each for each in posts if day in self._front_matter(each).fenced]
        return min(found, key=lambda each: folder not in each.replace("_posts/", ""), default=None)

    @cached_property
    def _posts(self) -> dict[str, list[str]]:
        """The site's posts, by their slugs."""
        posts = defaultdict(list)
        for file in self._files.below(self._source):
            if "/_posts/" in f"/{file}":
                posts[_day_and_slug(without_ending(file))[1]].append(file)
        return posts

    def _is_a_page(self, file: str) -> bool:
        if ending_of(file) not in _PAGES:
            return False
        if "/_posts/" in f"/{self.path_of(file)}" or self._front_matter(file).fenced:
            return True
        if ending_of(file) not in MARKDOWN or not self.is_plain(file):
            return False
        if _is_for_the_forge(file):
            return self._is_an_index(file) or self.path_of(file) in self._settings.texts("include")
        return self._plugins.is_on("optional-front-matter")

    def _is_an_index(self, file: str) -> bool:
        """Whether it is a README that stands in for its folder's missing index."""
        folder = folder_of(file)
        if without_ending(file[len(folder) :]).lower() != "readme" or not self._plugins.is_on("readme-index"):
            return False
        return not any(without_ending(name) == "index" for name in self._files.listing(folder))


def _is_for_the_forge(file: str) -> bool:
    return bool(_FOR_THE_FORGE.fullmatch(without_ending(file).rpartition("/")[2]))


def _day_and_slug(path: str) -> tuple[str, str]:
    parts = path.rpartition("/")[2].split("-", 3)
    return "-".join(parts[:3]), parts[-1]
