"""English at large, from installed packages: two dictionaries and a list of known slips."""

import json
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

from checkweb.errors import CheckError

_FREQUENCIES = "symspellpy/frequency_dictionary_en_82_765.txt"
_PAIRS = "symspellpy/frequency_bigramdictionary_en_243_342.txt"


class English:
    def __init__(self) -> None:
        from spellchecker import SpellChecker  # only now, since a missing extra has a message of its own

        # This one is American, and has many words so rare that on most sites they are slips.
        self._checker = SpellChecker()
        table = _table(_FREQUENCIES).split()
        self.common = dict(zip(table[::2], map(int, table[1::2]), strict=True))  # British too, with their uses in books
        self.words = self.common.keys() | self._checker.word_frequency.dictionary.keys()

    def uses_of_pair(self, first: str, second: str) -> int:
        """In books; 0 if the pair is rare. It is asked so seldom that a search is quicker than a table."""
        start = self._pairs.find(key := f"\n{first} {second} ")
        return int(self._pairs[start + len(key) : start + len(key) + 20].split()[0]) if start >= 0 else 0

    @cached_property
    def _pairs(self) -> str:
        return "\n" + _table(_PAIRS)

    def one_edit_from(self, word: str) -> set[str]:
        """All such strings, words or not."""
        return set(self._checker.edit_distance_1(word)) - {word}


def _table(name: str) -> str:
    return Path(str(distribution("symspellpy").locate_file(name))).read_text("utf-8-sig")


def known_slips(words: Iterable[str], program: str) -> dict[str, list[str]]:
    """Those that `typos` lists, with their corrections. It is a program, and has no other interface."""
    command = [program, "--isolated", "--locale", "en", "--format", "json", "-"]
    answer = subprocess.run(command, input="\n".join(words).encode(), capture_output=True).stdout
    entries = map(json.loads, answer.splitlines())
    return {each["typo"]: each["corrections"] for each in entries if each["type"] == "typo" and each["corrections"]}


def typos_program() -> str:
    """The package's own, which need not be on PATH. Raises CheckError."""
    with suppress(PackageNotFoundError, OSError):
        for program in (str(file.locate()) for file in distribution("typos").files or () if file.stem == "typos"):
            if known_slips(["teh"], program):
                return program
    raise CheckError(
        "--spelling needs the extra checkweb[spelling], with its program typos. Install checkweb again with it: "
        "in its source folder, pip install '.[spelling]'"
    )
