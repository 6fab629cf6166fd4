"""The anchors that each program gives to headings."""

import re
import unicodedata
from collections.abc import Callable, Iterable

_NOT_IN_A_SLUG = re.compile(r"[^a-zA-Z0-9_ -]")


def github_slug(heading: str) -> str:
    """Letters, marks, digits, "_" and "-" stay, and each space becomes a "-"."""

    def keep(match: re.Match[str]) -> str:
        category = unicodedata.category(match[0])
        return match[0] if category[0] in "LM" or category in ("Nd", "Nl", "Pc") else ""

    return _NOT_IN_A_SLUG.sub(keep, heading.lower()).replace(" ", "-")


def mkdocs_slug(heading: str) -> str:
    plain = unicodedata.normalize("NFKD", heading).encode("ascii", "ignore").decode()
    return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", plain).strip().lower())


def jupyter_slug(heading: str) -> str:
    return heading.replace(" ", "-")


def anchors_for(headings: Iterable[str], slug: Callable[[str], str], taken: Iterable[str] = ()) -> set[str]:
    """A repeated heading gets a number."""
    anchors, repeats, joint = set(taken), dict[str, int](), "_" if slug is mkdocs_slug else "-"
    for name in map(slug, headings):
        anchor = name
        while anchor in anchors or (slug is mkdocs_slug and not anchor):
            repeats[name] = repeats.get(name, 0) + 1
            anchor = f"{name}{joint}{repeats[name]}"
        anchors.add(anchor)
    return anchors
