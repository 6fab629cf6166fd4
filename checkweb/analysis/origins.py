"""From a link on a built page to the file that somebody wrote it in. Where that is not certain, there is no origin.

A link comes from its page's own source, if that has a link to the same target. If not, it comes from the one template
or settings file that has it, or else from the one other source that has it with the same text.
"""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from urllib.parse import quote, unquote

from checkweb.analysis.authored import SourceFile, Written, key_of, source_files, template_files
from checkweb.model.urls import WEB_SCHEMES, path_of, resolve_all
from checkweb.project.generators import Generator
from checkweb.report import Origin

Key = tuple[str, ...]


class Tracer:
    def __init__(self, generators: Sequence[Generator], build: Path | None, folder: str, pages: Sequence[str]) -> None:
        self._generators, self._build, self._folder = generators, build, folder
        self._by_key: defaultdict[Key, list[SourceFile]] = defaultdict(list)
        self._files = list(source_files(generators, build))
        for file in self._files:
            for key in file.keys:
                self._by_key[key].append(file)
        found = set(map(self.source_of, pages)) - {None}
        self.fits = len(found) >= 0.3 * min(len(self._files), len(pages)) > 0  # these sources are this site's
        self._in_templates: dict[str, Written | None] = {}
        self._ambiguous: set[str] = set()  # the targets that several templates have

    def source_of(self, url: str) -> SourceFile | None:
        return self._match(self._key_of(url)) if url.startswith(self._folder) else None

    def trace(self, page: str, base: str, target: str, texts: Sequence[str]) -> list[Written | None]:
        """For each of a page's links to one target, given their texts in order."""
        file = self.source_of(page)
        own = [each for each in file.links if self._leads_to(each, base, target)] if file else []
        if len(own) == len(texts) and (len(own) == 1 or all(map(_has_text, own, texts))):
            return list(own)
        found: list[Written | None] = []
        for index, text in enumerate(texts):
            same = [each for each in own if each.text and _letters(each.text) == _letters(text)]
            alike = [n for n, other in enumerate(texts) if _letters(other) == _letters(text)]
            if len(same) == len(alike):
                found.append(same[alike.index(index)])
            elif len(own) == len(texts) and not self._in_a_template(target):
                found.append(own[index])
            else:
                found.append(
                    None if same or any(not each.text for each in own) else self._elsewhere(base, target, text)
                )
        return found

    def origin(
        self, written: Written, built: str, built_fix: str | None, target: str, suggestion: str | None
    ) -> Origin:
        return written.origin._replace(fix=suggestion and self._fix(written, built, built_fix, target, suggestion))

    def _fix(self, written: Written, built: str, built_fix: str | None, target: str, suggestion: str) -> str | None:
        """In the source's own style."""
        raw, (page, _, fragment) = written.origin.written, suggestion.partition("#")
        ending = f"#{unquote(fragment)}" if fragment else "".join(raw.partition("#")[1:])
        if page == target.partition("#")[0]:
            return raw.partition("#")[0] + ending
        new = self.source_of(page)
        if new and not raw.startswith(("/", *WEB_SCHEMES)) and raw.partition("#")[0].endswith(new.path.suffix):
            return quote(Path(os.path.relpath(new.path, written.file.path.parent)).as_posix()) + ending
        return built_fix if raw == built else None

    def _key_of(self, url: str) -> Key:
        return key_of(unquote(path_of(url)).removeprefix(unquote(path_of(self._folder))))

    def _match(self, key: Key) -> SourceFile | None:
        """A generator may put its pages below a prefix, such as docs/ or a version."""
        for start in range(len(key) + (len(key) <= 1)):
            if files := self._by_key.get(key[start:]):
                return files[0] if len(files) == 1 else None
        return None

    def _leads_to(self, written: Written, base: str, target: str) -> bool:
        """As it stands, from the built page; or as the name of a file, from its source."""
        if any(target in names for names in resolve_all([written.link], base)):
            return True
        (path, _, fragment), (url, _, wanted) = written.link.partition("#"), target.partition("#")
        if ":" in path or path.startswith("//") or not url.startswith(self._folder):
            return False
        if wanted and unquote(fragment) != unquote(wanted):
            return False
        key = self._key_of(url)
        return any(self._is_at(name, key) for name in written.file.resolve(unquote(path.partition("?")[0])))

    def _is_at(self, name: str, key: Key) -> bool:
        own = key_of(name)
        file = self._by_name.get(name) or self._by_name.get(name.removesuffix("/") + ".md")
        return self._match(key) is file if file else bool(own) and key[-len(own) :] == own

    @cached_property
    def _by_name(self) -> dict[str, SourceFile]:
        return {file.name: file for file in self._files}

    def _elsewhere(self, base: str, target: str, text: str) -> Written | None:
        others = [each for each in self._by_text.get(_letters(text), ()) if self._leads_to(each, base, target)]
        in_a_template = self._in_a_template(target)
        if in_a_template or target in self._ambiguous:
            return in_a_template
        return others[0] if len({each.origin for each in others}) == 1 else None

    @cached_property
    def _by_text(self) -> dict[str, list[Written]]:
        links = defaultdict(list)
        for each in (each for file in self._files for each in file.links if each.text):
            links[_letters(each.text)].append(each)
        return links

    def _in_a_template(self, target: str) -> Written | None:
        if target not in self._in_templates:
            found = list(self._named_in_templates(target))
            self._in_templates[target] = found[0] if len(found) == 1 else None
            if found[1:]:
                self._ambiguous.add(target)
        return self._in_templates[target]

    def _named_in_templates(self, target: str) -> Iterator[Written]:
        url, _, fragment = target.partition("#")
        is_local = (
            url.startswith(WEB_SCHEMES)
            and path_of(url) != "/"
            and url.startswith(self._folder[: self._folder.index("/", 8)])
        )
        key = self._key_of(url) if is_local else ()
        for each in self._template_words.get(key[-1] if key else url.rstrip("/"), ()):
            path, _, own_fragment = each.link.partition("#")
            is_same = each.link.rstrip("/") in (target.rstrip("/"), url.rstrip("/")) or (
                ":" not in path and key_of(posixpath.normpath("/" + path)) == key
            )
            if is_same and (not fragment or own_fragment == fragment):
                yield each

    @cached_property
    def _template_words(self) -> dict[str, list[Written]]:
        """What may be a link, by its last name or, if it is absolute, by itself."""
        words = defaultdict(list)
        for each in (each for file in template_files(self._generators, self._build) for each in file.links):
            address = each.link.partition("#")[0]
            is_elsewhere = address.startswith(WEB_SCHEMES) and not address.startswith(self._folder)
            words[address.rstrip("/") if is_elsewhere else "".join(key_of(address)[-1:])].append(each)
        return words


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())[:100]


def _has_text(written: Written, text: str) -> bool:
    return not written.text or _letters(written.text) == _letters(text)
