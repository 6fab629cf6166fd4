"""The ways in which a link can name a file, so that a repaired link looks like the one that it replaces."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from checkweb.publishers.files import ending_of, folder_of, without_ending
from checkweb.publishers.publisher import Publisher


class Style(NamedTuple):
    is_from_the_top: bool
    ending: str  # such as ".md"; or "/"; or none


def style_of(path: str) -> Style:
    ending = "/" if path.endswith("/") else ending_of(path)
    return Style(path.startswith("/"), ending if ending[1:2].isalpha() or ending == "/" else "")


def paths_to(target: str, file: str, publisher: Publisher, like: str) -> list[str]:
    """The paths by which a file might link a target, the nearest in style first. Only some of them will work."""
    old = style_of(like)

    def distance(path: str) -> tuple[bool, ...]:
        new = style_of(path)
        has_another_base = path.startswith(publisher.base_path) != like.startswith(publisher.base_path)
        return new.is_from_the_top != old.is_from_the_top, has_another_base, new.ending != old.ending

    paths = sorted(dict.fromkeys(filter(None, _paths_to(target, file, publisher))), key=distance)
    return [f"./{path}" if like.startswith("./") and path[0] not in "./" else path for path in paths]


def _paths_to(target: str, file: str, publisher: Publisher) -> Iterator[str]:
    """Addresses come before the names of files, which may work only if a plug-in rewrites them."""
    for folder in publisher.assets:
        if target.startswith(folder):
            yield from _addresses(f"/{target.removeprefix(folder)}", file, publisher)
    if publisher.publishes(target) and (address := publisher.address_of(target)):
        yield from _addresses(address, file, publisher)
    for name in target, without_ending(target):
        yield _relative(name, folder_of(file))
        yield f"/{publisher.below_content(name)}"
        yield f"/{name}"
    yield from (publisher.below_content(target), without_ending(target).rpartition("/")[2])
    if publisher.publishes(target):  # a sidebar may name a page by the end of its address
        segments = (publisher.address_of(target) or "").strip("/").split("/")
        yield from filter(None, ("/".join(segments[start:]) for start in range(len(segments))))


def _addresses(address: str, file: str, publisher: Publisher) -> Iterator[str]:
    own = publisher.address_of(file)
    for each in address, address.removesuffix("/").removesuffix(".html") or "/":
        yield publisher.base_path + each[1:]
        yield each
        if own:
            yield _relative(each[1:], folder_of(own)[1:])


def _relative(name: str, folder: str) -> str:
    path = posixpath.relpath(f"/{name}", f"/{folder}")
    if ":" in path.partition("/")[0]:  # it would be taken for a scheme
        path = f"./{path}"
    return f"{path}/" if not name or name.endswith("/") else path
