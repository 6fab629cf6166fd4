"""The plug-ins of a Jekyll site, and the addresses that they may add."""

import re
from functools import cached_property

from checkweb.patterns import regex
from checkweb.publishers.files import Files
from checkweb.publishers.settings import Settings

_OF_GITHUB_PAGES = ("relative-links", "optional-front-matter", "readme-index", "default-layout")
# What these add is either nothing that a link can lead to, or is worked out elsewhere.
_KNOWN = regex(
    "|".join(_OF_GITHUB_PAGES) + "|github-pages|redirect-from|seo-tag|sitemap|feed|avatar|mentions|jemoji|gist"
    "|remote-theme|include-cache|github-metadata|titles-from-headings|last-modified-at|toc|paginate|archives"
    "|coffeescript|sass-converter|commonmark.*|compose|watch|octicons|spaceship|target-blank|minifier|theme-.*"
    "|tailwind.*|postcss.*|autoprefixer|algolia|mermaid|katex|tabs|youtube|twitter-plugin|regex-replace|email-protect"
)
_GEM = r"""(?m)^\s*gem\s+["']([\w-]+)"""
_COMMENT = regex(r"(?m)^[ \t]*+# .*")
_ADDS_FILES = regex(r"\.(?:pages|static_files|docs)(?: *<<| *\+=|\.(?:push|concat|append))")
_CHANGES_PAGES = regex(r"\.(?:content|output)(?:\s*=[^=~]|\.g?sub!)|Converter|Kramdown|register_filter")
_WRITES_IDS = regex(r"""\b(?:id|name)=|\{: ?#|\[["':]id\b|_id\(""")
_FIXED_ID = regex(r"""\b(?:id|name)=(\\?["'])([\w:.-]+)\1""")
_MOVES_PAGES = regex(r"""\[['"](?:permalink|slug)['"]\]\s*(?:\|\|)?=[^=]|def (?:url|permalink)\b|@url\s*=""")


class Plugins:
    def __init__(self, files: Files, folder: str, settings: Settings) -> None:
        self._files, self._folder, self._settings = files, folder, settings
        gemfile = next(filter(None, (files.text(f"{each}Gemfile") for each in (folder, ""))), "")
        gems = re.findall(_GEM, gemfile)
        loaded = "".join(re.findall(r"(?s)group\s[^\n]*:jekyll_plugins.*?\nend|gem [^\n]*:jekyll_plugins", gemfile))
        named = [*settings.texts("plugins"), *settings.texts("gems"), *re.findall(_GEM, loaded)]
        self.names = {name.removeprefix("jekyll-").removeprefix("jekyll/") for name in named}
        is_on_github_pages = "github-pages" in gems or not (gemfile and re.search(r"jekyll|gemspec", gemfile))
        if is_on_github_pages:
            self.names.update(_OF_GITHUB_PAGES)

    def is_on(self, name: str) -> bool:
        return name in self.names and self._settings.flag(f"{name.replace('-', '_')}.enabled", True)

    def make(self, address: str) -> bool:
        """Whether an address is one that a well-known plug-in makes."""
        return address.startswith(self._prefixes) or bool(self._paginates and re.search(r"/page/?\d+(/|$)", address))

    @cached_property
    def _prefixes(self) -> tuple[str, ...]:
        templates = ["/feed", "/atom.xml", "/redirects.json", self._settings.text("feed.path")]
        templates.append(self._settings.text("paginate_path"))
        if "archives" in self.names:
            defaults = {"tag": "/tag/", "category": "/category/"}
            templates += (
                self._settings.text(f"jekyll-archives.permalinks.{key}", each) for key, each in defaults.items()
            )
        if not self.names.isdisjoint(("polyglot", "multiple-languages-plugin", "multiple-languages")):
            templates += (f"/{language}/" for language in self._settings.texts("languages"))
        prefixes = ("/" + template.partition(":")[0].lstrip("/") for template in templates)
        return tuple(prefix for prefix in prefixes if prefix != "/")

    @property
    def _paginates(self) -> bool:
        return any(name.startswith("paginate") for name in self.names) or self._settings.get("paginate") is not None

    @cached_property
    def may_add_files(self) -> bool:
        """Whether a plug-in that is not known, or a script of the site's own, may add pages."""
        return not all(map(_KNOWN.fullmatch, self.names)) or any(map(_ADDS_FILES.search, self._scripts))

    def may_move_pages_to(self, address: str) -> bool:
        """A script that sets addresses is taken to keep to the folders that it names, if it names any."""
        for script in filter(_MOVES_PAGES.search, self._scripts):
            folders = tuple(re.findall(r"""["'](/[\w-]+/)""", script))
            if not folders or address.startswith(folders):
                return True
        return False

    def names_folder(self, folder: str) -> bool:
        return any(
            re.search(rf"\b{re.escape(folder)}/", script) for script in self._scripts if _ADDS_FILES.search(script)
        )

    def may_add_anchor(self, anchor: str) -> bool:
        """Whether a script of the site's own changes the text of pages, and writes this id or works ids out."""
        return self._written_ids is None or anchor in self._written_ids

    @cached_property
    def _written_ids(self) -> set[str] | None:
        """None if they may be any."""
        scripts = "\n".join(filter(_CHANGES_PAGES.search, self._scripts))
        if _WRITES_IDS.search(_FIXED_ID.sub("", scripts)):
            return None
        return {name for _, name in _FIXED_ID.findall(scripts)}

    @cached_property
    def may_rewrite_links(self) -> bool:
        return any(re.search(r"""\\\.md|["']\.md["']""", script) for script in self._scripts)

    @cached_property
    def _scripts(self) -> list[str]:
        folders = self._settings.texts("plugins_dir") or ["_plugins"]
        names = (name for each in folders for name in self._files.below(f"{self._folder}{each.strip('./')}/"))
        return [_COMMENT.sub("", self._files.text(name)) for name in names if name.endswith(".rb")]
