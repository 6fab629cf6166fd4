"""python -m benchmarks.comparing: `checkweb compare` on two sites, beside a check of one."""

import argparse
import json
import random
import tempfile
from pathlib import Path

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


def relaunch(scratch, pages, moved_every, runs, with_folders=False):
    old = build(scratch / f"old-{pages}", "old", pages)
    new = build(scratch / f"new-{pages}-{moved_every}", "new", pages, moved_every)
    with nginx(f"root {old};") as old_url, nginx(f"root {new};") as new_url:
        command = [CHECKWEB, "compare", old_url, new_url, "--no-external"]
        contenders = {"check, served": [CHECKWEB, new_url, "--no-external"]}
        contenders["compare, served"] = lambda: measure([*command, "--format", "json"], scratch / "report.json")
        if with_folders:
            contenders["check, as a folder"] = [CHECKWEB, new, "--no-external"]
            contenders["compare, as folders"] = [CHECKWEB, "compare", old, new, "--no-external"]
        medians = compare(f"{pages:,} pages, one in {moved_every} moved", contenders, runs)
    findings = json.loads((scratch / "report.json").read_text())["findings"]
    right = sum(f"/topic-{each['url'].rpartition('/')[2]}" in (each["suggestion"] or "") for each in findings)
    print(f"  {len(findings):,} findings, of which {right:,} suggest the right page")
    return medians["compare, served"].wall


def comparing(runs, peers=()):
    with tempfile.TemporaryDirectory() as scratch:
        small = relaunch(Path(scratch), 10_000, 10, runs, with_folders=True)
        relaunch(Path(scratch), 10_000, 1, runs)
        large = relaunch(Path(scratch), 100_000, 10, runs=1)
    print(f"  ten times the pages take {large / small:.1f} times as long")


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.comparing", description=__doc__)
    parser.add_argument("--runs", type=int, default=5, help="for each median (5)")
    comparing(parser.parse_args().runs)
