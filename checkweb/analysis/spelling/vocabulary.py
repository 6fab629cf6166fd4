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
        self._uses: Counter[str] = Counter()  # by token
        self._words: dict[str, str] = {}  # by token; joined, as lists would wake the garbage collector
        self._uncommon: set[str] = set()  # tokens
        self._code: set[str] = set()  # tokens

    def add(self, pages: Sequence[Proof]) -> list[set[str]]:
        """Returns each page's tokens with a word that is not common English."""
        code = set(" ".join([page.code for page in pages]).split()) - self._code
        self._code |= code
        boilerplates = Counter(page.boilerplate for page in pages)
        shared = {text: self._count(text, times, code) for text, times in boilerplates.items()}
        uncommon = [self._count(page.prose, 1, code) | shared[page.boilerplate] for page in pages]
        self._site.in_code.update(names_in(" ".join(code)))
        return uncommon

    def vocabulary(self) -> Vocabulary:
        uses = dict[str, int]()
        for token, words in self._words.items():
            for word in words.split():
                uses[word] = uses.get(word, 0) + self._uses[token]
        return self._site._replace(uses=Counter(uses))

    def _count(self, text: str, times: int, code: set[str]) -> set[str]:
        """Returns its uncommon tokens. Its new tokens that have no word, such as `os.path`, are added to `code`."""
        tokens, uses, known = text.split(), self._uses, len(self._uses)
        uses.update(tokens if times == 1 else {token: count * times for token, count in Counter(tokens).items()})
        code.update([token for token in islice(reversed(uses), len(uses) - known) if not self._learn(token)])
        return self._uncommon.intersection(tokens)

    def _learn(self, token: str) -> bool:
        """Whether it has any words."""
        for word in (words := words_in(token)):
            lower = word.lower()
            if word == lower:
                self._site.in_lower_case.add(lower)
            if lower not in self._common:
                self._site.tokens.setdefault(lower, []).append(token)
                self._uncommon.add(token)
        if words:
            self._words[token] = " ".join(words).lower()
        return bool(words)
