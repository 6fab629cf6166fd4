"""Whether a fragment leads somewhere, as the HTML standard finds "the indicated part" of a page."""

from collections.abc import Container
from urllib.parse import unquote

from checkweb.patterns import regex

LINES = regex(r"L(\d{1,9})(?:C\d+)?(?:-L?(\d{1,9})(?:C\d+)?)?|lines-\d+(?::\d+)?")
_PREFIX = "user-content-"  # a forge puts this before the anchors that authors write, and finds them by script
_COMMAND = regex(r"[\w.:-]+=[\w\"{\[/%-]")  # such as #tab=2, which a script reads
_LINE_RANGE = regex(r"(L?\d+)-L?\d+")  # source listings handle these by script


def indicates_a_part(fragment: str, anchors: Container[str]) -> bool:
    name = fragment.partition(":~:")[0]  # browsers take text directives off first
    is_for_a_script = name.startswith(("/", "!")) or not name.strip("#")  # a route, or the ### of a button
    if is_for_a_script or name in anchors:
        return True
    decoded = unquote(name)
    lines = _LINE_RANGE.fullmatch(name)
    if decoded in anchors or decoded.lower() == "top" or (lines and lines[1] in anchors):
        return True
    return _PREFIX + decoded in anchors or _PREFIX + decoded.lower() in anchors or bool(_COMMAND.match(decoded))


def is_found_by_a_forge(fragment: str, anchors: Container[str], from_source: bool) -> bool:
    """GitHub and its kin put a prefix on a document's anchors, and find those and a file's lines by script.

    `from_source` says that the anchors are those of the Markdown, which have no prefix yet.
    """
    name = unquote(fragment.partition(":~:")[0])
    spellings = [name.removeprefix(_PREFIX) if from_source else _PREFIX + name]
    spellings.append(spellings[0].lower())
    return (
        any(each in anchors for each in spellings) or bool(LINES.fullmatch(name)) or (from_source and name == "readme")
    )
