"""The lists of --words."""

import re
from collections.abc import Iterable

from checkweb.errors import CheckError
from checkweb.files import read_text
from checkweb.options import FilePath


def accepted_words(paths: Iterable[FilePath]) -> set[str]:
    """In lower case. A phrase or a hyphenated word accepts each of its parts. Raises CheckError."""
    words = set()
    for path in paths:
        text = read_text(path, "word list")
        if "\0" in text:
            raise CheckError(f"The word list {path} is not text. Save it as UTF-8, with one word a line.")
        words.update(re.findall(r"[^\W\d_]+", re.sub(r"#[^\r\n]*", "", text).lower()))
    return words
