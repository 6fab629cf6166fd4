"""One finding for each misspelt word."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import partial

from checkweb.analysis.sources import Lazy, Sources
from checkweb.analysis.spelling.accepted import accepted_words
from checkweb.analysis.spelling.context import misspelt_among, reweighed
from checkweb.analysis.spelling.english import English, known_slips, typos_program
from checkweb.analysis.spelling.language import is_clearly_english, is_english
from checkweb.analysis.spelling.places import Places
from checkweb.analysis.spelling.slips import Judge, Slip, leaders
from checkweb.analysis.spelling.vocabulary import Tally, vocabulary_of
from checkweb.crawl.results import Results
from checkweb.documents.marks import Use
from checkweb.model.document import Proof
from checkweb.model.verdict import describe
from checkweb.model.visit import Visit
from checkweb.options import Options
from checkweb.report import Finding, Source

# A word is judged by a few of its pages. The rest are looked into only if a report asks for their lines.
_SAMPLE, _LONG_PAGE = 4, 3000  # pages; distinct tokens


class Spelling:
    def __init__(self, options: Options) -> None:
        """Raises CheckError."""
        self._accepted, self._typos = accepted_words(options.words), typos_program()
        self._tally = Tally()
        self._counted: dict[str, int] = {}  # page -> a hash of its words, since a page may be visited again

    def observe(self, page: str, visit: Visit) -> None:
        """Count words while other cores still crawl."""
        if visit.document and (proof := visit.document.proof) and is_clearly_english(proof):
            self._count(page, proof)

    def find(self, results: Results, sources: Sources) -> Iterator[Finding]:
        english = English()
        if foreign := self._count_the_rest(results, english):
            results.notes.append(f"--spelling skipped {len(foreign):,} page{'s' * (len(foreign) > 1)} as not English.")
        site = vocabulary_of(self._tally, english.common)
        slips = dict(Judge(site, english, known_slips(site.tokens, self._typos)).slips(self._accepted))
        pages = _pages_with({word: site.tokens[word] for word in slips}, results, foreign)
        places = Places(results, sources, pages)
        for word, slip in slips.items():
            if not slip.is_listed and _is_in_a_url(word, _sample_of(pages[word]), results):
                continue
            sample = {page: places.uses(word, page) for page in _sample_of(pages[word])}
            if slipped := misspelt_among([use for uses in sample.values() for use in uses], slip, english.words):
                clean = {page for page, uses in sample.items() if set(slipped).isdisjoint(uses)}
                finding = _finding(word, slip, slipped, sorted(pages[word].keys() - clean), english)
                finding.sources = Lazy(partial(_sources_of, finding, slip, places, english.words))
                yield finding

    def _count(self, page: str, proof: Proof) -> None:
        self._tally.add(proof)
        self._counted[page] = hash(proof.words)

    def _count_the_rest(self, results: Results, english: English) -> set[str]:
        """Returns the pages that are not English."""
        foreign = set()
        for page, document in results.documents():
            if (proof := document.proof) and self._counted.get(page) != hash(proof.words):
                if is_english(proof, english.words):
                    self._count(page, proof)
                else:
                    foreign.add(page)
        return foreign


def _sample_of(lengths: Mapping[str, int]) -> list[str]:
    pages = sorted(lengths, key=lambda page: (lengths[page], page))[:_SAMPLE]
    return [page for page in pages if lengths[page] < _LONG_PAGE] or pages[:1]


def _is_in_a_url(word: str, pages: list[str], results: Results) -> bool:
    """Then it is the name of a project or a person."""
    links = " ".join(link for document in map(results.document, pages) if document for link in document.links)
    return bool(re.search(rf"{word}(?<![a-z]{word})(?![a-z])", links.lower()))


def _pages_with(tokens: Mapping[str, list[str]], results: Results, foreign: set[str]) -> dict[str, dict[str, int]]:
    """For each word, given with its tokens, the pages that have it and their lengths."""
    words_in: defaultdict[str, list[str]] = defaultdict(list)
    for word in tokens:
        for token in tokens[word]:
            words_in[token].append(word)
    pages, wanted = {word: dict[str, int]() for word in tokens}, set(words_in)
    for page, document in results.documents() if tokens else ():
        if document.proof and page not in foreign:
            for token in wanted.intersection(document.proof.words.split()):
                for word in words_in[token]:
                    pages[word][page] = len(document.proof.counts)
    return pages


def _finding(word: str, slip: Slip, uses: list[Use], pages: list[str], english: English) -> Finding:
    message = describe("misspelling", None)
    finding = Finding(pages[0], "warning", "misspelling", None, message, pages=pages, check="spelling", subject=word)
    corrections = leaders(reweighed(slip.corrections, uses[0], english))
    if len(corrections) > 1:
        finding.candidates = tuple(corrections)
    else:
        finding.suggestion = corrections[0]
        finding.evidence = "it is a known slip" if slip.is_listed else "it is one letter from a far commoner word"
    return finding


def _sources_of(finding: Finding, slip: Slip, places: Places, dictionary: Collection[str]) -> Iterator[Source]:
    for page in finding.pages:
        uses = places.uses(finding.subject, page)
        slipped = set(misspelt_among(uses, slip._replace(is_rare=True), dictionary))
        yield from places.sources(finding, page, slipped, may_fix=not slip.may_be_a_term or bool(finding.candidates))
