"""The words of a whole site. Each distinct token is looked at once, however many pages have it."""

from collections import Counter
from collections.abc import Container, Sequence
from itertools import islice
from typing import NamedTuple

from checkweb.model.document import Proof
from checkweb.model.words import names_in, words_in


class Vocabulary(NamedTuple):
    uses: Counter[str]  # in prose, by the word in lower case
    in_lower_case: set[str]  # those that are written so somewhere
    in_code: set[str]
    tokens: dict[str, list[str]]  # of the words that are not common English


class Tally:
    def __init__(self, common: Container[str]) -> None:
        self._common = common
        self._site = Vocabulary(Counter(), set(), set(), {})
        # By token. One with an uncommon word is moved to the second, so it is new to the first on each of its pages.
        self._uses: Counter[str] = Counter()
        self._uncommon: dict[str, int] = {}
        # Each word of each token. Two lists, since a container for each would wake the garbage collector.
        self._words: list[str] = []
        self._tokens: list[str] = []
        self._code: set[str] = set()  # tokens

    def add(self, pages: Sequence[Proof]) -> list[list[str]]:
        """Returns each page's tokens with a word that is not common English."""
        code = set(" ".join([page.code for page in pages]).split()) - self._code
        self._code |= code
        uncommon = [self._count(page.prose, code) for page in pages]
        self._site.in_code.update(names_in(" ".join(code)))
        return uncommon

    def vocabulary(self) -> Vocabulary:
        uses = dict[str, int]()
        for word, token in zip(self._words, self._tokens, strict=True):
            uses[word] = uses.get(word, 0) + (self._uses.get(token) or self._uncommon[token])
        return self._site._replace(uses=Counter(uses))

    def _count(self, text: str, code: set[str]) -> list[str]:
        """Returns its uncommon tokens. Its new tokens that have no word, such as `os.path`, are added to `code`."""
        tokens, uses, uncommon, known, found = text.split(), self._uses, self._uncommon, len(self._uses), []
        uses.update(tokens)
        for token in list(islice(reversed(uses), len(uses) - known)):
            if token not in uncommon and not self._learn(token):
                code.add(token)
            if token in uncommon:  # perhaps only since it was learnt just now
                uncommon[token] += uses.pop(token)
                found.append(token)
        return found

    def _learn(self, token: str) -> bool:
        """Whether it has any words."""
        for word in (words := words_in(token)):
            self._words.append(lower := word.lower())
            self._tokens.append(token)
            if word == lower:
                self._site.in_lower_case.add(lower)
            if lower not in self._common:
                self._site.tokens.setdefault(lower, []).append(token)
                self._uncommon[token] = 0
        return bool(words)
