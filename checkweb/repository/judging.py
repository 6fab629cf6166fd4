"""Judge all links of a repository's files, and sum them up file by file."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from checkweb.documents.markup import Link
from checkweb.publishers.repository import OUTSIDE, SKIPPED, Judged, Repository
from checkweb.runtime.forks import SharedWork

_LINKS_FOR_A_FORK = 3000


class Linked(NamedTuple):
    """Where one file's links lead. Each URL is listed once."""

    local: list[Judged]  # to the repository's files, whether they work or not
    outside: list[str]
    outside_fragments: list[str]
    outside_images: list[str]
    flaws: dict[str, str]  # as written, with their reasons
    skipped: list[str]  # a reason for each

    @property
    def misses_something(self) -> bool:
        """A file, an anchor, or a reference's definition."""
        reasons = {*(each.reason for each in self.local), *self.flaws.values()}
        return not reasons.isdisjoint(("not-found", "missing-fragment", "undefined-reference"))


def judge_all(site: Repository, files: Sequence[str], processes: int) -> dict[str, Linked | None]:
    """None stands for a file on which checkweb failed. Judging it again raises the error."""

    def judge_or_fail(file: str) -> Linked | None:
        try:
            return judge_file(site, file)
        except Exception:
            return None

    links = sum(len(site.publisher_of(file).markup_of(file).links) for file in files)
    processes = min(processes, 1 + links // _LINKS_FOR_A_FORK)
    linked = SharedWork(judge_or_fail, files, processes, _packed, _unpacked).results()
    missing = [file for file, each in linked.items() if each and each.misses_something]
    if unpublished := [file for file in missing if site.publisher_of(file) is site.forge]:
        from checkweb.repository.conventions import unknown_conventions

        for file, excused in unknown_conventions(site, unpublished).items():
            site.unknown_conventions.add(file)
            linked[file] = judge_file(site, file, excused)
    return linked


def judge_file(site: Repository, file: str, excused: Container[Link] = ()) -> Linked:
    """`excused` are the links that follow a convention which checkweb does not know."""
    local, outside, fragments, images = dict[Judged, None](), dict[str, None](), dict[str, None](), list[str]()
    flaws, skipped = {}, []
    for link in dict.fromkeys(site.publisher_of(file).markup_of(file).links):
        judged = Judged(reason="needs-build") if excused and link in excused else site.judge(link, file)
        url, fragment, reason, _, is_flawed = judged
        if reason == OUTSIDE:
            outside[url] = None
            if fragment:
                fragments[f"{url}#{fragment}"] = None
            if link.form == "image":
                images.append(url)
        elif is_flawed:
            flaws[url] = str(reason)
        else:
            if reason in SKIPPED:
                skipped.append(reason)
            if url:
                local[judged] = None
    return Linked(list(local), list(outside), list(fragments), images, flaws, skipped)


def _packed(linked: Linked | None) -> tuple[object, ...] | None:
    return linked and (list(map(tuple, linked.local)), *linked[1:])


def _unpacked(packed: tuple[list[tuple[object, ...]], ...] | None) -> Linked | None:
    return Linked._make((list(map(Judged._make, packed[0])), *packed[1:])) if packed else None
