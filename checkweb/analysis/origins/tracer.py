"""From a link on a built page to the file that somebody wrote it in. Where that is not certain, there is no origin.

A link comes from its page's own source, if that has a link to the same target. If not, it comes from the one template
or settings file that has it. A page that may repeat others, such as an index or a book's page for printing, has it
from the one source that has it with the same text.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path
from urllib.parse import quote, unquote

from checkweb.analysis.origins.keys import Key, key_of
from checkweb.analysis.origins.source_files import SourceFile, Written, source_files, template_files
from checkweb.analysis.restyle import escaped_like
from checkweb.documents.markup import Link
from checkweb.model.urls import WEB_SCHEMES, origin_of, path_of, resolve_all
from checkweb.publishers.files import ending_of, folder_of, join
from checkweb.publishers.publisher import Publisher
from checkweb.publishers.styles import paths_to
from checkweb.publishers.targets import Dead, File, is_absolute, split
from checkweb.report import Origin

_LEAST_SHARE = 0.3  # of the pages or of the sources, that must have their counterpart


class Tracer:
    def __init__(self, publishers: Sequence[Publisher], folder: str, pages: Sequence[str]) -> None:
        """`folder` is the URL that all of the site's pages start with."""
        self._publishers, self._folder = publishers, folder
        self._files = list(source_files(publishers))
        self._by_key: defaultdict[Key, list[SourceFile]] = defaultdict(list)
        for file in self._files:
            if (address := file.publisher.address_of(file.name)) is not None:
                self._by_key[key_of(address)].append(file)
        found = set(map(self.source_of, pages)) - {None}
        self.fits = len(found) >= _LEAST_SHARE * min(len(self._files), len(pages)) > 0  # these are its sources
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
        parts = (part for file in self._files for part in file.parts)
        for files in self._files, self.templates, parts:
            if file := next((each for each in files if each.path == path), None):
                return file.links_in(text)
        return {}

    def origin(
        self, written: Written, built: str, built_fix: str | None, target: str, suggestion: str | None
    ) -> Origin:
        """`built` is the link as the page has it, and `built_fix` is what the page should have."""
        fix = suggestion and built_fix and self._fix(written, built, built_fix, target, suggestion)
        return written.origin._replace(fix=fix and escaped_like(fix, written.origin))

    def _fix(self, written: Written, built: str, built_fix: str, target: str, suggestion: str) -> str | None:
        """Return the new link in the source's own style."""
        old, page, ending = written.link, suggestion.partition("#")[0], "".join(built_fix.partition("#")[1:])
        if page == target.partition("#")[0]:
            return old.partition("#")[0] + ending
        new, path = self.source_of(page), split(old)[0]
        names_a_source = not is_absolute(old) and (not path or written.file.publisher.syntax_of(path) is not None)
        if new is None or (old == built and not (names_a_source and ending_of(path) != ".html")):
            return built_fix if old == built else None
        if written.file.page is None:  # a menu names its files from the top of the content
            return quote(new.publisher.below_content(new.name)) + ending if names_a_source else None
        if new.name == written.file.page and ending:
            return ending
        publisher, page_file = written.file.publisher, written.file.page
        for candidate in paths_to(new.name, page_file, publisher, path or page_file):
            found = publisher.resolve(Link(quote(candidate), written.form), page_file)
            if isinstance(found, File) and found.name == new.name:
                return quote(candidate) + ending
        return None

    def key_for(self, url: str) -> Key:
        return key_of(unquote(path_of(url)).removeprefix(unquote(path_of(self._folder))))

    def _match(self, key: Key) -> SourceFile | None:
        """A generator may put its pages below a prefix, such as docs/ or a version."""
        for start in range(max(len(key), 1)):
            if files := self._by_key.get(key[start:]):
                return files[0] if len(files) == 1 else None
        return None

    def leads_to(self, written: Written, base: str, target: str) -> bool:
        """Whether a link leads to a target: as it stands, from the built page, or as its publisher resolves it."""
        link, file = written.link, written.file
        if any(target in names for names in resolve_all([link], base)):
            return True
        url, _, wanted = target.partition("#")
        if is_absolute(link) or not url.startswith(self._folder):
            return False
        key = self.key_for(url)
        return any(
            self._is_at(file.publisher, named, key)
            for named in self._files_named_by(written)
            if not wanted or unquote(named.fragment) == unquote(wanted)
        )

    def _files_named_by(self, written: Written) -> Iterator[File | Dead]:
        """The files that a link may mean, each with a fragment. A build keeps a dead link much as it was written."""
        publisher, page = written.file.publisher, written.file.page or written.file.name
        resolved = publisher.resolve(Link(written.link, written.form), page) if written.file.page else None
        if isinstance(resolved, File | Dead):
            yield resolved
        if not isinstance(resolved, File):
            path, fragment = split(written.link)
            yield File(join(folder_of(page), path) if path else page, fragment)
            if path and not path.startswith("."):
                yield File(join(next(iter(publisher.content), ""), path), fragment)

    def _is_at(self, publisher: Publisher, named: File | Dead, key: Key) -> bool:
        """A link that reaches no page, as to a missing file or a draft, is known by the end of its address."""
        file, address = self._by_path.get(publisher.files.top / named.name), publisher.address_of(named.name)
        if file and address is not None and (isinstance(named, File) or self._match(key) is file):
            return self._match(key) is file
        keys = key_of(publisher.below_content(named.name)), key_of(address or "")
        return any(own and key[-len(own) :] == own for own in keys)

    @cached_property
    def templates(self) -> list[SourceFile]:
        return list(template_files(self._publishers))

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
