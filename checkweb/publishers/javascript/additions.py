"""What scripts and plug-ins may add to a site, beyond the pages of its sources."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property

from checkweb.patterns import regex
from checkweb.publishers.files import Files, ending_of, folder_of, folders_above, join
from checkweb.publishers.javascript.globs import matcher
from checkweb.publishers.javascript.modules import file_imported
from checkweb.publishers.javascript.values import TOP, Computed, Plugin

# Words in the names of packages that only change how the pages look, are bundled or are counted.
_ADDS_NO_PAGES = regex(
    r"sass|less|tailwind|css|font|icon|image|zoom|svg|analytics|gtag|google|posthog|plausible|matomo|sentry|hotjar"
    r"|mermaid|code|shiki|twoslash|sitemap|pwa|validator|compress|pagefind|docsearch|algolia|partytown|inspect"
    r"|@astrojs/(?:mdx|markdoc|react|preact|vue|svelte|solid-js)|@vitejs/|unplugin-|starlight-theme-|theme-classic"
)
_ADDS_ONLY_FILES = regex(r"llm|copy-page|rss|feed|robots|search|service-worker")
_ADDS_PAGES = regex(r"addRoute|injectRoute|writeFile|outputFile|copyFile|emitFile|\bcp(?:Sync)?\(|copy(?:Sync)?\(")
_SCRIPT = regex(r"[\w./-]+\.(?:[cm]?[jt]s|sh|py)\b")
_COPYING_COMMAND = regex(r'"[^"\n]*\b(?:cp|cpy|copy\w*|rsync|mv|shx|typedoc|curl|wget)\b[^\n]*')


class Additions:
    """A plug-in or a script that makes a page nearly always mentions its name, or fills a folder of its own."""

    def __init__(self, files: Files, folder: str, plugins: Sequence[Plugin], more_words: str = "") -> None:
        self._files, self._folder, self._more_words = files, folder, more_words
        self._plugins = [plugin for plugin in plugins if not _ADDS_NO_PAGES.search(plugin.name)]
        self._ignores = cache(self._gitignore_in)

    def may_include(self, new_path: str) -> bool:
        """`new_path` is what remains of an address below the deepest folder that has sources."""
        first, _, rest = new_path.strip("/").partition("/")
        if self.mentions(first.partition(".")[0] or first):
            return True
        adding = [each for each in self._plugins if _may_add_pages(each)]
        if ending_of(new_path) in (".txt", ".xml", ".rss", ".atom", ".json"):
            return bool(adding)
        return bool(rest) and any(not _ADDS_ONLY_FILES.search(plugin.name) for plugin in adding)

    def mentions(self, name: str) -> bool:
        """Whether the plug-ins or the scripts have a name as a string, or as a part of a path."""
        return bool(name and re.search(rf"""(?i)["'`/ ^]{re.escape(name)}(?:["'`/.$\\]|-\$| \w+/)""", self._words))

    def has(self, pattern: str) -> bool:
        """Whether a plug-in's name matches."""
        return any(re.search(pattern, plugin.name) for plugin in self._plugins)

    def is_ignored_by_git(self, names: Iterable[str]) -> bool:
        """Among a site's sources, what git is told to ignore is what a script writes."""
        places = ((folder, name) for name in names for folder in ("", *folders_above(name)))
        return any(self._ignores(folder)(name.removeprefix(folder)) for folder, name in places)

    def _gitignore_in(self, folder: str) -> Callable[[str], bool]:
        return matcher(self._files.text(f"{folder}.gitignore").splitlines())

    @cached_property
    def _words(self) -> str:
        texts = [self._more_words, *self._scripts()]
        for plugin in self._plugins:
            texts += plugin.item.words(), *(f'"{word}" "{word}s"' for word in re.findall(r"([a-z]+?)s?\b", plugin.name))
            texts += ['"api"'] if re.search("typedoc|openapi|redoc|scalar", plugin.name) else []
            if plugin.name.startswith((".", TOP)):
                folder = "" if plugin.name.startswith(TOP) else self._folder
                texts.append(self._files.text(file_imported(self._files, folder, plugin.name.removeprefix(TOP)) or ""))
        return "\n".join(dict.fromkeys(texts))

    def _scripts(self) -> Iterator[str]:
        """The commands in package.json that copy files, and the text of the scripts that write some."""
        for folder in dict.fromkeys([self._folder, folder_of(self._folder[:-1]), ""]):
            commands = re.search(r'"scripts"\s*:\s*\{(.*?)\n\s*\}', self._files.text(f"{folder}package.json"), re.S)
            if commands:
                yield from _COPYING_COMMAND.findall(commands[1])
                texts = (self._files.text(join(folder, name)) for name in _SCRIPT.findall(commands[1]))
                yield from (text for text in texts if _ADDS_PAGES.search(text) or re.search(r"\bcp ", text))


def _may_add_pages(plugin: Plugin) -> bool:
    """Only the code of the project's own plug-ins can be seen."""
    is_unseen = bool(plugin.name) or type(plugin.item.value) is Computed
    return is_unseen or bool(_ADDS_PAGES.search(plugin.item.words()))
