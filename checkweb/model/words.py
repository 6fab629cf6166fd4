"""What a word is. Text is first cut at white space into tokens, such as `(well-known),` or `os.path`."""

from collections.abc import Iterator

from checkweb.patterns import regex

_WORDS = regex(r"""[(\["'“‘«*_¿]*+([a-zA-Z]++(?:(?:-{1,3}|[–—])[a-zA-Z]++)*+)(?:['’]s|\(s\))?[)\]"'”’»*_.,;:!?…–—]*+""")
_WORD = regex("[a-zA-Z]+")
_PART_OF_A_NAME = regex("[a-zA-Z][a-z]++|[A-Z]{2,}(?![a-z])")


def words_in(token: str) -> list[str]:
    """None in a token that is an identifier, a path, an option, a contraction or not in the English alphabet."""
    if token.isalpha():
        return [token] if token.isascii() and _is_plain(token) else []
    words = _WORD.findall(match[1]) if (match := _WORDS.fullmatch(token)) else []
    return words if all(map(_is_plain, words)) else []


def _is_plain(letters: str) -> bool:
    """It has no capital after its first letter, as getFoo and HTML have."""
    return letters[1:].islower() or len(letters) == 1


def names_in(code: str) -> Iterator[str]:
    """The identifiers in some code, and their parts, in lower case."""
    names = set(_WORD.findall(code))
    return map(str.lower, names.union(_PART_OF_A_NAME.findall(" ".join(names))))


def with_capitals_of(written: str, word: str) -> str:
    return word[0].upper() + word[1:] if written[0].isupper() else word
