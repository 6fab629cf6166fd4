"""One finding for each misspelt word."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import partial

from checkweb.analysis.sources import Lazy, Sources
from checkweb.analysis.spelling.context import misspelt_among, reweighed
from checkweb.analysis.spelling.english import English, known_slips
from checkweb.analysis.spelling.language import is_english
from checkweb.analysis.spelling.places import Places
from checkweb.analysis.spelling.slips import Judge, Slip, leaders
from checkweb.analysis.spelling.vocabulary import vocabulary_of
from checkweb.crawl.results import Results
from checkweb.documents.marks import Use
from checkweb.model.document import Proof
from checkweb.model.verdict import describe
from checkweb.report import Finding, Source

_SAMPLE = 4  # pages, by which a word is judged. The rest are looked into only if a report asks for their lines.


def find(results: Results, sources: Sources) -> Iterator[Finding]:
    english, foreign = English(), set[str]()
    site = vocabulary_of((proof for _, proof in _english_pages(results, english, foreign)), english.common)
    if foreign:
        results.notes.append(f"--spelling skipped {len(foreign):,} page{'s' * (len(foreign) > 1)} as not English.")
    slips = dict(Judge(site, english, known_slips(site.tokens)).slips(results.accepted_words))
    pages = _pages_with({word: site.tokens[word] for word in slips}, results, foreign)
    places = Places(results, sources, pages)
    for word, slip in slips.items():
        sample = {page: places.uses(word, page) for page in pages[word][:_SAMPLE]}
        slipped = misspelt_among([use for uses in sample.values() for use in uses], slip, english.words)
        if slipped:
            clean = {page for page, uses in sample.items() if not any(use in slipped for use in uses)}
            finding = _finding(word, slip, slipped, [page for page in pages[word] if page not in clean], english)
            finding.sources = Lazy(partial(_sources_of, finding, slip, places, english.words))
            yield finding


def _english_pages(results: Results, english: English, foreign: set[str]) -> Iterator[tuple[str, Proof]]:
    """The others are added to `foreign`."""
    for page, document in results.documents():
        if document.proof and is_english(document.proof, english.words):
            yield page, document.proof
        elif document.proof:
            foreign.add(page)


def _pages_with(tokens: Mapping[str, list[str]], results: Results, foreign: set[str]) -> dict[str, list[str]]:
    """`tokens` has those of each word."""
    words_in: defaultdict[str, list[str]] = defaultdict(list)
    for word in tokens:
        for token in tokens[word]:
            words_in[token].append(word)
    pages, wanted = defaultdict(set), set(words_in)
    for page, document in results.documents() if tokens else ():
        if document.proof and page not in foreign:
            for token in wanted.intersection(document.proof.words.split()):
                for word in words_in[token]:
                    pages[word].add(page)
    return {word: sorted(pages[word]) for word in tokens}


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
        yield from places.sources(finding, page, uses, misspelt_among(uses, slip._replace(is_rare=True), dictionary))
