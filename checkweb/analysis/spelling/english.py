"""English at large, from installed packages: two dictionaries and a list of known slips."""

import gzip
import json
import subprocess
from bisect import bisect
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cached_property
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path
from string import ascii_lowercase
from typing import TYPE_CHECKING

from checkweb.errors import CheckError

if TYPE_CHECKING:
    from spellchecker import SpellChecker

_AMERICAN = "pyspellchecker", "spellchecker/resources/en.json.gz"
_FREQUENCIES = "symspellpy", "symspellpy/frequency_dictionary_en_82_765.txt"
_PAIRS = "symspellpy", "symspellpy/frequency_bigramdictionary_en_243_342.txt"
_LETTERS, _LONGEST_WORD = ascii_lowercase + "'", 45


class English:
    """It reads the packages' files itself, since their loaders build tables that we never use."""

    @cached_property
    def common(self) -> dict[str, int]:
        """The common words, American and British, each with its number of uses in books."""
        table = _file(*_FREQUENCIES).read_text("utf-8-sig").split()
        return dict(zip(table[::2], map(int, table[1::2]), strict=True))

    @cached_property
    def words(self) -> Collection[str]:
        """All known words, including many so rare that on most sites they are slips."""
        words: dict[str, int] = json.loads(gzip.decompress(_file(*_AMERICAN).read_bytes()))
        words.update(self.common)
        return words

    def uses_of_pair(self, first: str, second: str) -> int:
        """How often books have these two words side by side. 0 if that is rare."""
        start = bisect(self._pairs, key := f"{first} {second} ")
        return sum(int(line[len(key) :]) for line in self._pairs[start : start + 1] if line.startswith(key))

    @cached_property
    def _pairs(self) -> list[str]:
        return sorted(_file(*_PAIRS).read_text("utf-8-sig").split("\n"))

    def one_edit_from(self, word: str) -> set[str]:
        """Every string that is one edit from a word, whether or not it is a word itself."""
        near = self._editor.edit_distance_1(word)
        near.discard(word)
        return near

    @cached_property
    def _editor(self) -> "SpellChecker":
        from spellchecker import SpellChecker  # only now, since a missing extra has a message of its own

        editor = SpellChecker(language=None)
        editor.word_frequency.add(_LETTERS.ljust(_LONGEST_WORD, "a"))  # from which it learns its alphabet and its limit
        return editor


def _file(package: str, name: str) -> Path:
    return Path(str(distribution(package).locate_file(name)))


def known_slips(words: Iterable[str], program: str) -> dict[str, list[str]]:
    """Those that `typos` lists, with their corrections. It is a program, and has no other interface."""
    command = [program, "--isolated", "--locale", "en", "--format", "json", "-"]
    answer = subprocess.run(command, input="\n".join(words).encode(), capture_output=True).stdout
    entries = map(json.loads, answer.splitlines())
    return {each["typo"]: each["corrections"] for each in entries if each["type"] == "typo" and each["corrections"]}


def typos_program() -> str:
    """The path of the program that the package typos brings, which need not be on PATH. Raises CheckError."""
    with suppress(PackageNotFoundError, OSError):
        for program in (str(file.locate()) for file in distribution("typos").files or () if file.stem == "typos"):
            if known_slips(["teh"], program):
                return program
    raise CheckError(
        "--spelling needs the extra checkweb[spelling], with its program typos. Install checkweb again with it: "
        "in its source folder, pip install '.[spelling]'"
    )
