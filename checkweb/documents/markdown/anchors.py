"""The anchors that each program gives to headings."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence

_NOT_IN_A_SLUG = re.compile(r"[^a-zA-Z0-9_ -]")
ATTRIBUTE_ID = re.compile(r"\\?\{(?::|/\*)?[^{}\n#]*#([^\s{}*]+)[^{}\n]*\}")
_ATTRIBUTES_AT_END = re.compile(r"\s*\{(?::|/\*|\s*[#.]|\s*[\w-]+=)[^{}]*\}\s*$")


def heading_anchors(headings: Sequence[str], variant: str, taken: Iterable[str] = ()) -> list[str]:
    """One for each heading. Only a generator lets a heading name its own."""
    if variant == "github":
        return anchors_for(headings, github_slug)
    given = [ATTRIBUTE_ID.search(each) for each in headings]
    plain = [_ATTRIBUTES_AT_END.sub("", each) for each, own in zip(headings, given, strict=True) if not own]
    made = iter(anchors_for(plain, mkdocs_slug if "mkdocs" in variant else github_slug, taken))
    return [own[1] if own else next(made) for own in given]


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


def anchors_for(headings: Iterable[str], slug: Callable[[str], str], taken: Iterable[str] = ()) -> list[str]:
    """A repeated heading gets a number."""
    anchors, repeats, joint = set(taken), dict[str, int](), "_" if slug is mkdocs_slug else "-"
    found = []
    for name in map(slug, headings):
        anchor = name
        while anchor in anchors or (slug is mkdocs_slug and not anchor):
            repeats[name] = repeats.get(name, 0) + 1
            anchor = f"{name}{joint}{repeats[name]}"
        anchors.add(anchor)
        found.append(anchor)
    return found
