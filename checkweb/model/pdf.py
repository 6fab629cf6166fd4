"""Whether a fragment leads somewhere in a PDF, by RFC 8118 and as viewers have it."""

from collections.abc import Container, Iterable
from urllib.parse import unquote


def anchors_of(pages: int, destinations: Iterable[str]) -> list[str]:
    return [*destinations, *(f"page={number}" for number in range(1, pages + 1))]


def opens_a_part(fragment: str, anchors: Container[str]) -> bool:
    """Parameters such as zoom=200 name no part, so they always do."""
    fragment = fragment.partition(":~:")[0]
    if "=" not in fragment:  # viewers take a bare number for a page
        return not fragment or unquote(fragment) in anchors or _is_a_page(fragment, anchors)
    for parameter in fragment.replace("#", "&").split("&"):
        name, _, value = parameter.partition("=")
        if name.lower() == "page" and not _is_a_page(value.partition(",")[0], anchors):
            return False
        if name.lower() == "nameddest" and unquote(value) not in anchors:
            return False
    return True


def _is_a_page(number: str, anchors: Container[str]) -> bool:
    return f"page={number.lstrip('0')}" in anchors
