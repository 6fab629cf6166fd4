"""The words of a site's English pages, and which pages have the uncommon ones. It is made while the crawl runs."""

import pickle
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from functools import cached_property

from checkweb.analysis.spelling.english import English
from checkweb.analysis.spelling.language import is_english
from checkweb.analysis.spelling.vocabulary import Tally, Vocabulary
from checkweb.model.document import Proof
from checkweb.storage.spool import Span, Spool

# Pages are counted in batches, in which the tables stay in the CPU's caches.
_BATCH, _PAGE_OVERHEAD = 300_000, 300  # characters


class Concordance:
    """What grows with the pages goes to the spool."""

    def __init__(self, english: English, spool: Spool) -> None:
        self.foreign: set[str] = set()  # pages
        self._english, self._spool = english, spool
        self._lengths: dict[str, int] = {}  # of each page's prose, which tells if a second visit found another
        self._batch: dict[str, Proof] = {}
        self._batch_size = 0
        self._spooled: list[Span] = []

    def __contains__(self, page: str) -> bool:
        return page in self._lengths

    def add(self, page: str, proof: Proof) -> None:
        if self._lengths.get(page) != (length := len(proof.prose)):
            self._lengths[page], self._batch[page] = length, proof
            self._batch_size += length + len(proof.code) + _PAGE_OVERHEAD
            if self._batch_size > _BATCH:
                self._count_batch()

    def vocabulary(self) -> Vocabulary:
        self._count_batch()
        return self._tally.vocabulary()

    def pages_with(self, tokens: Mapping[str, list[str]], among: Container[str]) -> dict[str, dict[str, int]]:
        """For each uncommon word, given with its tokens, the pages that have it and the lengths of their prose."""
        words_in: defaultdict[str, list[str]] = defaultdict(list)
        for word in tokens:
            for token in tokens[word]:
                words_in[token].append(word)
        pages, wanted = {word: dict[str, int]() for word in tokens}, set(words_in)
        for page, length, uncommon in self._entries():
            if page in among:
                for token in wanted.intersection(uncommon.split()):
                    for word in words_in[token]:
                        pages[word][page] = length
        return pages

    @cached_property
    def _tally(self) -> Tally:
        """Its words are loaded only now, when other cores have work to go on with."""
        return Tally(self._english.common)

    def _count_batch(self) -> None:
        batch, self._batch, self._batch_size = self._batch, {}, 0
        english = {page: proof for page, proof in batch.items() if is_english(proof, self._english)}
        self.foreign.difference_update(english)
        self.foreign.update(batch.keys() - english.keys())
        uncommon = zip(english, self._tally.add(list(english.values())), strict=True)
        entries = [(page, self._lengths[page], " ".join(tokens)) for page, tokens in uncommon]
        self._spooled.append(self._spool.add(pickle.dumps(entries)))

    def _entries(self) -> Iterator[tuple[str, int, str]]:
        for span in self._spooled:
            for page, length, uncommon in pickle.loads(self._spool.read(span)):
                if self._lengths[page] == length and page not in self.foreign:
                    yield page, length, uncommon
