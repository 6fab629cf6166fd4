"""The anchors that programs give to headings. A rule that only one publisher has stands in its module."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator

from checkweb.patterns import regex

_NOT_IN_A_WORD = regex(r"[^\w -]|[²³¹¼-¾⁰⁴-⁹₀-₉⅐-⅟①-⒛⓪-⓿❶-➓]")  # to Python, such numerals are word characters
_ATTRIBUTES_AT_END = regex(r"\{(?::|/\*|\s*[#.]|\s*[\w-]+=)([^{}]*)\}\s*$")
_ID_ATTRIBUTE = regex(r"""(?:^|\s)(?:#|id=["']?)([^\s{}*"']+)|^#([^\s{}*]+)""")

Slug = Callable[[str], str]


def github_slug(heading: str) -> str:
    """Letters, marks, digits, "_" and "-" stay, and each space becomes a "-"."""
    return _NOT_IN_A_WORD.sub("" if heading.isascii() else _if_a_mark, heading.lower()).replace(" ", "-")


def _if_a_mark(match: re.Match[str]) -> str:
    return match[0] if unicodedata.category(match[0]) in ("Mn", "Mc", "Me", "Pc") else ""


def ascii_slug(heading: str) -> str:
    """As Python-Markdown has it: accents are dropped, and a run of spaces and hyphens becomes one "-"."""
    return unicode_slug(unicodedata.normalize("NFKD", heading).encode("ascii", "ignore").decode())


def unicode_slug(heading: str) -> str:
    return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", heading).strip().lower())


def split_attributes(heading: str) -> tuple[str, str | None]:
    """Return a heading's text without a {#id .class} at its end, and the id, if it has one."""
    attributes = _ATTRIBUTES_AT_END.search(heading) if "{" in heading else None
    if attributes is None:
        return heading, None
    own = _ID_ATTRIBUTE.search(attributes[0].strip("\\{}:/* \t"))
    return heading[: attributes.start()].removesuffix("\\").rstrip(), own and (own[1] or own[2])


def numbered(slugs: Iterable[str], joint: str = "-", taken: Iterable[str] = ()) -> Iterator[str]:
    """A slug that is taken gets the first free number, from 1."""
    anchors, repeats = set(taken), dict[str, int]()
    for slug in slugs:
        anchor = slug
        while anchor in anchors:
            repeats[slug] = repeats.get(slug, 0) + 1
            anchor = f"{slug}{joint}{repeats[slug]}"
        anchors.add(anchor)
        yield anchor


def with_own_ids(headings: Iterable[str], slug: Slug, joint: str = "-", taken: Iterable[str] = ()) -> list[str]:
    """One anchor for each heading, where a heading may name its own with {#id}."""
    parts = [split_attributes(heading) for heading in headings]
    made = numbered((slug(text) for text, own in parts if not own), joint, taken)
    return [own or next(made) for _, own in parts]


def letters_of(text: str) -> str:
    """What is left of a heading under any rule for slugs: its letters and digits, in lower case."""
    return re.sub(r"[\W_]+", "", text).lower()
