"""From a link on a built page to the file that somebody wrote it in. Where that is not certain, there is no origin.

A link comes from its page's own source, if that has a link to the same target. If not, it comes from the one template
or settings file that has it. A page that may repeat others, such as an index or a book's page for printing, has it
from the one source that has it with the same text.
"""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path
from urllib.parse import quote, unquote

from checkweb.analysis.authored import SourceFile, Written, key_of, source_files, template_files
from checkweb.analysis.restyle import escaped_like
from checkweb.model.urls import WEB_SCHEMES, origin_of, path_of, resolve_all
from checkweb.project.generators import Generator
from checkweb.report import Origin

Key = tuple[str, ...]


class Tracer:
    def __init__(self, generators: Sequence[Generator], build: Path | None, folder: str, pages: Sequence[str]) -> None:
        self._generators, self._build, self._folder = generators, build, folder
        self._by_key: defaultdict[Key, list[SourceFile]] = defaultdict(list)
        self._files = list(source_files(generators, build))
        for file in self._files:
            # A second directory of content, as for a language or a blog, usually gives its name to its pages.
            section = key_of(file.top.name.rpartition(".")[2])
            for key in file.keys:
                self._by_key[(*section, *key)].append(file)
                if section and all(other.top == file.top for other in self._by_key[key]):
                    self._by_key[key].append(file)
        found = set(map(self.source_of, pages)) - {None}
        self.fits = len(found) >= 0.3 * min(len(self._files), len(pages)) > 0  # these sources are this site's
        self._in_templates = cache(lambda target, fragment: list(self._named_in_templates(target, fragment)))

    def source_of(self, url: str) -> SourceFile | None:
        return self._match(self.key_for(url)) if url.startswith(self._folder) else None

    def trace(self, page: str, base: str, target: str, links: Sequence[tuple[str, str]]) -> list[Written | None]:
        """For each of a page's links to one target, given in order, each as written and with its text."""
        file, texts = self.source_of(page), [_letters(text) for _, text in links]
        own = [each for each in file.links if self.leads_to(each, base, target)] if file else []
        shared = [self._in_templates(target, written.partition("#")[2]) for written, _ in links]
        if len(own) == len(texts):
            is_one_place = len({each.origin for each in own}) == 1 and not any(shared)
            if is_one_place or all(map(_has_text, own, texts)):
                return list(own)
        if not (own or any(shared)) and (file is None or "index." in file.path.name):
            repeated = (each for text in dict.fromkeys(texts) for each in self._by_text.get(text, ()))
            own = [each for each in repeated if self.leads_to(each, base, target)]
        found: list[Written | None] = []
        for index, text in enumerate(texts):
            same = [each for each in own if each.text and _letters(each.text) == text]
            alike = [n for n, other in enumerate(texts) if other == text]
            if len(same) == len(alike) and len({each.file for each in same}) == 1:
                found.append(same[alike.index(index)])
            else:
                is_in_doubt = same or len(shared[index]) != 1 or any(not each.text for each in own)
                found.append(None if is_in_doubt else shared[index][0])
        return found

    def links_in(self, path: Path, text: str) -> dict[int, Written]:
        """The links that a source or a template would have with this text, by their offsets."""
        file = self._by_path.get(path) or next((each for each in self.templates if each.path == path), None)
        if file is None:  # it is a part of another source, from whose place its links start
            file = next((each.file for source in self._files for each in source.links if each.file.path == path), None)
        return file.links_in(text) if file else {}

    def origin(
        self, written: Written, built: str, built_fix: str | None, target: str, suggestion: str | None
    ) -> Origin:
        fix = suggestion and built_fix and self._fix(written, built, built_fix, target, suggestion)
        return written.origin._replace(fix=fix and escaped_like(fix, written.origin))

    def _fix(self, written: Written, built: str, built_fix: str, target: str, suggestion: str) -> str | None:
        """In the source's own style."""
        raw, page, ending = written.link, suggestion.partition("#")[0], "".join(built_fix.partition("#")[1:])
        if page == target.partition("#")[0]:
            return raw.partition("#")[0] + ending
        new = self.source_of(page)
        name = raw.partition("#")[0] or written.file.name
        if new and not raw.startswith(WEB_SCHEMES) and name.endswith((".md", ".mdx", ".adoc")):
            source = written.file
            start = source.top / posixpath.dirname(source.name) if source.variant else new.top  # as in a menu
            path = f"/{new.name}" if raw.startswith("/") else Path(os.path.relpath(new.path, start)).as_posix()
            is_itself = new is source and ending
            return ending if is_itself else "./" * (raw.startswith("./") and path[0] != ".") + quote(path) + ending
        return built_fix if raw == built else None

    def key_for(self, url: str) -> Key:
        return key_of(unquote(path_of(url)).removeprefix(unquote(path_of(self._folder))))

    def _match(self, key: Key) -> SourceFile | None:
        """A generator may put its pages below a prefix, such as docs/ or a version."""
        for start in range(max(len(key), 1)):
            if files := self._by_key.get(key[start:]):
                return files[0] if len(files) == 1 else None
        return None

    def leads_to(self, written: Written, base: str, target: str) -> bool:
        """As it stands, from the built page; or as the name of a file, from its source."""
        if any(target in names for names in resolve_all([written.link], base)):
            return True
        (path, _, fragment), (url, _, wanted) = written.link.partition("#"), target.partition("#")
        if ":" in path or path.startswith("//") or not url.startswith(self._folder):
            return False
        if wanted and unquote(fragment) != unquote(wanted):
            return False
        key = self.key_for(url)
        return any(
            self._is_at(written.file.top, name, key) for name in written.file.resolve(unquote(path.partition("?")[0]))
        )

    def _is_at(self, top: Path, name: str, key: Key) -> bool:
        own = key_of(name)
        file = self._by_path.get(top / name) or self._by_path.get(top / f"{name.removesuffix('/')}.md")
        return self._match(key) is file if file else bool(own) and key[-len(own) :] == own

    @cached_property
    def templates(self) -> list[SourceFile]:
        return list(template_files(self._generators, self._build))

    @cached_property
    def _by_path(self) -> dict[Path, SourceFile]:
        return {file.path: file for file in self._files}

    @cached_property
    def _by_text(self) -> dict[str, list[Written]]:
        links = defaultdict(list)
        for each in (each for file in self._files for each in file.links if each.text):
            links[_letters(each.text)].append(each)
        return links

    def _named_in_templates(self, target: str, fragment: str) -> Iterator[Written]:
        url = target.partition("#")[0]
        is_local = url.startswith(WEB_SCHEMES) and path_of(url) != "/" and url.startswith(origin_of(self._folder))
        key = self.key_for(url) if is_local else ()
        for each in self._template_words.get(key[-1] if key else url.rstrip("/"), ()):
            path, _, own_fragment = each.link.partition("#")
            is_same = path.rstrip("/") == url.rstrip("/") or (
                ":" not in path and key_of(posixpath.normpath("/" + path)) == key
            )
            if is_same and own_fragment == fragment:
                yield each

    @cached_property
    def _template_words(self) -> dict[str, list[Written]]:
        """What may be a link, by its last name or, if it is absolute, by itself."""
        words = defaultdict(list)
        for each in (each for file in self.templates for each in file.links):
            address = each.link.partition("#")[0]
            is_elsewhere = address.startswith(WEB_SCHEMES) and not address.startswith(self._folder)
            words[address.rstrip("/") if is_elsewhere else "".join(key_of(address)[-1:])].append(each)
        return words


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())[:100]


def _has_text(written: Written, text: str) -> bool:
    return not written.text or _letters(written.text) == text
