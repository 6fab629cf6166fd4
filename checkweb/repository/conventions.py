"""Links that fail on the forge, in files that are written for a program whose rules checkweb does not know.

Four things show such files: most links of one style fail in their folder, they translate a generator's pages, they
lie below an _index.md, as Hugo's pages do, or they are called templates.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from urllib.parse import unquote

from checkweb.documents.markup import Link
from checkweb.patterns import regex
from checkweb.publishers.files import folder_of, folders_above, join, without_ending
from checkweb.publishers.repository import Judged, Repository
from checkweb.publishers.slugs import letters_of
from checkweb.publishers.styles import style_of
from checkweb.publishers.targets import is_absolute, is_templated, split

_FEWEST_LINKS, _FEWEST_TARGETS = 5, 3  # one file that has moved is no convention, however often it is linked
_FILES_FOR_A_LINK = 10  # among many files, some slips look like addresses, such as www.example.org/rooms
_LONGEST_HEADING = 200  # letters
_FROM_THE_TOP, _TO_AN_ADDRESS = "from the top", "to an address"  # styles of link
_LANGUAGE = regex(r"(?<![^/])[a-z]{2}(?:[-_][a-zA-Z]{2,4})?/")


class _Tally:
    def __init__(self) -> None:
        self.working = self.failing = 0
        self.missing: set[str] = set()
        self.files = 0  # counted only for links to addresses

    @property
    def is_a_convention(self) -> bool:
        fewest = max(_FEWEST_LINKS, self.working + 1, self.files // _FILES_FOR_A_LINK)
        return self.failing >= fewest and len(self.missing) >= _FEWEST_TARGETS


def unknown_conventions(site: Repository, files: Sequence[str]) -> dict[str, set[Link]]:
    """For those of the forge's files that follow such a convention, return the failing links that do."""
    suspects = list(_suspects(site, files))
    # A file's neighbours count even if they are not being checked, so that one file alone gets the same verdict.
    folders = {folder_of(file) for file, _, _ in suspects}
    tallies = _tallies(site, (folder + name for folder in folders for name in site.files.listing(folder)))

    def follows_one(file: str, style: str) -> bool:
        own = tallies[folder_of(file), style]
        is_around = any(tallies[folder, style].is_a_convention for folder in folders_above(file) or [""])
        return is_around and own.failing > own.working

    excused: defaultdict[str, set[Link]] = defaultdict(set)
    for file in files:
        if links := {*_in_a_translation(site, file), *_in_hugos_content(site, file), *_in_a_template(site, file)}:
            excused[file] = links
    for file, link, style in suspects:
        if follows_one(file, style):
            excused[file].add(link)
    return excused


def _suspects(site: Repository, files: Sequence[str]) -> Iterator[tuple[str, Link, str]]:
    """Each failing link with its file, and with a style that would excuse it if that were the folder's convention."""

    @cache
    def headings_of(page: str) -> set[str]:
        return set(map(letters_of, site.publisher_of(page).anchors_of(page).names))

    for file in files:
        for link in site.forge.markup_of(file).links:
            style = _generators_style(link)
            judged = site.judge(link, file) if style or "#" in link.written else Judged()
            if style and judged.reason == "not-found":
                yield file, link, style
            elif judged.reason == "missing-fragment" and _is_made_of(headings_of(judged.page), judged.fragment):
                yield from ((file, link, _FROM_THE_TOP), (file, link, _TO_AN_ADDRESS))


def _is_made_of(headings: set[str], fragment: str) -> bool:
    """A generator has its own rule for anchors, which may keep punctuation, or start with the heading above."""
    letters = letters_of(unquote(fragment))
    cuts = range(min(len(letters), _LONGEST_HEADING))
    return any(letters[cut:] in headings for cut in cuts if not cut or letters[:cut] in headings)


def _in_a_translation(site: Repository, file: str) -> Iterator[Link]:
    """The links to pages that are not translated yet. Such a site is built with the originals in their place."""
    for original in _originals_of(site, file):
        for link in site.forge.markup_of(file).links:
            if site.judge(link, file).reason == "not-found" and site.judge(link, original).reason != "not-found":
                yield link


def _in_hugos_content(site: Repository, file: str) -> Iterator[Link]:
    """The links that work from the page's address, a/b/ for a/b.md, once a script has copied it into a site."""
    files = site.files
    if not any(files.is_file(f"{folder}_index.md") for folder in folders_above(file)):
        return
    address = folder_of(file) if file.endswith(("/index.md", "/_index.md")) else f"{without_ending(file)}/"
    hides_definitions = "]: {{" in files.text(file)  # to the forge, one with a shortcode starts a paragraph
    for link in site.forge.markup_of(file).links:
        if link.form == "undefined" and hides_definitions:
            yield link
        elif site.judge(link, file).reason == "not-found" and not is_absolute(link.written):
            name = join(address, split(link.written)[0]).rstrip("/")
            if not name.endswith(".md") and (files.kind_of(name) or files.is_file(f"{name}.md")):
                yield link


def _in_a_template(site: Repository, file: str) -> Iterator[Link]:
    """The links that a program fills in."""
    links = site.forge.markup_of(file).links if "template" in file.lower() else ()
    return (link for link in links if is_templated(link.written))


def _originals_of(site: Repository, file: str) -> Iterator[str]:
    """The generators' pages whose path differs from the file's only in a language, as en/a.md does from es/a.md."""
    for language in _LANGUAGE.finditer(file):
        above, below = file[: language.start()], file[language.end() :]
        for name in site.files.listing(above):
            other = f"{above}{name}/{below}"
            if (
                _LANGUAGE.fullmatch(f"{name}/")
                and site.files.is_file(other)
                and site.publisher_of(other) is not site.forge
            ):
                yield other


def _tallies(site: Repository, names: Iterable[str]) -> defaultdict[tuple[str, str], _Tally]:
    """By folder and style. A file counts for all folders above it, but for the top only if it stands there."""
    tallies: defaultdict[tuple[str, str], _Tally] = defaultdict(_Tally)
    for file in names:
        if site.publisher_of(file) is not site.forge or site.forge.syntax_of(file) is None:
            continue
        folders = folders_above(file) or [""]
        for folder in folders:
            tallies[folder, _TO_AN_ADDRESS].files += 1
        for link in site.forge.markup_of(file).links:
            if style := _generators_style(link):
                judged = site.judge(link, file)
                for tally in (tallies[folder, style] for folder in folders):
                    if judged.reason == "not-found":
                        tally.failing += 1
                        tally.missing.add(judged.url)
                    else:
                        tally.working += 1
    return tallies


def _generators_style(link: Link) -> str | None:
    """Name a link's style, if generators give it a meaning of their own. A relative path to a file has none."""
    if link.form in ("undefined", "wiki") or is_absolute(link.written) or not (path := split(link.written)[0]):
        return None
    if "{" in path:
        return "with a template"
    is_from_the_top, ending = style_of(path)
    if is_from_the_top:
        return _FROM_THE_TOP
    return _TO_AN_ADDRESS if ending in ("", "/", ".html") else None
