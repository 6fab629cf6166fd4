"""Whether the components that a page uses may give it an anchor, which no reading of its text would show."""

import re
from collections.abc import Iterator
from functools import cache, cached_property

from checkweb.documents.markdown.rewrites import outside_code
from checkweb.patterns import regex
from checkweb.publishers.files import Files, ending_of, folder_of, without_ending
from checkweb.publishers.slugs import letters_of

_ENDINGS = (".astro", ".vue", ".svelte", ".jsx", ".tsx", ".js", ".ts", ".md", ".mdx")
_TAG = r"""<([A-Z][\w.]*|[a-z]+(?:-[a-z]+)+)(?=[\s/>])((?>[^<>"{]++|"[^"]*+"|\{[^{}]*+\})*+)"""
# Those of the generators' own themes that name no anchors.
_PLAIN = regex(
    r"Tabs|TabItem|CodeBlock|Admonition|Details|DocCard(?:List)?|Link|ThemedImage|TOCInline|Head|Mermaid|BrowserOnly"
    r"|Translate|Redirect|Badge|ClientOnly|VP\w+|Aside|Card|CardGrid|LinkCard|LinkButton|Steps|FileTree|Icon|Code"
    r"|Image|Picture|Fragment|YouTube|Vimeo|Tweet|ReactPlayer|LiteYouTubeEmbed|PackageManagers"
)
# A component works out an id, shows Markdown, or reads the fragment itself.
_NAMES_ANCHORS = regex(
    r"""[\s:]id=(?:\{|(?<=:id=))|\{ *id *\}|Heading\b|<(?:Content|MDX\w*|Markdown)\b"""
    r"|\bmarked\b|Markdown\w*\(|markdown-it"
    r"""|(?:from|import\()\s*["'][^"'\n]+\.mdx?["']|(?m:^#{1,6} )|location\.hash|hashchange"""
)
# A page works out a heading, an id or some HTML. Each starts with a plain character, which makes a search quick.
_COMPUTED_IN_A_PAGE = (
    r"# (?:(?<=\n# )|(?<=## ))[^\n`{]{0,300}+\{(?![#/.:{])",  # Vue fills in {{ }} after the anchor is made
    r"id=(?:(?<=:id=)|(?<=\sid=)\{)",
    r"""html=(?:(?<=v-html=)"|(?<=set:html=)\{)\w""",
)
_MOST_COMPONENTS = 60  # that are read for one page


class Components:
    def __init__(self, files: Files, folder: str) -> None:
        self._files, self._folder = files, folder
        self._tags_in, self._is_computed = cache(self._find_tags), cache(self._find_computed)

    def may_add_anchor(self, page: str, fragment: str) -> bool:
        if self._is_computed(page):
            return True
        waiting, seen = [page], {page}
        while waiting and len(seen) < _MOST_COMPONENTS:
            file = waiting.pop()
            for name, attributes in self._tags_in(file):
                sources = self._sources_of(name, file)
                if not sources and _is_a_likely_source(name, attributes, fragment, on_the_page=file == page):
                    return True
                for source in set(sources) - seen:
                    code = self._files.text(source)
                    if _NAMES_ANCHORS.search(code) or re.search(rf"""id=["']{re.escape(fragment)}["']""", code):
                        return True
                    seen.add(source)
                    waiting.append(source)
        return bool(waiting)

    def _find_computed(self, page: str) -> bool:
        """Whether the page itself works out a heading, an id or some of its text."""
        text = f"\n{self._files.text(page)}"
        return any(any(outside_code(pattern, text)) for pattern in _COMPUTED_IN_A_PAGE)

    def _find_tags(self, file: str) -> list[tuple[str, str]]:
        return [(tag[1], tag[2]) for tag in outside_code(_TAG, self._files.text(file))]

    def _sources_of(self, name: str, file: str) -> list[str]:
        """The project's files that may define a component. Its import names them, or else its own name does.

        Aliases for folders are many and may be computed, so only the last part of an import is believed.
        """
        name = name.partition(".")[0]
        pattern = rf"""import\s[^'";]{{0,500}}?\b{re.escape(name)}\b[^'";]{{0,500}}?from\s*["']([^"'\n]+)"""
        imported = re.search(pattern, self._files.text(file))
        if imported and imported[1].startswith(("@astrojs/", "@docusaurus/", "vitepress")):
            return []
        if imported and ending_of(imported[1]) in (".md", ".mdx"):
            return [file]  # a part of the page, whose anchors are known
        stems = [name, without_ending(imported[1]).removesuffix("/index").rpartition("/")[2]] if imported else [name]
        return next(filter(None, (self._by_name.get(letters_of(stem)) for stem in stems)), [])

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        """By the letters of their names, since Vue takes <my-badge> for MyBadge."""
        found: dict[str, list[str]] = {}
        for file, name in self._names():
            found.setdefault(letters_of(name), []).append(file)
        return found

    def _names(self) -> Iterator[tuple[str, str]]:
        for file in self._files.below(self._folder):
            ending, stem = ending_of(file), without_ending(file).rpartition("/")[2]
            if ending in _ENDINGS and (not ending.startswith(".md") or "/components/" in file):
                yield file, folder_of(file)[:-1].rpartition("/")[2] if stem == "index" else stem


def _is_a_likely_source(name: str, attributes: str, fragment: str, on_the_page: bool) -> bool:
    """For a component from a package: it has no content but its own, or the page hands it the anchor's words."""
    if _PLAIN.fullmatch(name) or not on_the_page:
        return False
    words = (letters_of(word) for word in re.findall(r'"([^"]{2,})"', attributes))
    has_own_content = name[0].isupper() and (attributes.endswith("/") or "{" in attributes)
    return has_own_content or any(word and word in letters_of(fragment) for word in words)
