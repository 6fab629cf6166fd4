"""python -m benchmarks.comparing: `checkweb compare` on two sites, beside a check of one."""

import argparse
import json
import random
import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from benchmarks.measure import CHECKWEB, compare, measure
from tests.real_servers import nginx

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_WORDS = [first + second for first in _SYLLABLES for second in _SYLLABLES]


def build(folder, theme, pages, moved_every=None):
    """Each page has 300 words of its own, three headings and 50 links. A new theme also edits a paragraph of each."""

    def path_of(number):
        has_moved = moved_every and number % moved_every == 0
        return f"/moved/{number % 100}/topic-{number}.html" if has_moved else f"/pages/{number % 100}/{number}.html"

    def links(numbers):
        return "".join(f'<li><a href="{path_of(number % pages)}">Page {number % pages}</a></li>' for number in numbers)

    def text(seed):
        return " ".join(random.Random(seed).choices(_WORDS, k=50))

    around = f'<div id="{theme}"><ul>{links(range(30))}</ul><p>{text(theme)}</p></div>'
    for number in range(pages):
        paragraphs = [text(f"{number} {part} {theme if part == number % 6 else ''}") for part in range(6)]
        sections = (
            f'<h2 id="s{n}">Part {n}</h2><p>{paragraphs[2 * n]}</p><p>{paragraphs[2 * n + 1]}</p>' for n in range(3)
        )
        more = links(range(20 * number, 20 * number + 20))
        file = folder / path_of(number)[1:]
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(
            f"<title>{number} | {theme}</title>{around}<h1>Page {number}</h1>{''.join(sections)}<ul>{more}</ul>"
        )
    (folder / "index.html").write_text(around)
    return folder


class Relaunch(NamedTuple):
    title: str
    served: dict  # contenders, as `compare` takes them
    as_folders: dict
    report: Path  # of the last served comparison

    def time(self, runs, beside):
        medians = compare(self.title, self.served | beside, runs)
        findings = json.loads(self.report.read_text())["findings"]
        right = sum(f"/topic-{each['url'].rpartition('/')[2]}" in (each["suggestion"] or "") for each in findings)
        print(f"  {len(findings):,} findings, of which {right:,} suggest the right page")
        return medians


@contextmanager
def relaunch(pages, moved_every):
    with tempfile.TemporaryDirectory() as scratch:
        old, new = build(Path(scratch, "old"), "old", pages), build(Path(scratch, "new"), "new", pages, moved_every)
        report = Path(scratch, "report.json")
        with nginx(f"root {old};") as old_url, nginx(f"root {new};") as new_url:
            command = [CHECKWEB, "compare", old_url, new_url, "--no-external", "--format", "json"]
            served = {
                "check, served": [CHECKWEB, new_url, "--no-external"],
                "compare, served": lambda: measure(command, report),
            }
            as_folders = {
                "check, as a folder": [CHECKWEB, new, "--no-external"],
                "compare, as folders": [CHECKWEB, "compare", old, new, "--no-external"],
            }
            yield Relaunch(f"{pages:,} pages, one in {moved_every} moved", served, as_folders, report)


def comparing(runs, peers=()):
    with relaunch(10_000, 1) as all_moved:
        all_moved.time(runs, beside={})
    with relaunch(10_000, 10) as small:
        small.time(runs, beside=small.as_folders)
        with relaunch(100_000, 10) as large:
            # The two sizes take turns, since a machine's speed can drift by more than the ratio may grow.
            medians = large.time(min(runs, 3), beside={"compare, 10,000 pages": small.served["compare, served"]})
    growth = medians["compare, served"].wall / medians["compare, 10,000 pages"].wall
    print(f"  ten times the pages take {growth:.1f} times as long")


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.comparing", description=__doc__)
    parser.add_argument("--runs", type=int, default=5, help="for each median (5)")
    comparing(parser.parse_args().runs)
